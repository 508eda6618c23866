package spectrum

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
)

// A blockTable lists the best bounds in blocks of indices, over each of which they are nearly level.
type blockTable struct {
	candidates
	logTop       float64
	below, above gradedLevels
	rest         Remainder // follows above
	guess        []Level
	unresolved   bool
	// crossedAt is the first index at which the candidates contradict each other, or 0.
	crossedAt float64
}

// tabulate lists the best bounds, on blocks that double in length and are halved where the bounds fall across them.
func (c candidates) tabulate(need Need) *blockTable {
	next := c.at(1)
	t := &blockTable{candidates: c, logTop: next.upper}
	var starts []reading
	for ; !need.isPast(next.index, next.upper, t.logTop); next = c.at(2 * next.index) {
		starts = append(starts, next)
	}
	octaves := make([][]block, len(starts))
	rooms := make([][]block, runtime.GOMAXPROCS(0))
	_ = linalg.Blocks(context.Background(), len(starts), 1, len(rooms), func(worker, i, _ int) { // its only error is the context's
		rooms[worker] = t.split(rooms[worker][:0], starts[i], c.at(2*starts[i].index-1))
		octaves[i] = slices.Clone(rooms[worker])
	})
	count := 0
	for _, blocks := range octaves {
		count += len(blocks)
	}
	t.below.levels, t.above.levels = make([]Level, 0, count), make([]Level, 0, count)
	for _, blocks := range octaves {
		for _, b := range blocks {
			t.add(b)
		}
	}
	rest := Remainder{LogAxis: next.upper, LogTrace: math.Inf(1), Grade: next.upperBy.Grade(math.Inf(-1))}
	for _, s := range c.upper {
		if logTail := s.LogTail(next.index - 1); logTail < rest.LogTrace {
			rest.LogTrace, rest.Grade = logTail, graded.Weakest(next.upperBy.Grade(next.upper), s.Grade(math.Inf(-1)))
		}
	}
	t.rest = rest
	return t
}

// Indices below oneByOne are listed singly, as their bounds may agree to many digits.
const oneByOne = 4096

// A block is a run of indices, with the bounds that hold on all of it.
type block struct {
	first, last  float64
	lower, upper graded.Value
}

// split appends the blocks that make up the indices from first to last.
func (t *blockTable) split(blocks []block, first, last reading) []block {
	const (
		leastFall   = 0.001 // in ln a, across a block. It costs that many nats for each axis.
		usualDepth  = 8     // past which the fall may grow, as the volume has more nats to an axis or needs less accuracy
		lastDepth   = 1000  // below every ε. Past it the fall is a share of the depth, or a far index would take millions of blocks.
		finestBlock = 1e-12 // of its index: float64 tells no more
	)
	fall := leastFall * math.Sqrt(max(1, (t.logTop-first.upper)/usualDepth))
	isSteep := func(from, to float64) bool {
		if first.index < oneByOne {
			return from > to
		}
		return from-to > max(fall, leastFall*(t.logTop-from-lastDepth))
	}
	falls := isSteep(first.upper, last.upper) || isSteep(first.lower, last.lower)
	if falls && last.index-first.index > finestBlock*first.index {
		middle := t.at(math.Floor((first.index + last.index) / 2))
		return t.split(t.split(blocks, first, middle), t.after(middle), last)
	}
	if first.index == last.index {
		first = last
	}
	if math.IsInf(first.upper, -1) {
		return blocks
	}
	b := block{first.index, last.index, graded.Value{Number: last.lower}, graded.Value{Number: first.upper, Grade: first.upperBy.Grade(first.upper)}}
	if last.lower > math.Inf(-1) {
		b.lower.Grade = last.lowerBy.Grade(last.lower)
	}
	return append(blocks, b)
}

// after is a reading with which the next block can start. Where blocks are long, it saves the time of a new one: an upper
// bound holds at every later index, and a block takes its lower bound from its end.
func (t *blockTable) after(r reading) reading {
	if r.index++; r.index < oneByOne {
		return t.at(r.index)
	}
	return r
}

// add lists the next block.
func (t *blockTable) add(b block) {
	const rounding = 1e-6 // in ln a, for each unit of depth. The figures show no more digits.
	count := b.last - b.first + 1
	// Two numerical enclosures that both converge may cross by a rounding.
	if t.crossedAt == 0 && b.lower.Number-b.upper.Number > rounding*max(1, t.logTop-b.upper.Number) {
		t.crossedAt = b.first
	}
	lower, upper := min(b.lower.Number, b.upper.Number), max(b.lower.Number, b.upper.Number)
	if lower > math.Inf(-1) {
		t.below.add(Level{lower, count}, b.lower.Grade)
	}
	t.above.add(Level{upper, count}, b.upper.Grade)
	if t.unresolved {
		return
	}
	guess := t.estimate(math.Floor((b.first+b.last)/2), lower, upper)
	t.unresolved = math.IsNaN(guess)
	if !t.unresolved {
		t.guess = append(t.guess, Level{guess, count})
	}
}
