package landmark

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// Modes are the leading eigenfunctions of K_Z, orthonormal under the mesh's rule. They are defined at every point.
type Modes struct {
	// Values are their eigenvalues, descending.
	Values []float64
	// Residual is at least ‖Kφ − λφ‖ in L² for each of them, which is ‖Rφ‖.
	Residual float64

	basis        basis
	coefficients linalg.Matrix // with a column for each
}

// Eigenfunctions finds up to that many. It leaves out those whose eigenvalues are not well above the residual.
func Eigenfunctions(ctx context.Context, k Kernel, rounding float64, mesh Mesh, count int) (*Modes, error) {
	p, err := project(ctx, k, rounding, mesh, new(basis))
	if err != nil {
		return nil, err
	}
	m, rank := &Modes{Residual: p.Norm + p.Noise, basis: p.basis}, len(p.basis.landmarks)
	if rank == 0 {
		return m, nil
	}
	values, vectors, err := linalg.Eigenvectors(ctx, p.matrix(), rank)
	if err != nil {
		return nil, err
	}
	// Rounding spoils orthogonality too, which the residual does not, so it must be further below the eigenvalue.
	const clearOfNoise = 100
	n := 0
	for n < min(count, rank) && values[n] > max(m.Residual, clearOfNoise*p.Noise) {
		floats.Scale(1/math.Sqrt(values[n]), vectors[n*rank:][:rank])
		n++
	}
	if n > 0 {
		m.Values, m.coefficients = slices.Clone(values[:n]), linalg.NewMatrix(p.basis.factor.Order(), n)
		m.coefficients.CopyTransposed(linalg.Square(vectors, rank).View(0, 0, n, rank))
	}
	return m, nil
}

// At lists the values of each eigenfunction at the points.
func (m *Modes) At(ctx context.Context, points [][]float64) ([][]float64, error) {
	const batch = 1024 // points, whose basis takes about 10 MB
	all := numeric.Tabulate(len(m.Values), func(int) []float64 { return make([]float64, 0, len(points)) })
	if len(all) == 0 {
		return nil, nil
	}
	for some := range slices.Chunk(points, batch) {
		basis, err := m.basis.at(ctx, some)
		if err != nil {
			return nil, err
		}
		values := linalg.NewMatrix(len(some), len(all))
		linalg.Multiply(values, 1, basis, m.coefficients, 0)
		for row := range some {
			for i, v := range values.Row(row) {
				all[i] = append(all[i], v)
			}
		}
	}
	return all, nil
}
