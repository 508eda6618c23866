package domain

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/expression"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A Density is the probability measure on an interval that is proportional to a formula in x.
// Below, w is the formula scaled to have the mean 1 over the interval.
type Density struct {
	Side Cube
	// Least ≤ w ≤ Most. The first may be 0 and the second +∞.
	Least, Most float64
	// Error is about the largest relative error of the rules, from the integration of w.
	Error float64

	text     string
	formula  *expression.Expression
	cells    []cell  // ascending, and covering the interval
	mass     float64 // the integral of the formula
	marginal *Marginal
	slabs    func() slabs
}

// Dim implements Domain.
func (*Density) Dim() int { return 1 }

// Support implements Domain. It is the whole interval, even where the density is zero.
func (d *Density) Support() Set { return d.Side }

// Measure implements Domain.
func (d *Density) Measure() string { return "weighted, density ∝ " + d.text }

// IsLevel reports whether the measure is the uniform one, as the formula has no x.
func (d *Density) IsLevel() bool { return !d.formula.Uses("x") }

// At is w(x).
func (d *Density) At(x float64) float64 { return d.formula.Eval(x) * d.Side.Width() / d.mass }

// Along implements Axes.
func (d *Density) Along([]int) Domain { return d }

// Marginals implements Product.
func (d *Density) Marginals() []*Marginal { return []*Marginal{d.marginal} }

// Coordinates implements Sampler.
func (*Density) Coordinates() int { return 1 }

// Sample implements Sampler.
func (d *Density) Sample(dst []float64, random *rand.Rand) {
	s := d.slabs()
	dst[0] = s.quantile(s.through, random.Float64())
}

// fine returns a rule for the measure between two points, with cellNodes nodes on each of some pieces no longer than the given length.
func (d *Density) fine(from, to, longest float64) (rule numeric.Rule) {
	first := sort.Search(len(d.cells), func(i int) bool { return d.cells[i].Hi > from })
	for _, c := range d.cells[first:] {
		if c.Lo >= to {
			break
		}
		lo, hi := max(from, c.Lo), min(to, c.Hi)
		if c.atPole {
			rule.Nodes, rule.Weights = append(rule.Nodes, min(hi, max(lo, c.centre))), append(rule.Weights, c.mass*(hi-lo)/c.Width())
			continue
		}
		pieces := max(1, math.Ceil((hi-lo)/longest))
		for i := 0.0; i < pieces; i++ {
			piece := ruleOn(d.formula, lo+(hi-lo)*i/pieces, lo+(hi-lo)*(i+1)/pieces)
			rule.Nodes, rule.Weights = append(rule.Nodes, piece.Nodes...), append(rule.Weights, piece.Weights...)
		}
	}
	for i, weight := range rule.Weights {
		rule.Weights[i] = 0
		if weight > 0 && !math.IsInf(weight, 1) { // rounding can make a zero negative, and a node can fall on a 0/0
			rule.Weights[i] = weight / d.mass
		}
	}
	return rule
}

// ExactFor returns a rule of many nodes that integrates the polynomials up to a degree.
func (d *Density) ExactFor(degree int) numeric.Rule {
	// Near an end, a polynomial of degree n varies over 1/n² of the interval.
	return d.fine(d.Side.Lo, d.Side.Hi, d.Side.Width()/math.Ceil(float64(degree*degree)/64))
}

// Gauss returns the Gauss rule of at most n nodes for the measure between two points.
func (d *Density) Gauss(n int, from, to float64) numeric.Rule {
	// A wave that n nodes can integrate turns by at most 4n radians, and a piece integrates 16 of them to rounding.
	return linalg.DiscreteGaussRule(d.fine(from, to, (to-from)/math.Ceil(float64(n)/4)), n)
}

func (d *Density) newMarginal() *Marginal {
	width := d.Side.Width()
	var bySize sync.Map
	return &Marginal{Radius: width / 2, MostDensity: d.Most / width, Rule: func(frequency float64) numeric.Rule {
		// The error of a Gauss rule is at most twice that of the best polynomial, whatever the measure.
		n := len(UniformMarginal(width).Rule(frequency).Nodes)
		find, _ := bySize.LoadOrStore(n, sync.OnceValue(func() numeric.Rule {
			rule := d.Gauss(n, d.Side.Lo, d.Side.Hi)
			floats.AddConst(-(d.Side.Lo + width/2), rule.Nodes)
			return rule
		}))
		return find.(func() numeric.Rule)()
	}}
}

// slabs cut the interval so finely that w may be taken as level on each.
type slabs struct {
	edges, masses []float64
	through       []float64 // the mass up to each edge
}

func (d *Density) newSlabs() slabs {
	const perUnit = 2048 // of mass and of length. The distribution function then errs by about 10⁻⁷.
	s := slabs{edges: []float64{d.Side.Lo}}
	for _, c := range d.cells {
		pieces := math.Ceil(perUnit * max(c.mass/d.mass, c.Width()/d.Side.Width()))
		for i := 1.0; i <= pieces; i++ {
			from, to := s.edges[len(s.edges)-1], min(c.Hi, c.Lo+c.Width()*i/pieces)
			if to > from {
				s.edges, s.masses = append(s.edges, to), append(s.masses, floats.Sum(d.fine(from, to, math.Inf(1)).Weights))
			}
		}
	}
	s.through = cumulative(s.masses)
	return s
}

// cumulative returns the partial sums from 0, scaled to end at 1.
func cumulative(values []float64) []float64 {
	sums := append([]float64{0}, floats.CumSum(make([]float64, len(values)), values)...)
	total := sums[len(values)]
	return numeric.Mapped(sums, func(sum float64) float64 { return sum / total })
}

// quantile inverts the piecewise linear function that has the given values at the edges, for 0 ≤ share < 1.
func (s slabs) quantile(through []float64, share float64) float64 {
	i := sort.Search(len(through)-1, func(i int) bool { return through[i] > share })
	return s.edges[i-1] + (s.edges[i]-s.edges[i-1])*(share-through[i-1])/(through[i]-through[i-1])
}

// powers lists the integral of w to a power over each slab, in units of the interval's length.
func (d *Density) powers(power float64) []float64 {
	s := d.slabs()
	return numeric.Tabulate(len(s.masses), func(i int) float64 {
		return math.Pow(s.masses[i], power) * math.Pow((s.edges[i+1]-s.edges[i])/d.Side.Width(), 1-power)
	})
}

// LeastOnHalf is a lower bound on w over some stretch of half the interval, which is chosen to make it large.
func (d *Density) LeastOnHalf() (best float64) {
	const parts = 64
	end := func(i int) float64 { return d.Side.Lo + d.Side.Width()*float64(i)/parts }
	least := numeric.Tabulate(parts, func(i int) float64 { return d.formula.Range(expression.Interval{Lo: end(i), Hi: end(i + 1)}).Lo })
	for first := range parts/2 + 1 {
		if bound := slices.Min(least[first:][:parts/2]); bound > best {
			best = bound
		}
	}
	return best * d.Side.Width() / d.mass * (1 - d.Error)
}

// Swings lists the change in ln w over each stretch on which it rises or falls, in descending order.
func (d *Density) Swings() []float64 {
	s, swings := d.slabs(), []float64{0}
	logDensity := func(i int) float64 {
		return math.Log(max(s.masses[i]/(s.edges[i+1]-s.edges[i]), math.SmallestNonzeroFloat64))
	}
	for i := 1; i < len(s.masses); i++ {
		change := logDensity(i) - logDensity(i-1)
		if change*swings[len(swings)-1] < 0 {
			swings = append(swings, 0)
		}
		swings[len(swings)-1] += change
	}
	swings = slices.Sorted(slices.Values(numeric.Mapped(swings, math.Abs)))
	slices.Reverse(swings)
	return swings
}

// Knots returns the ends of the given number of panels, which are shorter where the eigenfunctions oscillate faster.
// If λₖ falls like k⁻ᵖ, their frequency goes like w^(1/p). The knots follow a blend of p = 1, 4 and ∞, which serves every p.
func (d *Density) Knots(panels int) []float64 {
	s := d.slabs()
	blend := make([]float64, len(s.edges))
	for _, part := range []struct{ power, share float64 }{{1, 0.2}, {0.25, 0.7}, {0, 0.1}} {
		floats.AddScaled(blend, part.share, cumulative(d.powers(part.power)))
	}
	knots := numeric.Tabulate(panels, func(i int) float64 { return s.quantile(blend, float64(i)/float64(panels)) })
	return slices.Compact(append(knots, d.Side.Hi))
}
