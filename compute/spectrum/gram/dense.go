package gram

import (
	"context"
	"fmt"
	"math"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// dense finds all eigenvalues.
func (g *Matrix) dense(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	const panels = 12 * linalg.Strip // columns, which the reduction to a band keeps beside the triangle
	order := len(g.Distinct)
	if err := g.reserve(ctx, order*(order/2+panels), order); err != nil {
		return nil, err
	}
	k, err := g.weighted(ctx)
	if err != nil {
		return nil, err
	}
	values, err := k.Eigenvalues(ctx, func(fraction float64) {
		if need.Progress != nil && k.Order > alwaysDense {
			need.Progress(0.8*fraction, nil) // the second stage takes the rest
		}
	})
	if err != nil {
		return nil, err
	}
	noise, err := g.denseNoise(values, linalg.EigenvalueError)
	if err != nil {
		return nil, err
	}
	values = values[:min(len(values), g.Rank)]
	bars := make([]spectrum.Bar, len(values))
	for i, v := range values {
		bars[i] = spectrum.NewBar(v, noise, noise)
	}
	s := spectrum.Enclose(bars, spectrum.Tails{}, g.grade())
	if !isMet(need, s) {
		s.Warnings = []string{g.noiseWarning(noise)}
	}
	return s, nil
}

// weighted returns the matrix √(wᵢwⱼ)·Kᵢⱼ on the distinct points, where
// w is a point's share of the measure. The matrix on all rows has the same eigenvalues, and exact zeros.
func (g *Matrix) weighted(ctx context.Context) (linalg.Symmetric, error) {
	points, roots := make([]int, len(g.Distinct)), make([]float64, len(g.Distinct))
	for i, p := range g.Distinct {
		points[i], roots[i] = p.Row, math.Sqrt(g.Share(p))
	}
	return g.scaledSubmatrix(ctx, points, roots)
}

// forgiven is how negative, relative to the trace, an eigenvalue of an unverified
// matrix may be. Whatever computed the entries may have lost digits to cancellation.
const forgiven = 1e-10

// denseNoise bounds the error in computed eigenvalues. By Weyl's inequality the
// entries' errors cost at most Rounding·trace + Precision, and the solver adds its own.
// A negative eigenvalue beyond that shows that the entries are worse than stated,
// and widens the noise to match.
func (g *Matrix) denseNoise(values []float64, solverError func([]float64) float64) (float64, error) {
	trace := g.trace()
	noise := g.Rounding*trace + g.Precision + solverError(values)
	least, tolerance := values[len(values)-1], noise+forgiven*trace
	if g.Unverified && least < -tolerance {
		scale := float64(g.Size) * g.unit()
		return 0, &spectrum.IndefiniteError{What: "the least eigenvalue of its Gram matrix", Value: least * scale, Tolerance: tolerance * scale}
	}
	if least < -noise {
		return -2 * least, nil
	}
	return noise, nil
}

func (g *Matrix) noiseWarning(noise float64) string {
	cause, advice := "Rounding", ""
	switch {
	case g.Precision <= 1000*numeric.Epsilon:
	case g.FromFormula:
		cause, advice = "Rounding in the formula", " Write it without large arguments or cancellation to go deeper."
	default:
		cause, advice = "The precision of the file", " Save the matrix in float64, with all its digits, to go deeper."
	}
	text := fmt.Sprintf("%s leaves each eigenvalue uncertain by %s of the largest diagonal entry, so the bracket widens as ε/D nears %s.",
		cause, figure.Format(noise, 1), figure.Format(math.Sqrt(noise), 1))
	return text + advice
}

// goal is the relative width to which the spectrum of data is enclosed.
const goal = 0.01

// isMet reports whether s encloses V(ε) and the last eigenvalue needed to within the goal.
func isMet(n spectrum.Need, s *spectrum.Spectrum) bool {
	if n.Index > 0 && s.Upper.LogAxis(n.Index) > s.Lower.LogAxis(n.Index)+math.Log1p(goal)/2 {
		return false
	}
	return math.IsInf(n.LogAxis, 1) || volumesAgree(s.Lower.Volume(n.LogAxis), s.Upper.Volume(n.LogAxis))
}

// volumesAgree allows a volume near 0 the slack of a volume of a tenth of a nat.
func volumesAgree(lower, upper float64) bool { return upper-lower <= goal*max(lower, 0.1) }
