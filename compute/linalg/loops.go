package linalg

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
