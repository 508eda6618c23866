package linalg

import (
	"math"
	"slices"
)

// A bandFactor is the Cholesky factor of B + αI = LLᵀ.
type bandFactor struct {
	// upper is Lᵀ below Strip rows of zeros. Each row holds 2·Strip entries from the diagonal on.
	upper Matrix
	// steps solves Lx = q, tileRows entries at a time. They are the product of as many rows
	// of steps with the last Strip entries of x, followed by the next entries of q. Each such tile is stored
	// transposed, in one row, so that it is read in the order of memory.
	steps Matrix
}

const stepDepth = Strip + tileRows

func newBandFactor(n int) bandFactor {
	return bandFactor{packed(Strip+n, 2*Strip), packed((n+tileRows-1)/tileRows, tileRows*stepDepth)}
}

// factorise reports whether B + αI is positive definite, as far as rounding shows.
func (f bandFactor) factorise(b Matrix, alpha float64) bool {
	const skew = 2*Strip - 1 // from an entry of upper to the one below it in Lᵀ
	var left, sums strip     // row i of L before its diagonal, and its products with the rows that follow
	tile := packed(tileRows, stepDepth)
	for i := range b.Rows {
		above := f.upper.from(i, Strip)
		for k := range left {
			left[k] = above[k*skew]
		}
		inner.combineRows(&sums, above, skew, &left)
		given, row := b.Row(i), f.upper.Row(Strip+i)
		pivot := given[0] + alpha - sums[0]
		if !(pivot > 0) {
			return false
		}
		row[0] = math.Sqrt(pivot)
		inverse := 1 / row[0]
		for j := 1; j < Strip; j++ {
			row[j] = (given[j] - sums[j]) * inverse
		}
		row[Strip] = given[Strip] * inverse

		place := i % tileRows
		step := tile.Row(place)
		clear(step)
		for k, l := range left[:Strip-place] {
			step[place+k] = -l * inverse
		}
		for k, l := range left[Strip-place:] {
			Axpy(-l*inverse, tile.Row(k), step)
		}
		step[Strip+place] = inverse
		if place == tileRows-1 || i == b.Rows-1 {
			Matrix{stepDepth, tileRows, tileRows, f.steps.Row(i / tileRows)}.CopyTransposed(tile)
		}
	}
	return true
}

// solve replaces x by (B + αI)⁻¹x. It needs Strip zeros past the order.
func (f bandFactor) solve(x []float64) {
	n := f.upper.Rows - Strip
	for i := range n {
		row := f.upper.Row(Strip + i)
		x[i] /= row[0]
		Axpy(-x[i], row[1:Strip+1], x[i+1:])
	}
	for i := n - 1; i >= 0; i-- {
		row := f.upper.Row(Strip + i)
		x[i] = (x[i] - Dot(row[1:Strip+1], x[i+1:])) / row[0]
	}
}

// windowRows is the number of rows that forms solves for at once. They stay in the first cache.
const windowRows = 10 * tileRows

// forms returns qᵀ(B + αI)⁻¹q = ‖L⁻¹q‖² for each column q of a packed strip. The window has Strip + windowRows such rows.
func (f bandFactor) forms(q, window Matrix) (sums strip) {
	var squares strip
	origin, ones := make([]float64, windowRows), slices.Repeat([]float64{1}, windowRows)
	clear(window.Data)
	for top := 0; top < q.Rows; top += windowRows {
		rows := min(windowRows, q.Rows-top)
		copy(window.from(Strip, 0), q.from(top, 0)[:rows*Strip])
		for i := 0; i < rows; i += tileRows {
			steps := operand{f.steps.Row((top + i) / tileRows), 1, tileRows}
			inner.tile(min(tileRows, rows-i), stepDepth, 1, steps, window.from(i, 0), Strip, 0, window.from(Strip+i, 0), Strip)
		}
		inner.distances(squares[:], origin[:rows], ones[:rows], window.from(Strip, 0), Strip)
		for j, v := range &squares {
			sums[j] += v
		}
		copy(window.Data, window.from(windowRows, 0))
	}
	return sums
}
