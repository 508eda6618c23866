package linalg

import "context"

// SingularValues returns those of a square matrix from NewMatrix, largest first, and destroys
// it. They must lie between 10⁻¹²⁰ and 10¹²⁰, so that products of two fit a float64.
func SingularValues(ctx context.Context, a Matrix) ([]float64, error) {
	b, err := bidiagonalise(ctx, a)
	if err != nil {
		return nil, err
	}
	if lapack.Dlasq1(a.Rows, b.d, b.e, make([]float64, 4*a.Rows)) != 0 {
		return nil, errNoConvergence
	}
	return b.d, nil
}

// A bidiagonal matrix has the diagonal d, and e above it. The k-th reflection from the right that led to it
// is I − scales[k]·wwᵀ, where w is left in row k of the matrix that was reduced.
type bidiagonal struct{ d, e, scales []float64 }

// bidiagonalise is Golub and Kahan's reduction by reflections, in one pass over the matrix for
// each step: a row takes both reflections, and its share in the next one, while it is in the cache.
func bidiagonalise(ctx context.Context, a Matrix) (bidiagonal, error) {
	n, width := a.Rows, RoundUp(a.Rows)
	d, e, scales := make([]float64, n), make([]float64, n), make([]float64, n)
	// The reflections of step k are I − τuuᵀ on the left and I − τ′wwᵀ on the right, and v = τAᵀu.
	// Column k waits in u, and the sum of the later rows, weighted by it, in sum.
	u, v, w, sum := make([]float64, n), aligned(width), aligned(width), aligned(width)
	for i := range n {
		if u[i] = a.Row(i)[0]; i > 0 {
			Axpy(u[i], a.Row(i), sum)
		}
	}
	for k := range n - 1 {
		if err := ctx.Err(); err != nil {
			return bidiagonal{}, err
		}
		var left, right float64
		d[k], left = lapack.Dlarfg(n-k, u[k], u[k+1:], 1)
		v[k], w[k] = 0, 0
		for j, top := k+1, a.Row(k); j < n; j++ {
			if v[j] = 0; left != 0 {
				v[j] = left * (top[j] + sum[j]/(u[k]-d[k]))
			}
			w[j] = top[j] - v[j]
		}
		e[k], right = lapack.Dlarfg(n-k-1, w[k+1], w[k+2:n], 1)
		w[k+1], scales[k] = 1, right
		copy(a.Row(k), w)
		from := wholeStrips(k + 1) // v and w are zero before k + 1
		for i := k + 1; i < n; i++ {
			row := a.from(i, 0)[from:width]
			inner.reflect(row, v[from:], w[from:], sum[from:], k+1-from, u[i], right)
			if u[i] = row[k+1-from]; i == k+1 {
				clear(sum)
			}
		}
	}
	d[n-1] = u[n-1]
	return bidiagonal{d, e, scales}, nil
}
