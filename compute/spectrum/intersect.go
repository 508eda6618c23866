package spectrum

import (
	"math"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
)

// Intersect returns the tightest enclosure that several enclosures of one spectrum give, index by index, as deep as the need.
// Its estimate and its Modes are those of the first that has them. It warns only if they contradict each other:
// for the rest, the caller knows what to say.
func Intersect(need Need, spectra ...*Spectrum) *Spectrum {
	var sides candidates
	for _, s := range spectra {
		sides.lower, sides.upper = append(sides.lower, s.Lower), append(sides.upper, s.Upper)
		sides.estimates = append(sides.estimates, s.Estimate)
	}
	best := sides.enclose(need)
	for _, s := range spectra {
		if best.Modes == nil {
			best.Modes = s.Modes
		}
		if best.Degrees == nil {
			best.Degrees = s.Degrees
		}
		if best.Floor == nil {
			best.Floor = s.Floor
		}
		if best.Concave == nil {
			best.Concave = s.Concave
		}
	}
	return best
}

// An envelope bounds a spectrum from one side. Every Staircase is one.
type envelope interface {
	LogAxis(i float64) float64
	LogTail(n float64) float64
	Grade(logRho float64) graded.Grade
}

// candidates are envelopes below one spectrum, above it, and near it. There is at least one below and one above.
type candidates struct {
	lower, upper []envelope
	estimates    []Staircase
}

// depthPastNeed is how far, in ln a, a table goes below the smallest ε. Sums such as the information read that far,
// and past it they need only the trace that is left.
const depthPastNeed = 6

// isPast reports whether a table may end before this index, whose axis is at most e^logAxis, given the largest axis.
func (n Need) isPast(index, logAxis, logTop float64) bool {
	// Past mostCount a law repeats its last axis, which is no lower bound. The last block ends at twice this index.
	const mostIndex = mostCount / 4
	deepEnough := index > n.Index && logAxis < min(n.LogAxis, logTop)-depthPastNeed
	return deepEnough || index > mostIndex || math.IsInf(logAxis, -1)
}

// A reading is the best that the candidates say of one index.
type reading struct {
	index        float64
	lower, upper float64
	// lowerBy and upperBy are the candidates that say it.
	lowerBy, upperBy envelope
}

func (c candidates) at(index float64) reading {
	r := reading{index: index}
	for i, s := range c.lower {
		if logAxis := s.LogAxis(index); i == 0 || logAxis > r.lower {
			r.lower, r.lowerBy = logAxis, s
		}
	}
	for i, s := range c.upper {
		if logAxis := s.LogAxis(index); i == 0 || logAxis < r.upper {
			r.upper, r.upperBy = logAxis, s
		}
	}
	return r
}

// estimate is NaN if no candidate resolves the index, and the bounds are too far apart for their middle to serve.
func (c candidates) estimate(index, lower, upper float64) float64 {
	for _, s := range c.estimates {
		if logAxis := s.LogAxis(index); !math.IsNaN(logAxis) {
			return min(max(logAxis, lower), upper)
		}
	}
	return BarBetween(lower, (lower+upper)/2, upper, 1).Estimate
}

func (c candidates) enclose(need Need) *Spectrum {
	t := c.tabulate(need)
	tails := t.rest.Tails()
	if t.unresolved {
		tails.Estimate = Unresolved
	}
	upper := t.above.steps(tails.Upper)
	s := &Spectrum{
		Lower:    bestSums{t.below.steps(nil), c.lower, math.Max},
		Upper:    bestSums{upper, c.upper, math.Min},
		Estimate: NewSteps(t.guess, tails.Estimate, upper.Grade(t.logTop)),
	}
	if t.crossedAt > 0 {
		s.Warnings = []string{"Two methods contradict each other at eigenvalue " + figure.Format(t.crossedAt, 6) +
			", so one of them has misjudged its error. Do not rely on numbers that depend on it or on later ones, and please report this kernel."}
	}
	return s
}

// gradedLevels collects descending levels, each with its grade.
type gradedLevels struct {
	levels []Level
	// changes holds the first grade, and each weaker one with the axis at which it starts.
	changes []gradeStep
}

func (g *gradedLevels) add(level Level, grade graded.Grade) {
	if n := len(g.changes); n == 0 || g.changes[n-1].grade.StrongerThan(grade) {
		g.changes = append(g.changes, gradeStep{level.LogAxis, grade})
	}
	g.levels = append(g.levels, level)
}

func (g *gradedLevels) steps(tail Tail) *Steps {
	if g.changes == nil {
		return NewSteps(nil, tail, graded.Proved)
	}
	s := NewSteps(g.levels, tail, g.changes[0].grade)
	for _, change := range g.changes[1:] {
		s = s.GradedBelow(math.Nextafter(change.logRho, math.Inf(1)), change.grade)
	}
	return s
}

// bestSums is a staircase whose sums are the best of its own and those of others on its side. A staircase
// that comes from bounds on sums may know those far better than its single axes.
type bestSums struct {
	Staircase
	others []envelope
	best   func(a, b float64) float64
}

// Volume takes another's only where that is graded as well, so that the staircase's own grade stands.
func (b bestSums) Volume(logRho float64) float64 {
	volume, grade := b.Staircase.Volume(logRho), b.Grade(logRho)
	for _, s := range b.others {
		if other, ok := s.(Staircase); ok && !grade.StrongerThan(s.Grade(logRho)) {
			volume = b.best(volume, other.Volume(logRho))
		}
	}
	return volume
}

// LogTail may add up the single axes itself, and take only what follows them from another.
func (b bestSums) LogTail(n float64) float64 {
	const last = oneByOne - 1
	logTail := b.wholeTail(n)
	if own, past := b.Staircase.LogTail(n), b.Staircase.LogTail(last); own > past {
		return b.best(logTail, numeric.LogAdd(numeric.LogSub(own, past), b.wholeTail(last)))
	}
	return logTail
}

func (b bestSums) wholeTail(n float64) float64 {
	logTail, grade := b.Staircase.LogTail(n), b.Grade(math.Inf(-1))
	for _, s := range b.others {
		if !grade.StrongerThan(s.Grade(math.Inf(-1))) {
			logTail = b.best(logTail, s.LogTail(n))
		}
	}
	return logTail
}
