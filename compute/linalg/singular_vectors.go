package linalg

import (
	"context"
	"math"

	"github.com/entroscope/entroscope/compute/numeric"
)

// SingularVectors is SingularValues that also returns the right singular vectors, as rows.
// It is quickest for a matrix whose large entries come first.
func SingularVectors(ctx context.Context, a Matrix) (values []float64, vectors Matrix, err error) {
	b, err := bidiagonalise(ctx, a)
	if err != nil {
		return nil, vectors, err
	}
	n, rows := a.Rows, NewMatrix(a.Rows, a.Rows)
	for k := n - 1; k >= 0; k-- {
		rows.Row(k)[k] = 1
		for i, w := k+1, a.Row(k)[k+1:]; i < n; i++ {
			Axpy(-b.scales[k]*Dot(w, rows.Row(i)[k+1:]), w, rows.Row(i)[k+1:])
		}
	}
	if err := converge(ctx, bidiagonalQR{b.d, b.e, rows}, n); err != nil {
		return nil, vectors, err
	}
	sizes, vectors := numeric.Mapped(b.d, math.Abs), NewMatrix(n, n)
	for rank, i := range descending(sizes) {
		values = append(values, sizes[i])
		copy(vectors.Row(rank), rows.Row(i))
	}
	return values, vectors, nil
}

// bidiagonalQR is the QR iteration of Demmel and Kahan, which keeps the relative accuracy of small singular values.
// It applies its rotations from the right to the rows. LAPACK's routine does that without vector instructions.
type bidiagonalQR rotating

// blockStart takes an entry for 0 if that changes each singular value by a few roundings of itself.
func (b bidiagonalQR) blockStart(last int) (first int) {
	const tolerance = 4 * numeric.Epsilon
	least := math.Abs(b.d[last]) // about the least singular value of the rows from first to last
	for first = last; first > 0; first-- {
		above := math.Abs(b.e[first-1])
		if above <= tolerance*least {
			b.e[first-1] = 0
			break
		}
		least = math.Abs(b.d[first-1]) * (least / (least + above))
	}
	return first
}

func (b bidiagonalQR) round(first, last int, _ bool) {
	// A shift rounds every value in proportion to the largest, so it is used only where their range is below this.
	const shiftedRange = 1e4
	d, e, rows := b.d[first:last+1], b.e[first:last], b.rows.View(first, 0, last+1-first, b.rows.Cols)
	shift, _ := lapack.Dlas2(b.d[last-1], b.e[last-1], b.d[last])
	least, most := shift, 0.0
	for i, above := range e {
		least, most = min(least, math.Abs(d[i])), max(most, math.Abs(d[i]), math.Abs(above))
	}
	if most < shiftedRange*least {
		sweepShifted(d, e, shift, rows)
	} else {
		sweepUnshifted(d, e, rows)
	}
}

// sweepUnshifted is a QR step on a bidiagonal matrix that subtracts nothing.
func sweepUnshifted(d, e []float64, rows Matrix) {
	c, s, leftC, leftS, r := 1.0, 0.0, 1.0, 0.0, 0.0
	for i := range e {
		if c, s, r = lapack.Dlartg(d[i]*c, e[i]); i > 0 {
			e[i-1] = leftS * r
		}
		leftC, leftS, d[i] = lapack.Dlartg(leftC*r, d[i+1]*s)
		Rotate(rows.Row(i), rows.Row(i+1), c, s)
	}
	last := len(e)
	d[last], e[last-1] = d[last]*c*leftC, d[last]*c*leftS
}

// sweepShifted is Golub and Kahan's step, which chases a bulge down the matrix by rotations from the right and the left in turn.
func sweepShifted(d, e []float64, shift float64, rows Matrix) {
	x, bulge := (d[0]-shift)*(1+shift/d[0]), e[0]
	for i := range e {
		c, s, r := lapack.Dlartg(x, bulge)
		if i > 0 {
			e[i-1] = r
		}
		Rotate(rows.Row(i), rows.Row(i+1), c, s)
		x, e[i], bulge, d[i+1] = c*d[i]+s*e[i], c*e[i]-s*d[i], s*d[i+1], c*d[i+1]
		c, s, d[i] = lapack.Dlartg(x, bulge)
		x, d[i+1] = c*e[i]+s*d[i+1], c*d[i+1]-s*e[i]
		if i+1 < len(e) {
			bulge, e[i+1] = s*e[i+1], c*e[i+1]
		}
	}
	e[len(e)-1] = x
}
