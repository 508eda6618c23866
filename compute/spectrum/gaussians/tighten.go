package gaussians

import (
	"context"
	"math"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// Tighten returns a solver that runs the given one for the same operator, and then this one as far as that has left the enclosure wide.
func (o Operator) Tighten(first spectrum.Solver) spectrum.Solver {
	memo := new(spectrum.Memo) // all needs past leastRatio have the same open part
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		s, err := first(ctx, need)
		const mostWithHead = 3 // axes, past which a first solver resolves too little to go without this one
		if err != nil || need.OfTerm && len(o.Measures) <= mostWithHead {
			return s, err
		}
		open := openPart(s, need)
		if open.Index == 0 && math.IsInf(open.LogAxis, 1) {
			return s, nil
		}
		key := [...]any{open.LogAxis, open.Index, open.Effort, open.Draft}
		mixed, err := spectrum.Recall(memo, key, func() (*spectrum.Spectrum, error) { return o.Solve(ctx, open) })
		if err != nil {
			return nil, err
		}
		best := spectrum.Intersect(need, s, mixed)
		best.AtLimit = s.AtLimit
		if s.Upper.Grade(math.Inf(-1)) == graded.Extrapolated {
			best.Unextrapolated = mixed
		}
		return explained(best, need), nil
	}
}

// openPart is the part of the need in which a solve could tighten s.
func openPart(s *spectrum.Spectrum, need spectrum.Need) spectrum.Need {
	const (
		// A solve seldom gets closer than this in ln a, or than this share of V. The bracket on H adds more than these nats.
		bestAxis, bestShare, fewNats = 0.35, 0.04, 2
		step                         = 0.5 // in ln ρ
	)
	open := spectrum.Need{LogAxis: math.Inf(1), Effort: need.Effort, Draft: need.Draft}
	if axisGap, _ := s.Gaps(need); axisGap > bestAxis {
		open.Index = need.Index
	}
	top := s.Upper.LogAxis(1)
	deepest := max(need.LogAxis, top+logRoot(leastRatio))
	for logRho := deepest; logRho < top; logRho += step {
		if s.Upper.Volume(logRho) > (1+bestShare)*s.Lower.Volume(logRho)+fewNats {
			open.LogAxis = max(deepest, logRho-step)
			break
		}
	}
	return open
}

// explained returns an enclosure that rests on this package with a warning, if it is wide within the need.
func explained(s *spectrum.Spectrum, need spectrum.Need) *spectrum.Spectrum {
	const wideAxis, wideVolume = 0.05, 0.25 // the second is past what the method leaves where its grids suffice
	axisGap, volumeGap := s.Gaps(need)
	switch {
	case volumeGap > wideVolume:
		return s.StoppedShort("The eigenvalues are bounded through the Gaussian kernels of which this one is a mixture. Those bounds widen " +
			"at small ε: where the eigenfunctions oscillate too fast, near rounding, and under a measure that is far from uniform.")
	case axisGap > wideAxis:
		return s.StoppedShort("The later eigenvalues are bounded through their sums and not one by one. " +
			"So each has wide bounds, while the entropy and other sums have narrow ones.")
	}
	return s
}
