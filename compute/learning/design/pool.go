package design

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/learning"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A pool holds the candidates for inducing points, and the points on which their error is tested.
// Over the tested ones, the mean of the weight times the error is the integral of the error, or an unbiased estimate of it.
type pool struct {
	points             pointSet
	weights            []float64
	candidates, tested []int
	// whole is set if every point of the measure is tested.
	whole bool
	// unseen is the error that a point which is not tested may have. If it is 0, the largest that is seen stands in.
	unseen float64
}

func poolOf(k *kernel.Kernel) pool {
	const most = 1500
	candidates := affordable(k, most)
	if k.IsFinite() {
		return poolOfRows(k, candidates)
	}
	random := seeded()
	source, _ := learning.SourceOf(k)
	drawn := kernel.MatrixOf(learning.Points(source, 2*candidates, random))
	all := indices(drawn.Rows)
	p := pool{weights: ones(drawn.Rows), candidates: all[:candidates], tested: all[candidates:]}
	// The error ends up in the tails of a density, where no plain sample goes. So every second point is uniform on the box.
	if densities := domain.Densities(k.Domain); densities != nil {
		for i := range drawn.Rows {
			ratio := 1.0
			for axis, density := range densities {
				if i%2 == 1 {
					density.Side.Sample(drawn.Row(i)[axis:axis+1], random)
				}
				ratio *= density.At(drawn.Row(i)[axis])
			}
			p.weights[i] = 0
			if ratio > 0 {
				p.weights[i] = 2 / (1 + 1/ratio)
			}
		}
	}
	p.points = pointsAt(k, numeric.Tabulate(drawn.Rows, drawn.Row))
	return p
}

// poolOfRows tests every row, if they are at most some multiple of the affordable candidates.
func poolOfRows(k *kernel.Kernel, candidates int) pool {
	const fewRows, testedPerCandidate = 5000, 32 // few rows are all candidates; the others take about a second
	n, random := k.Data.Rows, seeded()
	draw := func(int) int { return random.IntN(n) }
	weights := ones(n)
	if shares := k.Data.Weights; shares != nil {
		cumulative := floats.CumSum(make([]float64, n), shares)
		draw = func(int) int { return min(sort.SearchFloat64s(cumulative, random.Float64()), n-1) }
		floats.ScaleTo(weights, float64(n), shares)
	}
	tested := min(n, testedPerCandidate*candidates)
	rows, whole := indices(n), tested == n
	if n <= fewRows {
		return pool{points: atRows(k, rows), weights: weights, candidates: rows, tested: rows, whole: true}
	}
	if !whole {
		rows, weights = numeric.Tabulate(tested, draw), ones(tested)
	}
	all := indices(tested + candidates)
	return pool{
		points: atRows(k, append(rows, numeric.Tabulate(candidates, draw)...)), weights: append(weights, ones(candidates)...),
		candidates: all[tested:], tested: all[:tested], whole: whole, unseen: 1,
	}
}

// errorsOf bounds the mean error of the first 1, 2, … of the chosen points, in units of D².
func (p pool) errorsOf(ctx context.Context, chosen []int) []graded.Value {
	const (
		batch          = 2000 // points at a time, which keeps the factor to some megabytes
		standardErrors = 4
		// A set whose measure is this many times 1/n escapes n draws about as seldom as a mean errs by four standard errors.
		missed = 10
	)
	sums, squares, largest := make([]float64, len(chosen)), make([]float64, len(chosen)), make([]float64, len(chosen))
	for points := range slices.Chunk(p.tested, batch) {
		left := newPosterior(p.points.subset(slices.Concat(chosen, points)), len(chosen))
		for m := 0; m < len(chosen) && ctx.Err() == nil; m++ {
			if m%atOnce == 0 {
				left.expect(indices(min(m+atOnce, len(chosen)))[m:])
			}
			left.observe(m, 0)
			for i, variance := range left.variances[len(chosen):] {
				e := p.weights[points[i]] * variance
				sums[m], squares[m], largest[m] = sums[m]+e, squares[m]+e*e, max(largest[m], e)
			}
		}
	}
	n := float64(len(p.tested))
	return numeric.Tabulate(len(chosen), func(m int) graded.Value {
		mean := sums[m] / n
		if p.whole {
			return graded.Of(mean, graded.Proved)
		}
		spread := math.Sqrt(max(0, squares[m]/n-mean*mean) / (n - 1))
		return graded.Of(mean+standardErrors*spread+missed*max(p.unseen, largest[m])/n, graded.Numerical)
	})
}

func indices(n int) []int { return numeric.Tabulate(n, func(i int) int { return i }) }

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }
