// Package process brackets the small-ball exponent φ(ε) = −ln P(‖X‖ ≤ ε) of a kernel's centred Gaussian process X, in L² and in
// the supremum norm. The proofs are in docs/small-balls.md.
package process

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/entropy"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/sup"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/learning"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Solver encloses the kernel's spectrum, variance included, as far as the need asks.
type Solver func(spectrum.Need) (*spectrum.Spectrum, error)

// Bracket encloses φ at each of the given values of ln ε. The points come in that order, with X left to the caller.
// The warnings say where the bracket is wide or open.
func Bracket(ctx context.Context, k *kernel.Kernel, solve Solver, norm entropy.Norm, logEps []float64) ([]figure.Point, []string, error) {
	ascending := slices.Compact(slices.Sorted(slices.Values(logEps)))
	sums, err := solveFor(k, solve, ascending[0])
	if err != nil {
		return nil, nil, err
	}
	var sorted []figure.Point
	if norm == entropy.Sup {
		sorted, err = inSup(ctx, k, sums, ascending)
	} else {
		sorted = inL2(ctx, sums, ascending, bothSides)
	}
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, nil, err
	}
	entropy.MakeMonotone(sorted)
	warnings, err := finish(k, norm, sorted, ascending)
	return numeric.Tabulate(len(logEps), func(i int) figure.Point {
		j, _ := slices.BinarySearch(ascending, logEps[i])
		p := sorted[j]
		p.Curves = maps.Clone(p.Curves)
		return p
	}), slices.Concat(sums.spectrum.Warnings, warnings), err
}

// inSup also takes the lower sides in L², which hold here too.
func inSup(ctx context.Context, k *kernel.Kernel, sums ridgeSums, logEps []float64) ([]figure.Point, error) {
	var points, l2 []figure.Point
	err := linalg.Each(2, func(job int) (err error) {
		if job == 0 {
			points, err = byEntropyBounds(ctx, k, sums, logEps)
		} else {
			l2 = inL2(ctx, newRidgeSums(sums.spectrum, learning.Trace(k, sums.spectrum), lowerSide), logEps, lowerSide)
		}
		return err
	})
	for i := 0; i < len(points) && err == nil; i++ {
		set(&points[i], l2Curve, graded.Of(float64(l2[i].Lower.Number), l2[i].Lower.Grade))
	}
	return points, err
}

// byEntropyBounds uses the work that bounds the entropy in the supremum norm.
func byEntropyBounds(ctx context.Context, k *kernel.Kernel, sums ridgeSums, logEps []float64) ([]figure.Point, error) {
	// The best shrunk law has a deviation of about ε/z, and serves the entropy at z times its level. This z is a little high.
	logThreshold := math.Log(2 + 3*math.Sqrt(float64(min(k.Domain.Dim(), 30))))
	// The spectrum may not be resolved that far down, so the level is extrapolated from the last factor e in ε.
	logTau, _ := sums.level(logEps[0])
	logAbove, _ := sums.level(logEps[0] + 1)
	logLeast := max(logTau-(logAbove-logTau-1)*logThreshold, spectrum.DeepestAxis)
	k, s, err := k.ForSupNorm(ctx, sums.spectrum, logLeast)
	if err != nil {
		return nil, err
	}
	scale := k.LogScale()
	bounds := sup.SmallBallsOf(bound.NewClass(ctx, k, s.Scaled(-scale), logLeast-scale), logEps[0]-scale)
	return numeric.Tabulate(len(logEps), func(i int) figure.Point {
		p := newPoint()
		set(&p, andersonCurve, bounds.Anderson(logEps[i]-scale))
		set(&p, informationCurve, bounds.Information(logEps[i]-scale))
		set(&p, shrinkingCurve, bounds.Shrinking(logEps[i]-scale))
		return p
	}), nil
}

// newPoint knows only that a probability is at most 1.
func newPoint() figure.Point {
	p := figure.NewPoint(0)
	p.Lower = figure.Read(0, graded.Proved)
	return p
}

func set(p *figure.Point, c figure.Curve, bound graded.Value) {
	p.SetBound(c, figure.Read(max(0, bound.Number), bound.Grade))
}

// width is the upper side of a bracket over the lower. It is +∞ if that is open.
func width(p figure.Point) float64 {
	if !p.Upper.Number.Finite() {
		return math.Inf(1)
	}
	return float64(p.Upper.Number / p.Lower.Number)
}

// finish adds the estimates and the asymptote. It refuses a bracket that is inside out, and warns of one that is wide or open.
func finish(k *kernel.Kernel, norm entropy.Norm, points []figure.Point, logEps []float64) (warnings []string, err error) {
	const (
		narrow        = 1.02   // a bracket no wider has its middle for an estimate
		wide, fewNats = 20, 10 // a lower side under fewNats counts as that, as a ratio to nearly nothing says little
	)
	law, series := Law(k, norm), exactSeries(k, norm)
	logOpen, logWide := math.NaN(), math.NaN()
	for i := range points {
		p, unit := &points[i], logEps[i]-k.LogScale()
		switch {
		case !p.Upper.Number.Finite():
			logOpen = logEps[i]
		case p.Lower.Number > p.Upper.Number:
			return nil, fmt.Errorf("internal fault: for %s at ε = %s the lower bound %s (%v) exceeds the upper bound %s (%v)",
				k.Label(), figure.FormatLog(logEps[i], 6), p.Lower.By, p.Lower.Number, p.Upper.By, p.Upper.Number)
		case p.Upper.Number > wide*max(p.Lower.Number, fewNats):
			logWide = logEps[i]
		case width(*p) <= narrow:
			p.Value = figure.Read(float64(p.Lower.Number/2+p.Upper.Number/2), p.Grade())
		}
		if series != nil && figure.Number(series(unit)).Finite() {
			p.Value = figure.Read(series(unit), graded.Proved)
		}
		if law != nil && figure.Exp(law(unit)).Finite() {
			p.Curves[Asymptotic.ID] = figure.Reading{Number: figure.Exp(law(unit))}
		}
	}
	if !math.IsNaN(logWide) {
		warnings = append(warnings, fmt.Sprintf("The bounds that we can establish are more than a factor of %d apart for some ε at or "+
			"below %s. The truth may be anywhere between them.", wide, figure.FormatLog(logWide, 3)))
	}
	if !math.IsNaN(logOpen) {
		warnings = append(warnings, "No upper bound is established, or none fits a float64, for ε at or below "+figure.FormatLog(logOpen, 3)+".")
	}
	return warnings, nil
}
