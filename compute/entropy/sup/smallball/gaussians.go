package smallball

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/sup/separable"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
)

// gaussians bounds the kernel by a sum of Gaussian kernels, and shrinks each on a box that holds Ω.
var gaussians = method{
	name: "sums of Gaussians",
	applies: func(c *bound.Class) bool {
		fewestAxes := 2 // on an interval the other methods do better
		if c.Model.Density != nil {
			fewestAxes = 4 // and so do filters, up to three dimensions
		}
		return c.Model.Mixture != nil && !isFinite(c) && len(hullOf(c)) >= fewestAxes
	},
	add: func(t *Table) { t.addGaussianSum(newGaussianSum(t.class)) },
}

// hullOf returns the sides of a box that holds Ω, if there is one.
func hullOf(c *bound.Class) []float64 {
	switch set := c.Domain.Support().(type) {
	case domain.Solid:
		return set.Widths()
	case domain.Sphere:
		return slices.Repeat([]float64{2}, set.D+1)
	}
	return nil
}

// A gaussianSum is a kernel that is at least the class's: the terms of a rule, and a remainder.
type gaussianSum struct {
	rule  mixture.Rule
	terms []*separable.Term
	// weights are the terms' variances. Their rates are scaled to 1, which leaves each with its own radii of the box.
	weights []float64
	radii   [][]float64
	// remainder is the variance of all that the rule leaves out.
	remainder float64
	// alike lists the axes that have the same radius in every term.
	alike []alikeAxes
}

type alikeAxes struct {
	first  int
	copies float64
}

// allExponents has the information last, which the cost tends to.
var allExponents = append(slices.Clip(exponents), math.Inf(1))

func newGaussianSum(c *bound.Class) *gaussianSum {
	const (
		// A finer rule has more terms that overlap, and each pays for the modes that they share. From 0.05 to 0.25 the bound is flat.
		relative = 0.06
		omitted  = 1e-24 // of the variance: far below the 10⁻¹⁴ that shrinking can reach, as its increments count too
	)
	widths := hullOf(c)
	s := &gaussianSum{rule: c.Model.Mixture.Rule(mixture.Accuracy{Relative: relative, Omitted: omitted, Radius: floats.Norm(widths, 2) / 2})}
	s.remainder = s.rule.Above * s.rule.Omitted
	for _, g := range s.rule.Terms {
		weight := s.rule.Above * g.Weight
		radii := numeric.Tabulate(len(widths), func(i int) float64 { return math.Sqrt(g.Rates[i]) * widths[i] / 2 })
		s.weights, s.radii = append(s.weights, weight), append(s.radii, radii)
		s.terms = append(s.terms, separable.NewTerm(weight, radii, allExponents))
	}
	for i := range widths {
		same := slices.IndexFunc(s.alike, func(a alikeAxes) bool {
			return !slices.ContainsFunc(s.radii, func(radii []float64) bool { return radii[i] != radii[a.first] })
		})
		if same < 0 {
			s.alike = append(s.alike, alikeAxes{i, 1})
		} else {
			s.alike[same].copies++
		}
	}
	return s
}

// addGaussianSum lowers the level until the law is deep enough, or until what cannot be shrunk has most of the variance.
func (t *Table) addGaussianSum(s *gaussianSum) {
	const (
		step = 0.2 // in ln τ. Φ is within 1% of its best between two levels.
		// Other methods count the net of the covering lemma, so the laws need not reach far below the least ε.
		logLeastShare = -2.5
		// A law is kept if it lowers the variance by this share. Once that is well below the kernel's, so many failures end the search.
		leastFall, mostStalls = 0.01, 8
	)
	c, before, stalls := t.class, math.Inf(1), 0
	for logTau := step * math.Ceil(c.Model.LogD/step); c.Ctx.Err() == nil; logTau -= step {
		law, parts, err := s.shrink(c, logTau)
		if err != nil || stalls == mostStalls || !(law.modes < math.Inf(1)) {
			return
		}
		if variance := math.Exp(2 * law.LogS); variance < (1-leastFall)*before {
			t.addUniform(law, law.LogS, t.Chain.Last())
			for _, axes := range [][]roughness{s.roughnessOf(c, parts, variance), kernelRoughness(c, variance)} {
				if axes != nil {
					t.addWills(law, axes)
				}
			}
			before, stalls = variance, 0
		} else if law.LogS < c.Model.LogD-1 {
			stalls++
		}
		// A law is at its best for δ = τ·T/s, and T/s is at most about 3√d + 5.
		if logTau+math.Log(3*math.Sqrt(float64(len(s.radii[0])))+5) < c.LogLeast+logLeastShare {
			return
		}
	}
}

// shrink returns the law of the sum for a level, and those of its terms.
func (s *gaussianSum) shrink(c *bound.Class, logTau float64) (law *Law, parts []separable.Law, err error) {
	law = &Law{Grade: graded.Weakest(s.rule.Grade, graded.Numerical), LogTau: logTau}
	costs, variance := make([]float64, len(allExponents)), s.remainder
	parts = make([]separable.Law, len(s.terms))
	err = linalg.Each(len(parts), func(i int) (err error) {
		parts[i], err = s.terms[i].Shrink(c.Ctx, logTau)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	for _, part := range parts {
		floats.Add(costs, part.Costs)
		variance += part.Variance
	}
	law.Costs = numeric.Tabulate(len(costs), func(i int) Cost { return Cost{allExponents[i], costs[i]} })
	law.LogS, law.modes = math.Log(variance)/2, variance*math.Exp(-2*logTau)
	return law, parts, nil
}

// A rise is the bound min(square·r², height) on the increments of one term along one axis.
type rise struct{ square, height float64 }

// roughnessOf bounds the increments of a law from those of its terms. It is nil if those of the remainder cannot be bounded.
func (s *gaussianSum) roughnessOf(c *bound.Class, parts []separable.Law, variance float64) []roughness {
	// The remainder adds at most 4 times its variance, and the law's increments are at most the kernel's.
	// The lesser of 4R and C·r^2α is at most a multiple of r. On a sphere r is the angle, which is at most π/2 times the chord.
	perLength := 0.0
	if s.remainder > 0 {
		if c.Model.Holder == nil {
			return nil
		}
		for _, p := range c.Model.Holder {
			if p.Alpha < 0.5 {
				return nil
			}
			share := 1 / (2 * p.Alpha)
			perLength += math.Pi / 2 * math.Exp((1-share)*math.Log(4*s.remainder)+share*p.LogC)
		}
	}
	widths := hullOf(c)
	u := 3 + math.Sqrt(float64(len(widths))) // about T/s
	return numeric.Tabulate(len(s.alike), func(k int) roughness {
		i := s.alike[k].first
		var rises []rise
		for j, part := range parts {
			if side := 2 * s.radii[j][i]; side > 0 {
				rises = append(rises, rise{part.Slopes[i] * side * side / variance, min(2*s.weights[j], 4*part.Variance) / variance})
			}
		}
		r := leastRoughness(rises, u)
		r.linear, r.copies = r.linear+perLength*slices.Max(widths)/variance, s.alike[k].copies
		return r
	})
}

// leastRoughness bounds a sum of rises on [0, 1]. It counts the widest as squares, and finds the linear term that covers the rest.
func leastRoughness(rises []rise, u float64) (best roughness) {
	slices.SortFunc(rises, func(a, b rise) int { return cmp.Compare(a.square/a.height, b.square/b.height) })
	// The sum less a square, over r, is convex or falls between two knees. So it is largest at a knee, or at r = 1.
	knees, sums := make([]float64, len(rises)), make([]float64, len(rises))
	below := 0.0
	for j, r := range rises {
		knees[j], below = min(1, math.Sqrt(r.height/r.square)), below+r.square
		sums[j] = below * knees[j] * knees[j]
	}
	above := 0.0
	for j, r := range slices.Backward(rises) {
		sums[j] += above
		above += min(r.height, r.square)
	}
	if rises != nil {
		best.linear = math.Inf(1) // no bound, unless a candidate is finite
	}
	least, square := math.Inf(1), 0.0
	for _, r := range rises {
		square += r.square
		candidate := roughness{square: square}
		for j, knee := range knees {
			candidate.linear = max(candidate.linear, sums[j]/knee-square*knee)
		}
		w := candidate.wills(u, 1)
		if w < least {
			best, least = candidate, w
		} else if w > 2*least {
			break
		}
	}
	return best
}

// kernelRoughness takes the kernel's own increments, which are at least those of any shrunk law. It is nil unless Ω is a solid,
// and they have a term as rough as Brownian motion and none rougher. Such a term is hardly shrunk on the scale that counts.
func kernelRoughness(c *bound.Class, variance float64) []roughness {
	solid, ok := c.Solid()
	if !ok {
		return nil
	}
	r, logSide := roughness{copies: float64(c.Domain.Dim())}, math.Log(slices.Max(solid.Widths()))
	brownian := false
	for _, p := range c.Model.Holder {
		if p.Alpha < 0.5 {
			return nil
		}
		whole := math.Exp(p.LogC+2*p.Alpha*logSide) / variance
		r.linear, r.square, brownian = r.linear+whole*(2-2*p.Alpha), r.square+whole*(2*p.Alpha-1), brownian || p.Alpha == 0.5
	}
	if !brownian {
		return nil
	}
	return []roughness{r}
}
