package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// The reference is gonum's Dgesvd. Columns shrink to 10⁻¹⁰⁰, and a share of the entries is zero.
// Reflections keep the small values of a full or a diagonal matrix, but not always those of a sparse one.
func TestSingularValuesOfGradedMatrices(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{1, 2, 3, 31, 32, 33, 150} {
		for _, filled := range []float64{0, 0.1, 1} {
			a, dense := NewMatrix(n, n), mat.NewDense(n, n, nil)
			for i := range n {
				for j := range n {
					size := math.Pow(1e-100, float64(max(i, j))/150)
					if i == j {
						a.Row(i)[j] = size
					} else if random.Float64() < filled {
						a.Row(i)[j] = size * random.NormFloat64() / 20
					}
				}
				dense.SetRow(i, a.Row(i))
			}
			var svd mat.SVD
			got, err := SingularValues(t.Context(), a)
			if err != nil || !svd.Factorize(dense, mat.SVDNone) {
				t.Fatal(err)
			}
			for i, want := range svd.Values(nil) {
				if !(math.Abs(got[i]/want-1) < 1e-11 || filled == 0.1 && math.Abs(got[i]-want) < 1e-14) {
					t.Fatalf("n = %d, filled %v: value %d is %v, and not %v", n, filled, i, got[i], want)
				}
			}
		}
	}
}

// The matrix is diag(σ)·Vᵀ with its rows mixed only among near values, so that rounding its entries leaves every vector as it is.
func TestSingularVectorsAreThoseThatWerePutIn(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{1, 2, 3, 32, 33, 150} {
			for _, fall := range []float64{0.999, 0.9, 0.3} {
				a, want := NewMatrix(n, n), NewMatrix(n, n)
				for i := range n {
					want.Row(i)[i] = 1
				}
				for i := 1; i < n; i++ { // as in a graded matrix, each vector falls off from its own place
					sin, cos := math.Sincos(fall * rng.Float64() / 2)
					Rotate(want.Row(i-1), want.Row(i), cos, sin)
				}
				for i := range n {
					Axpy(math.Pow(fall, float64(i)), want.Row(i), a.Row(i))
				}
				for i := 1; i < n; i += 2 {
					Rotate(a.Row(i-1), a.Row(i), 0.6, 0.8)
				}
				values, got, err := SingularVectors(t.Context(), a)
				if err != nil {
					t.Fatal(err)
				}
				for i, value := range values {
					assertClose(t, "value", []float64{value / math.Pow(fall, float64(i))}, []float64{1}, 1e-12)
					Scale(math.Copysign(1, Dot(got.Row(i), want.Row(i))), got.Row(i))
					assertClose(t, fmt.Sprint("vector ", i, " of ", n, " at ", fall), got.Row(i), want.Row(i), 1e-13/(1-fall))
				}
			}
		}
	})
}

// Values that are equal or zero leave the vectors open, but those must still be orthonormal and diagonalise AᵀA.
func TestSingularVectorsOfDegenerateMatrices(t *testing.T) {
	const n = 40
	for name, entry := range map[string]func(i, j int) float64{
		"zero": func(_, _ int) float64 { return 0 }, "ones": func(_, _ int) float64 { return 1 },
		"shift":   func(i, j int) float64 { return float64(max(0, 1-(i+1-j)*(i+1-j))) },
		"rising":  func(i, j int) float64 { return math.Exp(float64(min(i, j)-n)) * math.Cos(float64(i*j)) },
		"cosines": func(i, j int) float64 { return math.Cos(math.Pi*float64(i)*(float64(j)+0.5)/n) / 4 },
	} {
		a, kept, images, products := NewMatrix(n, n), NewMatrix(n, n), NewMatrix(n, n), NewMatrix(n, n)
		for i := range n * n {
			a.Row(i / n)[i%n] = entry(i/n, i%n)
		}
		kept.Copy(a)
		values, vectors, err := SingularVectors(t.Context(), a)
		if err != nil {
			t.Fatal(name, err)
		}
		MultiplyTransposed(images, 1, vectors, kept, 0)
		MultiplyTransposed(products, 1, images, images, 0)
		MultiplyTransposed(a, 1, vectors, vectors, 0)
		for i, value := range values {
			a.Row(i)[i], products.Row(i)[i] = a.Row(i)[i]-1, products.Row(i)[i]-value*value
			assertClose(t, name+", VVᵀ", a.Row(i), make([]float64, n), 1e-14)
			assertClose(t, name+", VAᵀAVᵀ", products.Row(i), make([]float64, n), 1e-14*values[0]*values[0])
		}
	}
}
