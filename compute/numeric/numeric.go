// Package numeric holds the small numerical tools that solvers and bounds share: sums of logarithms,
// special functions, searches in one variable, Gauss rules and Chebyshev interpolants.
package numeric

const (
	// Roundoff is the unit roundoff of a float64: the largest relative error of one rounding.
	Roundoff = 0x1p-53
	// Epsilon is the spacing of float64 values just above 1.
	Epsilon = 2 * Roundoff
	// SmallestNormal is where a float64 starts to lose digits.
	SmallestNormal = 0x1p-1022
)
