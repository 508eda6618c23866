package spectrum

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/entroscope/entroscope/compute/graded"
)

func TestCrowdedLevelsSumAsTheirMembersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	functions := map[string]struct {
		f         func(lambda float64) float64
		tolerance float64
	}{
		"count": {func(float64) float64 { return 1 }, 1e-13}, "trace": {func(x float64) float64 { return x }, 1e-13},
		"inverse": {func(x float64) float64 { return 1 / x }, 5e-10}, "dimension": {func(x float64) float64 { return x / (x + 0.2) }, 1e-10},
		"information": {func(x float64) float64 { return math.Log1p(x / 0.1) }, 1e-10},
	}
	for _, spread := range []float64{0, 3, 30, 200, 600} { // of the logarithms of the multiplicities
		levels, logAxis := make([]Level, 2000), 0.0
		for i := range levels {
			logAxis -= 1e-3 * random.Float64()
			levels[i] = Level{logAxis, math.Round(math.Exp(spread * random.Float64()))}
		}
		s := NewSteps(levels, nil, graded.Proved)
		for _, n := range []float64{1, 25, s.Size() / 3, s.Size()} {
			for name, c := range functions {
				got, want, nodes, left := 0.0, 0.0, 0, n
				for logAxis, weight := range s.Levels(n) {
					got, nodes = got+weight*c.f(math.Exp(2*logAxis)), nodes+1
				}
				for _, level := range levels {
					want, left = want+min(left, level.Mult)*c.f(math.Exp(2*level.LogAxis)), max(0, left-level.Mult)
				}
				if !(math.Abs(got/want-1) <= c.tolerance) || nodes > len(levels)/8 {
					t.Errorf("spread %v, n = %v: the %s is %v from %d nodes, want %v", spread, n, name, got, nodes, want)
				}
			}
		}
	}
}
