//go:build !purego

package linalg

import "golang.org/x/sys/cpu"

// available lists the sets of loops that the processor can run, fastest first.
func available() []loops {
	sets := []loops{avx512{}, avx2{}, portable{}}
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return sets[2:]
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		return sets[1:]
	}
	return sets
}

// avx2 has narrower and fewer registers, and so takes a strip in parts.
type avx2 struct{}

func (avx2) tile(rows, depth int, alpha float64, a operand, b []float64, ldb int, beta float64, c []float64, ldc int) {
	tileAVX2(rows, depth, alpha, &a.data[0], a.rowStep, a.colStep, &b[0], ldb, beta, &c[0], ldc)
}

func (avx2) transpose(dst []float64, ldd int, src []float64, lds, cols int) {
	transposeAVX2(&dst[0], ldd, &src[0], lds, cols)
}

func (avx2) dot(x, y []float64) float64                    { return dotAVX2(&x[0], &y[0], len(x)) }
func (avx2) axpy(alpha float64, x, y []float64)            { axpyAVX2(alpha, &x[0], &y[0], len(x)) }
func (avx2) scale(y []float64, alpha float64, x []float64) { scaleAVX2(&y[0], alpha, &x[0], len(x)) }
func (avx2) times(dst, x, y []float64)                     { timesAVX2(&dst[0], &x[0], &y[0], len(x)) }
func (avx2) rotate(x, y []float64, c, s float64)           { rotateAVX2(&x[0], &y[0], len(x), c, s) }

func (avx2) axpyFour(alphas [4]float64, xs [4][]float64, y []float64) {
	axpyFourAVX2(&alphas[0], &xs[0][0], &xs[1][0], &xs[2][0], &xs[3][0], &y[0], len(y))
}

func (avx2) reflect(row, v, w, sum []float64, lead int, left, right float64) {
	reflectAVX2(&row[0], &v[0], &w[0], &sum[0], len(row), lead, left, right)
}

func (avx2) combineRows(y *strip, a []float64, lda int, x *strip) {
	combineRowsAVX2(&y[0], &a[0], lda, &x[0])
}

func (avx2) dotRows(y *strip, a *square, x *strip) {
	dotRowsAVX2(&y[0], &a[0], &x[0])
}

func (avx2) rankTwo(a *square, p, q, u, v *strip) {
	rankTwoAVX2(&a[0], &p[0], &q[0], &u[0], &v[0])
}

func (avx2) relay(rows []relayRow, shifts []float64) {
	relayAVX2(&rows[0].diagonal, len(rows), &shifts[0])
}

func (avx2) distances(dst, x, scale, y []float64, ldy int) {
	distancesAVX2(&dst[0], len(dst), &x[0], &scale[0], len(x), &y[0], ldy)
}

func (avx2) decay(z []float64, p Decay) {
	decayAVX2(&z[0], len(z), flag(p.Root), &p.Polynomial[0], len(p.Polynomial), decayCutoff)
}

func (avx2) sinPi(z []float64) { sinPiAVX2(&z[0], len(z)) }
func (avx2) log1p(z []float64) { log1pAVX2(&z[0], len(z)) }

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// avx512 shares the transposition and the relay of avx2.
type avx512 struct{ avx2 }

func (avx512) tile(rows, depth int, alpha float64, a operand, b []float64, ldb int, beta float64, c []float64, ldc int) {
	tileAVX512(rows, depth, alpha, &a.data[0], a.rowStep, a.colStep, &b[0], ldb, beta, &c[0], ldc)
}

func (avx512) dot(x, y []float64) float64         { return dotAVX512(&x[0], &y[0], len(x)) }
func (avx512) axpy(alpha float64, x, y []float64) { axpyAVX512(alpha, &x[0], &y[0], len(x)) }
func (avx512) scale(y []float64, alpha float64, x []float64) {
	scaleAVX512(&y[0], alpha, &x[0], len(x))
}
func (avx512) times(dst, x, y []float64)           { timesAVX512(&dst[0], &x[0], &y[0], len(x)) }
func (avx512) rotate(x, y []float64, c, s float64) { rotateAVX512(&x[0], &y[0], len(x), c, s) }

func (avx512) axpyFour(alphas [4]float64, xs [4][]float64, y []float64) {
	axpyFourAVX512(&alphas[0], &xs[0][0], &xs[1][0], &xs[2][0], &xs[3][0], &y[0], len(y))
}

func (avx512) reflect(row, v, w, sum []float64, lead int, left, right float64) {
	reflectAVX512(&row[0], &v[0], &w[0], &sum[0], len(row), lead, left, right)
}

func (avx512) combineRows(y *strip, a []float64, lda int, x *strip) {
	combineRowsAVX512(&y[0], &a[0], lda, &x[0])
}

func (avx512) dotRows(y *strip, a *square, x *strip) {
	dotRowsAVX512(&y[0], &a[0], &x[0])
}

func (avx512) rankTwo(a *square, p, q, u, v *strip) {
	rankTwoAVX512(&a[0], &p[0], &q[0], &u[0], &v[0])
}

func (avx512) distances(dst, x, scale, y []float64, ldy int) {
	distancesAVX512(&dst[0], len(dst), &x[0], &scale[0], len(x), &y[0], ldy)
}

func (avx512) decay(z []float64, p Decay) {
	decayAVX512(&z[0], len(z), flag(p.Root), &p.Polynomial[0], len(p.Polynomial), decayCutoff)
}

func (avx512) sinPi(z []float64) { sinPiAVX512(&z[0], len(z)) }
func (avx512) log1p(z []float64) { log1pAVX512(&z[0], len(z)) }
