package linalg

import (
	"context"
	"math"

	"github.com/entroscope/entroscope/compute/numeric"
)

// A qrIteration is a tridiagonal or bidiagonal matrix on its way to diagonal form. An unreduced block has the rows from first to last.
type qrIteration interface {
	// blockStart is the first row of the unreduced block that ends at last.
	blockStart(last int) (first int)
	// round sweeps a block once, with Wilkinson's shift. If it may overlap, it can sweep several times together instead.
	round(first, last int, mayOverlap bool)
}

// diagonalise runs the implicit QR iteration on the tridiagonal matrix with diagonal d and off-diagonal e, and applies
// its rotations to the rows, which may have no columns. It leaves the eigenvalues in d.
func diagonalise(ctx context.Context, d, e []float64, rows Matrix) error {
	if rows.Cols == 0 {
		return diagonaliseWithoutRoots(ctx, d, e)
	}
	return converge(ctx, rotating{d, e, rows}, len(d))
}

// converge splits off eigenvalues from the end, until none is left.
func converge(ctx context.Context, qr qrIteration, order int) error {
	const (
		roundsPerValue = 30 // as in LAPACK; two is usual
		// In a block shorter than this, finding the shifts takes longer than the overlap saves.
		leastOverlapped = 60
		// Only Wilkinson's shift is known to converge always, so it takes over after so many rounds that split off nothing.
		patience = 4
	)
	budget, fruitless := roundsPerValue*order, 0
	for last := order - 1; last > 0; {
		first := qr.blockStart(last)
		if first == last {
			last, fruitless = last-1, 0
			continue
		}
		if budget--; budget < 0 {
			return errNoConvergence
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		fruitless++
		qr.round(first, last, last-first+1 >= leastOverlapped && fruitless <= patience)
	}
	return nil
}

// negligible reports whether the off-diagonal entry with this square is lost in the rounding of its neighbours.
func negligible(square, above, below float64) bool {
	rounding := numeric.Roundoff*(math.Abs(above)+math.Abs(below)) + lost
	return square <= rounding*rounding
}

// wilkinsonShift is the eigenvalue of a matrix of order 2 that is nearer its last entry. The square is that of the entry off its diagonal.
func wilkinsonShift(square, above, below float64) float64 {
	half := (above - below) / 2
	return below - square/(half+math.Copysign(math.Sqrt(half*half+square), half))
}
