package gram

import (
	"context"
	"fmt"
	"math"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// The budget of the low-rank route, in units of n·k² operations.
const (
	// mostWork is where it stops, with whatever bracket it has.
	mostWork = 3e12
	// freeWork is done even if the need is met sooner, as nobody waits for it.
	freeWork = 1e9
)

// firstRank is the rank of the first pass, which finds the rows that are hard to approximate.
const firstRank = 2 * linalg.Strip

// rankFor is the rank that the given work pays for.
func (g *Matrix) rankFor(work float64) int { return int(math.Sqrt(work / float64(g.Size))) }

func (g *Matrix) rankBudget() int { return min(maxRank, g.rankFor(mostWork)) }

// A refinement raises the rank in rounds. Each chooses more pivots on a sample,
// and then passes over all rows for an enclosure that owes nothing to chance.
type refinement struct {
	moments
	need    spectrum.Need
	budget  int     // the largest rank
	excess  float64 // the trace of R/n, as of the last pass
	allowed float64 // the excess that would meet the need, likewise
	bias    float64 // the true excess over the sample's estimate, likewise
	done    float64 // the fraction last reported
}

// lowRank encloses the spectrum of equally weighted rows by blocked, randomly pivoted Cholesky. A trial
// returns errSlowDecay in place of a result that misses the need.
func (g *Matrix) lowRank(ctx context.Context, need spectrum.Need, budget int, trial bool) (*spectrum.Spectrum, error) {
	r := &refinement{moments: moments{landmarks: g.newLandmarks()}, need: need, budget: linalg.RoundUp(budget), excess: g.trace(), bias: 1}
	for {
		before, oldRank := r.excess, r.rank()
		s, err := r.round(ctx)
		if err != nil {
			return nil, err
		}
		met, settled := isMet(need, s), r.excess <= r.noiseFloor()
		switch {
		case met && (settled || r.rank() >= min(r.budget, g.rankFor(freeWork))):
			return s, nil
		case trial && !met && (settled || r.rank() >= r.budget || r.hopeless(before, oldRank)):
			return nil, errSlowDecay
		case settled:
			s.Warnings = []string{g.noiseWarning(r.excess)}
			return s, nil
		case r.rank() >= r.budget:
			s.Warnings = []string{r.budgetWarning()}
			return r.withEstimate(ctx, s)
		}
		if need.Progress != nil {
			need.Progress(r.done, s)
		}
	}
}

// withEstimate adds an estimate of V to the last enclosure, if one is asked for. The enclosure is shown meanwhile.
func (r *refinement) withEstimate(ctx context.Context, s *spectrum.Spectrum) (*spectrum.Spectrum, error) {
	if !r.need.Estimate || r.need.Draft {
		return s, nil
	}
	report := func(fraction float64, partial *spectrum.Spectrum) {
		if r.need.Progress != nil {
			r.need.Progress(r.done+fraction*(1-r.done), partial)
		}
	}
	report(0, s)
	estimated := *s
	var err error
	estimated.VolumeEstimate, err = r.estimateVolume(ctx, func(fraction float64) { report(fraction, nil) })
	return &estimated, err
}

// margin bounds the ordinary rounding in an eigenvalue of FᵀF/n: that of the entries of F, and that of the sums over its rows.
func (r *refinement) margin() float64 {
	return (r.relative+r.sumRounding())*r.g.trace() + r.g.Precision
}

// noiseFloor is the excess that the margins and the shift alone may cause.
func (r *refinement) noiseFloor() float64 { return 2 * float64(r.rank()) * r.margin() }

// hopeless reports whether the budget would be missed even if the excess fell
// with twice the power of the rank that it did in the last round.
func (r *refinement) hopeless(before float64, oldRank int) bool {
	if oldRank == 0 || r.allowed == 0 {
		return false
	}
	power := math.Log(before/r.excess) / math.Log(float64(r.rank())/float64(oldRank))
	return r.excess*math.Pow(float64(r.rank())/float64(r.budget), 2*power+1) > r.allowed
}

func (r *refinement) budgetWarning() string {
	return fmt.Sprintf("The spectrum of these %d points decays slowly. The factorisation stopped at its budget, rank %d, "+
		"with %s of the trace unexplained, so the bracket is valid but wider than 1%% at the far end. "+
		"A longer length or a smoother kernel narrows it, and up to %d distinct points are solved in full.",
		r.g.Size, r.rank(), figure.Format(100*r.excess/r.g.trace(), 2)+"%", MaxDense)
}

func (r *refinement) round(ctx context.Context) (*spectrum.Spectrum, error) {
	estimate, err := r.addPivots(ctx)
	if err != nil {
		return nil, err
	}
	head, err := r.chooseHead(ctx, estimate)
	if err != nil {
		return nil, err
	}
	if err := r.update(ctx, head, r.passProgress(estimate)); err != nil {
		return nil, err
	}
	values, err := r.eigenvalues(ctx)
	if err != nil {
		return nil, err
	}
	margin, grade := r.margin(), graded.Proved
	for i := range values {
		values[i] -= margin
	}
	if r.g.Unverified {
		grade = graded.Numerical
	}
	f := newFloors(values, r.g.Rank, grade)
	r.excess = max(r.g.trace()-f.tail(0), 0) + margin
	r.allowed, r.bias = f.allowed(r.need), r.excess/max(estimate, margin)
	return f.enclose(r.excess, margin), nil
}

// misled reports whether the last sample missed the rows that hold most of the excess.
func (r *refinement) misled() bool { return r.bias > 4 }

// addPivots raises the rank until the sample says that the need is met, within
// limits on the step. It returns the sample's estimate of the excess.
func (r *refinement) addPivots(ctx context.Context) (float64, error) {
	const (
		step, lastStep = 2.5, 3.25 // the rank's growth, and its growth if the end is near
		near           = 3         // the end is near once the excess is within this factor of it
		aim            = 0.97      // of the allowed excess, as falling short costs another pass
	)
	grown := func(factor float64) int { return min(r.budget, max(firstRank, int(factor*float64(r.rank())))) }
	least, usual, most := grown(1.05), grown(step), linalg.RoundUp(grown(lastStep))
	if r.misled() {
		least = grown(1.25)
	}
	s, err := r.draw(ctx, most)
	for err == nil {
		err = s.extend(ctx)
		expected := max(s.excess()*r.bias, s.excess()+2*s.standardError())
		enough := expected <= aim*r.allowed && r.rank() >= r.g.rankFor(freeWork) || s.excess() <= r.noiseFloor()/4
		if r.rank() >= most || r.rank() >= usual && expected > near*r.allowed || r.rank() >= least && enough {
			break
		}
	}
	return s.excess(), err
}

// chooseHead keeps the head while it can, and otherwise doubles what is needed,
// as a new head means summing everything again. After a misleading sample it takes
// the whole rank, since only the head's residuals are known for every row.
func (r *refinement) chooseHead(ctx context.Context, estimate float64) (int, error) {
	const lossShare = 0.03 // of the excess
	if r.head == 0 || r.misled() {
		return r.rank(), nil
	}
	least, err := r.leastHead(ctx, lossShare*estimate)
	if least <= r.head {
		return r.head, err
	}
	return min(r.rank(), 2*least), err
}

// passProgress guesses what part of the work a pass completes, and returns the
// function that reports it. The guess is that the excess falls like 1/k².
func (r *refinement) passProgress(estimate float64) func(float64) {
	from, to := r.done, math.Pow(float64(r.rank())/float64(r.budget), 2)
	end := 0.95
	if r.need.Estimate {
		end = 0.5 // an estimate may follow
	}
	to = max(from, end*min(1, max(to, r.allowed/max(estimate, numeric.Epsilon))))
	return func(fraction float64) {
		if now := from + fraction*(to-from); r.need.Progress != nil && now > r.done+0.01 {
			r.done = now
			r.need.Progress(now, nil)
		}
	}
}
