// Package rough encloses the spectra of kernels on a box that are not smooth on the diagonal.
//
// The head, which is the leading eigenvalues, comes from the projections of the package galerkin. What follows it is an
// asymptotic law with a margin, proved bounds, or only the trace that is left. See docs/spectra-rough.md.
package rough

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/galerkin"
)

// The steps of refinement that each kind of problem may take. The last costs at most a few tenths of a second.
var (
	trianglePlan = galerkin.Plan{First: 1, Last: 7, Irregular: true}
	radialPlans  = [...]galerkin.Plan{1: {First: 3, Last: 11}, 2: {First: 1, Last: 5}, 3: {First: 1, Last: 5}}
)

// Symmetric encloses the spectrum of a kernel on [0, 1] that may have a kink on the diagonal.
// The more calls of elementary functions a value costs, the smaller is the largest basis.
func Symmetric(
	ctx context.Context, need spectrum.Need, k func(x, y float64) float64, scan galerkin.Scan, calls int,
) (*spectrum.Spectrum, error) {
	plan := trianglePlan
	// Each step back halves the number of values. The full plan affords 8 calls for each.
	for ; calls > 8 && plan.Last > plan.First+2; calls /= 2 {
		plan.Last--
	}
	head, err := galerkin.Refine(ctx, galerkin.Triangle(k).Projector(scan), planFor(need, plan))
	if err != nil {
		return nil, err
	}
	return remainderOf(head, need), nil
}

// Radial is the kernel Profile(|x − y|) on a box with the given sides. On an interval its Modes are those on [0, 1].
type Radial struct {
	Profile func(r float64) float64
	// Lag, if not nil, takes the place of Profile in up to three dimensions. It is any function of the |xᵢ − yᵢ|.
	Lag    func(lags []float64) float64
	Widths []float64
	// Irregular is for a profile that may have kinks away from 0, or fast oscillations.
	Irregular bool
	// Scan is for one whose values may be inaccurate, or that may vary fast away from 0.
	Scan galerkin.Scan
	// Memo may be nil.
	Memo *spectrum.Memo
}

func (p Radial) problem() galerkin.Radial {
	return galerkin.Radial{Profile: p.Profile, Lag: p.Lag, Widths: p.Widths, Scan: p.Scan, Memo: p.Memo}
}

// Solve encloses the spectrum: a resolved head in up to three dimensions, and a wider bracket in more.
func (p Radial) Solve(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	if len(p.Widths) >= len(radialPlans) {
		return p.solveByMoments(ctx, need, nil)
	}
	plan := radialPlans[len(p.Widths)]
	if p.Lag != nil && len(p.Widths) == 3 { // each step takes millions of values, which cost more than a profile's
		plan.First, plan.Last = plan.Last-2, plan.Last-1
	}
	head, err := p.head(ctx, need, plan)
	if err != nil {
		return nil, err
	}
	return remainderOf(head, need), nil
}

func (p Radial) head(ctx context.Context, need spectrum.Need, plan galerkin.Plan) (*galerkin.Head, error) {
	plan.Irregular = p.Irregular
	if len(p.Widths) > 1 { // each step doubles the basis. On an interval even the last is quick.
		plan.Spared = int(math.Round(-math.Log2(need.SizeLimit(1))))
	}
	head, err := p.problem().Refine(ctx, planFor(need, plan))
	if errors.Is(err, galerkin.ErrTooNarrow) {
		trace := p.problem().OnAxis(0, 0)
		return &galerkin.Head{Next: trace, Rest: trace}, nil
	}
	return head, err
}

// needsMore reports whether the need goes past the resolved part of a head.
func needsMore(h *galerkin.Head, need spectrum.Need) bool {
	logEnd := math.Log(h.Next) / 2
	if count := len(h.Value); count > 0 {
		logEnd = min(logEnd, math.Log(h.Value[count-1])/2)
	}
	return need.Index > float64(len(h.Value)) || need.LogAxis < logEnd
}

// planFor returns the plan, set to meet the need.
func planFor(n spectrum.Need, plan galerkin.Plan) galerkin.Plan {
	plan.Count, plan.Least = n.Index, math.Exp(2*(n.LogAxis-math.Ln10))
	return plan
}

// isWide reports whether s leaves a tenth open anywhere up to the need, of an axis or of a volume.
func isWide(s *spectrum.Spectrum, need spectrum.Need) bool {
	axisGap, volumeGap := s.Gaps(need)
	return max(axisGap, volumeGap) > 0.1
}

// levelsOf turns eigenvalues into levels.
func levelsOf(values []float64) []spectrum.Level {
	levels := make([]spectrum.Level, len(values))
	for i, v := range values {
		levels[i] = spectrum.Level{LogAxis: math.Log(v) / 2, Mult: 1}
	}
	return levels
}

func restOf(h *galerkin.Head) spectrum.Remainder {
	return spectrum.Remainder{LogAxis: math.Log(h.Next) / 2, LogTrace: math.Log(h.Rest), Grade: graded.Numerical}
}

// remainderOf returns the spectrum of which nothing is known past the head but its sum.
func remainderOf(h *galerkin.Head, need spectrum.Need) *spectrum.Spectrum {
	s := &spectrum.Spectrum{
		Lower:    spectrum.NewSteps(levelsOf(h.Lower), nil, graded.Numerical),
		Estimate: spectrum.NewSteps(levelsOf(h.Value), spectrum.Unresolved, graded.Numerical),
		Upper:    spectrum.NewSteps(levelsOf(h.Upper), restOf(h), graded.Numerical),
		Modes:    modesOf(h),
	}
	if needsMore(h, need) {
		return s.StoppedShort(headEnd(h) + " Only the sum of the rest is known, so the bracket widens there.")
	}
	return s
}

// headEnd tells the user where a head ends, and why.
func headEnd(h *galerkin.Head) string {
	switch count := len(h.Value); {
	case count == 0:
		return "The kernel varies too fast across its domain for its eigenvalues to be resolved one by one."
	case h.AtNoise:
		return fmt.Sprintf("Eigenvalues are resolved up to number %d, after which they sink into rounding noise.", count)
	default:
		return fmt.Sprintf("Eigenvalues are resolved up to number %d, which is as far as the discretisation converges.", count)
	}
}

// modesOf returns the eigenfunctions of a head on an interval, or nil.
func modesOf(h *galerkin.Head) func() spectrum.Modes {
	if !h.HasModes() {
		return nil
	}
	whole := *h // which a later Shorten leaves alone
	return sync.OnceValue(func() spectrum.Modes {
		n, at := whole.Modes()
		return spectrum.Modes{N: n, At: at}
	})
}
