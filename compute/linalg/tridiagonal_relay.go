package linalg

import (
	"context"
	"math"
	"slices"
)

// Without rotations, a QR sweep takes the form of Pal, Walker and Kahan. That works on the squares of the off-diagonal entries,
// and on a long flat spectrum it rounds several times less. It reads the rows in order, and has a new row ready one step
// later. So sweeps form a relay, in which each hands its rows to the next, and they can share a vector's lanes.

// relayLength is the number of sweeps that keep the divider busy: three vectors of four.
const relayLength = 12

// relayDelay is the number of places by which a relay of so many sweeps moves the rows on.
func relayDelay(sweeps int) int { return 2*sweeps - 1 }

// leastCosine is the squared cosine below which a pivot takes its limit at 0. The quotient would lose digits to underflow.
const leastCosine = 1e-150

// A relayRow is a diagonal entry, and the square of the entry above it. A square of 0 starts or ends a matrix.
type relayRow struct{ diagonal, square float64 }

// rootFree is the QR iteration that finds only the eigenvalues. Its room holds relayDelay more rows than the matrix.
type rootFree struct{ rows, room []relayRow }

// diagonaliseWithoutRoots replaces the diagonal d by the eigenvalues, and leaves the off-diagonal e as it is.
func diagonaliseWithoutRoots(ctx context.Context, d, e []float64) error {
	rows := make([]relayRow, len(d))
	rows[0].diagonal = d[0]
	for i, v := range d[1:] {
		rows[i+1] = relayRow{v, e[i] * e[i]}
	}
	return eigenvaluesOfRows(ctx, d, rows)
}

// eigenvaluesOfRows destroys the rows. It does not read the first one's square.
func eigenvaluesOfRows(ctx context.Context, values []float64, rows []relayRow) error {
	if last := len(rows) - 1; math.Abs(rows[last].diagonal) > math.Abs(rows[0].diagonal) { // a graded matrix loses least from its small end
		slices.Reverse(rows)
		for i := last; i > 0; i-- {
			rows[i].square = rows[i-1].square
		}
	}
	err := converge(ctx, rootFree{rows, make([]relayRow, len(rows)+relayDelay(relayLength))}, len(rows))
	for i, row := range rows {
		values[i] = row.diagonal
	}
	return err
}

func (r rootFree) blockStart(last int) (first int) {
	for first = last; first > 0 && !negligible(r.rows[first].square, r.rows[first-1].diagonal, r.rows[first].diagonal); {
		first--
	}
	return first
}

func (r rootFree) round(first, last int, mayOverlap bool) {
	block := r.rows[first : last+1]
	if !mayOverlap {
		r.sweep(portable{}, block, []float64{wilkinsonShift(r.rows[last].square, r.rows[last-1].diagonal, r.rows[last].diagonal)})
		return
	}
	shifts := make([]float64, relayLength)
	_ = eigenvaluesOfRows(context.Background(), shifts, slices.Clone(block[len(block)-relayLength:])) // any shifts are valid
	r.sweep(inner, block, shifts)
}

// sweep does one QR step on a block for each shift.
func (r rootFree) sweep(set loops, block []relayRow, shifts []float64) {
	delay := relayDelay(len(shifts))
	rows := r.room[:len(block)+delay]
	clear(rows[copy(rows, block):])
	rows[0].square = 0
	set.relay(rows, shifts)
	copy(block, rows[delay:])
	block[0].square = 0
}

func (portable) relay(rows []relayRow, shifts []float64) {
	// The squared cosine and sine of a sweep's last rotation, its shifted diagonal entry, and its squared pivot.
	var sweeps [relayLength]struct{ c, s, gamma, p float64 }
	var handed [relayLength + 1]relayRow
	for i, row := range rows {
		handed[0] = row
		for k := len(shifts) - 1; k >= 0; k-- {
			in, last := handed[k], &sweeps[k]
			r, c, s := last.p+in.square, 1.0, 0.0
			if r > 0 {
				c, s = last.p/r, in.square/r
			}
			gamma, p := c*(in.diagonal-shifts[k])-s*last.gamma, last.c*in.square
			if c >= leastCosine {
				p = gamma * gamma / c
			}
			handed[k+1] = relayRow{last.gamma + (in.diagonal - gamma), last.s * r}
			last.c, last.s, last.gamma, last.p = c, s, gamma, p
		}
		rows[i] = handed[len(shifts)]
	}
}
