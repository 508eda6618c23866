package design

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
)

// A posterior is the Gaussian process on a set of points after some observations, as a Cholesky factor with a row for each.
type posterior struct {
	column    func(dst []float64, point int)
	factor    linalg.Matrix
	variances []float64
	// begun has the points that have been observed, as a design returns to them many times, and those that are expected to be.
	begun map[int]*covariance
}

// A covariance is that of one point with all the others, after so many of the observations.
type covariance struct {
	values []float64
	after  int
}

// atOnce is the number of covariances that one pass over the factor finds. A pass for each would be bound by the speed of memory.
const atOnce = 24

func newPosterior(points pointSet, observations int) *posterior {
	p := &posterior{factor: linalg.NewMatrix(observations, points.size()), begun: map[int]*covariance{}}
	p.column, p.factor.Rows = points.against(indices(points.size())), 0
	for i := range points.size() {
		p.variances = append(p.variances, points.entry(i, i))
	}
	return p
}

// greatest is the point with the largest score. It expects the runners-up to follow, once the factor is too large for the cache.
func (p *posterior) greatest(scores []float64) int {
	const (
		cached    = 1 << 17 // entries
		mostBegun = 1.4     // for each observation, which limits the values of K that are found in vain
	)
	best := floats.MaxIdx(scores)
	if p.begun[best] == nil && p.factor.Rows*p.factor.Cols > cached && float64(len(p.begun)) < mostBegun*float64(p.factor.Rows) {
		fresh := slices.DeleteFunc(indices(len(scores)), func(point int) bool { return p.begun[point] != nil })
		slices.SortFunc(fresh, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
		p.expect(fresh[:min(atOnce, len(fresh))])
	}
	return best
}

// expect finds the present covariances of some points.
func (p *posterior) expect(points []int) {
	rows, weights := linalg.NewMatrix(len(points), p.factor.Cols), linalg.NewMatrix(len(points), p.factor.Rows)
	for i, point := range points {
		p.column(rows.Row(i), point)
		for j := range p.factor.Rows {
			weights.Row(i)[j] = p.factor.Row(j)[point]
		}
		p.begun[point] = &covariance{rows.Row(i), p.factor.Rows}
	}
	linalg.Multiply(rows, -1, weights, p.factor, 1)
}

// observe conditions on the value at a point, seen with noise of the given variance.
func (p *posterior) observe(point int, noise float64) {
	c, seen := p.begun[point], p.factor.Rows
	if c == nil {
		c = &covariance{values: make([]float64, p.factor.Cols)}
		p.column(c.values, point)
		p.begun[point] = c
	}
	linalg.Eliminate(c.values, p.factor.View(c.after, 0, seen-c.after, p.factor.Cols), point)
	c.after, p.factor.Rows = seen, seen+1
	row := floats.ScaleTo(p.factor.Row(seen), 1/math.Sqrt(p.variances[point]+noise), c.values)
	for i, v := range row {
		p.variances[i] -= v * v
	}
}
