package linalg

import (
	"context"
	"math"
	"slices"
)

const (
	// One QR sweep is a chain of roots and divisions, each of which waits for the last. So several sweeps go down the
	// matrix together, and the processor overlaps them. They are sweepLag rows apart, as each touches three.
	sweepsAtOnce, sweepLag = 6, 3
	// With rotations, overlapped sweeps round up to four times worse. That pays only for one long column.
	leastOverlappedWithColumn = 1000
)

// rotating is the QR iteration that also rotates the rows of a matrix.
// LAPACK's routine rotates columns, which is many times slower in this layout.
type rotating struct {
	d, e []float64
	rows Matrix
}

func (r rotating) blockStart(last int) (first int) {
	for first = last; first > 0 && !negligible(r.e[first-1]*r.e[first-1], r.d[first-1], r.d[first]); {
		first--
	}
	return first
}

func (r rotating) round(first, last int, mayOverlap bool) {
	shifts := []float64{wilkinsonShift(r.e[last-1]*r.e[last-1], r.d[last-1], r.d[last])}
	if mayOverlap && r.rows.Cols == 1 && len(r.d) >= leastOverlappedWithColumn {
		corner := last + 1 - sweepsAtOnce
		shifts = slices.Clone(r.d[corner : last+1])
		_ = diagonaliseWithoutRoots(context.Background(), shifts, r.e[corner:last]) // any shifts are valid
	}
	sweep(r.d[first:last+1], r.e[first:last], shifts, r.rows.View(first, 0, last+1-first, r.rows.Cols))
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
