package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// portable is the set in plain Go.
type portable struct{}

func (l portable) tile(rows, depth int, alpha float64, a operand, b []float64, ldb int, beta float64, c []float64, ldc int) {
	for ; rows > tileRows; rows, a, c = rows-tileRows, a.from(tileRows, 0), c[tileRows*ldc:] {
		l.tile(tileRows, depth, alpha, a, b, ldb, beta, c, ldc)
	}
	var sums [tileRows][8]float64
	for j := 0; j < Strip; j += 8 {
		for i := range rows {
			var s0, s1, s2, s3, s4, s5, s6, s7 float64
			for p := range depth {
				x, y := a.data[i*a.rowStep+p*a.colStep], (*[8]float64)(b[p*ldb+j:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			sums[i] = [8]float64{s0, s1, s2, s3, s4, s5, s6, s7}
		}
		for i := range rows {
			mixStrided(c[i*ldc+j:], 1, beta, alpha, sums[i][:])
		}
	}
}

// mixed is βy + αx, whatever y holds if β is 0.
func mixed(y, beta, alpha, x float64) float64 {
	if beta == 0 {
		return alpha * x
	}
	return beta*y + alpha*x
}

func (portable) transpose(dst []float64, ldd int, src []float64, lds, cols int) {
	for j := range cols {
		*(*[4]float64)(dst[j*ldd:]) = [4]float64{src[j], src[lds+j], src[2*lds+j], src[3*lds+j]}
	}
}

func (portable) dot(x, y []float64) float64 {
	var sums [lineValues]float64 // like the lanes of a vector, they keep each sum short
	for i, v := range x {
		sums[uint(i)%lineValues] += v * y[i]
	}
	return floats.Sum(sums[:])
}

func (portable) axpy(alpha float64, x, y []float64) {
	for i, v := range x {
		y[i] += alpha * v
	}
}

func (l portable) axpyFour(alphas [4]float64, xs [4][]float64, y []float64) {
	for k, x := range xs {
		l.axpy(alphas[k], x[:len(y)], y)
	}
}

func (l portable) reflect(row, v, w, sum []float64, lead int, left, right float64) {
	l.axpy(-left, v[:len(row)], row)
	l.axpy(-right*l.dot(row, w), w[:len(row)], row)
	l.axpy(row[lead], row, sum)
}

func (portable) scale(y []float64, alpha float64, x []float64) { floats.ScaleTo(y[:len(x)], alpha, x) }

func (portable) times(dst, x, y []float64) { floats.MulTo(dst, x, y) }

func (portable) rotate(x, y []float64, c, s float64) {
	for i, v := range x {
		x[i], y[i] = c*v+s*y[i], c*y[i]-s*v
	}
}

func (l portable) combineRows(y *strip, a []float64, lda int, x *strip) {
	clear(y[:])
	for i, v := range x {
		l.axpy(v, a[i*lda:][:Strip], y[:])
	}
}

func (l portable) dotRows(y *strip, a *square, x *strip) {
	for i := range y {
		y[i] = l.dot(x[:], a.row(i)[:])
	}
}

func (portable) rankTwo(a *square, p, q, u, v *strip) {
	for i := range Strip {
		row := a.row(i)
		for j := range row {
			row[j] = row[j] - p[i]*q[j] - u[i]*v[j]
		}
	}
}

func (portable) distances(dst, x, scale, y []float64, ldy int) {
	clear(dst)
	for axis, xa := range x {
		for j, ya := range y[axis*ldy:][:len(dst)] {
			gap := scale[axis] * (xa - ya)
			dst[j] += gap * gap
		}
	}
}

func (portable) decay(z []float64, p Decay) {
	for i, v := range z {
		if p.Root {
			v = math.Sqrt(v)
		}
		z[i] = 0
		if v < decayCutoff {
			for _, coefficient := range p.Polynomial {
				z[i] = z[i]*v + coefficient
			}
			z[i] *= math.Exp(-v)
		}
	}
}

func (portable) sinPi(z []float64) {
	for i, v := range z {
		whole := math.Round(v)
		if z[i] = math.Sin(math.Pi * (v - whole)); int64(whole)%2 != 0 {
			z[i] = -z[i]
		}
	}
}

func (portable) log1p(z []float64) {
	for i, v := range z {
		z[i] = math.Log1p(v)
	}
}
