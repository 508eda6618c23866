package gaussians

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/spectrum/tensor"
)

// A majorant is a descending sequence with the trace of one term, whose first N members sum to at least as much as
// the term's first N eigenvalues, for every N. Multiplicities may be fractions.
type majorant struct {
	values, ends []float64 // each level, and the index at which it ends
}

// at is the member with the given index.
func (m majorant) at(index float64) float64 {
	if level := sort.SearchFloat64s(m.ends, index); level < len(m.ends) {
		return m.values[level]
	}
	return 0
}

// add appends a level with the given sum.
func (m *majorant) add(value, sum float64) {
	if sum > 0 {
		end := sum / value
		if len(m.ends) > 0 {
			end += m.ends[len(m.ends)-1]
		}
		m.values, m.ends = append(m.values, value), append(m.ends, end)
	}
}

const (
	// A term is followed down to e^−termMargin of the least eigenvalue of interest. Lumping what lies below then
	// moves a sum of N eigenvalues by less than a thousandth of N times that eigenvalue.
	termMargin = 7
	// frequencyMargin is how much further, in ln λ, a factor's waves are kept.
	frequencyMargin = 10
	// majorantBins makes a bin about 2% wide in λ. The error is of second order in that, except within a cluster.
	majorantBins = 1024
)

// majorant returns that of a term. The product of majorants of the factors is a majorant of their product.
func (s *solver) majorant(ctx context.Context, g mixture.Gaussian) (majorant, error) {
	depthBelow := func(top float64) float64 { return max(1, math.Log(top/s.least)+termMargin) }
	factors, top := make([]factorMajorant, len(s.axes)), g.Weight
	for i, a := range s.axes {
		var err error
		factors[i], err = s.factorMajorant(ctx, a, a.rate(g), depthBelow(s.mostEigenvalue(g)))
		if err != nil {
			return majorant{}, err
		}
		top *= math.Pow(factors[i].top(), float64(a.copies))
	}
	top = max(top, negligibleTerm*s.least)
	step := depthBelow(top) / majorantBins
	parts := make([]tensor.Part, len(s.axes))
	for i, a := range s.axes {
		parts[i] = tensor.Part{Bins: factors[i].bins(step), Copies: a.copies}
	}
	sums := tensor.AddIndices(ctx, parts)
	m := majorant{make([]float64, 0, majorantBins+1), make([]float64, 0, majorantBins+1)}
	for bin, sum := range append(sums.Weight, sums.Beyond) {
		m.add(top*math.Exp(-step*float64(bin)), g.Weight*sum)
	}
	return m, ctx.Err()
}

// A factorMajorant is a majorant of one factor, whose trace is 1.
type factorMajorant interface {
	top() float64
	// bins returns a majorant of it whose values are top·e^(−i·step), as the sum of the members at each.
	bins(step float64) tensor.Bins
}

// factorMajorant solves for the eigenvalues of the factor, unless it is too narrow for that.
func (s *solver) factorMajorant(ctx context.Context, a axis, rate, depth float64) (factorMajorant, error) {
	// Under a measure that is far from uniform the spectral density is a poor majorant, and a solve that misses this
	// depth of it is still the better one.
	const usefulDepth = 4
	symbol := newSymbol(a, rate)
	frequency, highest := frequencyAt(rate, depth+frequencyMargin), s.highestFrequency(a)
	if frequency > highest && (symbol.excess == 0 || frequencyAt(rate, usefulDepth) > highest) {
		return symbol, nil
	}
	r := spareRooms.Get().(*rooms)
	defer spareRooms.Put(r)
	f, err := a.grid(min(frequency, highest)).root(ctx, rate, &r.root)
	if err != nil {
		return nil, err
	}
	var values ritzValues
	for _, block := range f.blocks {
		some, err := leastEigenvalues(ctx, block, depth)
		if err != nil {
			return nil, err
		}
		values = append(values, some...)
	}
	slices.Sort(values)
	slices.Reverse(values)
	values[0] = 1 - floats.Sum(values[1:])
	return values, nil
}

// ritzValues are lower bounds on the eigenvalues, but for the first, which takes all the trace that they leave.
type ritzValues []float64

func (r ritzValues) top() float64 { return r[0] }

func (r ritzValues) bins(step float64) tensor.Bins {
	bins := tensor.Bins{Weight: make([]float64, majorantBins)}
	for _, value := range r {
		cell, within := math.Modf(math.Log(r[0]/value) / step)
		if cell < majorantBins {
			spread(&bins, int(cell), step, math.Exp(-within*step), value)
		} else {
			bins.Beyond += value
		}
	}
	return bins
}

// spread moves members that lie in one cell to its two ends, and keeps both their number and their sum. That can only raise
// the sums of the largest. The members have the given sum, and their mean is the given share of the cell's upper end.
func spread(bins *tensor.Bins, cell int, step, mean, sum float64) {
	lowerEnd := math.Exp(-step)
	movedDown := sum * max(0, min(1, (1-mean)/(1-lowerEnd)*lowerEnd/mean))
	bins.Weight[cell] += sum - movedDown
	if cell+1 < len(bins.Weight) {
		bins.Weight[cell+1] += movedDown
	} else {
		bins.Beyond += movedDown
	}
}

// A symbol is the spectral density of a factor times the largest density of the measure, with one member
// for each π/2R of positive frequency. By Berezin's inequality its leading part, of sum 1, is a majorant.
type symbol struct {
	peak float64
	// excess is that of its whole sum over 1. It is 0 for the uniform measure.
	excess float64
}

func newSymbol(a axis, rate float64) symbol {
	const uniform = 1e-12 // an excess that is only rounding
	s := symbol{a.MostDensity * math.Sqrt(math.Pi/rate), 2*a.Radius*a.MostDensity - 1}
	if s.excess < uniform {
		s.excess = 0
	}
	return s
}

func (s symbol) top() float64 { return min(1, s.peak) }

// bins uses that the members above peak·e⁻ᵗ number (1 + excess)·2√(t/π)/peak, and sum to (1 + excess)·erf √t.
func (s symbol) bins(step float64) tensor.Bins {
	bins := tensor.Bins{Weight: make([]float64, majorantBins)}
	if s.peak >= 1 { // nothing is known but the trace
		bins.Weight[0] = 1
		return bins
	}
	past := func(root float64) float64 { return max(0, (1+s.excess)*math.Erfc(root)-s.excess) }
	for cell := range bins.Weight {
		from, to := math.Sqrt(float64(cell)*step), math.Sqrt(float64(cell+1)*step)
		mean := (math.Erfc(from) - math.Erfc(to)) / (2 * (to - from) / math.SqrtPi) * math.Exp(from*from)
		if past(to) == 0 { // the sum reaches 1 within this cell, among its larger members
			bins.Weight[cell] += past(from)
			return bins
		}
		spread(&bins, cell, step, mean, past(from)-past(to))
	}
	bins.Beyond += past(math.Sqrt(majorantBins * step))
	return bins
}

// majorants finds those of all the terms, and returns their sum, member by member. By Ky Fan's inequality that is a majorant of the rule.
func (s *solver) majorants(ctx context.Context) (majorant, error) {
	s.termMajorants = make([]majorant, len(s.terms))
	err := linalg.Each(len(s.terms), func(i int) (err error) {
		s.termMajorants[i], err = s.majorant(ctx, s.terms[i])
		return err
	})
	if err != nil {
		return majorant{}, err
	}
	var faint majorant
	faint.add(max(s.faintTop, negligibleTerm*s.least), s.faintWeight)

	// The sum is built from its far end, as a sum of drops, so that nothing is subtracted from a larger value.
	type corner struct{ end, drop float64 }
	corners := make([]corner, 0, len(s.terms)*(majorantBins+1)+1)
	for _, m := range append(slices.Clip(s.termMajorants), faint) {
		below := 0.0
		for i, value := range slices.Backward(m.values) {
			corners, below = append(corners, corner{m.ends[i], value - below}), value
		}
	}
	// The ends are positive, so their bits are in the same order, and compare without a test for NaN.
	slices.SortFunc(corners, func(a, b corner) int { return cmp.Compare(math.Float64bits(a.end), math.Float64bits(b.end)) })
	sum, value := majorant{make([]float64, len(corners)), make([]float64, len(corners))}, 0.0
	for i, c := range slices.Backward(corners) {
		value += c.drop
		sum.values[i], sum.ends[i] = value, c.end
	}
	return sum, nil
}
