// Package paramtest draws random parameters for tests and benchmarks.
package paramtest

import (
	"math"
	"math/rand/v2"

	"github.com/entroscope/entroscope/compute/param"
)

// A Spread says where values are drawn from. The zero value draws evenly along each slider.
type Spread struct {
	Extreme bool // half come from their whole ranges instead
	Ends    bool // most are at one end of their range
}

// Draw gives a value to each parameter that has a slider, apart from the dimension d, and to the first only of a group.
func Draw(params []param.Param, spread Spread, random *rand.Rand) map[string]string {
	given, groups := map[string]string{}, map[string]bool{}
	for _, p := range params {
		if p.Slider == nil || p.Key == "d" || groups[p.OneOf] {
			continue
		}
		groups[p.OneOf] = p.OneOf != ""
		span := *p.Slider
		if spread.Extreme && random.IntN(2) == 0 {
			span = param.Slider{Min: p.Min, Max: p.Max, Log: p.Min > 0}
		}
		position := random.Float64()
		if spread.Ends {
			const stretch = 5 // leaves a fifth between the ends
			position = max(0, min(1, 0.5+stretch*(position-0.5)))
		}
		given[p.Key] = value(span, p.Kind, position)
	}
	return given
}

// value is that of a slider at a position from 0 to 1, to three digits.
func value(s param.Slider, kind param.Kind, position float64) string {
	v := s.Min + (s.Max-s.Min)*position
	if s.Log {
		v = s.Min * math.Pow(s.Max/s.Min, position)
	}
	if kind == param.Integer {
		v = math.Round(v)
	}
	return param.Format(param.Round(v, 3))
}
