package family

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/entroscope/entroscope/compute/spectrum"
)

// Two points with equal coordinates have the second eigenvalue (1 − K)/2, whose closed form takes one axis and a power.
// The roundings of such axes all go one way.
func TestTheRoundingsOfEqualColumnsAreAllowedFor(t *testing.T) {
	const columns = 4000
	for spec, logOnAxis := range map[string]func(gap float64) float64{
		"gaussian:on=data,length=1": func(gap float64) float64 { return -gap * gap / 2 },
		"sinc:on=data,c=1":          func(gap float64) float64 { return math.Log1p(-gap * gap / 6 * (1 - gap*gap/20*(1-gap*gap/42))) },
		"cosine:on=data,period=6":   func(gap float64) float64 { return math.Log1p(-2 * math.Pow(math.Sin(math.Pi*gap/6), 2)) },
		"combined:on=data,k=sinc*cosine(period=6)": func(gap float64) float64 {
			return math.Log1p(-gap*gap/6*(1-gap*gap/20*(1-gap*gap/42))) + math.Log1p(-2*math.Pow(math.Sin(math.Pi*gap/6), 2))
		},
	} {
		for _, gap := range []float64{1e-5, 0.0003, 0.0012, 0.007, 0.016} {
			data := cloudOf(1, 2, columns, (*rand.Rand).NormFloat64)
			copy(data.Values, append(make([]float64, columns), slices.Repeat([]float64{gap}, columns)...))
			s, err := kernelOnData(t, spec, data).Spectrum(t.Context(), spectrum.Need{LogAxis: math.Inf(1), Index: 2})
			if err != nil {
				t.Fatal(err)
			}
			lower, want, upper := math.Exp(2*s.Lower.LogAxis(2)), -math.Expm1(columns*logOnAxis(gap))/2, math.Exp(2*s.Upper.LogAxis(2))
			if !(lower <= want && want <= upper && upper-lower < 1e-11) {
				t.Errorf("%s at the gap %v: λ₂ is %v, and is enclosed by [%v, %v]", spec, gap, want, lower, upper)
			}
		}
	}
}
