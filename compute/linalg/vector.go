package linalg

// wholeStrips is the part of n that the inner loops can take.
func wholeStrips(n int) int { return n &^ (Strip - 1) }

// RoundUp is the least multiple of Strip from n on.
func RoundUp(n int) int { return wholeStrips(n + Strip - 1) }

// Dot is Σ xᵢyᵢ over the length of x.
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	n := wholeStrips(len(x))
	sum := portable{}.dot(x[n:], y[n:])
	if n > 0 {
		sum += inner.dot(x[:n], y)
	}
	return sum
}

// Axpy adds αx to y.
func Axpy(alpha float64, x, y []float64) {
	y = y[:len(x)]
	n := wholeStrips(len(x))
	if n > 0 {
		inner.axpy(alpha, x[:n], y)
	}
	portable{}.axpy(alpha, x[n:], y[n:])
}

// Scale multiplies x by α.
func Scale(alpha float64, x []float64) {
	n := wholeStrips(len(x))
	if n > 0 {
		inner.scale(x, alpha, x[:n])
	}
	for i := n; i < len(x); i++ {
		x[i] *= alpha
	}
}

// Rotate replaces (x, y) by (cx + sy, cy − sx).
func Rotate(x, y []float64, c, s float64) {
	y = y[:len(x)]
	n := wholeStrips(len(x))
	if n > 0 {
		inner.rotate(x[:n], y, c, s)
	}
	portable{}.rotate(x[n:], y[n:], c, s)
}
