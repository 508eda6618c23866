package pointwise

import (
	"math"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/search"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// TauStep is the spacing of the values of ln τ at which sums are taken. The j-th is j·TauStep.
const TauStep = 0.125

// Sums bounds sums over all the eigenvalues of an upper staircase, at a cost that does not depend on their number.
type Sums struct {
	Axes spectrum.Staircase
	// Grade is that of the whole staircase, as the sums include its tail.
	Grade graded.Grade
	// Volume is V(τ), and Information is I(τ) = ½ Σ ln(1 + λᵢ/τ²), at the j-th τ.
	Volume, Information func(j int) float64
	// LogVariance is ln Σ λᵢτ²/(λᵢ + τ²) there, the mean variance after seeing the process in white noise of level τ.
	LogVariance func(j int) float64
	// logClipped is LogClipped, at steps half as long.
	logClipped func(halfSteps int) float64
}

// SumsOf returns the sums over the class's own spectrum.
func SumsOf(c *bound.Class) *Sums {
	return bound.Once(c, "sums", func(c *bound.Class) *Sums {
		s := NewSums(c.Spectrum.Upper)
		if c.Spectrum.Concave != nil { // both sums are concave in each eigenvalue
			plain, concave := *s, NewSums(c.Spectrum.Concave.Upper)
			s.Information = func(j int) float64 { return min(plain.Information(j), concave.Information(j)) }
			s.LogVariance = func(j int) float64 { return min(plain.LogVariance(j), concave.LogVariance(j)) }
			s.Grade = graded.Weakest(s.Grade, concave.Grade)
		}
		return s
	})
}

// NewSums takes an upper staircase.
func NewSums(upper spectrum.Staircase) *Sums {
	s := &Sums{Axes: upper, Grade: upper.Grade(math.Inf(-1))}
	s.Volume = search.Memo(func(j int) float64 { return upper.Volume(float64(j) * TauStep) })
	s.Information = search.Memo(func(j int) float64 { return s.Over(information, j) })
	s.logClipped = search.Memo(func(halfSteps int) float64 { return LogClipped(upper, float64(halfSteps)*TauStep/2) })
	s.LogVariance = func(j int) float64 { return LogPosterior(s.logClipped, j) }
	return s
}

// LogClipped is ln Σ min(λᵢ, τ²).
func LogClipped(s spectrum.Staircase, logTau float64) float64 {
	m := s.Count(logTau)
	if !(m < math.Inf(1)) {
		return s.LogTail(0)
	}
	return numeric.LogAdd(math.Log(m)+2*logTau, s.LogTail(m))
}

// LogPosterior bounds ln Σ wᵢ·λᵢτ²/(λᵢ + τ²) at the j-th τ, for weights wᵢ ≥ 0. It is given a bound on
// ln Σ wᵢ·min(λᵢ, τ²) at steps half as long. Each term is the mean of min(λᵢ, sτ²) under the density
// 2/(1+s)³. That is concave in s, so by Jensen's inequality s may be replaced by its mean on each cell.
func LogPosterior(logClipped func(halfSteps int) float64, j int) float64 {
	sum := math.Inf(-1)
	for _, cell := range posteriorCells {
		sum = numeric.LogAdd(sum, cell.logWeight+logClipped(2*j+cell.halfSteps))
	}
	return sum
}

type posteriorCell struct {
	logWeight float64
	halfSteps int // the mean of s is exp(halfSteps·TauStep)
}

// posteriorCells have their means on the grid of half steps. The mean over [a, b] is
// (a + b + 2ab)/(2 + a + b), and over [a, ∞) it is 1 + 2a, which is rounded up.
var posteriorCells = func() (cells []posteriorCell) {
	const (
		firstMean = -36  // half steps, or s = 0.01
		width     = 0.55 // in ln s, at least. That loses under 1% in the sum.
		lastEdge  = 12   // the mass beyond is 0.6%
	)
	a := 0.0
	for halfSteps := firstMean; a < lastEdge; halfSteps++ {
		mean := math.Exp(float64(halfSteps) * TauStep)
		if b := (mean*(2+a) - a) / (1 + 2*a - mean); b > a*math.Exp(width) {
			cells, a = append(cells, posteriorCell{math.Log(1/((1+a)*(1+a)) - 1/((1+b)*(1+b))), halfSteps}), b
		}
	}
	return append(cells, posteriorCell{-2 * math.Log1p(a), int(math.Ceil(math.Log(1+2*a) / TauStep))})
}()

// A Majorant lies above a convex increasing f of x = ln(a/τ), whose slope is at most 1. It is
// small·exp(2·min(x, x₀)) + Σ slopeₖ·(x − xₖ)₊. Summed over the axes, the k-th term is slopeₖ times a value of V.
type Majorant struct {
	small  float64
	slopes []float64
}

// The knots xₖ, in units of TauStep. Chords of this length lie above the functions here by at most 0.004.
const firstKnot, knotGap, lastKnot = -12, 2, 20

// SmallRatio is at least λ/τ² at the first knot.
const SmallRatio = 0.05

// NewMajorant takes f as a function of λ/τ², and a bound on f·τ²/λ for ratios up to SmallRatio.
func NewMajorant(f func(ratio float64) float64, small float64) Majorant {
	at := func(j int) float64 { return f(math.Exp(2 * float64(j) * TauStep)) }
	m, before := Majorant{small: small}, 0.0
	for j := firstKnot; j < lastKnot; j += knotGap {
		slope := (at(j+knotGap) - at(j)) / (knotGap * TauStep)
		m.slopes, before = append(m.slopes, slope-before), slope
	}
	m.slopes = append(m.slopes, 1-before)
	return m
}

var information = NewMajorant(func(ratio float64) float64 { return math.Log1p(ratio) / 2 }, 0.5)

// Over sums the majorant over the axes, at the j-th τ.
func (s *Sums) Over(m Majorant, j int) float64 {
	sum := m.small * math.Exp(s.logClipped(2*(j+firstKnot))-2*float64(j)*TauStep)
	for k, slope := range m.slopes {
		sum += slope * s.Volume(j+firstKnot+k*knotGap)
	}
	return sum
}
