package linalg

import (
	"math"
	"slices"
	"sync"
)

// DenseGain is about the number of multiplications that a matrix product does in the time that a sum of rows takes for one.
const DenseGain = 3

// AddConvolution adds Σⱼ aᵢ₋ⱼ·bⱼ to each dstᵢ, for three slices of one length. It sums the terms
// themselves, and not their transforms, so a sum of positive terms keeps its relative accuracy.
// Entries that are not finite spoil only the sums from their own place on.
func AddConvolution(dst, a, b []float64) {
	const (
		fewEntries = 32  // up to which a sum of rows is quicker than laying out the matrices
		short      = 256 // up to which length it is slower for any more, as each row is a call
	)
	filled := make([]int, 0, fewEntries)
	for j, v := range b {
		if v == 0 {
			continue
		}
		if len(filled) >= fewEntries && (len(b) <= short || DenseGain*len(filled) > len(b)) {
			convolveDense(dst, a, b)
			return
		}
		filled = append(filled, j)
	}
	const block = 2048 // stays in the cache
	for lo := 0; lo < len(dst); lo += block {
		hi := min(lo+block, len(dst))
		// The entries of b go in fours. Each starts alone, up to where the last of them does.
		for first := 0; first < len(filled) && filled[first] < hi; first += 4 {
			var weights [4]float64
			places := filled[first:min(first+4, len(filled))]
			shared := min(hi, max(lo, places[len(places)-1]))
			for i, j := range places {
				weights[i] = b[j]
				if from := max(lo, j); from < shared {
					Axpy(b[j], a[from-j:shared-j], dst[from:])
				}
			}
			if shared < hi {
				addRows(dst[shared:hi], weights[:len(places)], func(i int) []float64 { return a[shared-places[i]:] })
			}
		}
	}
}

var convolutionRooms = sync.Pool{New: func() any { return new(Room) }}

// convolveDense folds the sums into strips, each of which runs backwards. They are then the product of two matrices that need no
// copying: the rows of one start a strip apart in a, and those of the other one place apart in b reversed.
func convolveDense(dst, a, b []float64) {
	const lead, terms = tileRows * Strip, 32 * Strip // the zeros before a, and the length of a partial sum
	end := len(dst)
	for _, values := range [][]float64{a, b} { // the zeros would carry an infinity backwards, as NaN
		if spoilt := slices.IndexFunc(values[:end], func(v float64) bool { return !(math.Abs(v) < math.Inf(1)) }); spoilt >= 0 {
			end = spoilt
		}
	}
	n := RoundUp(end)
	kept := convolutionRooms.Get().(*Room)
	defer convolutionRooms.Put(kept)
	room := kept.Matrix(1, lead+2*n+Strip+lead).Row(0)
	padded, reversed, sums := room[:lead+n], room[lead+n:][:n+Strip], room[lead+2*n+Strip:]
	copy(padded[lead:], a[:end])
	copy(reversed, b[:end])
	slices.Reverse(reversed[:n])
	for top := 0; top < n; top += lead {
		depth := min(n, top+lead)
		clear(sums)
		for p := 0; p < depth; p += terms {
			rows := operand{padded[lead+top+Strip-depth+p:], Strip, 1}
			inner.tile((depth-top)/Strip, min(terms, depth-p), 1, rows, reversed[n-depth+p:], 1, 1, sums, Strip)
		}
		for i := range min(lead, end-top) {
			dst[top+i] += sums[i^(Strip-1)]
		}
	}
	for i := end; i < len(dst); i++ {
		dst[i] = math.Inf(1)
	}
}
