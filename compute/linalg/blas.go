package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
)

func init() { blas64.Use(tuned{}) }

// tuned is gonum's BLAS with the routines that matter here replaced. Small or
// unusual calls are passed on.
type tuned struct{ gonum.Implementation }

// leastProduct is the number of multiplications from which copying blocks pays.
const leastProduct = 512

// factor views BLAS arguments as an operand with the given size.
func factor(t blas.Transpose, rows, cols int, data []float64, stride int) operand {
	if t == blas.NoTrans {
		return Matrix{rows, cols, stride, data}.checked(rows, cols).plain()
	}
	return Matrix{cols, rows, stride, data}.checked(cols, rows).transposed()
}

func (o operand) transposed() operand { return operand{o.data, o.colStep, o.rowStep} }

func triangle(ul blas.Uplo) part {
	if ul == blas.Upper {
		return upper
	}
	return lower
}

func (t tuned) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if m*n*k < leastProduct {
		t.Implementation.Dgemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	product{alpha, beta, factor(tA, m, k, a, lda), factor(tB, k, n, b, ldb), k, Matrix{m, n, ldc, c}, whole}.parallel()
}

// Dtrsm solves UᵀX = αB, the case that a Cholesky factor needs, by halves, so that most of the work is a product.
func (t tuned) Dtrsm(side blas.Side, ul blas.Uplo, tA blas.Transpose, diag blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	const leastOrder = 12 // below it, the product is too thin to pay
	if side != blas.Left || ul != blas.Upper || tA == blas.NoTrans || m < leastOrder || n == 0 {
		t.Implementation.Dtrsm(side, ul, tA, diag, m, n, alpha, a, lda, b, ldb)
		return
	}
	half := m / 2
	t.Dtrsm(side, ul, tA, diag, half, n, alpha, a, lda, b, ldb)
	t.Dgemm(blas.Trans, blas.NoTrans, m-half, n, half, -1, a[half:], lda, b, ldb, alpha, b[half*ldb:], ldb)
	t.Dtrsm(side, ul, tA, diag, m-half, n, 1, a[half*lda+half:], lda, b[half*ldb:], ldb)
}

func (t tuned) Dsyrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if n*n*k < leastProduct {
		t.Implementation.Dsyrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc)
		return
	}
	x := factor(tA, n, k, a, lda)
	product{alpha, beta, x, x.transposed(), k, Matrix{n, n, ldc, c}, triangle(ul)}.parallel()
}

func (t tuned) Dsyr2k(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if n*n*k < leastProduct {
		t.Implementation.Dsyr2k(ul, tA, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	x, y := factor(tA, n, k, a, lda), factor(tA, n, k, b, ldb)
	product{alpha, beta, x, y.transposed(), k, Matrix{n, n, ldc, c}, triangle(ul)}.parallel()
	product{alpha, 1, y, x.transposed(), k, Matrix{n, n, ldc, c}, triangle(ul)}.parallel()
}

func (t tuned) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if m < 1 || n < Strip || incX < 1 || incY < 1 {
		t.Implementation.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	if tA == blas.NoTrans {
		x = contiguous(x, n, incX)
		for i := range m {
			y[i*incY] = mixed(y[i*incY], beta, alpha, Dot(x, a[i*lda:]))
		}
		return
	}
	sum := make([]float64, n)
	for i := range m {
		Axpy(x[i*incX], a[i*lda:][:n], sum)
	}
	mixStrided(y, incY, beta, alpha, sum)
}

func (t tuned) Dsymv(ul blas.Uplo, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if n < Strip || incX < 1 || incY < 1 {
		t.Implementation.Dsymv(ul, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	x = contiguous(x, n, incX)
	sum := make([]float64, n)
	for i := range n {
		from, to := triangle(ul).columns(i, n)
		row := a[i*lda:][from:to]
		rowSum := sum[i] + Dot(row, x[from:])
		Axpy(x[i], row, sum[from:])
		sum[i] = rowSum // counts the diagonal once
	}
	mixStrided(y, incY, beta, alpha, sum)
}

func contiguous(x []float64, n, inc int) []float64 {
	if inc == 1 {
		return x[:n]
	}
	copied := make([]float64, n)
	for i := range copied {
		copied[i] = x[i*inc]
	}
	return copied
}

func mixStrided(y []float64, inc int, beta, alpha float64, x []float64) {
	for i, v := range x {
		y[i*inc] = mixed(y[i*inc], beta, alpha, v)
	}
}

// Dnrm2 passes on only the vectors whose squares may overflow or underflow, as guarding each term is slow.
func (t tuned) Dnrm2(n int, x []float64, incX int) float64 {
	const safe = 1e280
	if incX == 1 {
		if square := Dot(x[:n], x); 1/safe < square && square < safe {
			return math.Sqrt(square)
		}
	}
	return t.Implementation.Dnrm2(n, x, incX)
}

func (t tuned) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	if n < Strip || incX != 1 || incY != 1 {
		return t.Implementation.Ddot(n, x, incX, y, incY)
	}
	return Dot(x[:n], y)
}

func (t tuned) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	if n < Strip || incX != 1 || incY != 1 {
		t.Implementation.Daxpy(n, alpha, x, incX, y, incY)
		return
	}
	Axpy(alpha, x[:n], y)
}

func (t tuned) Drot(n int, x []float64, incX int, y []float64, incY int, c, s float64) {
	if n < Strip || incX != 1 || incY != 1 {
		t.Implementation.Drot(n, x, incX, y, incY, c, s)
		return
	}
	Rotate(x[:n], y, c, s)
}
