package gram

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
)

// Resolvent decomposes K on all its rows, which are at most MaxDense and equally weighted, for the response y.
// It also returns a bound on the norm of the errors in K. It is for use within memory.Use.
func (g *Matrix) Resolvent(ctx context.Context, y []float64, progress func(float64)) (r *linalg.Resolvent, noise float64, err error) {
	if err := g.reserve(ctx, linalg.ResolventValues(g.Size), g.Size); err != nil {
		return nil, 0, err
	}
	k, err := g.submatrix(ctx, indices(g.Size))
	if err != nil {
		return nil, 0, err
	}
	r, err = k.Resolvent(ctx, y, progress)
	if err != nil {
		return nil, 0, err
	}
	n := float64(g.Size)
	noise, err = g.denseNoise(floats.ScaleTo(make([]float64, g.Size), 1/n, r.Values), linalg.EigenvalueError)
	return r, n * noise, err
}

// A Factor is the F of a partial Cholesky factorisation K = FFᵀ + R. Its rows are computed as they are read.
type Factor struct {
	// Moments is the upper triangle of FᵀF, and Projection is Fᵀy.
	Moments    linalg.Matrix
	Projection []float64
	// Residual is the mean of the diagonal of R, and Noise bounds the norm of the errors in FFᵀ.
	Residual, Noise float64

	landmarks *landmarks
}

// Factor factorises equally weighted rows for the response y. The rank grows until the residual
// is down to the given one or to rounding, or until it reaches the given rank.
func (g *Matrix) Factor(ctx context.Context, y []float64, residual float64, rank int) (*Factor, error) {
	return forgiving(ctx, g, func(ctx context.Context, g *Matrix) (*Factor, error) {
		r := &refinement{moments: moments{landmarks: g.newLandmarks()}}
		// A first pass finds the rows that are hard to approximate, which the next sample then holds.
		for _, most := range []int{2 * firstRank, linalg.RoundUp(rank)} {
			if r.rank() > 0 {
				if err := r.stream(ctx, r.rank(), r.streamWorkers(), nil, func(int, int, linalg.Matrix) {}); err != nil {
					return nil, err
				}
			}
			s, err := r.draw(ctx, max(most, r.rank()))
			for err == nil && r.rank() < most && (r.rank() == 0 || s.excess() > max(residual, r.noiseFloor())) {
				err = s.extend(ctx)
			}
			if err != nil {
				return nil, err
			}
		}
		f := &Factor{landmarks: r.landmarks, Noise: float64(g.Size) * r.margin()}
		return f, f.sum(ctx, y)
	})
}

// sum finds the moments, the projection and the residual.
func (f *Factor) sum(ctx context.Context, y []float64) error {
	k := f.landmarks.rank()
	moments, projections := newShares(f.Workers(), k, k), newShares(f.Workers(), 1, k)
	err := f.Stream(ctx, func(worker, top int, rows linalg.Matrix) {
		linalg.AddGram(moments[worker], rows, 0)
		for i := range rows.Rows {
			linalg.Axpy(y[top+i], rows.Row(i), projections[worker].Row(0))
		}
	})
	f.Moments, f.Projection = addShares(moments), addShares(projections).Row(0)
	f.Residual = math.Max(0, floats.Sum(f.landmarks.residuals)/float64(len(y)))
	return err
}

// Workers is the number of workers that Stream uses.
func (f *Factor) Workers() int { return f.landmarks.streamWorkers() }

// StreamRows is the most rows that Stream passes at once.
const StreamRows = blockRows

// Stream passes every row of F to visit, a block at a time. A worker's calls do not overlap.
func (f *Factor) Stream(ctx context.Context, visit func(worker, top int, rows linalg.Matrix)) error {
	return f.landmarks.stream(ctx, f.landmarks.rank(), f.Workers(), nil, visit)
}
