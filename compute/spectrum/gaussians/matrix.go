package gaussians

import (
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/linalg"
)

const (
	// eigenvalueNoise bounds the rounding error in the eigenvalues of a symmetric matrix, relative to the largest.
	eigenvalueNoise = 4e-15
	// The eigenvalues of FFᵀ below secondPass times the largest can be found again from their own rows of F. What is left
	// is their own noise, and eigenvalueNoise²/secondPass from their coupling to the rest. This value balances the two.
	secondPass = 1e-7
	// secondNoise is the sum of those, with a margin.
	secondNoise = 1e-21
	// onePassDepth is how far down, in ln λ, one pass gives four digits.
	onePassDepth = 24
)

func newMatrix(rows, cols int) linalg.Matrix {
	return linalg.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float64, rows*cols)}
}

func product(a, b linalg.Matrix) linalg.Matrix {
	c := newMatrix(a.Rows, b.Cols)
	linalg.Multiply(c, 1, a, b, 0)
	return c
}

// outer returns FFᵀ.
func outer(f linalg.Matrix) []float64 {
	square := newMatrix(f.Rows, f.Rows)
	linalg.MultiplyTransposed(square, 1, f, f, 0)
	return square.Data
}

// firstPass returns the eigenvalues of FFᵀ in descending order, and its eigenvectors as rows. To be accurate to the given depth
// in ln λ, the last of them need a second pass. Those are the rows of small, which is a view of the basis.
func firstPass(ctx context.Context, f linalg.Matrix, depth float64) (values []float64, basis, small linalg.Matrix, err error) {
	n := f.Rows
	values, vectors, err := linalg.Eigenvectors(ctx, outer(f), n)
	if err != nil {
		return nil, basis, small, err
	}
	basis = linalg.Square(vectors, n)
	if large := slices.IndexFunc(values, func(v float64) bool { return v < secondPass*values[0] }); depth > onePassDepth && large >= 0 {
		small = basis.View(large, 0, n-large, n)
	}
	return values, basis, small, nil
}

// eigenbasis returns the eigenvectors of FFᵀ as rows, by descending eigenvalue. They are accurate to the given depth in ln λ.
func eigenbasis(ctx context.Context, f linalg.Matrix, depth float64) (linalg.Matrix, error) {
	_, basis, small, err := firstPass(ctx, f, depth)
	if err != nil || small.Rows == 0 {
		return basis, err
	}
	_, rotation, err := linalg.Eigenvectors(ctx, outer(product(small, f)), small.Rows)
	if err == nil {
		small.Copy(product(linalg.Square(rotation, small.Rows), small))
	}
	return basis, err
}

// eigenvalues returns those of FFᵀ in descending order. They are accurate to the given depth in ln λ.
func eigenvalues(ctx context.Context, f linalg.Matrix, depth float64) ([]float64, error) {
	if depth <= onePassDepth {
		return linalg.Eigenvalues(ctx, outer(f), f.Rows)
	}
	values, _, small, err := firstPass(ctx, f, depth)
	if err != nil || small.Rows == 0 {
		return values, err
	}
	again, err := linalg.Eigenvalues(ctx, outer(product(small, f)), small.Rows)
	return append(values[:f.Rows-small.Rows], again...), err
}

// leastEigenvalues returns lower bounds on the eigenvalues of FFᵀ, which are sharp to the given depth in ln λ.
func leastEigenvalues(ctx context.Context, f linalg.Matrix, depth float64) ([]float64, error) {
	values, err := eigenvalues(ctx, f, depth)
	if err != nil {
		return nil, err
	}
	top := values[0]
	for i, value := range values {
		noise := eigenvalueNoise * top
		if depth > onePassDepth { // near the cut between the passes the error of the first still counts, hence the second term
			noise = min(noise, secondNoise*top+2*eigenvalueNoise/secondPass*math.Abs(value))
		}
		values[i] = max(0, value-noise)
	}
	return values, nil
}

// eliminate is one step of the modified Gram–Schmidt method: it takes row k of F out of the later rows. After the steps before it,
// it returns the log of the k-th pivot of Cholesky's method on FFᵀ, as stably as Householder's method would.
func eliminate(f linalg.Matrix, k int) (logPivot float64) {
	const leastPivot = 1e-200 // stands for 0, and is far below rounding
	row := f.Row(k)
	pivot := linalg.Dot(row, row)
	for j := k + 1; j < f.Rows && pivot > leastPivot; j++ {
		linalg.Axpy(-linalg.Dot(row, f.Row(j))/pivot, row, f.Row(j))
	}
	return math.Log(max(pivot, leastPivot))
}

func squaredNorm(f linalg.Matrix) (sum float64) {
	for i := range f.Rows {
		sum += linalg.Dot(f.Row(i), f.Row(i))
	}
	return sum
}
