package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// InducingCurve documents the bracket on the error of the best m inducing points.
var InducingCurve = figure.Curve{
	ID: "inducing", Name: "Inducing points", Role: figure.Bracket,
	Statement:  `\sum_{i > m} \lambda_i \le \min_X \int \bigl(K(x,x) - k_X(x)^\top K_X^{-1} k_X(x)\bigr)\, d\nu(x)`,
	Hypotheses: "The minimum is over $m$ points $X$. The upper side is the error of $m$ greedy points.",
	Reason:     "The points span a space of dimension $m$, and no such space leaves less than the leading eigenfunctions do.",
	Grading: "Below, that of the spectrum. Above, proved on a data set that is summed in full. Otherwise numerical: " +
		"a mean over fresh points of the measure, plus four standard errors and an allowance for what they may have missed.",
	Source: "Ky Fan's principle. Burt, Rasmussen and van der Wilk relate the error to sparse Gaussian processes.",
}

// MostInducing is the most inducing points that are chosen.
const MostInducing = 400

// Inducing encloses the mean Nyström error of the best m points, variance included.
type Inducing struct {
	// Errors has a point for each m from 1. It ends where rounding hides the error.
	Errors []figure.Point
	points pointSet
	chosen []int
}

// NewInducing chooses each point where the error is then the largest, among points of the measure.
func NewInducing(ctx context.Context, k *kernel.Kernel, s *spectrum.Spectrum) (*Inducing, error) {
	pool := poolOf(k)
	result, noise := &Inducing{points: pool.points}, pool.points.matrixError(MostInducing)
	p := newPosterior(pool.points.subset(pool.candidates), MostInducing)
	weights := numeric.Tabulate(len(pool.candidates), func(i int) float64 { return pool.weights[pool.candidates[i]] })
	errors := make([]float64, len(weights))
	for len(result.chosen) < MostInducing && ctx.Err() == nil {
		best := p.greatest(floats.MulTo(errors, weights, p.variances))
		if !(min(errors[best], p.variances[best]) > 10*noise) {
			break
		}
		p.observe(best, 0)
		result.chosen = append(result.chosen, pool.candidates[best])
	}
	for i, upper := range pool.errorsOf(ctx, result.chosen) {
		at := figure.NewPoint(float64(i + 1))
		at.Lower = figure.Read(math.Exp(s.Lower.LogTail(float64(i+1))), s.Lower.Grade(math.Inf(-1)))
		at.Upper = figure.Read(math.Exp(2*k.LogD())*(upper.Number+noise), graded.Weakest(upper.Grade, k.Model.Grade))
		if at.Upper.Number < at.Lower.Number { // the sample has missed where the error lies
			at.Upper = figure.Missing()
		}
		result.Errors = append(result.Errors, at)
	}
	return result, ctx.Err()
}

// Picks lists the first m points.
func (in *Inducing) Picks(m int) []Pick {
	return picksOf(in.points, in.chosen[:min(m, len(in.chosen))])
}
