package expression

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/entroscope/entroscope/compute/expression/interval"
)

func TestAPowerAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range []float64{0, 1, -1, 3, -0.5, 1.5, 1.3, 1.7, -2.25, 10, 10.5, -10.5, 11, 40.1} {
		power := powerOf(p)
		for _, x := range []float64{0, -2, 1, 1e-300, 1e300, math.Inf(1), math.NaN()} {
			if got, want := power(x), math.Pow(x, p); got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Errorf("%v^%v = %v, want %v", x, p, got, want)
			}
		}
		for range 1000 {
			x := math.Exp(140 * (random.Float64() - 0.5))
			if got, want := power(x), math.Pow(x, p); got != want && !(math.Abs(got/want-1) <= interval.PowError(x, p)) {
				t.Fatalf("%v^%v = %v, want %v", x, p, got, want)
			}
		}
	}
}
