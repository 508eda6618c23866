// Package gaussians encloses the spectrum of a positive mixture of Gaussian kernels under a product measure, in any dimension.
//
// Each term of the mixture is a product over the axes, so all the work is on one axis at a time. Let R(N) be the sum of the
// eigenvalues past the first N. Three inequalities give the enclosure, and docs/spectra-mixtures.md proves them.
//
//   - R(N) is at least the sum of the terms' own R(N). See majorant.go.
//   - R(N) is at most the trace that any N orthonormal functions leave. See projection.go.
//   - The product of the first N eigenvalues is at least that of any N pivots of Cholesky's method. See projection.go too.
package gaussians

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// An Operator is the integral operator of a mixture under the product of the measures, one for each of its coordinates.
type Operator struct {
	Kernel   mixture.Mixture
	Measures []*domain.Marginal
}

const (
	// ruleError is the relative error of the rule over the mixture. In many dimensions V feels it a few hundred times over.
	ruleError = 2e-5
	// negligibleTerm is the share of the least eigenvalue of interest below which a term counts only by its trace.
	negligibleTerm = 1e-4
	// leastRatio is the least λ/λ₁ that is solved for. See secondNoise.
	leastRatio = 1e-20
	// mostPhase limits the frequency times the radius of an axis, and so a solve to a few tenths of a second.
	mostPhase = 350
	// mostRank keeps sums over the ranks from overflowing.
	mostRank = 1e200
)

// A solver holds a rule for the mixture that is good down to some eigenvalue.
type solver struct {
	least, phase float64
	// The kernel lies between below·S and above·(S + R), where S is the sum of all the terms, and R has the trace omitted.
	below, above, omitted float64
	grade                 graded.Grade
	terms                 []mixture.Gaussian
	termMajorants         []majorant
	// The faint terms are not listed. These are the sums of their traces, and of bounds on their first eigenvalues.
	faintWeight, faintTop float64
	axes                  []axis
}

// A scale is about the largest eigenvalue and the trace, or more. It only decides how deep to go.
type scale struct{ top, trace float64 }

func (o Operator) scale() scale {
	rule := o.Kernel.Rule(mixture.Accuracy{Relative: 0.1, Omitted: 1e-30, Radius: o.radius()})
	s, rough := solver{axes: distinctAxes(o.Measures, rule.Terms)}, scale{rule.Omitted, rule.Omitted}
	for _, g := range rule.Terms {
		rough.top, rough.trace = rough.top+s.mostEigenvalue(g), rough.trace+g.Weight
	}
	rough.top = max(rough.top, 1e-100*rough.trace) // so that the counts fit a float64
	return rough
}

// radius is that of a ball that holds the measure.
func (o Operator) radius() (radius float64) {
	for _, m := range o.Measures {
		radius = math.Hypot(radius, m.Radius)
	}
	return radius
}

// newSolver takes the least eigenvalue of interest.
func (o Operator) newSolver(need spectrum.Need, least float64, rough scale) *solver {
	const omittedShare = 0.01 // of the least eigenvalue, which costs as many nats
	rule := o.Kernel.Rule(mixture.Accuracy{Relative: ruleError, Omitted: omittedShare * least / rough.trace, Radius: o.radius()})
	// The roots are rounded in proportion to the largest axis, which the least feels the most. The first part is for the sums.
	rounding := 1e-9 + 1e-14*math.Sqrt(rough.top/least)
	s := &solver{
		least: least, below: rule.Below * (1 - rounding), above: rule.Above * (1 + rounding), omitted: rule.Omitted,
		grade: graded.Weakest(rule.Grade, graded.Numerical), axes: distinctAxes(o.Measures, rule.Terms),
	}
	for _, g := range rule.Terms {
		if most := s.mostEigenvalue(g); most > negligibleTerm*least {
			s.terms = append(s.terms, g)
		} else {
			s.faintWeight, s.faintTop = s.faintWeight+g.Weight, s.faintTop+most
		}
	}
	const usualTerms = 40 // for which mostPhase is set. Each one costs about as much.
	work := s.workOfAxes(rule.Terms[len(rule.Terms)/2]) * max(1, float64(len(s.terms))/usualTerms)
	s.phase = need.SizeLimit(mostPhase) / math.Cbrt(work)
	return s
}

// workOfAxes is the time for all the axes over that for the slowest, judged by one term. It grows like the cube of an axis's phase.
func (s *solver) workOfAxes(g mixture.Gaussian) float64 {
	works := make([]float64, len(s.axes))
	for i, a := range s.axes {
		works[i] = 3 * math.Log(max(a.Radius*math.Sqrt(a.rate(g)), math.SmallestNonzeroFloat64))
	}
	return math.Exp(floats.LogSumExp(works) - slices.Max(works))
}

// mostEigenvalue bounds the eigenvalues of a term.
func (s *solver) mostEigenvalue(g mixture.Gaussian) float64 {
	most := g.Weight
	for _, a := range s.axes {
		most *= math.Pow(a.mostEigenvalue(a.rate(g)), float64(a.copies))
	}
	return most
}

// highestFrequency is that of the largest grid on an axis.
func (s *solver) highestFrequency(a axis) float64 {
	switch {
	case a.Discrete:
		return math.Inf(1)
	case a.Symmetric:
		return s.phase / a.Radius
	}
	return s.phase / 2 / a.Radius // the even and the odd functions share one matrix
}

// countAbove is the number of members of the majorant that exceed the level.
func (m majorant) countAbove(level float64) float64 {
	if n := sort.Search(len(m.values), func(i int) bool { return m.values[i] <= level }); n > 0 {
		return m.ends[n-1]
	}
	return 0
}

// deepen lowers the least eigenvalue of interest until the need is met, or rounding forbids it. It returns the majorant of the rule.
func (o Operator) deepen(ctx context.Context, need spectrum.Need) (*solver, majorant, error) {
	const (
		shallowest = 1e-3 // of λ₁
		// Bounds on the entropy read V a little below ε, and those on an eigenvalue read the sums well past its index.
		axisMargin, indexMargin = 0.5, 3
	)
	rough := o.scale()
	least := min(math.Exp(2*(need.LogAxis-axisMargin)), shallowest*rough.top/max(1, need.Index))
	for {
		least = max(least, leastRatio*rough.top)
		s := o.newSolver(need, least, rough)
		sum, err := s.majorants(ctx)
		shortfall := indexMargin * need.Index / max(0.1, sum.countAbove(least))
		if err != nil || shortfall <= 1 || least == leastRatio*rough.top {
			return s, sum, err
		}
		least /= 10 * shortfall * shortfall // which suffices if λₖ falls no faster than k⁻²
	}
}

// Solve is a spectrum.Solver.
func (o Operator) Solve(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	s, sum, err := o.deepen(ctx, need)
	if err != nil {
		return nil, err
	}
	var plans []plan
	if !need.Draft { // without projections the lower sums are as good as ever, and the upper ones know only the trace
		plans = s.plans(max(1, sum.countAbove(s.least)))
	}
	projections := make([]projection, len(plans))
	err = linalg.Each(len(plans), func(i int) (err error) {
		projections[i], err = s.project(ctx, plans[i], sum)
		return err
	})
	if err != nil {
		return nil, err
	}
	return explained(s.boundsOf(sum, projections).enclose(sum, logRoot(s.least)), need), nil
}

// LowerSums returns the sequence that Solve gives as Concave.Lower, in a fraction of the time.
func (o Operator) LowerSums(ctx context.Context, need spectrum.Need) (spectrum.Staircase, error) {
	s, sum, err := o.deepen(ctx, need)
	if err != nil {
		return nil, err
	}
	tails, _ := s.sumsOf(sum)
	return tails.steps(logRoot, nil, s.grade), nil
}
