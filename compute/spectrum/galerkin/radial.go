package galerkin

import (
	"context"
	"errors"
	"slices"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/memory"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// Radial is the kernel Profile(|x − y|) on a box of one to three dimensions.
//
// An entry of its projection is an integral over x − y alone. So the Legendre
// moments of the profile give them all, one axis at a time.
type Radial struct {
	Profile func(r float64) float64
	// Lag, if not nil, takes the place of Profile. It is any function of the |xᵢ − yᵢ|, and does not keep its argument.
	Lag    func(lags []float64) float64
	Widths []float64
	Scan   Scan
	// Memo, if not nil, keeps the work on a box of two or more dimensions.
	Memo *spectrum.Memo
}

// OnAxis is the kernel's value between two points that differ by the lag along one axis.
func (p Radial) OnAxis(axis int, lag float64) float64 {
	if p.Lag == nil {
		return p.Profile(lag)
	}
	lags := make([]float64, len(p.Widths))
	lags[axis] = lag
	return p.Lag(lags)
}

// ErrTooNarrow is returned for a kernel whose peak the quadrature cannot afford to resolve.
var ErrTooNarrow = errors.New("the kernel is too narrow for its domain")

// mostSplits limits the adaptation along an axis, by dimension, which keeps the grid near 10⁷ points.
var mostSplits = [...]int{1: 400, 2: 24, 3: 3}

// mostRuleError is the largest relative error of a rule that is worth using.
const mostRuleError = 1e-3

// Refine is the function Refine, less the steps that would leave too few polynomials along a thin axis.
func (p Radial) Refine(ctx context.Context, plan Plan) (*Head, error) {
	for len(p.Widths) > 1 && slices.Min(newBasis(p.Widths, plan.First, plan.Last).degrees) < thinnest-2 {
		plan.First++
	}
	if len(p.Widths) == 1 {
		p.Memo = nil // these projections are quick, and hold their matrices
	}
	return Refine(ctx, func(ctx context.Context, step int) (*Ritz, error) {
		return spectrum.Recall(p.Memo, [2]int{step, plan.Last}, func() (*Ritz, error) {
			return memory.Use(ctx, 0, func(ctx context.Context) (*Ritz, error) { return p.project(ctx, newBasis(p.Widths, step, plan.Last)) })
		})
	}, plan)
}

func (p Radial) project(ctx context.Context, b basis) (*Ritz, error) {
	r, entries, err := p.entries(ctx, b.degrees)
	if err != nil {
		return nil, err
	}
	blocks := b.blocks(p.Lag == nil)
	values, errs := make([][]float64, len(blocks)), make([]error, len(blocks))
	linalg.Parallel(len(blocks), func(i int) {
		values[i], errs[i] = linalg.Eigenvalues(ctx, b.matrix(entries, blocks[i]), len(blocks[i].members))
	})
	for i, block := range blocks {
		r.Values = append(r.Values, slices.Repeat(values[i], block.copies)...)
	}
	slices.Sort(r.Values)
	slices.Reverse(r.Values)
	if len(p.Widths) == 1 {
		r.matrix = func() []float64 { return unpack(entries, b.degrees[0]) }
	}
	return r, errors.Join(errs...)
}

// entries returns the projection on all products of polynomials below the given degrees. It
// has one index for each axis, the last running fastest, and each is a pairIndex.
func (p Radial) entries(ctx context.Context, degrees []int) (*Ritz, []float64, error) {
	dim := len(p.Widths)
	rules, worst := make([]rule, dim), 0.0
	for i, width := range p.Widths {
		var errorBound float64
		along := func(u float64) float64 { return p.OnAxis(i, u*width/2) }
		rules[i], errorBound = adaptedRule(along, p.Scan.spans(width), 2*degrees[i], dim, mostSplits[dim])
		worst = max(worst, errorBound)
	}
	if worst > mostRuleError {
		return nil, nil, ErrTooNarrow
	}
	last := dim - 1
	moments, pairs := 2*degrees[last], pairIndex(degrees[last], degrees[last]%2)
	for i, rule := range rules[:last] {
		moments, pairs = moments*len(rule.Nodes), pairs*pairIndex(degrees[i], degrees[i]%2)
	}
	const copies = 2 // each step below makes a new table from the last
	if err := memory.Grow(ctx, copies*memory.FloatBytes*max(moments, pairs)); err != nil {
		return nil, nil, err
	}
	r, table := p.sample(rules, 2*degrees[last])
	r.QuadratureError, r.Rounding = worst*r.MostEigenvalue, p.Scan.Error
	r.MostEigenvalue += r.QuadratureError + r.Rounding
	for i, rule := range slices.Backward(rules[:last]) {
		table = rule.moments(table, 2*degrees[i])
	}
	for _, n := range slices.Backward(degrees) {
		table = convolve(table, n)
	}
	return r, table, ctx.Err()
}

// unpack returns the full matrix of the entries on an interval.
func unpack(entries []float64, n int) []float64 {
	matrix := make([]float64, n*n)
	for a := range n {
		for b := a % 2; b < n; b += 2 {
			matrix[a*n+b] = entries[pairIndex(a, b)]
		}
	}
	return matrix
}
