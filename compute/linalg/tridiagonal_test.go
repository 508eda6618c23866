package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/numeric"
)

// The orders are past leastOverlapped, so that several sweeps run together.
func TestOverlappedSweepsFindTheEigenvaluesThatLapackDoes(t *testing.T) {
	onEverySet(t, testOverlappedSweeps)
}

func testOverlappedSweeps(t *testing.T, random *rand.Rand) {
	const n = 1001
	for name, entries := range map[string]func(i float64) (d, e float64){
		"random":               func(float64) (float64, float64) { return random.NormFloat64(), random.NormFloat64() },
		"zero diagonal":        func(float64) (float64, float64) { return 0, 1 },
		"nearly the identity":  func(float64) (float64, float64) { return 1, 1e-9 * random.Float64() },
		"Wilkinson's pairs":    func(i float64) (float64, float64) { return math.Abs(i - n/2), 1 },
		"graded":               func(i float64) (float64, float64) { return math.Exp(-i / 5), math.Exp(-i/5) / 3 },
		"graded the other way": func(i float64) (float64, float64) { return math.Exp((i - n) / 5), math.Exp((i-n)/5) / 3 },
		"weakly glued copies": func(i float64) (float64, float64) {
			if math.Mod(i, 6) == 5 {
				return 0, 1e-13
			}
			return 0, 1
		},
	} {
		d, e := make([]float64, n), make([]float64, n)
		for i := range d {
			d[i], e[i] = entries(float64(i))
		}
		want := slices.Clone(d)
		lapack.Dsterf(n, want, slices.Clone(e))
		for columns := range 2 {
			values := slices.Clone(d)
			if err := diagonalise(t.Context(), values, slices.Clone(e), packed(n, columns)); err != nil {
				t.Fatal(name, err)
			}
			slices.Sort(values)
			if gap := floats.Distance(values, want, math.Inf(1)) / floats.Norm(want, math.Inf(1)); !(gap < 3e-14) {
				t.Errorf("%s, with %d columns: the eigenvalues differ by %g of the largest", name, columns, gap)
			}
		}
	}
}

func TestGaussRuleOfTheArcsineLawIsChebyshevs(t *testing.T) {
	for _, n := range []int{1, 2, 7, 300} {
		for _, radius := range []float64{1e-180, 1, 1e180} {
			e := numeric.Tabulate(n, func(int) float64 { return radius / 2 })
			e[0] *= math.Sqrt2
			rule, err := GaussRule(make([]float64, n), e[:n-1])
			if err != nil || len(rule.Nodes) != n {
				t.Fatal(n, radius, err)
			}
			for i, x := range rule.Nodes {
				want := -math.Cos(math.Pi * (float64(i) + 0.5) / float64(n))
				if math.Abs(x/radius-want) > 1e-14 || math.Abs(rule.Weights[i]*float64(n)-1) > 1e-10 {
					t.Fatalf("n = %d, radius %g: node %d is %g with the weight %g, not %g", n, radius, i, x/radius, rule.Weights[i], want)
				}
			}
		}
	}
}

// The first shift is 0, so that the square of the first pivot is subnormal.
func TestASweepSurvivesAPivotThatUnderflows(t *testing.T) {
	values := func(first float64) []float64 {
		d := []float64{2, first, 0.3, 1, 1}
		if err := diagonalise(t.Context(), d, []float64{0, 0.7, 0.6, 1}, Matrix{}); err != nil {
			t.Fatal(err)
		}
		slices.Sort(d)
		return d
	}
	for _, first := range []float64{1e-161, 2e-162, 1e-80, 1e-70} {
		assertClose(t, "the eigenvalues", values(first), values(0), 1e-14)
	}
}
