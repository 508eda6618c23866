package linalg

import (
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/numeric"
)

// ReductionError bounds the error in each of a matrix's eigenvalues or singular values, descending, that were found through
// Householder's reduction. It is a few roundings of the largest, and grows more slowly than √n.
func ReductionError(values []float64) float64 {
	return (4 + math.Sqrt(float64(len(values)))) * numeric.Epsilon * values[0]
}

const (
	// One QR sweep is a chain of roots and divisions, each of which waits for the last. So several sweeps go down the
	// matrix together, and the processor overlaps them. They are sweepLag rows apart, as each touches three.
	sweepsAtOnce, sweepLag = 6, 3
	// In a block shorter than this, finding the shifts takes longer than the overlap saves.
	leastOverlapped = 60
	// With rotations, overlapped sweeps round up to four times worse. That pays only for one long column.
	leastOverlappedWithColumn = 1000
)

// diagonalise runs the implicit QR iteration on the tridiagonal matrix with diagonal d and off-diagonal e, and applies
// its rotations to the rows, which may have no columns. LAPACK's routine rotates columns, which is many times slower in this layout.
func diagonalise(ctx context.Context, d, e []float64, rows Matrix) error {
	const (
		roundsPerValue = 30 // as in LAPACK; two is usual
		// Only Wilkinson's shift is known to converge always, so it takes over after so many rounds that split off nothing.
		patience = 4
	)
	if last := len(d) - 1; rows.Cols == 0 && math.Abs(d[last]) > math.Abs(d[0]) { // a graded matrix loses least from its small end
		slices.Reverse(d)
		slices.Reverse(e[:last])
	}
	overlaps := rows.Cols == 0 || rows.Cols == 1 && len(d) >= leastOverlappedWithColumn
	atOnce, room := sweepsAtOnce, []relayRow(nil)
	if rows.Cols == 0 {
		atOnce, room = relayLength, make([]relayRow, len(d)+relayDelay(relayLength))
	}
	shifts := make([]float64, atOnce)
	budget, fruitless := roundsPerValue*len(d), 0
	for last := len(d) - 1; last > 0; {
		first := last
		for first > 0 && !negligible(e[first-1], d[first-1], d[first]) {
			first--
		}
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
		diagonal, beside := d[first:last+1], e[first:last]
		if fruitless++; overlaps && len(diagonal) >= leastOverlapped && fruitless <= patience {
			shifts = shifts[:atOnce]
			cornerValues(shifts, diagonal, beside)
		} else {
			shifts = append(shifts[:0], wilkinsonShift(diagonal, beside))
		}
		if rows.Cols == 0 {
			sweepWithoutRoots(diagonal, beside, shifts, room)
		} else {
			sweep(diagonal, beside, shifts, rows.View(first, 0, len(diagonal), rows.Cols))
		}
	}
	return nil
}

// negligible reports whether an off-diagonal entry is lost in the rounding of its neighbours.
func negligible(e, above, below float64) bool {
	return math.Abs(e) <= numeric.Roundoff*(math.Abs(above)+math.Abs(below))+lost
}

// wilkinsonShift is the eigenvalue of the last two rows and columns that is nearer the last entry.
func wilkinsonShift(d, e []float64) float64 {
	last := len(e)
	half := (d[last-1] - d[last]) / 2
	return d[last] - e[last-1]*(e[last-1]/(half+math.Copysign(math.Hypot(half, e[last-1]), half)))
}

// cornerValues sets values to the eigenvalues of as many of the last rows and columns.
func cornerValues(values, d, e []float64) {
	first := len(d) - len(values)
	copy(values, d[first:])
	_ = diagonalise(context.Background(), values, slices.Clone(e[first:]), Matrix{}) // any shifts are valid
}

// sweep does one QR step for each shift. The result is that of one after the other.
func sweep(d, e, shifts []float64, rows Matrix) {
	var xs, bulges [sweepsAtOnce]float64 // the next rotation of a step clears its bulge against its x
	last := len(e)
	for lead := range last + sweepLag*(len(shifts)-1) {
		for k, shift := range shifts {
			i := lead - sweepLag*k
			if i < 0 || i >= last {
				continue
			}
			if i == 0 {
				xs[k], bulges[k] = d[0]-shift, e[0]
			}
			x, bulge := xs[k], bulges[k]
			r := math.Sqrt(x*x + bulge*bulge) // in a normalised matrix the squares cannot overflow
			c, s := x/r, bulge/r
			if r < lost {
				c, s, r = lapack.Dlartg(x, bulge)
			}
			if i > 0 {
				e[i-1] = r
			}
			t := s*(d[i+1]-d[i]) + 2*c*e[i]
			d[i], d[i+1], e[i] = d[i]+s*t, d[i+1]-s*t, c*t-e[i]
			if i+1 < last {
				xs[k], bulges[k] = e[i], s*e[i+1]
				e[i+1] *= c
			}
			if rows.Cols == 1 { // spares a call that would cost more than the step
				x, y := &rows.Data[i*rows.Stride], &rows.Data[(i+1)*rows.Stride]
				*x, *y = c**x+s**y, c**y-s**x
			} else {
				Rotate(rows.Row(i), rows.Row(i+1), c, s)
			}
		}
	}
}
