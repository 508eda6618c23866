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

// On nearly whole periods the harmonics are nearly orthogonal, so the values are the factor's diagonal. Householder's method
// moved two of them by 0.4% here, in opposite directions, and so kept their product.
func TestASteepFactorThatIsNearlyDiagonal(t *testing.T) {
	const kappa, periods = 2.225338297866941e-05, 2.0000000000690275
	var lines []Line
	for k := 0.0; k <= 195; k++ { // Debye's form of the weights
		root := math.Hypot(k, kappa)
		lines = append(lines, Line{math.Pi * periods * k, root - kappa - k*math.Asinh(k/kappa) - math.Log(root)/2 + min(k, 1)*math.Ln2})
	}
	g, err := harmonics{periods: periods}.harmonicHalf(lines, 1)
	if err != nil {
		t.Fatal(err)
	}
	got, _ := g.logValues(t.Context())
	for i, logD := range g.logD {
		if want := logD + math.Log(g.left.At(i, i)*g.right.At(i, i)); !(math.Abs(got[i]-want) < roundingError) {
			t.Fatalf("value %d is e^%v, want e^%v", i, got[i], want)
		}
	}
}
