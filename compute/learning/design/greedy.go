package design

import (
	"context"
	"math"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A Greedy design observes, at each step, the candidate whose posterior variance is the largest.
type Greedy struct {
	points pointSet
	chosen []int
	gains  []float64 // after 1, 2, … points
	noise  float64
	// repeated holds lower bounds on the eigenvalues of K on all the chosen points, once a larger design is asked for.
	repeated []float64
}

// MostChosen is the most points that are chosen one by one. The work grows like their square.
const MostChosen = 1000

// matrixError bounds, in norm, the error of a matrix of that order and of its Cholesky factorisation.
func (p pointSet) matrixError(order int) float64 { return float64(order) * p.rounding }

// newGreedy chooses up to n points for noise of the given variance.
func newGreedy(ctx context.Context, points pointSet, n, noise float64) (*Greedy, error) {
	// More noise can only lower the gain. So a noise near the rounding is raised, and the rounding is then taken out of it.
	const leastNoise = 1000 // times the rounding, which then costs each point under 0.001 nats
	steps, rounding := int(min(n, MostChosen)), points.matrixError(MostChosen)
	g, raised := &Greedy{points: points, noise: noise}, max(noise, leastNoise*rounding)
	p, gain := newPosterior(points, steps), 0.0
	for range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		point := p.greatest(p.variances)
		gain += math.Log1p((p.variances[point]-rounding)/raised) / 2
		p.observe(point, raised-rounding)
		g.chosen, g.gains = append(g.chosen, point), append(g.gains, max(gain, 0))
	}
	if n <= MostChosen {
		return g, nil
	}
	return g, g.prepareRepeats(ctx)
}

// prepareRepeats finds the eigenvalues of K on the design. Its distinct points, weighted by their counts, have the same ones.
func (g *Greedy) prepareRepeats(ctx context.Context) error {
	picks := g.Picks(MostChosen)
	n := len(picks)
	matrix := make([]float64, n*n)
	column := g.points.against(numeric.Mapped(picks, func(p Pick) int { return p.point }))
	for i, a := range picks {
		row := matrix[i*n:][:n]
		column(row, a.point)
		for j, b := range picks {
			row[j] *= math.Sqrt(float64(a.Times * b.Times))
		}
	}
	values, err := linalg.Eigenvalues(ctx, matrix, n)
	for _, v := range values {
		g.repeated = append(g.repeated, max(0, v-2*g.points.matrixError(MostChosen)))
	}
	return err
}

// Gain is at most the information in the design of n points. Past MostChosen that is the longest design, repeated.
func (g *Greedy) Gain(n float64) (gain float64) {
	if n <= MostChosen {
		return g.gains[int(n)-1]
	}
	// The points that are left over could only add to it.
	for _, v := range g.repeated {
		gain += math.Log1p(math.Floor(n/MostChosen)*v/g.noise) / 2
	}
	return max(gain, g.gains[MostChosen-1])
}

// A Pick is a point of a design. It has a Row, from 1, if the domain is finite, and otherwise Coordinates.
type Pick struct {
	Row         int
	Coordinates []float64
	// First is the step at which it was first chosen, from 1.
	First, Times int
	point        int
}

// Picks lists the distinct points among the first n chosen, in the order of their first choice.
func (g *Greedy) Picks(n int) []Pick { return picksOf(g.points, g.chosen[:min(n, len(g.chosen))]) }

func picksOf(points pointSet, chosen []int) (picks []Pick) {
	place := map[int]int{}
	for step, point := range chosen {
		if i, again := place[point]; again {
			picks[i].Times++
			continue
		}
		pick := Pick{First: step + 1, Times: 1, point: point}
		if points.rows != nil {
			pick.Row = points.rows[point] + 1
		} else {
			pick.Coordinates = points.coordinates[point]
		}
		place[point], picks = len(picks), append(picks, pick)
	}
	return picks
}
