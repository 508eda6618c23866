package tensor

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Term is a factor of a product, which Power axes share. Its levels descend, and
// their Mult may be any positive weight.
type Term struct {
	Levels []spectrum.Level
	Power  int
}

// A Rounding says which way Convolve moves the products that it cannot list exactly.
type Rounding bool

// The two ways to round.
const (
	RoundDown Rounding = false
	RoundUp   Rounding = true
)

// Convolve takes one level from each axis in every way. It returns the products whose axis exceeds
// e^logFloor, in descending order and with the products of their weights. They are exact while they are
// few, and then rounded to a grid. With RoundUp, logRest bounds ln Σ weight·axis² over those left out.
func Convolve(ctx context.Context, terms []Term, logFloor float64, round Rounding) (levels []spectrum.Level, logRest float64, err error) {
	var p factorLists
	deepest := 1.0
	for _, term := range terms {
		l := fromLevels(term)
		if len(l.entries) == 0 {
			return nil, math.Inf(-1), nil
		}
		p, deepest = append(p, l), deepest+float64(l.power)*l.entries[len(l.entries)-1].depth
	}
	top := p.logTop()
	depth := min(max(top-logFloor, leastDepth), deepest)
	levels, reached := p.enumerate(depth)
	if reached == depth && round == RoundDown {
		return levels, p.logTrace(), nil
	}
	mode := floorBins
	if round == RoundDown {
		mode = ceilBins
	}
	bins := 1 << 10
	h, work := p.histogram(ctx, depth, bins, mode)
	// The rounding moves a product by at most moved bins, and is made this small where the budget allows.
	const wanted = 0.01 // in ln a, which costs at most that many nats for each axis
	mayDouble := func() bool {
		return bins < mostBins && 4*work < tierBudget && float64(p.mostMoved(depth))*depth/float64(bins) > wanted
	}
	for mayDouble() && ctx.Err() == nil {
		for mayDouble() { // twice the bins take at most four times the work
			bins, work = 2*bins, 4*work
		}
		h, work = p.histogram(ctx, depth, bins, mode)
	}
	if reached == depth {
		return levels, p.logRest(h, depth), ctx.Err()
	}
	// The grid's levels hold the exact ones too, at the top, so those are taken off it.
	var all spectrum.Stepper
	var weight float64
	for _, level := range levels {
		all.Through(all.Count+level.Mult, level.LogAxis)
	}
	binned := h.levels(top)
	all.Levels = slices.Grow(all.Levels, len(binned))
	for _, level := range binned {
		weight += level.Mult
		all.Through(weight, min(level.LogAxis, top-reached))
	}
	logRest = p.logTrace()
	if h.complete() {
		logRest = min(logRest, 2*top+h.logMassFrom(len(h.weight)))
	}
	return all.Levels, logRest, ctx.Err()
}

// An entry is a level of one factor, at the depth ln(a₁/a).
type entry struct{ depth, weight float64 }

// A factorList is a factor of a product: a list of entries, or a staircase whose entries are read when needed.
type factorList struct {
	power   int
	logTop  float64
	entries []entry
	stairs  spectrum.Staircase // nil for a list
	count   float64            // the number of axes in entries, or +∞ once there are no more
}

func fromLevels(term Term) *factorList {
	l := &factorList{power: term.Power, count: math.Inf(1)}
	for _, level := range term.Levels {
		if level.Mult > 0 && level.LogAxis > math.Inf(-1) {
			if len(l.entries) == 0 {
				l.logTop = level.LogAxis
			}
			l.entries = append(l.entries, entry{l.logTop - level.LogAxis, level.Mult})
		}
	}
	return l
}

func fromStaircase(s spectrum.Staircase, power int) *factorList {
	return &factorList{power: power, logTop: s.LogAxis(1), stairs: s}
}

// entry returns the i-th entry, from 0. It is infinitely deep if there is none.
func (l *factorList) entry(i int) entry {
	for i >= len(l.entries) && l.count < math.Inf(1) {
		logAxis := l.stairs.LogAxis(spectrum.NextIndex(l.count))
		if !(logAxis > math.Inf(-1)) {
			l.count = math.Inf(1)
			break
		}
		count := spectrum.NextIndex(l.count)
		if l.stairs.LogAxis(spectrum.NextIndex(count)) == logAxis {
			count = max(count, l.stairs.Count(math.Nextafter(logAxis, math.Inf(-1))))
		}
		l.entries, l.count = append(l.entries, entry{l.logTop - logAxis, count - l.count}), count
	}
	if i >= len(l.entries) {
		return entry{math.Inf(1), 0}
	}
	return l.entries[i]
}

// logTail is ln Σ weight·axis² over the entries deeper than the given depth, relative to the top's axis².
func (l *factorList) logTail(depth float64) float64 {
	if l.stairs != nil {
		return l.stairs.LogTail(l.stairs.Count(l.logTop-depth)) - 2*l.logTop
	}
	sum := math.Inf(-1)
	for _, r := range l.entries {
		if r.depth >= depth {
			sum = numeric.LogAdd(sum, math.Log(r.weight)-2*r.depth)
		}
	}
	return sum
}

// factorLists are the factors of a product.
type factorLists []*factorList

func (p factorLists) logTop() (sum float64) {
	for _, l := range p {
		sum += float64(l.power) * l.logTop
	}
	return sum
}

func (p factorLists) logTrace() (sum float64) {
	for _, l := range p {
		sum += float64(l.power) * (l.logTail(-1) + 2*l.logTop)
	}
	return sum
}

// mostMoved bounds how many axes can be off their top level, in a product just past the given depth.
func (p factorLists) mostMoved(depth float64) int {
	axes, gap := 0, math.Inf(1)
	for _, l := range p {
		axes, gap = axes+l.power, min(gap, l.entry(1).depth)
	}
	return int(min(float64(axes), depth/gap+1))
}

const (
	// mostExact is how many products are listed one by one. That takes about a millisecond.
	mostExact = 1 << 14
	// mostWeight keeps sums of counts from overflowing.
	mostWeight = 1e280
	// leastDepth keeps the top level inside the range of a product.
	leastDepth = 1e-3
)

// enumerate lists the products above the given depth, or above a smaller one if they are too many.
func (p factorLists) enumerate(depth float64) (levels []spectrum.Level, reached float64) {
	e := enumeration{factorLists: slices.Clone(p), top: p.logTop()}
	slices.SortStableFunc(e.factorLists, func(a, b *factorList) int { return cmp.Compare(a.entry(1).depth, b.entry(1).depth) })
	if !e.run(depth) {
		// Each trial may list mostExact products, so the depth is found only to a few per cent.
		const mostHalvings, refinements = 20, 4
		for halvings := 0; halvings < mostHalvings && !e.run(depth/2); halvings++ {
			depth /= 2
		}
		depth, _ = numeric.Bisect(depth/2, depth, refinements, e.run)
		if !e.run(depth) {
			return nil, 0
		}
	}
	slices.SortFunc(e.found, func(a, b spectrum.Level) int { return cmp.Compare(b.LogAxis, a.LogAxis) })
	return e.found, depth
}

// An enumeration visits each multiset of levels once, so its cost is the length of its answer.
type enumeration struct {
	factorLists
	top, limit, total float64
	found             []spectrum.Level
}

func (e *enumeration) run(limit float64) bool {
	e.limit, e.total, e.found = limit, 0, e.found[:0]
	weight := 1.0
	for _, l := range e.factorLists {
		weight *= math.Pow(l.entry(0).weight, float64(l.power))
	}
	return e.visit(0, 1, 0, e.factorLists[0].power, 0, weight)
}

// visit records a product, and then those that move one more axis off its top. The last move
// was to the given entry of the given factor, which holds used axes and has free ones left on top.
func (e *enumeration) visit(at, last, used, free int, depth, weight float64) bool {
	e.total += weight
	if len(e.found) == mostExact || !(e.total < mostWeight) {
		return false
	}
	e.found = append(e.found, spectrum.Level{LogAxis: e.top - depth, Mult: weight})
	for g := at; g < len(e.factorLists); g++ {
		l := e.factorLists[g]
		if g > at {
			last, used, free = 1, 0, l.power
			if depth+l.entry(1).depth >= e.limit {
				break
			}
		}
		for i := last; free > 0 && depth+l.entry(i).depth < e.limit; i, used = i+1, 0 {
			r := l.entry(i)
			ways := weight / l.entry(0).weight * float64(free) / float64(used+1) * r.weight
			if !e.visit(g, i, used+1, free-1, depth+r.depth, ways) {
				return false
			}
		}
	}
	return true
}
