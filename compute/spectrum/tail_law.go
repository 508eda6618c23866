package spectrum

import (
	"iter"
	"math"
	"sort"
	"sync"

	"github.com/entroscope/entroscope/compute/graded"
)

// A Law is an endless tail with levels j = First, First + 1, …. Its functions
// are called for real j from First to 10²⁹⁰, from any goroutine, and are smooth on
// the scale of j. Sums over it have a relative error near 10⁻¹⁰. Counts are exact
// up to the level 10¹³, and +∞ past 10²⁸⁰.
type Law struct {
	First float64 // a whole number
	// LogAxis is ln a(j). It is finite, and does not increase.
	LogAxis func(j float64) float64
	// LogMult is the log of the multiplicity of level j, and Through(j) − Through(i) is
	// the number of axes in the levels after i up to j, for whole i ≥ First − 1. Both are nil if
	// each level has one axis.
	LogMult, Through func(j float64) float64
	// Power, if not 0, is p where the terms a(j)² fall like j^−p in the end. It is
	// needed only by a law that is still far from its limit at j = 10²⁸⁰.
	Power float64
	Grade graded.Grade
}

const (
	// blockGrowth limits a block of levels to a third of its distance from 0, and
	// blockDrop the change in ln λ or ln(multiplicity) along it. Then a sumRule errs by 10⁻¹⁰.
	blockGrowth = 1.0 / 3
	blockDrop   = 1.5
	// The short table, which is all that most figures need, ends at one of these.
	shortCount, shortLogAxis = 1e16, -40
	// The long one ends at mostCount, which leaves room in a float64 for sums over it.
	mostCount = 1e280
	// DeepLogAxis is past the range of a float64. Below it, a law's sums are no longer tabulated.
	DeepLogAxis = -750
	// negligible is the log of the share below which a term ends a sum. e⁻⁴⁰ is below rounding.
	negligible = -40
)

// A knot ends a block of levels.
type knot struct {
	level, logAxis float64
	count, volume  float64 // the number of axes through the level, and V at it
}

// lawSteps is the staircase of a Law.
type lawSteps struct {
	law         Law
	before      float64 // Through(First − 1)
	short, long func() []knot
	logTails    func() []float64 // ln Σ λ past each knot of the long table
	blockNodes  Memo             // the nodes that stand for each whole block in a sum, by the place of its knot
}

// Under implements Tail.
func (l Law) Under(logTop float64) Staircase {
	const noise = 1e-10 // a relative excess in ln a that is not worth a cut
	s := newLawSteps(l)
	if l.LogAxis(l.First) <= logTop+noise*math.Abs(logTop) {
		return s
	}
	last, _ := s.lastAbove(logTop)
	if math.IsInf(last, 1) {
		return NewSteps([]Level{{logTop, last}}, nil, l.Grade)
	}
	l.First = max(last+1, last*(1+4*levelResolution))
	return NewSteps([]Level{{logTop, s.through(last)}}, ready{newLawSteps(l)}, l.Grade)
}

// ready is a tail that needs no cutting.
type ready struct{ Staircase }

func (r ready) Under(float64) Staircase { return r.Staircase }

func newLawSteps(l Law) *lawSteps {
	s := &lawSteps{law: l, before: l.First - 1}
	if l.Through != nil {
		s.before = l.Through(l.First - 1)
	}
	s.short = sync.OnceValue(func() []knot {
		first := knot{l.First, l.LogAxis(l.First), s.through(l.First), 0}
		return s.extend([]knot{first}, shortCount, shortLogAxis)
	})
	s.long = sync.OnceValue(func() []knot {
		return s.extend(append([]knot(nil), s.short()...), mostCount, math.Inf(-1))
	})
	s.logTails = sync.OnceValue(s.sumTails)
	return s
}

// through is the number of axes in the levels up to j.
func (s *lawSteps) through(j float64) float64 {
	if s.law.Through != nil {
		j = s.law.Through(j)
	}
	return j - s.before
}

func (s *lawSteps) logMult(j float64) float64 {
	if s.law.LogMult == nil {
		return 0
	}
	return s.law.LogMult(j)
}

func (s *lawSteps) mult(j float64) float64 {
	if s.law.LogMult == nil {
		return 1
	}
	return math.Exp(s.law.LogMult(j))
}

// logTerm is the log of the sum of λ over level j.
func (s *lawSteps) logTerm(j float64) float64 { return s.logMult(j) + 2*s.law.LogAxis(j) }

// blockEnd returns the last level of the block after j, given the change along a block.
func blockEnd(j float64, change func(end float64) float64) float64 {
	least := max(sumNodes, math.Floor(j*levelResolution))
	width := max(least, math.Floor(j*blockGrowth))
	for width > least {
		c := change(j + width)
		if !(c > blockDrop) {
			break
		}
		// The change is about in proportion to the width. Aiming a little short saves a further trial.
		width = max(least, math.Floor(width*max(0.01, 0.85*blockDrop/c)))
	}
	return j + width
}

// extend adds knots until one passes the count or the axis.
func (s *lawSteps) extend(knots []knot, count, logAxis float64) []knot {
	for k := knots[len(knots)-1]; k.count < count && k.logAxis > logAxis && k.level < mostCount; {
		logMult := s.logMult(k.level)
		end := blockEnd(k.level, func(end float64) float64 {
			change := math.Abs(s.logMult(end) - logMult)
			if k.logAxis > DeepLogAxis {
				change = max(change, 2*(k.logAxis-s.law.LogAxis(end)))
			}
			return change
		})
		next := min(k.logAxis, s.law.LogAxis(end))
		k = knot{end, next, s.through(end), s.volumeFrom(k, end, next)}
		knots = append(knots, k)
	}
	return knots
}

// volumeFrom is V(ρ), given the last level above ρ and the knot before it.
func (s *lawSteps) volumeFrom(k knot, last, logRho float64) float64 {
	volume, rule := k.volume+k.count*(k.logAxis-logRho), newSumRule(k.level, last)
	for i, j := range rule.node[:rule.size] {
		if excess := s.law.LogAxis(j) - logRho; excess > 0 {
			volume += rule.weight[i] * s.mult(j) * excess
		}
	}
	return volume
}

// find returns a table and the place in it of the first knot that is past.
func (s *lawSteps) find(past func(*knot) bool) ([]knot, int) {
	knots := s.short()
	if !past(&knots[len(knots)-1]) {
		knots = s.long()
	}
	return knots, sort.Search(len(knots), func(i int) bool { return past(&knots[i]) })
}

// lastAbove returns the last level above ρ, and the knot at or before it.
func (s *lawSteps) lastAbove(logRho float64) (float64, knot) {
	knots, i := s.find(func(k *knot) bool { return k.logAxis <= logRho })
	switch i {
	case 0:
		return s.law.First - 1, knot{}
	case len(knots):
		return math.Inf(1), knot{}
	}
	lo, hi := knots[i-1], knots[i]
	excess := func(j float64) float64 { return s.law.LogAxis(j) - logRho }
	return lastPositive(excess, lo.level, lo.logAxis-logRho, hi.level, hi.logAxis-logRho), lo
}

// levelOf returns the level that holds the axis with index i, or +∞ if it is out of reach.
func (s *lawSteps) levelOf(i float64) float64 {
	if s.law.Through == nil {
		return s.before + math.Ceil(i)
	}
	knots, at := s.find(func(k *knot) bool { return k.count >= i })
	switch at {
	case 0:
		return s.law.First
	case len(knots):
		return math.Inf(1)
	}
	lo, hi := knots[at-1], knots[at]
	lack := func(j float64) float64 { return i - s.through(j) }
	return 1 + lastPositive(lack, lo.level, i-lo.count, hi.level, i-hi.count)
}

func (s *lawSteps) Count(logRho float64) float64 {
	last, _ := s.lastAbove(logRho)
	if math.IsInf(last, 1) {
		return last
	}
	return s.through(last)
}

func (s *lawSteps) Volume(logRho float64) float64 {
	switch last, k := s.lastAbove(logRho); {
	case math.IsInf(last, 1):
		return last
	case k.count == 0:
		return 0
	default:
		return s.volumeFrom(k, last, logRho)
	}
}

// lastLevel is levelOf, but no further than the tables reach.
func (s *lawSteps) lastLevel(i float64) float64 {
	if j := s.levelOf(i); j <= mostCount {
		return j
	}
	return s.long()[len(s.long())-1].level
}

func (s *lawSteps) LogAxis(i float64) float64  { return s.law.LogAxis(s.lastLevel(i)) }
func (s *lawSteps) Grade(float64) graded.Grade { return s.law.Grade }

func (s *lawSteps) Levels(n float64) iter.Seq2[float64, float64] {
	return func(yield func(float64, float64) bool) {
		if n <= 0 {
			return
		}
		last, after := s.lastLevel(n), s.law.First-1
		knots, _ := s.find(func(k *knot) bool { return k.level >= last })
		for i, k := range knots {
			var nodes []Level
			if k.level < last {
				nodes = s.nodesOfBlock(i, after, k.level)
			} else {
				nodes = s.nodes(after, last-1)
			}
			for _, node := range nodes {
				if !yield(node.LogAxis, node.Mult) {
					return
				}
			}
			after = k.level
			if after >= last-1 {
				break
			}
		}
		if rest := min(n-s.through(last-1), math.Round(s.mult(last))); rest > 0 {
			yield(s.law.LogAxis(last), rest)
		}
	}
}

// nodes stand for the levels past one and through another, in a sum.
func (s *lawSteps) nodes(after, through float64) []Level {
	rule := newSumRule(after, through)
	nodes := make([]Level, rule.size)
	for i, j := range rule.node[:rule.size] {
		nodes[i] = Level{s.law.LogAxis(j), rule.weight[i] * s.mult(j)}
	}
	return nodes
}

// nodesOfBlock keeps those of a whole block, as a figure sums over the same blocks at each of its points.
func (s *lawSteps) nodesOfBlock(place int, after, through float64) []Level {
	nodes, _ := Recall(&s.blockNodes, place, func() ([]Level, error) { return s.nodes(after, through), nil })
	return nodes
}
