package family

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheSeriesInThePlaneIsTheGeneralOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range []float64{1.001, 1.03, 1.5, 4, 12, 1000} {
		series := newLatticeSeries(2, s)
		quick := series.inPlane().at
		for i := range 2000 {
			scale := []float64{0.5, 0.5, 0.01, 1e-12, 0}[i%5]
			x, y := scale*random.Float64(), scale*random.Float64()
			if got, want := quick(x, y), series.at([]float64{x, y}); !(math.Abs(got-want) < 5e-15*series.diagonal()) {
				t.Fatalf("s = %v: the series at (%v, %v) is %v, want %v", s, x, y, got, want)
			}
		}
	}
}
