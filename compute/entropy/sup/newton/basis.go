// Package newton tabulates orthonormal functions of the RKHS. The columns of a pivoted Cholesky factor
// of K are such functions, and are known as the Newton basis of its pivots.
package newton

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Basis is the first functions of a greedy Newton basis, tabulated at a set of points in units of D.
type Basis struct {
	Layout
	Values    linalg.Matrix // a row for each function
	Residual  []float64     // at least K(x,x) less the functions' squares
	LogPivots []float64     // at most ln of the factor's diagonal, descending, D included
}

// A Layout says where, and in what unit, some functions are tabulated.
type Layout struct {
	LogD float64
	// On a cube the points are the even grid of 2^Level steps along each of Dim axes.
	Level, Dim int
	// Power is the number of axes of a product that share the functions.
	Power int
}

// Noise is the least residual that a basis resolves, in units of D². Rounding errs by about 10⁻¹⁵ in a residual, times
// the square of a Lebesgue constant, which greedy pivots keep near 10. So the factor stops at this residual, adds
// it to every residual, and takes a tenth of it off every pivot.
const Noise = 1e-12

// noiseOf is Noise, or more where the kernel's values are less accurate. Factors of parts that add up to the kernel
// share the first: against 400-bit arithmetic, rounding took under 4% of a share. Each meets the errors of the values in full.
func noiseOf(k *kernel.Kernel, parts int) float64 {
	const growth = 100 // the square of the Lebesgue constant
	return max(Noise/float64(parts), growth*valueError(k))
}

// valueError bounds the error in a value of the kernel, in units of D².
func valueError(k *kernel.Kernel) float64 {
	return max(distanceError(k), k.Model.Rounding*math.Exp(-2*k.Model.LogD))
}

// distanceError bounds, in units of D², what rounding a distance across the set does to the value of
// a differentiable kernel. It matters if the set holds very many of the kernel's periods.
func distanceError(k *kernel.Kernel) float64 {
	set, ok := k.Domain.Support().(domain.Compact)
	if !ok || k.Model.LogModulus == nil {
		return 0
	}
	logH := math.Log(2 * numeric.Roundoff * set.Diameter())
	if order := k.Model.LogModulus(logH) - k.Model.LogModulus(logH-1); order < 0.99 {
		return 0 // a rough kernel is steep only at short distances, which are rounded far less
	}
	return math.Exp(k.Model.LogModulus(logH) - k.Model.LogD)
}

// A matrix has the entries K(xᵢ, xⱼ).
type matrix struct {
	order    int
	diagonal func(i int) float64
	row      func(dst []float64, i int)
}

// matrixOn is that of a kernel on some points.
func matrixOn(f *kernel.Function, points [][]float64) matrix {
	fill := f.Against(points)()
	return matrix{len(points), func(i int) float64 { return f.Eval(points[i], points[i]) }, func(dst []float64, i int) { fill(dst, points[i]) }}
}

// A factor is a pivoted Cholesky factor in the making, in units of D.
type factor struct {
	matrix
	scale    float64
	values   linalg.Matrix // with room for every row
	residual []float64
	pivots   []float64 // their squares
	next     int       // the point of the largest residual
}

func newFactor(m matrix, rank int, logD float64) *factor {
	f := &factor{matrix: m, scale: math.Exp(-2 * logD), values: linalg.NewMatrix(min(m.order, rank), m.order)}
	f.residual = numeric.Tabulate(m.order, func(i int) float64 { return f.scale * m.diagonal(i) })
	f.next = floats.MaxIdx(f.residual)
	return f
}

// nextPivot is the largest residual, or 0 if there is no room for its row.
func (f *factor) nextPivot() float64 {
	if len(f.pivots) == f.values.Rows {
		return 0
	}
	return f.residual[f.next]
}

func (f *factor) addRow() {
	pivot, row := f.nextPivot(), f.values.Row(len(f.pivots))
	f.row(row, f.next)
	linalg.Scale(f.scale, row)
	linalg.Eliminate(row, f.rows(), f.next)
	linalg.Scale(1/math.Sqrt(pivot), row)
	for i, v := range row {
		f.residual[i] -= v * v
	}
	f.pivots, f.next = append(f.pivots, pivot), floats.MaxIdx(f.residual)
}

func (f *factor) rows() linalg.Matrix { return f.values.View(0, 0, len(f.pivots), f.order) }

// extend gives the factors that many rows in all, each to the one with the largest pivot, and then adds the noise to
// their residuals. It reports false if there is nothing to factor, or if the entries cannot be trusted.
func extend(ctx context.Context, factors []*factor, rank int, noise float64) bool {
	rows := 0
	for ; rows < rank && ctx.Err() == nil; rows++ {
		f := slices.MaxFunc(factors, func(a, b *factor) int { return cmp.Compare(a.nextPivot(), b.nextPivot()) })
		if !(f.nextPivot() > noise) {
			break
		}
		f.addRow()
	}
	for _, f := range factors {
		if floats.HasNaN(f.residual) || floats.Min(f.residual) < -noise {
			return false
		}
		floats.AddConst(noise, f.residual)
	}
	return rows > 0
}

// newBasis factors the matrix, to at most the given rank. It returns nil if it cannot.
func newBasis(ctx context.Context, m matrix, layout Layout, rank int, noise float64) *Basis {
	f := newFactor(m, rank, layout.LogD)
	if !extend(ctx, []*factor{f}, rank, noise) {
		return nil
	}
	logPivots := numeric.Mapped(f.pivots, func(pivot float64) float64 { return layout.LogD + math.Log(pivot-noise/10)/2 })
	return &Basis{layout, f.rows(), f.residual, logPivots}
}

// Scattered chooses the pivots among seeded random points of the set. It returns nil if the set has none to give.
func Scattered(c *bound.Class) *Basis {
	const rank, mostPoints, mostCoordinates = 128, 512, 1 << 16 // about 10 ms
	set, compact := c.Domain.Support().(domain.Compact)
	if !compact || c.Model.Eval == nil {
		return nil
	}
	if cube, ok := c.Cube(); ok && c.Model.Stationary {
		set = cube.AtOrigin()
	}
	random := rand.New(rand.NewPCG(1, 2))
	points := numeric.Tabulate(min(mostPoints, mostCoordinates/c.Domain.Dim()), func(int) []float64 { return set.Scatter(random) })
	return newBasis(c.Ctx, matrixOn(&c.Model.Function, points), Layout{LogD: c.Model.LogD, Power: 1}, rank, noiseOf(c.Kernel, 1))
}

// Levels makes a level of each length.
func Levels(logLengths []float64) []spectrum.Level {
	return numeric.Tabulate(len(logLengths), func(i int) spectrum.Level { return spectrum.Level{LogAxis: logLengths[i], Mult: 1} })
}
