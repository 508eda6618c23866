package rough

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/galerkin"
)

// An excessBound says that past the first count eigenvalues, Σ(λ^power − level^power)₊ is at most sum.
type excessBound struct{ count, level, sum, power float64 }

func (a *excessBound) raise(v float64) float64 {
	if a.power == 2 {
		return v * v
	}
	return v
}

// above bounds the number of eigenvalues that exceed v.
func (a *excessBound) above(v float64) float64 {
	if v <= a.level {
		return math.Inf(1)
	}
	return a.count + math.Floor(a.sum/(a.raise(v)-a.raise(a.level)))
}

// top bounds the next eigenvalue, with room for rounding.
func (a *excessBound) top() float64 { return math.Pow(a.raise(a.level)+a.sum, 1/a.power) * (1 + 1e-12) }

// excessBoundsOf returns what the moments leave for the eigenvalues past each lower bound, and the tail sums that are known.
func excessBoundsOf(m *galerkin.Moments, trace float64) (all []excessBound, tails tailSums) {
	const rounding = 1e-14 // of the subtractions below
	count, sum, squares := 0.0, trace*(1+rounding), m.Squares*(1+rounding)
	tails = append(tailSums{{Value: trace}}, m.Tails...)
	for _, l := range m.Lower {
		count, sum, squares = count+l.Count, sum-l.Count*l.Value, squares-l.Count*l.Value*l.Value
		tails = append(tails, galerkin.Repeated{Value: math.Abs(sum), Count: count})
	}
	count = 0
	for _, l := range append(slices.Clip(m.Lower), galerkin.Repeated{}) {
		all = append(all, excessBound{count, l.Value, math.Abs(sum), 1}, excessBound{count, l.Value, math.Abs(squares), 2})
		count += l.Count
	}
	for _, t := range m.Tails {
		all = append(all, excessBound{t.Count, 0, t.Value, 1})
	}
	return all, tails.ordered()
}

// upperLevels returns the head of an upper staircase that meets all the bounds and a further bound on the count.
func upperLevels(all []excessBound, count func(logRho float64) float64) (levels []spectrum.Level, size, logLast float64) {
	const (
		spacing = 0.02 // of the levels in ln λ, which is well within the width of the bounds
		depth   = 40   // in ln λ, past which the moments are rounding noise
		exact   = 400  // the first bounds, which may be tight, and so get levels of their own
	)
	top := min(all[0].top(), all[1].top())
	var grid []float64
	for fall := 0.0; fall < depth; fall += spacing {
		grid = append(grid, top*math.Exp(-fall))
	}
	for _, a := range all[:min(exact, len(all))] {
		grid = append(grid, min(top, a.top()))
	}
	slices.Sort(grid)
	logLast = math.Log(top) / 2
	byCount := slices.SortedFunc(slices.Values(all), func(a, b excessBound) int { return cmp.Compare(a.count, b.count) })
	for _, v := range slices.Backward(slices.Compact(grid)) {
		most := count(math.Log(v) / 2)
		for i := 0; i < len(byCount) && byCount[i].count < most; i++ {
			if count := byCount[i].above(v); count < most {
				most = count
			}
		}
		levels = append(levels, spectrum.Level{LogAxis: logLast, Mult: max(0, most-size)})
		size, logLast = max(size, most), math.Log(v)/2
	}
	return levels, size, logLast
}

// solveByMoments encloses the spectrum in more than three dimensions. If known is not nil, it holds for every index.
func (p Radial) solveByMoments(ctx context.Context, need spectrum.Need, known *band) (*spectrum.Spectrum, error) {
	moments, err := p.problem().Survey(ctx)
	if err != nil {
		return nil, err
	}
	all, tails := excessBoundsOf(moments, p.Profile(0))
	count := func(float64) float64 { return math.Inf(1) }
	if known != nil {
		count = spectrum.NewSteps(nil, spectrum.Law{Grade: graded.Proved, First: 1, LogAxis: known.upper}, graded.Proved).Count
	}
	levels, size, logLast := upperLevels(all, count)
	rest := spectrum.Remainder{LogAxis: logLast, LogTrace: tails.logTail(size), Grade: graded.Numerical}
	var tail spectrum.Tail = rest
	if known != nil {
		tail = lawAndRemainder{spectrum.Law{First: size + 1, LogAxis: known.upper, Grade: graded.Numerical}, rest}
	}
	whole := spectrum.Remainder{LogAxis: levels[0].LogAxis, LogTrace: tails.logTail(0), Grade: graded.Proved}.Under(math.Inf(1))
	s := &spectrum.Spectrum{
		Lower: lowerSteps(moments.Lower, known),
		Upper: withTailSums{withSums{spectrum.NewSteps(levels, tail, graded.Numerical), whole}, tails},
	}
	s.Estimate = estimated{s.Lower, s.Lower, s.Upper, spectrum.WidestEstimate, s.Lower.LogAxis}
	if isWide(s, need) {
		s = s.StoppedShort("In more than three dimensions only the first eigenvalues of this kernel are resolved, " +
			"so the bracket is wide. It is narrow for gaussian, matern and rq, and for their sums and products.")
	}
	return s, nil
}

// lowerSteps returns the lower staircase of the values, which goes over to the known band where that is higher.
func lowerSteps(values []galerkin.Repeated, known *band) spectrum.Staircase {
	var levels []spectrum.Level
	size := 0.0
	for _, l := range values {
		logAxis := math.Log(l.Value) / 2
		if known != nil && known.lower(size+1) > logAxis {
			break
		}
		levels, size = append(levels, spectrum.Level{LogAxis: logAxis, Mult: l.Count}), size+l.Count
	}
	if known == nil {
		return spectrum.NewSteps(levels, nil, graded.Numerical)
	}
	return spectrum.NewSteps(levels, lowerLaw(size+1, known.lower, graded.Numerical), graded.Numerical)
}

// tailSums each bound the sum of the eigenvalues past the first Count. One has the Count 0.
type tailSums []galerkin.Repeated

// ordered sorts them by their counts, and lowers each to the least so far.
func (t tailSums) ordered() tailSums {
	slices.SortFunc(t, func(a, b galerkin.Repeated) int { return cmp.Compare(a.Count, b.Count) })
	for i := 1; i < len(t); i++ {
		t[i].Value = min(t[i].Value, t[i-1].Value)
	}
	return t
}

// logTail is the log of the least of the ordered sums that start within the first n.
func (t tailSums) logTail(n float64) float64 {
	return math.Log(t[sort.Search(len(t)-1, func(i int) bool { return t[i+1].Count > n })].Value)
}

// withTailSums is an upper staircase with further bounds on its tail sums.
type withTailSums struct {
	spectrum.Staircase
	tails tailSums
}

func (s withTailSums) LogTail(n float64) float64 {
	return min(s.Staircase.LogTail(n), s.tails.logTail(n))
}
