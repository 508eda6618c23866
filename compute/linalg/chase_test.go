package linalg

import (
	"math/rand/v2"
	"runtime"
	"testing"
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
