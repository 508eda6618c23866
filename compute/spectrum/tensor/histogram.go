package tensor

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A histogram holds weights at the depths 0, step, 2·step, …. Its convolutions add positive
// terms only, so each weight keeps its relative accuracy whatever their range.
type histogram struct {
	step   float64
	weight []float64
	// offset, if not nil, is the weight times the mean distance of a bin's content from its place, in bins.
	offset []float64
	// beyond is Σ weight·axis² past the last bin, relative to axis² one bin past it.
	beyond float64
}

// A binning says how a factor's levels are put on the grid.
type binning int

const (
	// spreadBins shares each level between its two neighbours and keeps its mean. As V is convex in
	// each depth, that raises V of the product, and only to second order in the step.
	spreadBins binning = iota
	// centreBins merges the products into bins and keeps their means, which lowers V as little.
	centreBins
	floorBins // rounds axes up
	ceilBins  // rounds axes down
)

const (
	// tierBudget is the number of multiplications in one histogram of a product, which takes about a tenth of a second.
	tierBudget = 5e8
	// mostBins keeps the slices of a histogram within a core's cache.
	mostBins = 1 << 16
)

// histogram returns the product's levels above the given depth, and the work that took.
// It is cut short, and not to be used, if the context ends.
func (p factorLists) histogram(ctx context.Context, depth float64, bins int, mode binning) (product histogram, work float64) {
	return multiply(ctx, len(p), bins, func(i int, store *binStore) (histogram, int) {
		return p[i].histogram(depth/float64(bins), bins, mode, store), p[i].power
	})
}

// multiply convolves the powers of n histograms, each of which it asks for in turn. It also counts its multiplications.
func multiply(
	ctx context.Context, n, bins int, factor func(i int, store *binStore) (h histogram, power int),
) (product histogram, work float64) {
	var h histogram
	store := binStore{bins: bins}
	var by multiplier
	times := func(a histogram) histogram {
		if a.weight == nil || ctx.Err() != nil {
			return h
		}
		work += float64(passes(by.filled)*bins) / 2 * float64(1+2*min(1, len(h.offset)))
		store.keepOnly(product, h)
		return a.times(&by, &store)
	}
	for i := range n {
		if product.weight != nil && ctx.Err() != nil {
			break
		}
		var power int
		h, power = factor(i, &store)
		work += float64(10 * bins)
		for by.set(h); power > 1 && worthSquaring(by.filled, bins, power); power /= 2 {
			if power%2 == 1 {
				product = times(product)
			}
			h = times(h)
			by.set(h)
		}
		for range power {
			product = times(product)
		}
	}
	return product, work
}

// A binStore reuses the slices of histograms, of which a product of many factors makes thousands.
type binStore struct {
	bins      int
	all, free [][]float64
}

// take returns a slice of zeros.
func (s *binStore) take() []float64 {
	if len(s.free) == 0 {
		s.all = append(s.all, make([]float64, s.bins))
		return s.all[len(s.all)-1]
	}
	taken := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	clear(taken)
	return taken
}

// keepOnly frees every slice but those of a and b.
func (s *binStore) keepOnly(a, b histogram) {
	s.free = slices.DeleteFunc(append(s.free[:0], s.all...), func(slice []float64) bool {
		return slices.ContainsFunc([][]float64{a.weight, a.offset, b.weight, b.offset}, func(kept []float64) bool {
			return kept != nil && &kept[0] == &slice[0]
		})
	})
}

// passes is the cost of multiplying by a histogram with so many filled bins, in passes of Axpy over
// the bins. Some of it is the same however few they are.
func passes(filled int) int { return filled + 30 }

// worthSquaring reports whether a histogram's power is found sooner from its square, which may be far fuller.
func worthSquaring(filled, bins, power int) bool {
	squarings := bits.Len(uint(power)) + bits.OnesCount(uint(power)) - 2
	return passes(filled*(filled+1)/2) < 2*passes(filled) || power*passes(filled) > squarings*passes(bins/linalg.DenseGain)
}

// histogram puts one factor on the grid.
func (l *factorList) histogram(step float64, bins int, mode binning, store *binStore) histogram {
	h := histogram{step: step, weight: store.take()}
	if mode == centreBins {
		h.offset = store.take()
	}
	add := func(bin, weight float64) {
		if bin < float64(bins) {
			h.weight[int(bin)] += weight
		} else {
			h.beyond += weight
		}
	}
	for _, r := range l.binnedEntries(step, bins) {
		switch x := r.depth / step; mode {
		case floorBins:
			add(math.Floor(x), r.weight)
		case ceilBins:
			add(math.Ceil(x), r.weight)
		case spreadBins:
			bin, share := math.Modf(x)
			add(bin, r.weight*(1-share))
			add(bin+1, r.weight*share)
		case centreBins:
			bin := min(math.Round(x), float64(bins-1))
			h.weight[int(bin)] += r.weight
			h.offset[int(bin)] += r.weight * (x - bin)
		}
	}
	if mode == spreadBins || mode == floorBins {
		depth := step * float64(bins)
		h.beyond += math.Exp(l.logTail(depth) + 2*depth)
	}
	return h
}

// binnedEntries returns the entries on the grid. Those of a staircase that share a bin become one, placed
// so as to keep V at the bin's end. The cost is then that of the bins, however many the levels.
func (l *factorList) binnedEntries(step float64, bins int) []entry {
	end := step * float64(bins)
	if l.stairs == nil {
		n := 0
		for l.entry(n).depth < end {
			n++
		}
		return l.entries[:n]
	}
	entries := []entry{l.entry(0)}
	count, volume, at := entries[0].weight, 0.0, 0.0 // V is volume at the depth at
	for bin := -1.0; count < mostWeight; {
		depth := l.logTop - l.stairs.LogAxis(spectrum.NextIndex(count))
		bin = max(bin+1, math.Floor(depth/step))
		if !(bin < float64(bins)) {
			break
		}
		edge := (bin + 1) * step
		volume, at = volume+count*(edge-at), edge
		weight := l.stairs.Count(l.logTop-edge) - count
		if weight <= 0 {
			continue
		}
		if weight >= mostWeight { // it may be +∞, and this bin is the first that is not usable in any case
			return append(entries, entry{bin * step, mostWeight})
		}
		if weight > 1 {
			depth = edge - (l.stairs.Volume(l.logTop-edge)-volume)/weight
		}
		depth = min(max(depth, bin*step), edge)
		entries = append(entries, entry{depth, weight})
		count, volume = count+weight, volume+weight*(edge-depth)
	}
	return entries
}

func (h histogram) filled() (n int) {
	for _, w := range h.weight {
		if w != 0 {
			n++
		}
	}
	return n
}

// A multiplier is a histogram with what each product by it needs.
type multiplier struct {
	histogram
	filled int
	// masses[i] is Σ weight·axis² from i bins before the end on, relative to axis² there. They are not needed with an offset.
	masses []float64
}

func (m *multiplier) set(h histogram) {
	m.histogram, m.filled = h, h.filled()
	if h.offset != nil {
		return
	}
	mass, decay := h.beyond, math.Exp(-2*h.step)
	n := len(h.weight)
	m.masses = slices.Grow(m.masses[:0], n+1)[:n+1]
	m.masses[0] = mass
	for i := range n {
		if mass = math.FMA(mass, decay, h.weight[n-1-i]); mass < 1e-300 && mass > 0 {
			mass = 1e-300 // stays out of the slow subnormal range
		}
		m.masses[i+1] = mass
	}
}

// times is the convolution of h and g, at a cost proportional to the filled bins of g.
func (h histogram) times(g *multiplier, store *binStore) histogram {
	product := histogram{step: h.step, weight: store.take()}
	linalg.AddConvolution(product.weight, h.weight, g.weight)
	if h.offset != nil {
		product.offset = store.take()
		linalg.AddConvolution(product.offset, h.offset, g.weight)
		linalg.AddConvolution(product.offset, h.weight, g.offset)
		return product
	}
	product.beyond = linalg.Dot(h.weight, g.masses) + h.beyond*g.masses[len(h.weight)]
	return product
}

// usable is the number of bins before the counts overflow.
func (h histogram) usable() int {
	total := 0.0
	for i, w := range h.weight {
		total += w
		if !(total < mostWeight) {
			return i
		}
	}
	return len(h.weight)
}

func (h histogram) complete() bool { return h.usable() == len(h.weight) && h.beyond < math.Inf(1) }

// levels returns the filled bins, for a product whose top has the given axis.
func (h histogram) levels(logTop float64) []spectrum.Level {
	levels := make([]spectrum.Level, 0, h.filled())
	for i, w := range h.weight[:h.usable()] {
		if x := float64(i); w > 0 {
			if h.offset != nil {
				x += h.offset[i] / w
			}
			levels = append(levels, spectrum.Level{LogAxis: logTop - x*h.step, Mult: w})
		}
	}
	return levels
}

// logMassFrom is ln Σ weight·axis² from the given bin on, relative to the top's axis².
func (h histogram) logMassFrom(bin int) float64 {
	sum := math.Log(h.beyond) - 2*h.step*float64(len(h.weight))
	for i := bin; i < len(h.weight); i++ {
		if h.weight[i] > 0 {
			sum = numeric.LogAdd(sum, math.Log(h.weight[i])-2*h.step*float64(i))
		}
	}
	return sum
}

// logRest bounds ln Σ weight·axis² over the products at the given depth or deeper. The grid has
// moved each of them by less than a bin for each axis that is off its top.
func (p factorLists) logRest(h histogram, depth float64) float64 {
	if !h.complete() {
		return p.logTrace()
	}
	moved := p.mostMoved(depth)
	from := max(0, int(depth/h.step)-moved)
	return min(p.logTrace(), 2*p.logTop()+h.logMassFrom(from)+2*float64(moved)*h.step)
}
