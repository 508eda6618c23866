package newton

import (
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// MostGridAxes is the largest dimension in which a grid within the budget is of use.
const MostGridAxes = 3

// BasesOf returns a basis on an even grid for each distinct factor of a product, or one for a kernel
// on a cube of up to MostGridAxes dimensions. It returns none if any is missing.
func BasesOf(c *bound.Class) []*Basis { return bound.Once(c, "bases", newBases) }

func newBases(c *bound.Class) []*Basis {
	if !c.OnCube() || c.Model.Factors == nil && c.Domain.Dim() > MostGridAxes {
		return nil
	}
	distinct, powers := kernel.CountDistinct(FactorsOf(c))
	if slices.ContainsFunc(distinct, func(k *kernel.Kernel) bool { return k.Domain.Dim() != distinct[0].Domain.Dim() }) {
		return nil
	}
	level, rank := Budget(distinct[0], len(distinct))
	bases := make([]*Basis, len(distinct))
	linalg.Parallel(len(bases), func(i int) {
		if grid := NewGrid(distinct[i], level); grid != nil {
			bases[i] = grid.Basis(c.Ctx, rank)
		}
	})
	if slices.Contains(bases, nil) {
		return nil
	}
	for i, b := range bases {
		b.Power = powers[i]
	}
	return bases
}

// FactorsOf lists the factors of a product, or else the kernel alone.
func FactorsOf(c *bound.Class) []*kernel.Kernel {
	if c.Model.Factors == nil {
		return []*kernel.Kernel{c.Kernel}
	}
	return c.Model.Factors
}

// Budget gives the grid and the rank for each of so many bases. The work is points × rank², and all
// together take some tens of milliseconds. A rank of 2ᵏ + 1 completes a dyadic grid of pivots.
func Budget(k *kernel.Kernel, bases int) (level, rank int) {
	switch d := k.Domain.Dim(); {
	case d == 3:
		return 4, 256
	case d == 2:
		return 6, 256
	case bases > 64: // in so many dimensions only the first modes of each factor count
		return 7, 12
	case bases > 4:
		return 10, 33
	case k.Model.Markov != nil: // closed forms take over early
		return 9, 65
	case k.Model.Stationary: // entries are looked up, so a fine grid is cheap, and Levinson's recursion goes deeper
		return 12, 65
	}
	return 10, 129
}

// A Grid is a kernel on the grid of 2^level steps along each axis of its cube. The first axis runs fastest.
type Grid struct {
	layout Layout
	kernel *kernel.Kernel
	matrix matrix
	// lags has the values against the first point, if the kernel is stationary.
	lags []float64
}

// farOffset is the largest |x|/width at which a grid of float64 points is still even to 10⁻¹².
const farOffset = 1e4

// NewGrid returns nil if the kernel cannot be evaluated on such a grid.
func NewGrid(k *kernel.Kernel, level int) *Grid {
	cube, isCube := k.Domain.Support().(domain.Cube)
	model, d, side := &k.Model, k.Domain.Dim(), 1<<level+1
	if model.Stationary || model.Increments {
		cube = cube.AtOrigin()
	}
	if !isCube || d > MostGridAxes || model.Eval == nil || max(-cube.Lo, cube.Hi) > farOffset*cube.Width() {
		return nil
	}
	g := &Grid{layout: Layout{LogD: model.LogD, Level: level, Dim: d, Power: 1}, kernel: k}
	points := numeric.Tabulate(int(math.Round(math.Pow(float64(side), float64(d)))), func(i int) []float64 {
		return numeric.Tabulate(d, func(int) float64 {
			place := i % side
			i /= side
			return min(cube.Hi, cube.Lo+cube.Width()*float64(place)/float64(side-1))
		})
	})
	switch {
	case model.Increments:
		squares := numeric.Mapped(points, func(x []float64) float64 { return math.Exp(2 * model.LogModulus(math.Log(x[0]))) })
		g.matrix = matrix{len(points), func(i int) float64 { return squares[i] - squares[0]/2 }, func(dst []float64, i int) {
			for j := range dst {
				dst[j] = (squares[i] + squares[j] - squares[max(i-j, j-i)]) / 2
			}
		}}
	case model.Stationary:
		g.lags = numeric.Mapped(points, func(x []float64) float64 { return model.Eval(x, points[0]) })
		g.matrix = byLags(g.lags, side)
	default:
		g.matrix = matrixOn(&model.Function, points)
	}
	return g
}

// byLags is the matrix of a stationary kernel on a grid with so many points along each axis, given its values against the first point.
func byLags(values []float64, side int) matrix {
	return matrix{len(values), func(int) float64 { return values[0] }, func(dst []float64, i int) {
		for start := 0; start < len(dst); start += side { // of a line along the first axis
			lag := 0
			for stride := side; stride < len(values); stride *= side {
				gap := start/stride%side - i/stride%side
				lag += stride * max(gap, -gap)
			}
			line, centre := dst[start:start+side], i%side
			copy(line[centre:], values[lag:])
			for j := range centre {
				line[j] = values[lag+centre-j]
			}
		}
	}}
}

// Basis returns nil if there is nothing to factor.
func (g *Grid) Basis(ctx context.Context, rank int) *Basis {
	return newBasis(ctx, g.matrix, g.layout, rank, noiseOf(g.kernel, 1))
}

// Net lists the points that make up the coarser grid of 2^level steps.
func (l Layout) Net(level int) []int {
	return l.net(level, 1<<l.Level+1, func(step int) int { return step })
}

// net is Net for a table with so many places along each axis, given the place of each step.
func (l Layout) net(level, places int, place func(step int) int) []int {
	points := []int{0}
	for range l.Dim {
		var wider []int
		for _, p := range points {
			for step := 0; step <= 1<<l.Level; step += 1 << (l.Level - level) {
				wider = append(wider, p*places+place(step))
			}
		}
		points = wider
	}
	return points
}
