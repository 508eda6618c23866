package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/numeric"
)

// These allowances are measured, and are not theorems: the provable bounds grow like n², and would cost most of the digits.
// The errors are largest where entries are equal, as in a matrix of ones, since their roundings add up where others cancel.

// EigenvalueError bounds the error in each of the values that Eigenvalues or Resolvent found.
// The error grows with the length of the sums, which the reduction to a band keeps short. The most seen is 35 units.
func EigenvalueError(values []float64) float64 {
	n := float64(len(values))
	return (8 + min(n, 2*Strip) + math.Sqrt(n)) * roundingUnit(values)
}

// EigenvectorError bounds the norm of the difference between a matrix and the one that has the values and vectors that
// Eigenvectors found. Its reduction has sums of length n, and the most seen is 0.41n units, or 11 at small orders.
func EigenvectorError(values []float64) float64 {
	return (16 + float64(len(values))) * roundingUnit(values)
}

// roundingUnit is one rounding of the Frobenius norm of a matrix with the given eigenvalues.
func roundingUnit(values []float64) float64 { return numeric.Epsilon * floats.Norm(values, 2) }

// SingularValueError bounds the error in each of the values that SingularValues found.
// Its reduction has sums of length n too, and the most seen is n/9 roundings of the largest.
func SingularValueError(values []float64) float64 {
	n := float64(len(values))
	return (4 + math.Sqrt(n) + n/4) * numeric.Epsilon * values[0]
}
