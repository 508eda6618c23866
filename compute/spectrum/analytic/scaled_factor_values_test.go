package analytic

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// The matrix is a random rotation of orthogonal rows with known lengths, in clusters 10⁶ apart. Each
// row is mixed with the others in proportion to the shorter's length, so that rounding loses none.
func TestSmallValuesSurviveClusters(t *testing.T) {
	const n = 90
	random := rand.New(rand.NewPCG(5, 6))
	a, want := mat.NewDense(n, n, nil), make([]float64, n)
	for i := range n {
		want[i] = math.Pow(1e-6, float64(i/18)) / float64(1+i%18/6)
		a.Set(i, i, want[i])
	}
	rotate := func(x, y mat.MutableVector, angle float64) {
		sin, cos := math.Sincos(angle)
		for k := range n {
			u, v := x.AtVec(k), y.AtVec(k)
			x.SetVec(k, cos*u+sin*v)
			y.SetVec(k, cos*v-sin*u)
		}
	}
	for range 1000 {
		if i, j := random.IntN(n), random.IntN(n); i < j {
			rotate(a.RowView(i).(*mat.VecDense), a.RowView(j).(*mat.VecDense), random.Float64()*want[j]/want[i])
			rotate(a.ColView(i).(*mat.VecDense), a.ColView(j).(*mat.VecDense), random.Float64())
		}
	}
	byJacobi, err := jacobi{rows: alignedCopy(a)}.values(t.Context())
	bySplitting, _, ok := scaledFactor{}.splitValues(t.Context(), a, want)
	if err != nil || !ok {
		t.Fatal(err, ok)
	}
	for i := range n {
		if !(max(math.Abs(byJacobi[i]/want[i]-1), math.Abs(bySplitting[i]/want[i]-1)) < 1e-12) {
			t.Errorf("value %d is %v by Jacobi's method and %v by splitting, and not %v", i, byJacobi[i], bySplitting[i], want[i])
		}
	}
}
