package design

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/sup/chain"
	"github.com/entroscope/entroscope/compute/entropy/sup/newton"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A tabulated basis is some orthonormal functions of the RKHS, at the points of a grid or of a finite Ω, in units of D.
type tabulated struct {
	values   linalg.Matrix // a row for each function
	residual []float64     // at least K(x,x) less the functions' squares
	// support lists the points that a measure may weigh, and extend turns a bound on the variance at all points into one on Ω.
	support []int
	extend  func(variance float64) float64
	grade   graded.Grade
}

// mostSupport is the most points that the measure may weigh. The work of one iteration grows with them.
const mostSupport = 1100

// onGrid returns nil unless Ω is a cube of few dimensions on which the kernel has a modulus.
func onGrid(c *bound.Class) *tabulated {
	level, rank := newton.Budget(c.Kernel, 1)
	if c.Domain.Dim() == 1 { // a design's variance varies less than the small balls' does, but a rough kernel needs more functions
		level, rank = 11, 257
	}
	grid, nets := newton.NewGrid(c.Kernel, level), chain.Of(c)
	if grid == nil || nets == nil {
		return nil
	}
	basis := grid.Basis(c.Ctx, rank)
	if basis == nil {
		return nil
	}
	coarse := level
	for len(basis.Net(coarse)) > mostSupport {
		coarse--
	}
	extend := func(variance float64) float64 {
		return math.Exp(2 * (nets.Extend(level, basis.LogD+math.Log(variance)/2) - c.Model.LogD))
	}
	return &tabulated{basis.Values, basis.Residual, basis.Net(coarse), extend, c.Model.Grade}
}

// onRows returns nil unless Ω is finite, with few enough points to tabulate them all.
func onRows(c *bound.Class) *tabulated {
	const mostRows, rank = 5000, 256
	if !c.Kernel.IsFinite() || c.Kernel.Data.Rows > mostRows {
		return nil
	}
	points := rowsOf(c.Kernel, mostRows)
	p, noise := newPosterior(points, rank), max(newton.Noise, points.matrixError(rank))
	for p.factor.Rows < rank && floats.Max(p.variances) > 100*noise && c.Ctx.Err() == nil {
		p.observe(p.greatest(p.variances), 0)
	}
	if p.factor.Rows == 0 || floats.Min(p.variances) < -noise { // the entries cannot be trusted
		return nil
	}
	floats.AddConst(noise, p.variances)
	return &tabulated{p.factor, p.variances, indices(points.size()), func(variance float64) float64 { return variance }, c.Model.Grade}
}

// optimalLaws lists posteriors under nearly the best measures, for levels of noise from D down to the given one. By the theorem of
// Kiefer and Wolfowitz the best measure has the largest variance on its own support, so each iteration moves weight to where that is large.
func (b *tabulated) optimalLaws(ctx context.Context, leastLevel float64) (laws []law) {
	const (
		ratio      = 3 // between the squares of successive levels. Halfway between two the bound gives away 7% of its second term.
		iterations = 4 // at each level, starting from the weights of the last
		// Functions are left out where they add under this share of the variance. Rounding is under a millionth of the least level.
		leftOut, leastSquare = 0.01, 1e-10
	)
	weights := slices.Repeat([]float64{1 / float64(len(b.support))}, len(b.support))
	onSupport := linalg.NewMatrix(b.values.Rows, len(b.support))
	for i := range b.values.Rows {
		for j, point := range b.support {
			onSupport.Row(i)[j] = b.values.Row(i)[point]
		}
	}
	var rooms posteriorRooms
	rests, rank, variance := b.residuals(), 1, 1.0
	for square := 1.0; square*ratio > max(leastLevel*leastLevel, leastSquare) && ctx.Err() == nil; square /= ratio {
		for rank < b.values.Rows && floats.Max(rests.Row(rank)) > leftOut*variance/ratio {
			rank++
		}
		var root linalg.Matrix
		for i := range iterations {
			var ok bool
			root, ok = rooms.posteriorRoot(onSupport.View(0, 0, rank, onSupport.Cols), weights, square)
			if !ok {
				return laws
			}
			if i+1 < iterations {
				reweigh(weights, variancesUnder(root, onSupport))
			}
		}
		variances := variancesUnder(root, b.values)
		reweigh(weights, numeric.Mapped(b.support, func(point int) float64 { return variances[point] }))
		floats.Add(variances, rests.Row(rank))
		variance = floats.Max(variances)
		l := law{variance: b.extend(variance), grade: b.grade}
		for i := range rank {
			row := root.Row(i)
			l.information -= math.Log(row[i])
			l.divergence += (linalg.Dot(row, row) - 1) / 2
		}
		l.divergence += l.information
		laws = append(laws, l)
		if rank == b.values.Rows && variance < 1.2*floats.Max(b.residual) { // the basis resolves no more
			break
		}
	}
	return laws
}

// reweigh multiplies each weight by the variance at its point, and scales their sum to 1.
func reweigh(weights, variances []float64) {
	floats.Mul(weights, variances)
	floats.AddConst(math.SmallestNonzeroFloat32, weights) // so that no point is lost for good
	floats.Scale(1/floats.Sum(weights), weights)
}

// residuals has, in row r, what the first r functions leave of K(x,x).
func (b *tabulated) residuals() linalg.Matrix {
	rests := linalg.NewMatrix(b.values.Rows+1, b.values.Cols)
	copy(rests.Row(b.values.Rows), b.residual)
	for i := b.values.Rows - 1; i >= 0; i-- {
		linalg.Axpy(1, rests.Row(i+1), linalg.Times(rests.Row(i), b.values.Row(i), b.values.Row(i)))
	}
	return rests
}

// posteriorRooms hold the matrices of one iteration after another.
type posteriorRooms struct{ scaled, precision, root linalg.Room }

// posteriorRoot is the upper triangular R with RRᵀ = (I + F·diag(weights)·Fᵀ/square)⁻¹. The law is defined by R as computed, so its
// accuracy affects only tightness. R lasts until the next call. It reports false if the factorisation fails.
func (r *posteriorRooms) posteriorRoot(f linalg.Matrix, weights []float64, square float64) (linalg.Matrix, bool) {
	scaled, roots := r.scaled.Matrix(f.Rows, f.Cols), numeric.Mapped(weights, math.Sqrt)
	for i := range f.Rows {
		linalg.Times(scaled.Row(i), f.Row(i), roots)
	}
	order := linalg.RoundUp(f.Rows) // the identity fills up the last strip
	precision, root := r.precision.Matrix(order, order), r.root.Matrix(f.Rows, order)
	linalg.AddOuter(precision.View(0, 0, f.Rows, f.Rows), 1/square, scaled)
	for i := range order {
		precision.Row(i)[i]++
	}
	precision.MirrorUpper()
	factor, ok := precision.Cholesky()
	if !ok {
		return root, false
	}
	for i := range root.Rows {
		root.Row(i)[i] = 1
	}
	factor.Solve(root, 0)
	return root.View(0, 0, f.Rows, f.Rows), true
}

// variancesUnder is ‖Rᵀf(x)‖² at each point, where f holds as many of the functions as R has rows.
func variancesUnder(root, f linalg.Matrix) []float64 {
	const rowsAtOnce = 96 // of Rᵀ, so that most of its zeros are skipped
	transposed, variances := linalg.NewMatrix(root.Rows, root.Rows), make([]float64, f.Cols)
	transposed.CopyTransposed(root)
	const pointsAtOnce = 8 * linalg.Strip // whose products stay in the cache
	linalg.Parallel((f.Cols+pointsAtOnce-1)/pointsAtOnce, func(span int) {
		first := span * pointsAtOnce
		sums := variances[first:min(first+pointsAtOnce, f.Cols)]
		room := linalg.NewMatrix(min(rowsAtOnce, root.Rows), len(sums))
		for top := 0; top < root.Rows; top += rowsAtOnce {
			end := min(top+rowsAtOnce, root.Rows)
			product := room.View(0, 0, end-top, len(sums))
			linalg.Multiply(product, 1, transposed.View(top, 0, end-top, end), f.View(0, first, end, len(sums)), 0)
			for i := range product.Rows {
				row := product.Row(i)
				linalg.Axpy(1, linalg.Times(row, row, row), sums)
			}
		}
	})
	return variances
}
