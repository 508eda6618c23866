package linalg

// wholeStrips is the part of n that the inner loops can take.
func wholeStrips(n int) int { return n &^ (Strip - 1) }

// RoundUp is the least multiple of Strip from n on.
func RoundUp(n int) int { return wholeStrips(n + Strip - 1) }

// Dot is Σ xᵢyᵢ over the length of x.
func Dot(x, y []float64) float64 {
	if len(x) == 0 {
		return 0
	}
	// The roundings of equal terms do not cancel, so the error of a sum can grow with its length. That of sums of halves does not.
	const longestSum = 32 * Strip
	if len(x) > longestSum {
		half := wholeStrips(len(x) / 2)
		return Dot(x[:half], y) + Dot(x[half:], y[half:])
	}
	return inner.dot(x, y[:len(x)])
}

// Axpy adds αx to y.
func Axpy(alpha float64, x, y []float64) {
	if len(x) > 0 {
		inner.axpy(alpha, x, y[:len(x)])
	}
}

// addRows adds weightᵢ·row(i) to y, for one i after another. It takes four at a time, as each pass reads and writes all of y.
func addRows(y, weights []float64, row func(i int) []float64) {
	i, n := 0, len(y)
	for ; i+4 <= len(weights) && n > 0; i += 4 {
		rows := [4][]float64{row(i)[:n], row(i + 1)[:n], row(i + 2)[:n], row(i + 3)[:n]}
		inner.axpyFour([4]float64(weights[i:]), rows, y)
	}
	for ; i < len(weights); i++ {
		Axpy(weights[i], row(i)[:n], y)
	}
}

// Scale multiplies x by α.
func Scale(alpha float64, x []float64) {
	if len(x) > 0 {
		inner.scale(x, alpha, x)
	}
}

// Times stores xᵢyᵢ over the length of x, and returns those. Either may be dst.
func Times(dst, x, y []float64) []float64 {
	if len(x) > 0 {
		inner.times(dst[:len(x)], x, y[:len(x)])
	}
	return dst[:len(x)]
}

// Rotate replaces (x, y) by (cx + sy, cy − sx).
func Rotate(x, y []float64, c, s float64) {
	if len(x) > 0 {
		inner.rotate(x, y[:len(x)], c, s)
	}
}
