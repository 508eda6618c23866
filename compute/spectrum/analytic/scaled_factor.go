package analytic

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// A scaledFactor matrix is XᵀDY, where the rows of X and of Y are far from dependent
// and the diagonal D holds all the range. Such factors fix every singular value to
// high relative accuracy (Demmel, Gu, Eisenstat, Slapničar, Veselić and Drmač).
type scaledFactor struct {
	logD []float64 // descending
	// left and right are the upper Cholesky factors of XXᵀ and YYᵀ.
	left, right *mat.Dense
	// slack is a relative error that the factors already have, and so need not be beaten.
	slack float64
	// clustered is set if singular values may be repeated, or nearly so.
	clustered bool
}

const (
	// A singular value feels the entries of D within a ratio e^couplingRange of it. The
	// rest move it by less than rounding.
	couplingRange = 38
	// windowRange is the range of ln D that is handled at once, so that no square underflows.
	windowRange = 150
)

var errIllConditioned = errors.New("spectrum: a factor that should be well conditioned is not")

// newScaledFactor returns XᵀDY, and Y with its rows in the order of the result. A nil Y is the identity.
func newScaledFactor(x [][]float64, logD []float64, y [][]float64) (g scaledFactor, sortedY *mat.Dense, err error) {
	order := descendingOrder(logD)
	for _, i := range order {
		g.logD = append(g.logD, logD[i])
	}
	factor := func(rows [][]float64) (sorted, factor *mat.Dense, err error) {
		sorted = mat.NewDense(len(rows), len(rows[0]), nil)
		for to, from := range order {
			sorted.SetRow(to, rows[from])
		}
		var gram mat.SymDense
		gram.SymOuterK(1, sorted)
		factor, err = upperCholesky(&gram)
		return sorted, factor, err
	}
	_, g.left, err = factor(x)
	if err != nil || y == nil {
		return g, nil, err
	}
	sortedY, g.right, err = factor(y)
	return g, sortedY, err
}

// descendingOrder returns the places of the values, from the largest down.
func descendingOrder(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}

// upperCholesky returns R with RᵀR = a, in the storage of a.
func upperCholesky(a *mat.SymDense) (*mat.Dense, error) {
	r, ok := lapack64.Potrf(a.RawSymmetric())
	if !ok {
		return nil, errIllConditioned
	}
	for i := range r.N {
		clear(r.Data[i*r.Stride:][:i])
	}
	return mat.NewDense(r.N, r.N, r.Data), nil
}

// A corePart is the rows and columns from lo to hi of the core R₁DR₂ᵀ, which
// give its singular values from first to last. The ranges are half open.
type corePart struct{ lo, first, last, hi int }

func (g scaledFactor) parts() []corePart {
	var parts []corePart
	below := func(level float64) int {
		i, _ := slices.BinarySearchFunc(g.logD, level, func(d, level float64) int { return cmp.Compare(level, d) })
		return i
	}
	for first, n := 0, len(g.logD); first < n; {
		last := below(g.logD[first] - windowRange)
		hi := below(g.logD[last-1] - couplingRange)
		if hi == n {
			last = n
		}
		parts = append(parts, corePart{below(g.logD[first] + couplingRange), first, last, hi})
		first = last
	}
	return parts
}

// core returns a part of R₁DR₂ᵀ, divided by its first entry of D, and the diagonals whose product is its determinant.
func (g scaledFactor) core(p corePart) (core *mat.Dense, diagonal []float64) {
	core = mat.DenseCopyOf(g.left.Slice(p.lo, p.hi, p.lo, p.hi))
	scale := make([]float64, p.hi-p.lo)
	for j := range scale {
		scale[j] = math.Exp(g.logD[p.lo+j] - g.logD[p.lo])
	}
	for i := range scale {
		floats.Mul(core.RawRowView(i), scale)
		diagonal = append(diagonal, core.At(i, i))
	}
	if g.right != nil {
		core = matrixProduct(core, g.right.Slice(p.lo, p.hi, p.lo, p.hi).T())
		for i := range diagonal {
			diagonal[i] *= g.right.At(p.lo+i, p.lo+i)
		}
	}
	return core, diagonal
}

// logValues returns the logs of the singular values, in descending order, for a factor that is not clustered.
func (g scaledFactor) logValues(ctx context.Context) ([]float64, error) {
	logs, _, err := g.logValuesWithDoubts(ctx)
	return logs, err
}

// logValuesWithDoubts also returns the error of each beyond roundingError and the slack.
func (g scaledFactor) logValuesWithDoubts(ctx context.Context) (logs, doubts []float64, err error) {
	for _, p := range g.parts() {
		core, diagonal := g.core(p)
		values, some, err := g.values(ctx, core, diagonal)
		if err != nil {
			return nil, nil, err
		}
		for i := p.first - p.lo; i < p.last-p.lo; i++ {
			logs, doubts = append(logs, math.Log(values[i])+g.logD[p.lo]), append(doubts, some[i])
		}
	}
	return logs, doubts, nil
}

// series returns the right singular vectors as eigenfunctions. The rows of y, if it is not nil,
// give the rows of Y in the basis. Otherwise those are the basis.
func (g scaledFactor) series(logAxes []float64, basis int, y *mat.Dense) ([]series, error) {
	n := len(g.logD)
	vectors := mat.NewDense(n, n, nil)
	for _, p := range g.parts() {
		rows, err := g.vectors(g.core(p))
		if err != nil {
			return nil, err
		}
		for i := p.first; i < p.last; i++ {
			mat.Row(vectors.RawRowView(i)[p.lo:p.hi], i-p.lo, rows)
		}
	}
	r := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: n, Data: g.right.RawMatrix().Data}
	if y == nil {
		blas64.Trsm(blas.Right, blas.Trans, 1, r, vectors.RawMatrix())
	} else { // from the left, the solve is mostly a matrix product
		orthonormal := mat.DenseCopyOf(y)
		blas64.Trsm(blas.Left, blas.Trans, 1, r, orthonormal.RawMatrix())
		vectors = matrixProduct(vectors, orthonormal)
	}
	all := make([]series, n)
	for i := range all {
		all[i] = series{logAxes[i], basis, vectors.RawRowView(i)}
	}
	return all, nil
}

func matrixProduct(a, b mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Mul(a, b)
	return &product
}
