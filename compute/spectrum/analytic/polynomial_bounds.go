package analytic

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// provedBounds encloses the spectrum at any size. It is tight in V when d is well above the degree.
//
// In the products of Legendre polynomials the kernel has a triangular factor, whose diagonal entries are the
// pivots. Cauchy's interlacing theorem compares the axes with the pivots of one degree, and
// the product of the m largest axes is at least that of any m pivots.
func (p Polynomial) provedBounds() *spectrum.Spectrum {
	lower, upper := []*spectrum.Steps{}, []*spectrum.Steps{spectrum.NewSteps(roundedOut(p.ceilings(), up), nil, graded.Proved)}
	var pivots []spectrum.Level
	least, most := p.pivotProducts(math.Min), p.pivotProducts(math.Max)
	for degree := range p.Degree + 1 {
		if p.monomialsUpTo(degree) > 0 {
			levels := roundedOut(p.pivotLevels(degree, least), down)
			lower, pivots = append(lower, spectrum.NewSteps(levels, nil, graded.Proved)), append(pivots, levels...)
		}
	}
	// The lower degrees are skipped whether or not the kernel has their monomials.
	skipped := spectrum.Level{LogAxis: upper[0].LogAxis(1), Mult: numeric.Monomials(float64(p.Dim), p.Degree-1)}
	upper = append(upper, spectrum.NewSteps(append(roundedOut(p.pivotLevels(p.Degree, most), up), skipped), nil, graded.Proved))
	var ends []float64
	for _, s := range slices.Concat(lower, upper) {
		for _, end := range s.Ends() {
			ends = append(ends, min(end, p.Rank()))
		}
	}
	slices.Sort(ends)
	var bars []spectrum.Bar
	done := 0.0
	for _, end := range slices.Compact(ends) {
		lo, hi := math.Inf(-1), math.Inf(1)
		for _, s := range lower {
			lo = max(lo, s.LogAxis(end))
		}
		for _, s := range upper {
			hi = min(hi, s.LogAxis(min(end, s.Size())))
		}
		bars, done = append(bars, spectrum.BarBetween(min(lo, hi), (lo+hi)/2, hi, end-done)), end
	}
	s := spectrum.Enclose(bars, spectrum.Tails{}, graded.Proved)
	s.Lower = moreVolume{s.Lower, spectrum.NewSteps(pivots, nil, graded.Proved)}
	return s
}

// The directions in which a bound is rounded.
const down, up = -1, 1

// roundedOut moves levels past their rounding, in place. A bound can equal an axis, as at degree 1.
func roundedOut(levels []spectrum.Level, direction float64) []spectrum.Level {
	for i := range levels {
		levels[i].LogAxis += direction * logError(levels[i].LogAxis, 0)
	}
	return levels
}

// moreVolume is a lower staircase with a second lower bound on V.
type moreVolume struct {
	spectrum.Staircase
	other *spectrum.Steps
}

func (s moreVolume) Volume(logRho float64) float64 {
	return max(s.Staircase.Volume(logRho), s.other.Volume(logRho))
}

// pivotProducts returns, for each number n of axes and each degree, the least or the most of Σ ln(hₖ²/k!) over the
// ways to share the degree among n powers k ≥ 1. Here hₖ is the norm of the monic Legendre polynomial.
func (p Polynomial) pivotProducts(pick func(a, b float64) float64) [][]float64 {
	one := make([]float64, p.Degree+1)
	half := (p.Hi - p.Lo) / 2 / p.reach()
	for k := 1; k <= p.Degree; k++ {
		one[k] = one[k-1] + math.Log(half*half*float64(k)/float64(4*k*k-1))
	}
	table := [][]float64{{0}, one}
	for n := 2; n <= min(p.Dim, p.Degree); n++ {
		row := make([]float64, p.Degree+1)
		for degree := n; degree <= p.Degree; degree++ {
			row[degree] = table[n-1][degree-1] + one[1]
			for k := 2; k <= degree-n+1; k++ {
				row[degree] = pick(row[degree], table[n-1][degree-k]+one[k])
			}
		}
		table = append(table, row)
	}
	return table
}

// pivotLevels bounds the pivots of one degree, in a level for each number of axes that a monomial can use.
func (p Polynomial) pivotLevels(degree int, products [][]float64) []spectrum.Level {
	var levels []spectrum.Level
	for n := min(1, degree); n <= min(p.Dim, degree); n++ {
		count := numeric.Monomials(float64(p.Dim-n), n) * numeric.Monomials(float64(degree-n), n-1)
		levels = append(levels, spectrum.Level{LogAxis: (p.logCoefficient(degree) + products[n][degree]) / 2, Mult: count})
	}
	return levels
}

// ceilings bounds the axes of each degree from above. For any r, let Δ be the Frobenius norm of the Gram matrix
// of the xᵏ/√(k!·rᵏ) on a side. Then the operator is at most Δᵈ times the diagonal matrix of the c_α·α!·r^|α|.
func (p Polynomial) ceilings() []spectrum.Level {
	// squares holds the terms of Δ² by their power of 1/r.
	squares, ceilings := make([]float64, 2*p.Degree+1), slices.Repeat([]float64{math.Inf(1)}, p.Degree+1)
	for sum, moment := range p.plainMeans()[0] {
		squares[sum] = math.Inf(-1)
		for k := max(0, sum-p.Degree); k <= min(sum, p.Degree); k++ {
			squares[sum] = numeric.LogAdd(squares[sum], 2*math.Log(math.Abs(moment))-logFactorial(k)-logFactorial(sum-k))
		}
	}
	// Any r gives a bound. This range holds the best one for every cube and degree within the limits.
	for logR := -8.0; logR < 160; logR += 0.05 * max(1, logR/4) {
		logSquare, tallest := math.Inf(-1), math.Inf(-1)
		for sum, log := range squares {
			logSquare = numeric.LogAdd(logSquare, log-float64(sum)*logR)
		}
		for degree := p.Degree; degree >= 0; degree-- {
			tallest = max(tallest, p.logCoefficient(degree)+float64(degree)*logR)
			ceilings[degree] = min(ceilings[degree], (float64(p.Dim)*logSquare/2+tallest)/2)
		}
	}
	var levels spectrum.Stepper
	for degree, ceiling := range ceilings {
		levels.Through(p.monomialsUpTo(degree), ceiling)
	}
	return levels.Levels
}
