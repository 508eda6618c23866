package smallball

import (
	"math"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/search"
	"github.com/entroscope/entroscope/compute/entropy/sup/newton"
	"github.com/entroscope/entroscope/compute/entropy/sup/pointwise"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
)

// The methods here shrink the modes of a measure whose S(τ) is known.

// ownMeasure reads the kernel's spectrum, so it goes to any depth.
var ownMeasure = method{
	name:    "own measure",
	applies: func(*bound.Class) bool { return true },
	add:     func(t *Table) { t.addMeasure(pointwise.Own(t.class), pointwise.SumsOf(t.class), t.Chain.Last()) },
}

// pivotBasis takes the Newton basis of a finite Ω for the modes.
var pivotBasis = method{
	name:    "pivot basis",
	applies: func(c *bound.Class) bool { return pointwise.OnPivots(c) != nil },
	add: func(t *Table) {
		m := pointwise.OnPivots(t.class)
		t.addMeasure(m, pointwise.NewSums(m.Axes), 0)
	},
}

// taylorBasis takes the Taylor series of a Gaussian kernel on a ball.
var taylorBasis = method{
	name:    "Taylor basis",
	applies: func(c *bound.Class) bool { return pointwise.Taylor(c) != nil },
	add: func(t *Table) {
		m := pointwise.Taylor(t.class)
		t.addMeasure(m, pointwise.NewSums(m.Axes), t.Chain.Last())
	},
}

// productMeasure takes a measure on a grid for each factor of a product.
var productMeasure = method{
	name:    "product measure",
	applies: func(c *bound.Class) bool { return c.OnCube() && c.Model.Factors != nil },
	add: func(t *Table) {
		t.addAtOnce(numeric.Mapped(productWeightings(t.class), func(w newton.Weighting) func(*Table) {
			return func(t *Table) { t.addProductOnGrid(w) }
		}))
	},
}

func (t *Table) addProductOnGrid(w newton.Weighting) {
	all := newton.ModesOf(t.class, w)
	if all == nil {
		return
	}
	if m := pointwise.ProductOnGrid(t.class, all); m != nil {
		t.addMeasure(m, pointwise.NewSums(m.Axes), all[0].Level)
	}
}

// productWeightings were found by trial on Gaussian kernels. Abel's bound reads the largest variance, once for
// each axis, so the measure matters. Its best mass at the ends falls as the modes of a factor grow many.
func productWeightings(c *bound.Class) []newton.Weighting {
	switch d := c.Domain.Dim(); {
	case d <= 4:
		return []newton.Weighting{{Arcsine: 0.5, End: 0.11}, {Arcsine: 0.8, End: 0.06}, {Arcsine: 0.4, End: 0.03}}
	case d <= pointwise.MostAbelAxes:
		return []newton.Weighting{{Arcsine: 0.5, End: 0.22}, {Arcsine: 0.5, End: 0.1}}
	case c.Spectrum.Upper.LogAxis(1) > c.Model.LogD-0.05: // in more dimensions it is of use only if one mode has 90% of the variance
		return []newton.Weighting{{Arcsine: 0.5, End: 0.3}}
	}
	return nil
}

var (
	// posteriorMajorants are for u = τ²/(λ + τ²), at each exponent. That cost is at most (1 + p)·ratio²/4.
	posteriorMajorants = numeric.Tabulate(len(exponents), func(i int) pointwise.Majorant {
		p := exponents[i]
		return pointwise.NewMajorant(func(ratio float64) float64 { return shrinkCost(1/(1+ratio), p) }, (1+p)*pointwise.SmallRatio/4)
	})
	// clippedCost is for u = min(1, τ²/λ).
	clippedCost = pointwise.NewMajorant(func(ratio float64) float64 { return shrinkCost(min(1, 1/ratio), usualP) }, 0)
)

// posteriorCosts are those of uᵢ = τ²/(λᵢ + τ²) at the j-th τ. The last is the information, which some spectra know far better.
func posteriorCosts(s *pointwise.Sums, j int) []Cost {
	costs := costsBy(func(i int, _ float64) float64 { return s.Over(posteriorMajorants[i], j) })
	return append(costs, Cost{math.Inf(1), s.Information(j)})
}

// addMeasure tries uᵢ = τ²/(λᵢ + τ²) and uᵢ = min(1, τ²/λᵢ), for a measure whose S holds on the nets up to G_last.
func (t *Table) addMeasure(m *pointwise.Measure, s *pointwise.Sums, last int) {
	const (
		mostClipped  = 1e4 // modes. Clipping wins if the variance peaks at a few points, and with so many it no longer does.
		lookAhead    = 320 // half steps, or a factor e⁻²⁰ in τ
		pastLastAxis = 3   // in ln τ, where every mode is shrunk to under 1% of its variance
	)
	c := t.class
	logS := search.Memo(func(halfSteps int) graded.Value { return m.LogS(float64(halfSteps) * pointwise.TauStep / 2) })
	t.descend(s, func(j int) bool {
		logTau := float64(j) * pointwise.TauStep
		posterior := Law{
			Costs: posteriorCosts(s, j), Grade: s.Grade, LogTau: logTau,
			modes: math.Exp(pointwise.LogClipped(s.Axes, logTau) - 2*logTau),
		}
		logVariance := pointwise.LogPosterior(func(halfSteps int) float64 {
			posterior.Grade = graded.Weakest(posterior.Grade, logS(halfSteps).Grade)
			return 2 * logS(halfSteps).Number
		}, j)
		if m == pointwise.Own(c) && pointwise.CanAverage(c) { // a local mean is an estimate, and its two errors are independent
			logVariance = min(logVariance, pointwise.LogAveraged(c, logTau, 2))
		}
		if c.Model.Factors == nil && posterior.modes < mostClipped || isFinite(c) {
			clipped := posterior
			clipped.Clipped, clipped.Costs = true, []Cost{{usualP, s.Over(clippedCost, j)}}
			clipped.Grade = graded.Weakest(posterior.Grade, logS(2*j).Grade)
			t.addUniform(&clipped, logS(2*j).Number, last)
		}
		// S stops falling at the residual of a grid, or at the noise of a spectrum that is not resolved.
		// Near D it may not have begun to fall, unless the measure has no axes left.
		underWay := logS(2*j).Number < c.Model.LogD-1 || math.IsInf(s.Axes.LogTail(s.Axes.Count(logTau+pastLastAxis)), -1)
		stalled := underWay && logS(2*j).Number < logS(2*j-lookAhead).Number+0.01
		return t.addUniform(&posterior, logVariance/2, last) || stalled
	})
}
