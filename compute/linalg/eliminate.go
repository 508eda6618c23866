package linalg

// Eliminate is the step of Cholesky's method that finds one more row of a factor. From the row it takes each earlier one,
// times that one's entry at the pivot. The result does not depend on the number of cores.
func Eliminate(row []float64, earlier Matrix, pivot int) {
	const (
		span = 32 * Strip // of the row, which stays in the first cache while the earlier ones stream past
		// Each entry is read once, from the third cache, which takes as long as so many operations of a product.
		flopsPerEntry = 30
	)
	weights := make([]float64, earlier.Rows)
	for i := range weights {
		weights[i] = -earlier.Row(i)[pivot]
	}
	spans, workers := (len(row)+span-1)/span, Workers(flopsPerEntry*float64(len(row)*earlier.Rows))
	Parallel(min(spans, workers), func(worker int) {
		from, to := span*(spans*worker/min(spans, workers)), min(len(row), span*(spans*(worker+1)/min(spans, workers)))
		for left := from; left < to; left += span {
			right := min(to, left+span)
			addRows(row[left:right], weights, func(i int) []float64 { return earlier.Row(i)[left:] })
		}
	})
}
