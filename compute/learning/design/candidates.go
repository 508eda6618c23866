// Package design encloses the largest information gain γₙ = max ½ ln det(I + K_X/σ²) over n points X, repeats allowed,
// and the error of the best inducing points. Inside the package kernels are in units of D², so their values lie in [−1, 1].
package design

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/learning"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/table"
)

// A pointSet is some points of a kernel's domain. On a finite domain they are rows, and otherwise they have coordinates.
type pointSet struct {
	rows        []int
	coordinates [][]float64
	// entry is K between two of the points, over D². Its error is at most rounding.
	entry    func(i, j int) float64
	rounding float64
	// against returns a quicker way, for one goroutine, to the entries between one point and each of the listed ones.
	against func(points []int) func(dst []float64, point int)
}

func (p pointSet) size() int { return max(len(p.rows), len(p.coordinates)) }

// subset is the listed points, for their entries alone. Its rows are their places in p.
func (p pointSet) subset(points []int) pointSet {
	return pointSet{
		rows: points, rounding: p.rounding,
		entry: func(i, j int) float64 { return p.entry(points[i], points[j]) },
		against: func(some []int) func([]float64, int) {
			column := p.against(numeric.Mapped(some, func(i int) int { return points[i] }))
			return func(dst []float64, point int) { column(dst, points[point]) }
		},
	}
}

// valueRounding is the error of a built-in kernel's value, over D², with room for Bessel functions and long recurrences.
const valueRounding = 1e-13

func pointsAt(k *kernel.Kernel, coordinates [][]float64) pointSet {
	scale := math.Exp(-2 * k.Model.LogD)
	return pointSet{
		coordinates: coordinates, rounding: valueRounding + k.Model.RoundingOfAxes(k.Domain.Dim()) + scale*k.Model.Rounding,
		entry: func(i, j int) float64 { return scale * k.Model.Eval(coordinates[i], coordinates[j]) },
		against: func(points []int) func([]float64, int) {
			fill := k.Model.Against(numeric.Mapped(points, func(i int) []float64 { return coordinates[i] }))()
			return func(dst []float64, point int) {
				fill(dst, coordinates[point])
				floats.Scale(scale, dst)
			}
		},
	}
}

// rowsOf is at most that many rows of a finite domain. If they are not all, they are a seeded choice.
func rowsOf(k *kernel.Kernel, most int) pointSet {
	rows := indices(k.Data.Rows)
	if len(rows) > most {
		rows = seeded().Perm(len(rows))[:most]
		slices.Sort(rows)
	}
	return atRows(k, rows)
}

func atRows(k *kernel.Kernel, rows []int) pointSet {
	data := kernel.MatrixOf(k.Data)
	if k.Data.Kind == table.Gram {
		scale := math.Exp(-2 * k.Model.LogD)
		entry := func(i, j int) float64 { return scale * data.Row(rows[i])[rows[j]] }
		against := func(points []int) func([]float64, int) {
			return func(dst []float64, point int) {
				for j, other := range points {
					dst[j] = entry(other, point)
				}
			}
		}
		return pointSet{rows: rows, rounding: valueRounding + k.Gram().Precision, entry: entry, against: against}
	}
	p := pointsAt(k, numeric.Tabulate(len(rows), func(i int) []float64 { return data.Row(rows[i]) }))
	p.rows, p.coordinates = rows, nil // a figure names uploaded points by their rows alone
	return p
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(4, 4)) }

// affordable is how many points a search may compare, given that it takes a column of K at each of about as many steps.
func affordable(k *kernel.Kernel, most int) int {
	const (
		budget      = 6e6 // elementary functions, about a tenth of a second's worth
		axesPerCall = 8   // of a distance, which take as long as one such function
		fewest      = 200
	)
	cost := max(1, k.Model.Cost) + float64(k.Domain.Dim())/axesPerCall
	return min(most, max(fewest, int(math.Sqrt(budget/cost))))
}

// candidatesOf spreads points over the set, favouring its boundary, where the best designs crowd.
func candidatesOf(k *kernel.Kernel, most int) pointSet {
	if k.IsFinite() {
		return rowsOf(k, most)
	}
	set, random := k.Domain.Support().(domain.Compact), seeded()
	var points [][]float64
	if box, ok := domain.AsBox(set); ok {
		points = latticeOf(box, most, random)
	}
	source, canSample := learning.SourceOf(k)
	for len(points) < most {
		point := set.Scatter(random)
		if canSample && len(points)%2 == 0 {
			source.Sample(point, random)
		}
		points = append(points, point)
	}
	return pointsAt(k, points)
}

// latticeOf is the finest even grid of at most that many points. If that has under three points on an axis, it is half as many
// seeded points whose coordinates are at an end, or less often in the middle.
func latticeOf(b domain.Box, most int, random *rand.Rand) (points [][]float64) {
	d := b.Dim()
	at := func(share func(axis int) float64) []float64 {
		return numeric.Tabulate(d, func(axis int) float64 {
			side := b.Sides[axis]
			return min(side.Hi, side.Lo+side.Width()*share(axis))
		})
	}
	side := (int(math.Pow(float64(most), 1/float64(d))) - 1) | 1 // odd, so that the middle is a point
	if side < 3 {
		shares := []float64{0, 0, 0.5, 1, 1}
		return numeric.Tabulate(most/2, func(int) []float64 { return at(func(int) float64 { return shares[random.IntN(len(shares))] }) })
	}
	for i := range int(math.Round(math.Pow(float64(side), float64(d)))) {
		points = append(points, at(func(int) float64 {
			place := i % side
			i /= side
			return float64(place) / float64(side-1)
		}))
	}
	return points
}
