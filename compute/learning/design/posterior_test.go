package design

import (
	"math"
	"testing"
)

// The reference is the determinant. The kernel is rough and the design long, so the search expects points, misses some and repeats others.
func TestALongDesignHasTheGainOfItsDeterminant(t *testing.T) {
	const n, noise = 400, 0.7
	for _, spec := range []string{"laplace:d=2,length=0.4", "matern:nu=1.5,length=0.2"} {
		k, _ := solved(t, spec, nil, 0)
		g, err := newGreedy(t.Context(), candidatesOf(k, 1500), n, noise*noise)
		if err != nil {
			t.Fatal(err)
		}
		var points [][]float64
		for _, point := range g.chosen {
			points = append(points, g.points.coordinates[point])
		}
		if got, want := g.Gain(n), directGain(k, points, noise); !(got <= want && math.Abs(got/want-1) < 1e-8) {
			t.Errorf("%s: the gain is %v, and the determinant gives %v", spec, got, want)
		}
	}
}
