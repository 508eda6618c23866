package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// Strip is the number of columns that the inner loops take at once.
	Strip = 32
	// tileRows × Strip values of a product fit the registers.
	tileRows = 6
)

// A strip is one row's part of Strip columns.
type strip = [Strip]float64

// A square has Strip rows and columns, with no room between the rows.
type square [Strip * Strip]float64

func (s *square) row(i int) *strip { return (*strip)(s[i*Strip:]) }

// loops are the inner loops, in one instruction set. Nothing is empty, and the caller checks all sizes.
type loops interface {
	// tile sets C = αAB + βC, for exactly Strip columns, tileRows rows at a time.
	// If β is 0 it does not read C, and up to tileRows rows of C may then be rows of B.
	tile(rows, depth int, alpha float64, a operand, b []float64, ldb int, beta float64, c []float64, ldc int)
	// transpose turns 4 rows of src into 4 columns of dst. It needs cols to be a multiple of 4.
	transpose(dst []float64, ldd int, src []float64, lds, cols int)

	// These six take any number of values.
	dot(x, y []float64) float64
	axpy(alpha float64, x, y []float64)
	axpyFour(alphas [4]float64, xs [4][]float64, y []float64) // rounds as four steps of axpy do
	scale(y []float64, alpha float64, x []float64)            // y = αx
	times(dst, x, y []float64)
	rotate(x, y []float64, c, s float64)

	// These three work on a square A of order Strip: y = Aᵀx, y = Ax and A −= pqᵀ + uvᵀ.
	combineRows(y *strip, a []float64, lda int, x *strip)
	dotRows(y *strip, a *square, x *strip)
	rankTwo(a *square, p, q, u, v *strip)

	// reflect takes left·v from a row of whole strips, and then right·(row·w)·w, where w[lead] is 1. It adds row[lead]·row to the sum.
	reflect(row, v, w, sum []float64, lead int, left, right float64)

	// relay takes the rows of a tridiagonal matrix through relayLength QR sweeps, which moves them on by relayDelay.
	relay(rows []relayRow, shifts []float64)

	// distances sets dstⱼ = Σ (scaleₐ·(xₐ − yₐⱼ))², where y has a row for each axis a. It and the rest take whole strips.
	distances(dst, x, scale, y []float64, ldy int)
	// decay replaces each squared distance by the profile's value.
	decay(z []float64, p Decay)
	sinPi(z []float64) // for |z| < 2⁵¹
	log1p(z []float64) // for 0 ≤ z ≤ 10³⁰⁰
}

// inner is the fastest set that the processor has.
var inner = available()[0]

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
