package gram

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/linalg"
)

// candidates are rows of a sample that compete to be the next strip of pivots.
type candidates struct {
	*sample
	members []int         // their places in the sample
	r       linalg.Matrix // R among them, shifted
	weights []float64     // the share of the data that each stands for
}

// candidateCount balances better pivots against the work of comparing them.
const candidateCount = 4 * linalg.Strip

// propose draws candidates with chances in proportion to their weighted residuals,
// as randomly pivoted Cholesky does. This is priority sampling (Duffield, Lund and Thorup).
func (s *sample) propose(ctx context.Context) (*candidates, error) {
	priority := make([]float64, len(s.rows))
	for i, residual := range s.diagonal {
		residual, weight := max(residual, leastResidual), s.pick[i]
		if s.largestFirst { // still at random, as the very largest residuals crowd in one place
			weight = residual
		}
		priority[i] = residual * weight / (1 - s.random.Float64())
	}
	ranked := largest(priority, candidateCount+1)
	c := &candidates{sample: s, members: ranked[:min(len(ranked), candidateCount)]}
	for len(c.members) < linalg.Strip {
		c.members = append(c.members, c.members...)
	}
	points, f := make([]int, len(c.members)), linalg.NewMatrix(len(c.members), s.rank())
	for j, i := range c.members {
		points[j] = s.rows[i]
		copy(f.Row(j), s.f.Row(i))
		c.weights = append(c.weights, max(s.pick[i], priority[ranked[len(ranked)-1]]/(max(s.diagonal[i], 0)+s.shift(points[j]))))
	}
	k, err := s.g.submatrix(ctx, points)
	if err != nil {
		return nil, err
	}
	c.r = k.Full()
	linalg.AddOuter(c.r, -1, f)
	c.r.MirrorUpper()
	for j, point := range points {
		c.r.Row(j)[j] += s.shift(point)
	}
	return c, nil
}

// largest returns the places of the count largest values, largest first.
func largest(values []float64, count int) []int {
	var places []int
	bar := math.Inf(-1)
	trim := func() {
		slices.SortStableFunc(places, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
		places = places[:min(count, len(places))]
	}
	for i, v := range values {
		if !(v <= bar) {
			places = append(places, i)
			if len(places) == 2*count {
				trim()
				bar = values[places[count-1]]
			}
		}
	}
	trim()
	return places
}

// choose returns a strip of candidates and the Cholesky factor of R among them.
func (c *candidates) choose() ([]int, linalg.Matrix, error) {
	chosen := indices(len(c.members))
	if !c.largestFirst {
		var err error
		chosen, _, err = c.eliminate(chosen, c.gain)
		if err != nil {
			return nil, linalg.Matrix{}, err
		}
	}
	// Taking the largest residual first keeps the factor's corner safe to invert.
	return c.eliminate(chosen, func(row []float64, j int) float64 { return row[j] })
}

// gain estimates what pivot j would take from the trace: Σ wᵢRᵢⱼ²/Rⱼⱼ. The other
// candidates stand for the data, and j itself only for its own row of the sample.
func (c *candidates) gain(row []float64, j int) float64 {
	sum := (c.pick[c.members[j]] - c.weights[j]) * row[j] * row[j]
	for i, r := range row {
		sum += c.weights[i] * r * r
	}
	return sum / row[j]
}

// eliminate runs a strip of Cholesky steps, each on the eligible candidate with the best score.
func (c *candidates) eliminate(eligible []int, score func(row []float64, j int) float64) ([]int, linalg.Matrix, error) {
	n := len(c.members)
	r, columns, corner := linalg.NewMatrix(n, n), linalg.NewMatrix(linalg.Strip, n), linalg.NewMatrix(linalg.Strip, linalg.Strip)
	r.Copy(c.r)
	eligible = slices.Clone(eligible)
	for step := range linalg.Strip {
		best, top := step, math.Inf(-1)
		for place, j := range eligible[step:] {
			if s := score(r.Row(j), j); s > top && r.Row(j)[j] > 0 {
				best, top = step+place, s
			}
		}
		eligible[step], eligible[best] = eligible[best], eligible[step]
		j, column := eligible[step], columns.Row(step)
		if err := c.checkPivot(c.rows[c.members[j]], r.Row(j)[j]); err != nil {
			return nil, corner, err
		}
		linalg.Axpy(1/math.Sqrt(r.Row(j)[j]), r.Row(j), column)
		for _, i := range eligible[step+1:] {
			linalg.Axpy(-column[i], column, r.Row(i))
		}
		for earlier := range step + 1 {
			corner.Row(step)[earlier] = columns.Row(earlier)[j]
		}
	}
	return eligible[:linalg.Strip], corner, nil
}

// checkPivot refuses a shifted residual that is not positive.
func (l *landmarks) checkPivot(point int, pivot float64) error {
	switch {
	case math.IsNaN(pivot) || math.IsInf(pivot, 0):
		return linalg.ErrNotFinite
	case pivot <= 0:
		return NegativePivot(point+1, (pivot-l.shift(point))*l.g.unit(), l.shift(point)*l.g.unit())
	}
	return nil
}
