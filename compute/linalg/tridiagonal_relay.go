package linalg

import "math"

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

// sweepWithoutRoots does one QR step for each of 1 or relayLength shifts, and loses the signs of e.
// The room holds relayDelay more rows than d.
func sweepWithoutRoots(d, e, shifts []float64, room []relayRow) {
	delay := relayDelay(len(shifts))
	rows := room[:len(d)+delay]
	rows[0] = relayRow{diagonal: d[0]}
	for i, v := range e {
		rows[i+1] = relayRow{d[i+1], v * v}
	}
	clear(rows[len(d):])
	if len(shifts) == relayLength {
		inner.relay(rows, shifts)
	} else {
		portable{}.relay(rows, shifts)
	}
	d[0] = rows[delay].diagonal
	for i, row := range rows[delay+1:] {
		d[i+1], e[i] = row.diagonal, math.Sqrt(row.square)
	}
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
