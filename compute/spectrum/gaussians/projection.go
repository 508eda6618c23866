package gaussians

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum/tensor"
)

// A plan is for one projection: on the leading eigenfunctions of one term, which is the largest for a range of ranks.
type plan struct {
	term        int
	first, last float64 // the range
}

// plans covers the ranks up to the last.
func (s *solver) plans(last float64) []plan {
	const (
		rankStep = 1.5
		// A term serves for as long as its eigenvalue is this share of the largest term's, or more.
		// That spaces the terms by about the spread of the scales that matter at one rank.
		leastShare = 0.8
		// The last rank ends a cluster in several terms at once. Exactly there, rounding would choose among them.
		pastTie = 1 + 1e-9
	)
	var plans []plan
	for rank := last * pastTie; rank >= 1/rankStep; rank /= rankStep {
		best, most := 0, 0.0
		for term, m := range s.termMajorants {
			if value := m.at(rank); value > most {
				best, most = term, value
			}
		}
		if n := len(plans); n > 0 && s.termMajorants[plans[n-1].term].at(rank) >= leastShare*most {
			plans[n-1].first = rank
		} else if most > 0 {
			plans = append(plans, plan{best, rank, rank})
		}
	}
	return slices.DeleteFunc(plans, func(p plan) bool { return !s.affords(p) })
}

// depthAt is how far, in ln λ, the term's eigenvalue of the given rank lies below its first.
func (s *solver) depthAt(term int, rank float64) float64 {
	m := s.termMajorants[term]
	return math.Log(m.values[0] / max(m.at(rank), m.values[len(m.values)-1]))
}

// affords reports whether the grids can hold the eigenfunctions with which the plan's range begins.
func (s *solver) affords(p plan) bool {
	depth := s.depthAt(p.term, p.first)
	return !slices.ContainsFunc(s.axes, func(a axis) bool { return frequencyAt(a.rate(s.terms[p.term]), depth) > s.highestFrequency(a) })
}

// projectionBins is the number of nested spaces in a projection. Any choice of them is valid, and finer bins gain under 0.5%.
const projectionBins = 160

// A basis is an orthonormal basis on one axis, with a bin for each leading function. The bin of a product is the sum of its factors' bins.
type basis struct {
	grid
	vectors []linalg.Matrix // as rows, for each block of a root
	bins    [][]int
	rooms   *rooms
}

// rooms hold a factor's root and its coefficients in a basis, as one term after another is projected.
// The others hold the roots that shape the basis, apart and side by side.
type rooms struct {
	root, rows linalg.Room
	wider      []linalg.Room
	joined     [2]linalg.Room
}

// spareRooms keeps a solve from asking the system for hundreds of megabytes, one matrix at a time.
var spareRooms = sync.Pool{New: func() any { return new(rooms) }}

// newBasis takes about the eigenfunctions of the plan's term on one axis, and bins them by its eigenvalues down to the given depth.
func (s *solver) newBasis(ctx context.Context, a axis, p plan, depth float64, r *rooms) (basis, error) {
	// The grid must also carry the somewhat narrower terms, of which the basis still holds a good part.
	const margin = 16
	rate := a.rate(s.terms[p.term])
	b := basis{grid: a.grid(min(frequencyAt(rate, depth+margin), s.highestFrequency(a))), rooms: r}
	own, err := b.root(ctx, rate, &r.root)
	if err != nil {
		return b, err
	}
	guide, err := b.plusWider(ctx, own, rate, s.widerWeights(a, p))
	if err != nil {
		return b, err
	}
	values, top := make([][]float64, len(guide)), 0.0
	b.vectors, b.bins = make([]linalg.Matrix, len(guide)), make([][]int, len(guide))
	for i := range guide {
		b.vectors[i], err = eigenbasis(ctx, guide[i], depth)
		if err != nil {
			return b, err
		}
		values[i], err = leastEigenvalues(ctx, own.blocks[i], depth)
		if err != nil {
			return b, err
		}
		top = max(top, values[i][0])
	}
	for i := range values {
		for _, value := range values[i] {
			bin := math.Round(math.Log(top/value) / depth * projectionBins)
			if !(bin < projectionBins) {
				break
			}
			b.bins[i] = append(b.bins[i], int(bin))
		}
	}
	return b, nil
}

// widerRatio is the ratio between the rates of the wider factors that shape a basis.
const widerRatio = 4

// widerWeights returns how much of the factors with 1/widerRatio, 1/widerRatio², … of its rate to add to that of the plan's term.
//
// The eigenfunctions of a narrow factor nearly vanish at the ends of the axis, so much of a wide factor lies outside their span.
// In few dimensions that would swamp R(N), as the wide terms are the heavy ones. Adding c times a wide factor cuts what it loses
// to about (λ/c)², where λ is the last eigenvalue kept. So c is λ times the root of the ratio of the two terms' weights.
func (s *solver) widerWeights(a axis, p plan) []float64 {
	const boost = 5 // the best in trials from d = 2 to 10; anything from 3 to 10 is within 2% of it
	own := s.terms[p.term]
	rate := a.rate(own)
	// A factor whose rate is below 1/R² differs little from any wider one.
	weights := make([]float64, int(max(0, math.Ceil(math.Log(rate*a.Radius*a.Radius)/math.Log(widerRatio)))))
	for _, g := range s.terms {
		if k := min(float64(len(weights)), math.Round(math.Log(rate/a.rate(g))/math.Log(widerRatio))); k >= 1 {
			weights[int(k)-1] += g.Weight
		}
	}
	last := a.mostEigenvalue(rate) * math.Exp(-s.depthAt(p.term, p.first))
	for k, weight := range weights {
		weights[k] = boost * last * math.Sqrt(weight/own.Weight)
	}
	return weights
}

// plusWider returns the blocks of a root of the factor plus the wider ones, with the given weights.
func (b basis) plusWider(ctx context.Context, own root, rate float64, weights []float64) ([]linalg.Matrix, error) {
	roots := []root{own}
	for k := range weights {
		if k == len(b.rooms.wider) {
			b.rooms.wider = append(b.rooms.wider, linalg.Room{})
		}
		rate /= widerRatio
		wider, err := b.root(ctx, rate, &b.rooms.wider[k])
		if err != nil {
			return nil, err
		}
		roots = append(roots, wider)
	}
	weights = append([]float64{1}, weights...)
	return numeric.Tabulate(len(own.blocks), func(i int) linalg.Matrix {
		width := 0
		for _, r := range roots {
			width += r.blocks[i].Cols
		}
		joined, left := b.rooms.joined[i].Matrix(own.blocks[i].Rows, width), 0
		for k, r := range roots {
			for n := range joined.Rows {
				linalg.Axpy(math.Sqrt(weights[k]), r.blocks[i].Row(n), joined.Row(n)[left:])
			}
			left += r.blocks[i].Cols
		}
		return joined
	}), nil
}

// sizes counts the functions in each bin.
func (b basis) sizes() []float64 {
	sizes := make([]float64, projectionBins)
	for _, bin := range slices.Concat(b.bins...) {
		sizes[bin]++
	}
	return sizes
}

// project returns, for each bin, the sum of the factor's diagonal entries in the basis and, if wanted, of the logs of its pivots.
func (b basis) project(ctx context.Context, rate float64, wantPivots bool) (diagonal, pivots tensor.Bins, err error) {
	f, err := b.root(ctx, rate, &b.rooms.root)
	if err != nil {
		return diagonal, pivots, err
	}
	diagonal = tensor.Bins{Weight: make([]float64, projectionBins), Beyond: f.rest}
	if wantPivots {
		pivots = tensor.Bins{Weight: b.sizes(), Offset: make([]float64, projectionBins)}
	}
	for i, bins := range b.bins {
		vectors, n := b.vectors[i], len(bins)
		outside := squaredNorm(f.blocks[i])
		if n > 0 {
			rows := b.coefficients(vectors.View(0, 0, n, vectors.Cols), f.blocks[i])
			for k, bin := range bins {
				entry := linalg.Dot(rows.Row(k), rows.Row(k))
				diagonal.Weight[bin], outside = diagonal.Weight[bin]+entry, outside-entry
			}
			for k := 0; wantPivots && k < n; k++ {
				pivots.Offset[bins[k]] += eliminate(rows, k)
			}
		}
		switch {
		case n == vectors.Rows:
		case outside > safeToSubtract:
			diagonal.Beyond += outside
		default:
			diagonal.Beyond += squaredNorm(b.coefficients(vectors.View(n, 0, vectors.Rows-n, vectors.Cols), f.blocks[i]))
		}
	}
	return diagonal, pivots, nil
}

// coefficients are those of a block of a root along some of the basis's vectors. They last until the next call.
func (b basis) coefficients(vectors, block linalg.Matrix) linalg.Matrix {
	rows := b.rooms.rows.Matrix(vectors.Rows, block.Cols)
	linalg.Multiply(rows, 1, vectors, block, 0)
	return rows
}

// A projection is what the rule shows on products of the functions of one basis on each axis, bin by bin.
type projection struct {
	// sizes counts the functions, and traces sums their diagonal entries. The rule's trace on all other functions is at most beyond.
	sizes, traces []float64
	beyond        float64
	// logPivots are lower bounds on the mean log of the pivots.
	logPivots []float64
}

func (s *solver) project(ctx context.Context, p plan, sum majorant) (projection, error) {
	// The bins reach well past the plan's range. The best rank for a bound may be a few times
	// the count, and a basis often serves the next plan's ranks better than that plan's own.
	const reach, margin = 3, 6
	depth := s.depthAt(p.term, reach*p.last) + margin
	bases, parts := make([]basis, len(s.axes)), make([]tensor.Part, len(s.axes))
	shared := spareRooms.Get().(*rooms) // by the axes, which take turns
	defer spareRooms.Put(shared)
	for i, a := range s.axes {
		var err error
		bases[i], err = s.newBasis(ctx, a, p, depth, shared)
		if err != nil {
			return projection{}, err
		}
		parts[i] = tensor.Part{Bins: tensor.Bins{Weight: bases[i].sizes()}, Copies: a.copies}
	}
	result := projection{
		sizes:     tensor.AddIndices(ctx, parts).Weight,
		traces:    make([]float64, projectionBins),
		beyond:    s.faintWeight,
		logPivots: slices.Repeat([]float64{math.Inf(-1)}, projectionBins),
	}
	const leastPivotShare = 3e-3 // a term that gives less of every eigenvalue in the range is left out of the pivots
	const leastTopShare = 5e-4   // a term whose largest eigenvalue is a smaller share of them counts as wholly outside
	for term, g := range s.terms {
		m := s.termMajorants[term]
		if m.values[0] < leastTopShare*sum.at(p.last) {
			result.beyond += g.Weight
			continue
		}
		matters := func(rank float64) bool { return m.at(rank) > leastPivotShare*sum.at(rank) }
		wantPivots := matters(p.first/reach) || matters(math.Sqrt(p.first*p.last)) || matters(p.last)
		if err := result.add(ctx, g, bases, wantPivots); err != nil {
			return projection{}, err
		}
	}
	return result, nil
}

// add adds a term. The diagonal entries and the pivots of a product are the products of its factors'.
// A pivot of a sum is at least the sum of the terms' pivots, and so is a geometric mean of pivots.
func (p *projection) add(ctx context.Context, g mixture.Gaussian, bases []basis, wantPivots bool) error {
	diagonals, pivots := make([]tensor.Part, len(bases)), make([]tensor.Part, len(bases))
	for i, b := range bases {
		diagonal, pivot, err := b.project(ctx, b.rate(g), wantPivots)
		if err != nil {
			return err
		}
		diagonals[i], pivots[i] = tensor.Part{Bins: diagonal, Copies: b.copies}, tensor.Part{Bins: pivot, Copies: b.copies}
	}
	traces := tensor.AddIndices(ctx, diagonals)
	linalg.Axpy(g.Weight, traces.Weight, p.traces)
	p.beyond += g.Weight * traces.Beyond
	if !wantPivots {
		return ctx.Err()
	}
	for bin, logs := range tensor.AddIndices(ctx, pivots).Offset {
		if p.sizes[bin] > 0 {
			p.logPivots[bin] = numeric.LogAdd(p.logPivots[bin], math.Log(g.Weight)+logs/p.sizes[bin])
		}
	}
	return ctx.Err()
}
