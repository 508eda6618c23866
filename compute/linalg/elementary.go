package linalg

// These replace each value by a function of it, to a few roundings. The number of values is a positive multiple of Strip.

// SinPi takes z to sin πz, for |z| < 2⁵¹.
func SinPi(z []float64) { inner.sinPi(z[:wholeStrips(len(z))]) }

// Log1p takes z to ln(1 + z), for 0 ≤ z ≤ 10³⁰⁰.
func Log1p(z []float64) { inner.log1p(z[:wholeStrips(len(z))]) }

// ExpMinus takes z ≥ 0 to e^−z, or to 0 where that is below 10⁻¹⁰⁰.
func ExpMinus(z []float64) { plainDecay.Apply(z) }

var plainDecay = Decay{Polynomial: []float64{1}}
