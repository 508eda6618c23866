package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The reference is math.Sin, near 0 where it keeps its relative accuracy. The whole numbers that are added round nothing.
func TestSinPiAgreesWithSin(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		z, want := []float64{0, 1e-300, -1e-9, 0.5, -1.5, 1<<51 - 0.5}, []float64{0, math.Pi * 1e-300, math.Pi * -1e-9, 1, 1, -1}
		for len(z) < 200*Strip {
			part, whole := math.Ldexp(float64(rng.IntN(1<<30)), -30)-0.5, rng.IntN(1<<20)-1<<19
			z, want = append(z, float64(whole)+part), append(want, math.Sin(math.Pi*part)*float64(1-2*(whole&1)))
		}
		SinPi(z)
		for i := range z {
			assertClose(t, "sine", z[i:i+1], want[i:i+1], 6e-16*math.Abs(want[i]))
		}
	})
}

// The reference is math.Log1p. The exponent changes where 1 + z passes √2 times a power of 2.
func TestLog1pAgreesWithMath(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		z := []float64{0, 1e-300, 1e-17, math.Sqrt2 - 1, math.Nextafter(math.Sqrt2, 0) - 1, 1, 2*math.Sqrt2 - 1, 1 << 53, 1e300}
		for len(z) < 200*Strip {
			z = append(z, math.Exp(rng.NormFloat64()*math.Exp(4*rng.Float64())))
		}
		got := slices.Clone(z)
		Log1p(got)
		for i, v := range z {
			assertClose(t, "logarithm", got[i:i+1], []float64{math.Log1p(v)}, 6e-16*math.Log1p(v))
		}
	})
}
