package spectrum_test

import (
	"context"
	"math"
	"testing"

	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/spectrumtest"
)

func TestSharedSolverRemembersOnlyItsLimit(t *testing.T) {
	calls, limit := 0, 0.0
	shared := spectrum.Solver(func(_ context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		calls, limit = calls+1, need.SizeLimit(1000)
		s := spectrum.Exact(spectrumtest.Brownian())
		if need.LogAxis < -5 {
			return s.StoppedShort("too deep"), nil
		}
		return s, nil
	}).Shared(6)
	for _, step := range []struct {
		need  spectrum.Need
		calls int
		limit float64
	}{
		{spectrum.Need{LogAxis: -6}, 1, 502},
		{spectrum.Need{LogAxis: -9}, 1, 502},
		{spectrum.Need{LogAxis: -2}, 2, 502},
		{spectrum.Need{LogAxis: -9, Effort: 0.1}, 3, 100},
		{spectrum.Need{LogAxis: -9, Effort: 0.2, Draft: true}, 4, 200},
		{spectrum.Need{LogAxis: -9, Effort: 0.2}, 5, 200},
	} {
		s, err := shared(t.Context(), step.need)
		if err != nil || calls != step.calls || math.Round(limit) != step.limit || s.AtLimit != (step.need.LogAxis < -5) {
			t.Errorf("%+v: %d solves, the last limited to %v, at its limit %v, error %v", step.need, calls, limit, s.AtLimit, err)
		}
	}
}
