package linalg

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestTheChaseGivesOneResultOnAnyNumberOfCores(t *testing.T) {
	const n = 6*orderPerCore + 5
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	s, rng := NewSymmetric(n), rand.New(rand.NewPCG(1, 2))
	for i := range n {
		copy(s.Row(i), normals(rng, Strip+1))
	}
	var want []float64
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		d, e, err := bandOf(s).tridiagonalise(t.Context(), Matrix{})
		if err != nil {
			t.Fatal(err)
		}
		if want == nil {
			want = append(d, e...)
		}
		assertClose(t, "the tridiagonal matrix", append(d, e...), want, 0)
	}
}

// An orthogonal similarity that takes B to T and x to y keeps the moments xᵀBᵏx = yᵀTᵏy. The orders end in every slot.
func TestTheChaseKeepsTheMomentsOfAVector(t *testing.T) {
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for n := 1; n <= 3*Strip+2; n++ {
			b, tridiagonal, x, y := NewSymmetric(n), NewSymmetric(n), normals(rng, n), NewMatrix(1, n+Strip)
			for i := range n {
				copy(b.Row(i), normals(rng, Strip+1))
				Scale(0.1, b.Row(i)) // for a norm near 1
			}
			copy(y.Row(0), x)
			d, e, err := bandOf(b).tridiagonalise(t.Context(), y)
			if err != nil {
				t.Fatal(err)
			}
			for i := range n {
				copy(tridiagonal.Row(i), []float64{d[i], e[i]})
			}
			assertClose(t, fmt.Sprint("the moments at order ", n), moments(tridiagonal, y.Row(0)[:n]), moments(b, x), 1e-12)
		}
	})
}

func moments(s Symmetric, x []float64) (moments []float64) {
	a, start := mat.NewDense(s.Order, s.Order, s.Full().Data), mat.NewVecDense(s.Order, x)
	for power := mat.VecDenseCopyOf(start); len(moments) < 5; power.MulVec(a, power) {
		moments = append(moments, mat.Dot(start, power))
	}
	return moments
}
