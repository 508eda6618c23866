package process

import (
	"math"
	"sort"
	"sync"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/learning"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// ridgeSums encloses I(t) = ½ Σ ln(1 + λᵢ/t) and N(t) = Σ λᵢ/(λᵢ + t) at the j-th ridge, which is e^(j·ridgeStep).
// It keeps what it has summed, and is safe for concurrent use.
type ridgeSums struct {
	spectrum               *spectrum.Spectrum
	information, dimension func(j int) learning.Interval
}

const (
	// ridgeStep costs the upper bound at most 2%, and the lower far less.
	ridgeStep = 0.02
	// farthestRidge keeps t within float64.
	farthestRidge = 690 / ridgeStep
)

func newRidgeSums(s *spectrum.Spectrum, trace learning.Interval, read sides) ridgeSums {
	enclose := func(sum learning.Capacity) func(int) learning.Interval {
		if read == lowerSide {
			sum = sum.RoughAbove()
		}
		var kept sync.Map
		return func(j int) learning.Interval {
			once, _ := kept.LoadOrStore(j, sync.OnceValue(func() learning.Interval { return sum.Enclose(s, trace, math.Exp(float64(j)*ridgeStep)) }))
			return once.(func() learning.Interval)()
		}
	}
	return ridgeSums{s, enclose(learning.InformationGain), enclose(learning.EffectiveDimension)}
}

// ridge finds the largest t ≤ r at which a number of modes is at most r/t. It returns j and r/t.
func (s ridgeSums) ridge(logR float64, modes func(dimension learning.Interval) float64) (j int, ratio float64, found bool) {
	ratioAt := func(j int) float64 { return math.Exp(logR - float64(j)*ridgeStep) }
	// room is at least 0 where the modes fit. It is NaN or −∞ where they are not known.
	room := func(j int) float64 {
		switch ratio := ratioAt(j); {
		case ratio < 1:
			return math.Inf(-1)
		case math.IsInf(ratio, 1):
			return ratio
		default:
			return math.Log(ratio / modes(s.dimension(j)))
		}
	}
	// Bisection finds a span of ridges, whose ends other radii share. Within it the room is nearly linear.
	const (
		span  = 25
		spans = farthestRidge / span
	)
	fit := sort.Search(2*spans, func(i int) bool { return !(room((i-spans)*span) >= 0) })
	j, beyond := max(-farthestRidge, (fit-1-spans)*span), (fit-spans)*span
	for fit > 0 && beyond-j > 1 {
		share := room(j) / (room(j) - room(beyond))
		if !(0 < share && share < 1) {
			share = 0.5
		}
		next := max(j+1, j+int(share*float64(beyond-j)))
		if room(next) >= 0 {
			j = next
		} else {
			beyond = next
		}
	}
	return j, ratioAt(j), fit > 0 && modes(s.dimension(j)) <= ratioAt(j)
}

func leastModes(dimension learning.Interval) float64 { return float64(dimension.Lower.Number) }

// level is about ln τ, where τ²·N(τ²) = ε², and N there. In a ball of radius ε, the modes above τ are those that are held down.
func (s ridgeSums) level(logEps float64) (logTau float64, modes learning.Interval) {
	j, _, found := s.ridge(2*logEps, leastModes)
	if !found { // τ² is below float64's range
		return spectrum.DeepestAxis, s.dimension(j)
	}
	return float64(j) * ridgeStep / 2, s.dimension(j)
}

// chernoff is I(t) − r/2t, which holds at any t.
func (s ridgeSums) chernoff(logR float64) graded.Value {
	j, ratio, _ := s.ridge(logR, leastModes)
	least := s.information(j).Lower
	return graded.Of(float64(least.Number)-ratio/2, least.Grade)
}

// tilted is I − N/2 + √(N/2) + ln 2, at a t with N + √(2N) ≤ r/t.
func (s ridgeSums) tilted(logR float64) graded.Value {
	j, _, found := s.ridge(logR, func(dimension learning.Interval) float64 {
		most := float64(dimension.Upper.Number)
		return most + math.Sqrt(2*most)
	})
	if !found {
		return graded.Unbounded
	}
	information, dimension := s.information(j).Upper, s.dimension(j)
	bound := float64(information.Number-dimension.Lower.Number/2) + math.Sqrt(float64(dimension.Upper.Number)/2) + math.Ln2
	return graded.Of(bound, graded.Weakest(information.Grade, dimension.Lower.Grade, dimension.Upper.Grade))
}
