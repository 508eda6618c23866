package linalg

import (
	"math"
	"slices"
)

// DenseGain is about the number of multiplications that a matrix product does in the time that Axpy takes for one.
const DenseGain = 5

// AddConvolution adds Σⱼ aᵢ₋ⱼ·bⱼ to each dstᵢ, for three slices of one length. It sums the terms
// themselves, and not their transforms, so a sum of positive terms keeps its relative accuracy.
// Entries that are not finite spoil only the sums from their own place on.
func AddConvolution(dst, a, b []float64) {
	const leastDense = 256 // below this length, laying out the matrices takes longer than the sums
	filled, weights := make([]int, 0, leastDense), make([]float64, 0, leastDense)
	for j, v := range b {
		if v == 0 {
			continue
		}
		filled, weights = append(filled, j), append(weights, v)
		if len(b) >= leastDense && DenseGain*len(filled) > len(b) {
			convolveDense(dst, a, b)
			return
		}
	}
	const block = 2048 // stays in the cache
	for lo := 0; lo < len(dst); lo += block {
		hi := min(lo+block, len(dst))
		// The entries of b go in fours. Each starts alone, up to where the last of them does.
		for first := 0; first < len(filled) && filled[first] < hi; first += 4 {
			places := filled[first:min(first+4, len(filled))]
			shared := min(hi, max(lo, places[len(places)-1]))
			for _, j := range places {
				if from := max(lo, j); from < shared {
					Axpy(b[j], a[from-j:shared-j], dst[from:])
				}
			}
			if shared < hi {
				addRows(dst[shared:hi], weights[first:][:len(places)], func(i int) []float64 { return a[shared-places[i]:] })
			}
		}
	}
}

// convolveDense folds a and the sums into rows of equal width. Row i of a then adds to row
// i + lag of the sums its product with a Toeplitz matrix of entries of b.
func convolveDense(dst, a, b []float64) {
	const width = 64
	// The zeros of the first Toeplitz matrix would carry an infinity backwards, as NaN.
	if end := slices.IndexFunc(a, func(v float64) bool { return !(math.Abs(v) < math.Inf(1)) }); end >= 0 {
		for i := end; i < len(dst); i++ {
			dst[i] = math.Inf(1)
		}
		dst, a, b = dst[:end], a[:end], b[:end]
	}
	rows := (len(a) + width - 1) / width
	folded, sums, toeplitz, padded := packed(rows, width), packed(rows, width), packed(width, width), make([]float64, (rows+1)*width)
	copy(folded.Data, a)
	copy(padded[width:], b)
	for lag := range rows {
		for s := range width {
			copy(toeplitz.Row(s), padded[(lag+1)*width-s:])
		}
		Multiply(sums.View(lag, 0, rows-lag, width), 1, folded.View(0, 0, rows-lag, width), toeplitz, 1)
	}
	Axpy(1, sums.Data[:len(dst)], dst)
}
