package gram

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// Pointwise is what the bounds in the supremum norm need of a kernel on a finite
// set. It allows for rounding and for the precision of the entries.
type Pointwise struct {
	// Points is the number of distinct points, or more.
	Points int
	// LogPivots descend, and the first m add up to at most ½ ln det K on some m points.
	LogPivots []float64
	// LogResiduals bound ln C_N, for N = 0, 1, …: the unit ball is within C_N of
	// a subspace of dimension N. They do not increase.
	LogResiduals []float64
	// LogS bounds ln S(τ), where S(τ)² = max Σ min(λᵢ, τ²)·φᵢ(x)².
	LogS func(logTau float64) float64
	// PivotAxes and PivotLogS can stand in for the spectrum and LogS, and do better
	// on many points. They take the columns of the Cholesky factor for the √λᵢ·φᵢ.
	PivotAxes spectrum.Staircase
	PivotLogS func(logTau float64) float64
}

const (
	// mostVectors is the largest order for which eigenvectors are found.
	mostVectors = 1500
	// pointwiseWork is the budget of the pivots, in units of n·k² operations.
	pointwiseWork = 5e11
)

// Pointwise describes the kernel down to the accuracy ε, as far as a budget allows.
func (g *Matrix) Pointwise(ctx context.Context, logEps float64) (*Pointwise, error) {
	return forgiving(ctx, g, func(ctx context.Context, g *Matrix) (*Pointwise, error) { return g.pointwise(ctx, logEps) })
}

func (g *Matrix) pointwise(ctx context.Context, logEps float64) (*Pointwise, error) {
	l := g.withoutRepeats().newLandmarks()
	points := l.g.Size
	basis, err := l.cover(ctx, math.Exp(2*(logEps-g.LogD)), min(points, g.Rank, maxRank, l.g.rankFor(pointwiseWork)))
	if err != nil {
		return nil, err
	}
	residuals := slices.Clone(basis.residuals)
	pivots, err := l.pivots(ctx)
	if err != nil {
		return nil, err
	}
	// The φᵢ(x)² add up to one over the weight of x.
	logLeast := math.Log(g.LeastShare())
	logS := func(logTau float64) float64 { return logTau - logLeast/2 }
	if points <= mostVectors && g.Distinct != nil {
		sums, err := g.modeSums(ctx)
		if err != nil {
			return nil, err
		}
		logS, residuals = sums.logS, sums.improve(residuals)
	}
	if g.Rank <= len(residuals) {
		residuals = append(residuals[:g.Rank], 0)
	}
	residuals[0] = 1
	for n := 1; n < len(residuals); n++ {
		residuals[n] = min(residuals[n], residuals[n-1])
	}
	return &Pointwise{
		Points: points, LogPivots: g.logRoots(pivots[:min(len(pivots), g.Rank)]), LogResiduals: g.logRoots(residuals),
		LogS:      func(logTau float64) float64 { return g.LogD + min(0, logS(logTau-g.LogD)) },
		PivotAxes: basis.axes(g),
		PivotLogS: func(logTau float64) float64 {
			return g.LogD + min(0, math.Log(basis.variance(math.Exp(2*(logTau-g.LogD))))/2)
		},
	}, nil
}

// withoutRepeats is the kernel on the distinct points, or on all if they are not listed, equally weighted.
func (g *Matrix) withoutRepeats() *Matrix {
	h := *g
	h.Weights = nil
	if g.Distinct == nil {
		return &h
	}
	rowsOf := func(points []int) []int {
		rows := make([]int, len(points))
		for i, point := range points {
			rows[i] = g.Distinct[point].Row
		}
		return rows
	}
	h.Size, h.Diagonal, h.Distinct = len(g.Distinct), nil, nil
	for _, p := range g.Distinct {
		h.Diagonal = append(h.Diagonal, g.Diagonal[p.Row])
	}
	h.Columns = func(cols []int) Block {
		block := g.Columns(rowsOf(cols))
		return func(dst linalg.Matrix, rows []int, first int) { block(dst, rowsOf(rows), first) }
	}
	return &h
}

// logRoots takes squares in units of D² to logarithms of lengths, in place.
func (g *Matrix) logRoots(squares []float64) []float64 {
	for i, v := range squares {
		squares[i] = g.LogD + math.Log(v)/2
	}
	return squares
}

// modeSums are partial sums over the eigenfunctions, with a row for each N and a
// column for each point. They belong to the matrix whose eigenvalues are raised
// by the noise, and whose unit ball therefore holds the true one.
type modeSums struct {
	values []float64
	heads  linalg.Matrix // Σ φᵢ(x)² over i ≤ N
	tails  linalg.Matrix // Σ λᵢφᵢ(x)² over i > N
}

func (g *Matrix) modeSums(ctx context.Context) (*modeSums, error) {
	const squareMatrices = 6 // the eigenvectors, the work of finding them, and the two sums
	if err := g.reserve(ctx, squareMatrices*len(g.Distinct)*len(g.Distinct), len(g.Distinct)); err != nil {
		return nil, err
	}
	k, err := g.weighted(ctx)
	if err != nil {
		return nil, err
	}
	n := k.Order
	values, vectors, err := k.Eigenvectors(ctx)
	if err != nil {
		return nil, err
	}
	noise, err := g.denseNoise(values, linalg.EigenvectorError)
	if err != nil {
		return nil, err
	}
	floats.AddConst(noise, values)
	squares := linalg.Square(vectors, n)
	m := &modeSums{values, linalg.NewMatrix(n+1, n), linalg.NewMatrix(n+1, n)}
	for i := range n {
		for x, v := range squares.Row(i) {
			squares.Row(i)[x] = v * v / g.Share(g.Distinct[x])
		}
		floats.AddTo(m.heads.Row(i+1), m.heads.Row(i), squares.Row(i))
	}
	for i, v := range slices.Backward(values) {
		floats.AddScaledTo(m.tails.Row(i), m.tails.Row(i+1), v, squares.Row(i))
	}
	return m, nil
}

func (m *modeSums) logS(logTau float64) float64 {
	square := math.Exp(2 * min(logTau, 1))
	n := sort.Search(len(m.values), func(i int) bool { return m.values[i] <= square })
	if n == len(m.values) { // τ² may have underflowed
		return logTau + math.Log(floats.Max(m.heads.Row(n)))/2
	}
	var most float64
	for x, tail := range m.tails.Row(n) {
		most = max(most, square*m.heads.Row(n)[x]+tail)
	}
	return math.Log(most) / 2
}

// improve returns the smaller, at each N, of the given residual and that of the eigenfunctions.
func (m *modeSums) improve(residuals []float64) []float64 {
	best := make([]float64, m.tails.Rows)
	for n := range best {
		best[n] = min(floats.Max(m.tails.Row(n)), residuals[min(n, len(residuals)-1)])
	}
	return best
}
