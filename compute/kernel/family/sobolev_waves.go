package family

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A frequency is a point of the lattice Z² or, with 0 in its second place, of Z.
type frequency [2]float64

func (k frequency) square() float64 { return k[0]*k[0] + k[1]*k[1] }

// lowestFrequencies lists that many, by length. Each but 0 is followed by its negative.
func lowestFrequencies(dim, count int) []frequency {
	reach := [2]float64{float64(count), 0}
	if dim == 2 { // the disc of radius √count holds about π·count points
		reach[0] = math.Ceil(math.Sqrt(float64(count)))
		reach[1] = reach[0]
	}
	all := []frequency{{}}
	for up := 0.0; up <= reach[1]; up++ {
		for across := reach[0]; across > 0 || up > 0 && across >= -reach[0]; across-- {
			all = append(all, frequency{across, up}, frequency{-across, -up})
		}
	}
	slices.SortStableFunc(all, func(a, b frequency) int { return cmp.Compare(a.square(), b.square()) })
	return all[:count]
}

// sobolevWaves lists the eigenfunctions on an interval or a rectangle: 1, and then √2·cos and √2·sin of 2πk·x for each pair ±k.
// Here x counts periods from the lowest corner.
func sobolevWaves(box domain.Box, s float64, count int) *kernel.Eigenfunctions {
	frequencies, e := lowestFrequencies(box.Dim(), count), &kernel.Eigenfunctions{}
	for _, k := range frequencies {
		if value := math.Pow(max(1, k.square()), -s); value >= numeric.SmallestNormal {
			e.Values, e.Residuals = append(e.Values, value), append(e.Residuals, 0)
		}
	}
	resolved := len(e.Values)
	e.At = func(ctx context.Context, points [][]float64) ([][]float64, error) {
		return numeric.Tabulate(resolved, func(i int) []float64 {
			return numeric.Mapped(points, func(x []float64) float64 {
				turns := 0.0
				for axis, side := range box.Sides {
					turns += frequencies[i][axis] * (x[axis] - side.Lo) / side.Width()
				}
				switch {
				case i == 0:
					return 1
				case i%2 == 1:
					return math.Sqrt2 * math.Cos(2*math.Pi*turns)
				}
				return math.Sqrt2 * math.Sin(2*math.Pi*turns)
			})
		}), ctx.Err()
	}
	return e
}
