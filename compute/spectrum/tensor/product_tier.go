package tensor

import (
	"context"
	"math"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A volumeTable is a staircase that bounds V, though not the counts. An upper one holds down to logEnd.
type volumeTable struct {
	*spectrum.Steps
	logEnd float64
}

// A tier is one range of the depth ln(a₁/a), with the pair of histograms that bound the product over it.
// One pair for all depths would have bins too coarse for the shallow ones.
type tier struct {
	lower, upper volumeTable
	spread       histogram
	// moved bounds how far the grid has moved any product.
	moved float64
}

const (
	// firstBins is the size of a trial histogram, which costs next to nothing.
	firstBins = 512
	// tierGap is the relative gap in V at which bins are fine enough. The counts are then
	// within about √(2·tierGap), or 0.6%.
	tierGap = 2e-5
	// wideGap is a gap that is worth several times the budget to close.
	wideGap = 1e-3
	// tierUsed is the share of a tier's depth that is used: bounding a count looks a little further.
	tierUsed = 0.93
	// tierSteps is the number of steps that a tier adds to a staircase. They are finer than its counts are sharp.
	tierSteps = 3000
)

// newTier refines the histograms of the given depth until they are sharp from the depth from on.
func (p *product) newTier(ctx context.Context, from, depth float64) tier {
	var coarse *tier
	for bins := firstBins; ; {
		var centres, spread histogram
		var lowerWork, upperWork float64
		linalg.Together(
			func() { centres, lowerWork = p.lower.histogram(ctx, depth, bins, centreBins) },
			func() { spread, upperWork = p.upper.histogram(ctx, depth, bins, spreadBins) },
		)
		top := p.upper.logTop()
		t := tier{
			lower:  volumeTable{Steps: spectrum.NewSteps(centres.levels(p.lower.logTop()), nil, graded.Proved)},
			upper:  volumeTable{spectrum.NewSteps(spread.levels(top), nil, graded.Proved), top - spread.step*float64(spread.usable())},
			spread: spread,
			moved:  spread.step * float64(max(p.lower.mostMoved(depth), p.upper.mostMoved(depth))),
		}
		// The gap falls, and the work grows at most, like the square of the bins.
		gap, affordable := t.gap(top-from), math.Sqrt(tierBudget/(lowerWork+upperWork))
		growth := min(1.1*math.Sqrt(gap/tierGap), affordable)
		if p.resolvedDepth() >= depth {
			growth = max(growth, min(math.Sqrt(gap/wideGap), 2.5*affordable))
		}
		// The gap of coarse bins is a poor guide, so they grow in stages. A small growth is not worth another pass.
		const mostGrowth, leastGrowth = 16, 1.3
		growth = min(growth, mostGrowth, mostBins/float64(bins))
		// Where the factors' own enclosures are wide, the gap stays however fine the bins are.
		const leastShare = 1e-4 // of the gap. Bins that add less leave the counts within 1.4%, where they are far wider.
		converged := coarse != nil && t.binningError(coarse, top-from) < max(tierGap/2, leastShare*gap)
		if converged || !(growth > leastGrowth) || ctx.Err() != nil {
			return t
		}
		coarse, bins = &t, int(growth*float64(bins))
	}
}

// gap is the mean relative gap between the two bounds on V, from ρ down.
func (t tier) gap(logRho float64) float64 { return t.meanGap(t.lower, t.upper, logRho) }

// binningError estimates the part of the gap that comes of the bins, from what each side has gained on that of a coarser tier.
func (t tier) binningError(coarse *tier, logRho float64) float64 {
	growth := coarse.spread.step / t.spread.step
	return (t.meanGap(coarse.lower, t.lower, logRho) + t.meanGap(t.upper, coarse.upper, logRho)) / (growth*growth - 1)
}

// meanGap is the mean relative gap between two bounds on V, up to 1, over the tier from ρ down.
func (t tier) meanGap(lower, upper volumeTable, logRho float64) float64 {
	const samples = 16
	sum := 0.0
	for i := 1.0; i <= samples; i++ {
		at := logRho + tierUsed*(t.upper.logEnd-logRho)*i/samples
		if least, most := lower.Volume(at), upper.Volume(at); least != most {
			sum += min(1, math.Abs(most/least-1))
		}
	}
	return sum / samples
}

// counts bounds m(ρ). It is the slope of the convex function V, so it lies between the slopes of
// the chords on either side, for any length of chord. The histograms' own counts hold too, once shifted.
func (t tier) counts(logRho float64) (least, most float64) {
	const rounding = 1e-11 // of V, relative
	// A bin's mean may be as far from its place as its members are, hence twice the move.
	least, most = t.lower.Count(logRho+2*t.moved), math.Inf(1)
	if logRho-t.moved >= t.upper.logEnd {
		most = t.upper.Count(logRho - t.moved)
	}
	volume := t.lower.Volume(logRho) * (1 - rounding)
	for chord := t.spread.step; chord < t.spread.step*2*firstBins; chord *= 2 {
		least = max(least, (volume-t.upper.Volume(logRho+chord))/chord)
		if logRho-chord >= t.upper.logEnd {
			most = min(most, (t.upper.Volume(logRho-chord)-volume)/chord)
		}
	}
	return math.Ceil(least * (1 - rounding)), math.Floor(most * (1 + rounding))
}
