package analytic

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// Jacobi's method takes milliseconds up to the first order, and tenths of a second past the second.
const instantJacobi, slowJacobi = 100, 255

// values returns the singular values of a core, whose determinant is the product of the diagonal, and their relative doubts.
//
// Householder's reduction keeps the small values of a smoothly graded matrix, but can lose them after a cluster of
// equal ones, or where a nearly diagonal matrix is steeply graded. Such a matrix is small, as the range of a core is limited.
// Jacobi's method is slower, and always keeps them.
func (g scaledFactor) values(ctx context.Context, core *mat.Dense, diagonal []float64) (values, doubts []float64, err error) {
	if len(diagonal) > instantJacobi {
		rough, err := linalg.SingularValues(ctx, alignedCopy(core))
		if err == nil {
			if doubts, ok := g.doubtsOf(rough, diagonal); ok {
				return rough, doubts, nil
			}
		}
		if err == nil && len(rough) > slowJacobi {
			if values, doubts, ok := g.splitValues(ctx, core, rough); ok {
				return values, doubts, nil
			}
		}
	}
	values, err = jacobi{rows: alignedCopy(core), slack: g.slack}.values(ctx)
	return values, make([]float64, len(values)), err
}

// doubtsOf judges the values of Householder's reduction. Where they are apart, their product shows whether they are kept.
// Within a cluster their errors cancel in the product, and all that is sure is that each errs by some roundings of the largest.
func (g scaledFactor) doubtsOf(values, diagonal []float64) (doubts []float64, ok bool) {
	if !g.clustered {
		return make([]float64, len(values)), g.kept(values, diagonal)
	}
	noise := linalg.SingularValueError(values)
	doubts = numeric.Mapped(values, func(value float64) float64 { return noise / value })
	mostDoubt := 1e-6 // which no table shows
	if len(values) > slowJacobi {
		mostDoubt = 1e-3 // which no plot shows
	}
	return doubts, doubts[len(doubts)-1] <= max(mostDoubt, g.slack)
}

// splitValues cuts the core at a gap among its leading values, which are roughly known, and solves the two parts.
//
// Each step R ← qr(Rᵀ) shrinks the block B of R = [A B; 0 C] by the ratio across the gap, and rounds each row in proportion
// to its length. Dropping B then moves every value by under ‖B‖²/(σ_min(A)² − ‖C‖²) of itself (Mathias and Stewart).
func (g scaledFactor) splitValues(ctx context.Context, core *mat.Dense, rough []float64) (values, doubts []float64, ok bool) {
	const (
		trusted   = 1e-10 // of the largest value, above which the rough ones have several digits
		leastGap  = 8     // the ratio across a gap at which a few steps separate the parts
		mostSteps = 8     // which shrink the coupling by 8⁸, past what is needed
	)
	n, k := len(rough), 1
	for i := 2; i < n && rough[i-1] > trusted*rough[0]; i++ {
		if rough[i-1]/rough[i] > min(rough[k-1]/rough[k], 1e3) {
			k = i
		}
	}
	if !(rough[k-1] > leastGap*rough[k]) {
		return nil, nil, false
	}
	var diagonal []float64
	negligible, coupling := math.Sqrt((roundingError+g.slack)/100), math.Inf(1)
	for step := 0; coupling > negligible*rough[k-1]/2; step++ {
		if step == mostSteps || ctx.Err() != nil {
			return nil, nil, false
		}
		core = mat.DenseCopyOf(core.T())
		diagonal = triangulate(core)
		coupling = mat.Norm(core.Slice(0, k, k, n), 2)
	}
	for _, part := range [][2]int{{0, k}, {k, n}} {
		block := mat.DenseCopyOf(core.Slice(part[0], part[1], part[0], part[1]))
		some, theirs, err := g.values(ctx, block, diagonal[part[0]:part[1]])
		if err != nil {
			return nil, nil, false
		}
		values, doubts = append(values, some...), append(doubts, theirs...)
	}
	return values, doubts, values[k-1] > 2*values[k] && coupling < negligible*values[k-1]
}

// vectors returns the right singular vectors of a core, as rows.
func (g scaledFactor) vectors(core *mat.Dense, diagonal []float64) (mat.Matrix, error) {
	values, rows, err := linalg.SingularVectors(context.Background(), alignedCopy(core))
	if err != nil || !g.kept(values, diagonal) {
		return jacobi{rows: alignedCopy(core), slack: g.slack}.vectors(context.Background())
	}
	return mat.NewDense(rows.Rows, rows.Stride, rows.Data).Slice(0, rows.Rows, 0, rows.Cols), nil
}

// kept reports whether the values have the product of the diagonal.
func (g scaledFactor) kept(values, diagonal []float64) bool {
	drift := 0.0
	for i, value := range values {
		drift += math.Log(value / diagonal[i])
	}
	return math.Abs(drift) < (roundingError+g.slack)/4+5e-15*float64(len(values))
}

// triangulate replaces a square matrix by the R of its QR factorisation, and returns R's positive diagonal.
func triangulate(a *mat.Dense) (diagonal []float64) {
	n, _ := a.Dims()
	work := make([]float64, 64*n)
	lapack64.Geqrf(a.RawMatrix(), make([]float64, n), work, len(work))
	for i := range n {
		row := a.RawRowView(i)
		clear(row[:i])
		floats.Scale(math.Copysign(1, row[i]), row)
		diagonal = append(diagonal, row[i])
	}
	return diagonal
}

func alignedCopy(a *mat.Dense) linalg.Matrix {
	raw := a.RawMatrix()
	m := linalg.NewMatrix(raw.Rows, raw.Cols)
	m.Copy(linalg.Matrix{Rows: raw.Rows, Cols: raw.Cols, Stride: raw.Stride, Data: raw.Data})
	return m
}
