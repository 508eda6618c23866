package linalg

// A Room holds one matrix after another in the same memory, which spares a loop the garbage of each. Its zero value is ready for use.
type Room struct{ values []float64 }

// Matrix is like NewMatrix, but the result lasts only until the next call.
func (r *Room) Matrix(rows, cols int) Matrix {
	const growth = 2 // so that matrices of rising size seldom outgrow it
	size := rows * strideFor(cols)
	if size > len(r.values) {
		r.values = aligned(max(size, growth*len(r.values)))
	} else {
		clear(r.values[:size])
	}
	return Matrix{rows, cols, strideFor(cols), r.values[:size:size]}
}
