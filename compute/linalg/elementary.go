package linalg

// These replace each value by a function of it, to a few roundings. The number of values is a positive multiple of Strip.

// SinPi takes z to sin πz, for |z| < 2⁵¹.
func SinPi(z []float64) { inner.sinPi(z[:wholeStrips(len(z))]) }

// Log1p takes z to ln(1 + z), for 0 ≤ z ≤ 10³⁰⁰.
func Log1p(z []float64) { inner.log1p(z[:wholeStrips(len(z))]) }
