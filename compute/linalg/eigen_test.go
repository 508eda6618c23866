package linalg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// symmetricKinds are the entries (i ≤ j) of matrices that trouble eigensolvers.
var symmetricKinds = map[string]func(rng *rand.Rand, i, j float64) float64{
	"random":   func(rng *rand.Rand, _, _ float64) float64 { return rng.NormFloat64() },
	"ones":     func(*rand.Rand, float64, float64) float64 { return 1 },
	"zero":     func(*rand.Rand, float64, float64) float64 { return 0 },
	"identity": func(_ *rand.Rand, i, j float64) float64 { return max(0, 1-(j-i)) },
	"gaussian": func(_ *rand.Rand, i, j float64) float64 { return math.Exp(-(j - i) * (j - i) / 50) },
	"graded":   func(rng *rand.Rand, i, j float64) float64 { return rng.NormFloat64() * math.Pow(0.1, i+j) },
	"huge":     func(rng *rand.Rand, _, _ float64) float64 { return 1e200 * rng.NormFloat64() },
	"tiny":     func(rng *rand.Rand, _, _ float64) float64 { return 1e-200 * rng.NormFloat64() },
}

// upperTriangle has NaN below the diagonal, which must not be read.
func upperTriangle(rng *rand.Rand, kind string, n int) []float64 {
	a := slices.Repeat([]float64{math.NaN()}, n*n)
	for i := range n {
		for j := i; j < n; j++ {
			a[i*n+j] = symmetricKinds[kind](rng, float64(i), float64(j))
		}
	}
	return a
}

func TestEigenvaluesAgreeWithGonum(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for kind := range symmetricKinds {
			for _, n := range []int{1, 2, 33, 96, 97, 129, 193} {
				a := upperTriangle(rng, kind, n)
				// The reference is gonum's Dsytrd and Dsteqr, which share no code with the two stages.
				var reference mat.EigenSym
				if !reference.Factorize(mat.NewSymDense(n, a), true) {
					t.Fatal("gonum failed")
				}
				want := reference.Values(nil)
				slices.Reverse(want)
				got, err := Eigenvalues(t.Context(), a, n)
				if err != nil {
					t.Fatal(err)
				}
				assertClose(t, fmt.Sprint(kind, n), got, want, 2e-14*max(want[0], -want[n-1]))
			}
		}
	})
}

// The matrix min(i, j) has the eigenvalues 1/(4 sin²((2k − 1)π/(4n + 2))). This
// order is large enough to use several blocks in a row, and so many cores that some are dealt no block.
func TestEigenvaluesOfBrownianMatrix(t *testing.T) {
	const n = 901
	a, want := make([]float64, n*n), make([]float64, n)
	for i := range n {
		for j := range n {
			a[i*n+j] = float64(min(i, j) + 1)
		}
		want[i] = math.Pow(2*math.Sin(float64(2*i+1)*math.Pi/(4*n+2)), -2)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 3, 16} {
		runtime.GOMAXPROCS(cores)
		got, err := Eigenvalues(t.Context(), a, n)
		if err != nil {
			t.Fatal(err)
		}
		assertClose(t, fmt.Sprint("eigenvalues on ", cores, " cores"), got, want, 4e-15*want[0])
	}
}

func TestEigenvectorsRebuildTheMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for kind := range symmetricKinds {
		for _, n := range []int{1, 2, 3, 40, 150} {
			a := upperTriangle(rng, kind, n)
			want := mat.DenseCopyOf(mat.NewSymDense(n, a))
			values, vectors, err := Eigenvectors(t.Context(), a, n)
			if err != nil {
				t.Fatal(kind, n, err)
			}
			if !slices.IsSortedFunc(values, func(x, y float64) int { return cmp.Compare(y, x) }) {
				t.Errorf("%s %d: the values do not descend", kind, n)
			}
			q := mat.NewDense(n, n, vectors)
			var rebuilt, gram mat.Dense
			rebuilt.Product(q.T(), mat.NewDiagDense(n, values), q)
			assertClose(t, fmt.Sprint(kind, n), rebuilt.RawMatrix().Data, want.RawMatrix().Data, 2e-14*max(values[0], -values[n-1]))
			gram.Mul(q, q.T())
			if !mat.EqualApprox(&gram, mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)), 1e-13) {
				t.Errorf("%s %d: the vectors are not orthonormal", kind, n)
			}
		}
	}
}

func TestEigenvaluesRefuseAndStop(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		if _, err := Eigenvalues(t.Context(), []float64{1, bad, 0, 1}, 2); !errors.Is(err, ErrNotFinite) {
			t.Errorf("an entry of %v gave %v", bad, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	reports := 0
	_, err := NewSymmetric(300).Eigenvalues(ctx, func(float64) { reports++; cancel() })
	if !errors.Is(err, context.Canceled) || reports != 1 {
		t.Errorf("cancelling gave %v after %d reports", err, reports)
	}
}

func BenchmarkEigenvalues(b *testing.B) {
	for _, n := range []int{64, 200, 1000, 4000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			a := upperTriangle(rand.New(rand.NewPCG(1, 2)), "random", n)
			for b.Loop() {
				if _, err := Eigenvalues(b.Context(), a, n); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkEigenvectors(b *testing.B) {
	for _, n := range []int{50, 200, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			a := upperTriangle(rand.New(rand.NewPCG(1, 2)), "random", n)
			for b.Loop() {
				if _, _, err := Eigenvectors(b.Context(), a, n); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
