package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// equicorrelated has ones on its diagonal and a elsewhere. Its eigenvalues are 1 + (n − 1)a, and 1 − a.
func equicorrelated(n int, a float64) (matrix, values []float64) {
	matrix, values = slices.Repeat([]float64{a}, n*n), slices.Repeat([]float64{1 - a}, n)
	for i := range n {
		matrix[i*n+i] = 1
	}
	values[0] = math.FMA(float64(n-1), a, 1)
	return matrix, values
}

// The allowances hold where roundings add up, with half to spare, and are not far above the errors.
func TestAllowancesCoverEqualEntries(t *testing.T) {
	onEverySet(t, func(t *testing.T, _ *rand.Rand) {
		var worstValues, worstVectors float64 // the largest shares of the allowances that were used
		for _, n := range []int{2, 4, 16, 47, 72, 95, 129, 204, 270} {
			for _, a := range []float64{0.1, 0.5, 0.7, 1} {
				matrix, want := equicorrelated(n, a)
				got, err := Eigenvalues(t.Context(), matrix, n)
				if err != nil {
					t.Fatal(err)
				}
				worstValues = max(worstValues, floats.Distance(got, want, math.Inf(1))/EigenvalueError(got))
				if got, _, err = Eigenvectors(t.Context(), matrix, n); err != nil {
					t.Fatal(err)
				}
				worstVectors = max(worstVectors, floats.Distance(got, want, math.Inf(1))/EigenvectorError(got))
			}
		}
		for name, share := range map[string]float64{"Eigenvalues": worstValues, "Eigenvectors": worstVectors} {
			if !(0.03 < share && share < 0.5) {
				t.Errorf("%s used %.3f of its allowance", name, share)
			}
		}
	})
}
