package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// awkward sizes lie on and beside the edges of tiles, strips and blocks.
var awkward = []int{1, 2, 5, 6, 7, 13, 31, 32, 33, 64, 95, 97, 257}

// The reference is gonum's own BLAS. The whole output is compared, so a write
// to the padding or to the wrong triangle shows.
func TestBLASAgreesWithGonum(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for range 60 {
			size := func() int { return awkward[rng.IntN(len(awkward))] }
			m, n, k := size(), size(), size()
			ld := max(m, n, k) + rng.IntN(3)
			a, b, c := normals(rng, (ld+2)*ld), normals(rng, (ld+2)*ld), normals(rng, (ld+2)*ld)
			tA, tB := blas.NoTrans, blas.NoTrans
			if rng.IntN(2) == 0 {
				tA = blas.Trans
			}
			if rng.IntN(2) == 0 {
				tB = blas.Trans
			}
			ul := []blas.Uplo{blas.Upper, blas.Lower}[rng.IntN(2)]
			alpha, beta, inc := rng.NormFloat64(), []float64{0, 1, -0.5}[rng.IntN(3)], 1+rng.IntN(2)
			steep := slices.Clone(a) // whose triangles are well conditioned
			for i := range ld {
				steep[i*ld+i] = float64(ld)
			}
			for name, call := range map[string]func(blas.Float64, []float64){
				"trsm": func(l blas.Float64, c []float64) {
					l.Dtrsm(blas.Left, ul, tA, blas.NonUnit, m, n, alpha, steep, ld, c, ld)
				},
				"gemm":  func(l blas.Float64, c []float64) { l.Dgemm(tA, tB, m, n, k, alpha, a, ld, b, ld, beta, c, ld) },
				"syrk":  func(l blas.Float64, c []float64) { l.Dsyrk(ul, tA, n, k, alpha, a, ld, beta, c, ld) },
				"syr2k": func(l blas.Float64, c []float64) { l.Dsyr2k(ul, tA, n, k, alpha, a, ld, b, ld, beta, c, ld) },
				"gemv":  func(l blas.Float64, c []float64) { l.Dgemv(tA, m, n, alpha, a, ld, b, inc, beta, c, inc) },
				"symv":  func(l blas.Float64, c []float64) { l.Dsymv(ul, n, alpha, a, ld, b, inc, beta, c, inc) },
				"dot":   func(l blas.Float64, c []float64) { c[0] = l.Ddot(n, a, inc, b, 1) },
				"axpy":  func(l blas.Float64, c []float64) { l.Daxpy(n, alpha, a, inc, c, 1) },
				"rot":   func(l blas.Float64, c []float64) { l.Drot(n, c, 1, c[n:], inc, 0.6, 0.8) },
			} {
				got, want := slices.Clone(c), slices.Clone(c)
				call(tuned{}, got)
				call(gonum.Implementation{}, want)
				assertClose(t, fmt.Sprintf("%s %c%c%c %d×%d×%d", name, ul, tA, tB, m, n, k), got, want, 1e-12)
			}
		}
	})
}

func TestProductIgnoresOldValuesWhenBetaIsZero(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		const n = 40
		a, got, want := Square(normals(rng, n*n), n), slices.Repeat([]float64{math.NaN()}, n*n), make([]float64, n*n)
		Multiply(Square(got, n), 1, a, a, 0)
		Multiply(Square(want, n), 1, a, a, 1)
		assertClose(t, "product", got, want, 0)
	})
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if recover() != "fault" {
			t.Error("the panic was lost")
		}
	}()
	Parallel(8, func(int) { panic("fault") })
}

func BenchmarkProduct(b *testing.B) {
	for _, n := range []int{64, 250, 1000, 2000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			x, c := normals(rand.New(rand.NewPCG(1, 2)), n*n), make([]float64, n*n)
			for b.Loop() {
				tuned{}.Dgemm(blas.NoTrans, blas.NoTrans, n, n, n, 1, x, n, x, n, 0, c, n)
			}
			b.ReportMetric(2*float64(n*n*n*b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}

func TestNormNeitherOverflowsNorUnderflows(t *testing.T) {
	for _, scale := range []float64{0, 1e-300, 1e-150, 1, 1e150, 1e300} {
		assertClose(t, "norm", []float64{tuned{}.Dnrm2(2, []float64{3 * scale, -4 * scale, 1}, 1)}, []float64{5 * scale}, 2e-15*scale)
	}
}
