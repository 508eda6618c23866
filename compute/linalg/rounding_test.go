package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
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

// A solver returns its error on a matrix with known eigenvalues, as a share of its allowance.
type solver func(t *testing.T, matrix, want []float64) float64

var solvers = map[string]solver{
	"Eigenvalues": func(t *testing.T, matrix, want []float64) float64 {
		got, err := Eigenvalues(t.Context(), matrix, len(want))
		if err != nil {
			t.Fatal(err)
		}
		return floats.Distance(got, want, math.Inf(1)) / EigenvalueError(got)
	},
	"Eigenvectors": func(t *testing.T, matrix, want []float64) float64 {
		n := len(want)
		got, vectors, err := Eigenvectors(t.Context(), matrix, n)
		if err != nil {
			t.Fatal(err)
		}
		q := mat.NewDense(n, n, vectors)
		var residual mat.Dense
		residual.Product(q.T(), mat.NewDiagDense(n, got), q)
		residual.Sub(&residual, mat.NewDense(n, n, matrix))
		return mat.Norm(&residual, 2) / EigenvectorError(got) // the Frobenius norm, which is the larger
	},
	"SingularValues": func(t *testing.T, matrix, want []float64) float64 {
		a := NewMatrix(len(want), len(want))
		a.Copy(Square(matrix, len(want)))
		got, err := SingularValues(t.Context(), a)
		if err != nil {
			t.Fatal(err)
		}
		return floats.Distance(got, want, math.Inf(1)) / SingularValueError(got)
	},
}

// The allowances hold where roundings add up, with room to spare, and are not far above the errors.
func TestAllowancesCoverEqualEntries(t *testing.T) {
	onEverySet(t, func(t *testing.T, _ *rand.Rand) {
		for name, shareUsed := range solvers {
			worst := 0.0
			for _, n := range []int{2, 4, 16, 47, 72, 95, 129, 204, 270} {
				for _, a := range []float64{0.1, 0.5, 0.7, 1} {
					matrix, want := equicorrelated(n, a)
					worst = max(worst, shareUsed(t, matrix, want))
				}
			}
			if !(0.03 < worst && worst < 0.6) {
				t.Errorf("%s used %.3f of its allowance", name, worst)
			}
		}
	})
}
