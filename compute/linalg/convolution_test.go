package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The reference is the definition. The terms span 200 powers of ten, and the last quarter of a or of b overflows.
func TestConvolutionKeepsRelativeAccuracy(t *testing.T) {
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		for _, n := range []int{1, 5, 64, 200, 256, 257, 2800} {
			for _, filled := range []float64{0.02, 0.25, 1} {
				a, b, finite := make([]float64, n), make([]float64, n), n-n/4
				for i := range n {
					size := math.Pow(1e200, float64(i)/float64(n))
					if a[i] = size * random.Float64(); i >= finite {
						a[i] = math.Inf(1)
					}
					if i == 0 || random.Float64() < filled {
						b[i] = size * random.Float64()
					}
				}
				checkConvolution(t, a, b, finite)
				checkConvolution(t, b, a, finite)
			}
		}
	})
}

func checkConvolution(t *testing.T, a, b []float64, finite int) {
	t.Helper()
	got := slices.Repeat([]float64{1}, len(a))
	AddConvolution(got, a, b)
	for i := range finite {
		want := 1.0
		for j := range i + 1 {
			want += a[i-j] * b[j]
		}
		if !(math.Abs(got[i]/want-1) < 1e-13) {
			t.Fatalf("n = %d: entry %d is %v, and not %v", len(a), i, got[i], want)
		}
	}
	if finite < len(a) && got[finite] < math.Inf(1) {
		t.Errorf("n = %d: the overflow became %v", len(a), got[finite])
	}
}
