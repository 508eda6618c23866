package linalg

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// The whole of each array is compared, so a write past the end shows.
func TestVectorsOfEveryLength(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		const room = 80
		for n := range room - 8 {
			x, y := normals(rng, room), normals(rng, room)
			gotX, gotY, dot := slices.Clone(x), slices.Clone(y), 0.0
			for i := range n {
				dot += x[i] * y[i]
			}
			assertClose(t, fmt.Sprint("dot of ", n), []float64{Dot(x[:n], y)}, []float64{dot}, 1e-13)
			Axpy(3, gotX[:n], gotY)
			Scale(-2, gotX[:n])
			Rotate(gotX[:n], gotY, 0.6, 0.8)
			Times(gotY, gotX[:n], gotY)
			for i := range n {
				u, v := -2*x[i], y[i]+3*x[i]
				x[i], y[i] = 0.6*u+0.8*v, 0.6*v-0.8*u
				y[i] *= x[i]
			}
			assertClose(t, fmt.Sprint("length ", n), append(gotX, gotY...), append(x, y...), 1e-13)
		}
	})
}

func TestAddRowsRoundsAsAxpyDoes(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		const room = 80
		for n := range room - 8 {
			weights, rows, want := normals(rng, n%11), normals(rng, 11*room), normals(rng, room)
			got, row := slices.Clone(want), func(i int) []float64 { return rows[i*room:] }
			addRows(got[:n], weights, row)
			for i, weight := range weights {
				Axpy(weight, row(i)[:n], want)
			}
			assertClose(t, fmt.Sprint("length ", n), got, want, 0)
		}
	})
}
