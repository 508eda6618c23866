package kernel

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/landmark"
)

// describe builds the kernel's model. Under a density the family describes the kernel under the
// uniform measure, unless it serves AnyDensity. The function stays, and the operator is found here.
func (k *Kernel) describe() (Model, error) {
	if domain.Densities(k.Domain) == nil || k.Family.AnyDensity {
		return k.Family.Build(k)
	}
	uniform, err := k.underUniform()
	if err != nil {
		return Model{}, err
	}
	if uniform.Model.Analyse == nil {
		return k.reweighed(uniform), nil
	}
	m := uniform.Model
	m.Analyse = func(ctx context.Context) (Model, error) {
		analysed, err := uniform.Analysed(ctx)
		if err != nil {
			return Model{}, err
		}
		return k.reweighed(analysed), nil
	}
	return m, nil
}

// underUniform is a kernel on a box under the uniform measure, in place of its density.
func (k *Kernel) underUniform() (*Kernel, error) {
	uniform := *k
	uniform.Domain = k.Domain.Support().(domain.Domain)
	return &uniform, uniform.build()
}

// reweighed is the model of k, given the same kernel under the uniform measure.
func (k *Kernel) reweighed(uniform *Kernel) Model {
	densities := domain.Densities(k.Domain)
	m := uniform.Model
	m.Operator, m.uniform = Operator{Asymptote: reweighedLaw(&uniform.Model, densities)}, uniform
	if m.Factors != nil {
		type identity struct {
			factor  *Kernel
			density *domain.Density
		}
		known, factors := map[identity]*Kernel{}, make([]*Kernel, len(densities))
		for i, factor := range m.Factors {
			id := identity{factor, densities[i]}
			if known[id] == nil {
				weighted := *factor
				weighted.Domain = densities[i]
				weighted.Model = weighted.reweighed(factor)
				known[id] = &weighted
			}
			factors[i] = known[id]
		}
		m.Factors, m.Solve = factors, tensorSolver(factors)
		return m
	}
	solvers, compared := k.newPart(m.Function, k.AllAxes()).generalSolvers(), uniform.comparedWith(densities)
	if law := m.Asymptote; len(densities) == 1 && len(solvers) > 0 && law != nil && law.Power > 0 && !law.RateOnly {
		solvers[0] = continued(solvers[0], densities[0], law, &uniform.Model)
	}
	if m.Grade == graded.Proved {
		m.Solve = bestOf(append(solvers, compared)...)
	} else { // the solver of a formula also checks that it is a kernel
		m.Solve = bestOf(slices.Insert(solvers, 0, compared)...)
	}
	return m
}

// comparedWith takes a kernel under the uniform measure, and uses that a density between c and C times the uniform one
// moves each eigenvalue by at most those factors. A stationary kernel also gets a lower bound from the best half of each side,
// which serves where c is 0.
func (k *Kernel) comparedWith(densities []*domain.Density) spectrum.Solver {
	uniform := &k.Model
	logLeast, logMost := LogDensityRange(densities)
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		s, err := uniform.Solve(ctx, k.Loosely(need))
		if err != nil {
			return nil, err
		}
		between := s.Reweighed(logLeast, logMost, graded.Numerical, spectrum.OfTrace(2*uniform.LogD, uniform.Rank, uniform.Grade))
		if !uniform.Stationary || len(densities) > mostProjected { // in more dimensions a half of each side holds too little
			return between, nil
		}
		logOnHalf := 0.0
		for _, d := range densities {
			logOnHalf += math.Log(d.LeastOnHalf())
		}
		return spectrum.Intersect(need, between, s.OnPart(need, math.Ldexp(1, len(densities)), logOnHalf, graded.Numerical, between)), nil
	}
}

// LogDensityRange bounds ln of the ratio of a product of densities to the uniform measure on its box.
func LogDensityRange(densities []*domain.Density) (logLeast, logMost float64) {
	for _, d := range densities {
		logLeast, logMost = logLeast+math.Log(d.Least), logMost+math.Log(d.Most)
	}
	return logLeast, logMost
}

// reweighedLaw is the asymptote under the densities, or nil. Where the axes fall like i^−b, a part of the box with the
// density w holds w^(1/2b) times as many eigenvalues above a level, by Weyl's law. A rate alone does not change.
func reweighedLaw(uniform *Model, densities []*domain.Density) *asymptote.Law {
	law := uniform.Asymptote
	if law == nil || law.RateOnly || uniform.Rank > 0 {
		return law
	}
	b := law.Power
	if uniform.Factors != nil && uniform.Factors[0].Model.Asymptote != nil {
		b = uniform.Factors[0].Model.Asymptote.Power
	}
	if b == 0 || law.Scaled == nil {
		return nil
	}
	logFactor, known := 0.0, map[*domain.Density]float64{}
	for _, d := range densities {
		if known[d] == 0 {
			known[d], _ = d.MeanPower(1 / (2 * b))
		}
		logFactor += b * math.Log(known[d])
	}
	return law.Scaled(logFactor)
}

// continued extends the head that a solver finds on an interval by its power law, where the head has begun to follow that.
func continued(solve spectrum.Solver, density *domain.Density, law *asymptote.Law, uniform *Model) spectrum.Solver {
	powerLaw := func(l *asymptote.Law) landmark.PowerLaw {
		return landmark.PowerLaw{LogScale: l.LogAxis(1), Power: l.Power}
	}
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		head, err := solve(ctx, need)
		if err != nil || isNarrow(head, need) {
			return head, err
		}
		plain, err := uniform.Solve(ctx, spectrum.Need{LogAxis: math.Inf(1), Index: 1, Effort: need.Effort})
		if err != nil {
			return nil, err
		}
		if whole := powerLaw(law).Continued(head, density, powerLaw(uniform.Asymptote).Misfit(plain)); whole != nil {
			return spectrum.Intersect(need, whole, head), nil
		}
		return head, nil
	}
}

// AxisDensities writes a measure on a box, or the normal measure, as a density on each axis. It is nil for other domains.
func AxisDensities(on domain.Domain) (densities []*domain.Density, err error) {
	if normal, ok := on.(domain.Normal); ok {
		density, err := domain.NormalDensity(normal.SD)
		return slices.Repeat([]*domain.Density{density}, normal.D), err
	}
	if box, ok := domain.AsBox(on); ok {
		return densitiesOn(box.Sides, level)
	}
	return domain.Densities(on), nil
}

func (f Function) forLandmarks() landmark.Kernel {
	return landmark.Kernel{At: f.Eval, Against: f.Against}
}

// byLandmarks solves a function whose D is 1 under a product measure in a few dimensions. It is nil in more.
func byLandmarks(unit Function, on domain.Domain) spectrum.Solver {
	if on.Dim() > landmark.MostAxes {
		return nil
	}
	operator := sync.OnceValues(func() (*landmark.Operator, error) {
		axes, err := AxisDensities(on)
		return &landmark.Operator{
			Kernel: unit.forLandmarks(), Axes: axes, Rounding: unit.Rounding, Cost: unit.Cost, Rank: unit.Rank, Breaks: unit.Breaks,
		}, err
	})
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		o, err := operator()
		if err != nil {
			return nil, err
		}
		s, err := o.Solve(ctx, need)
		if err != nil {
			return nil, err
		}
		return s.Warned(need, "the grid that solves this measure is too coarse for them, or they sink into rounding"), nil
	}
}
