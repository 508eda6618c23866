package spectrum_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/spectrumtest"
)

func spectrumOfMatrix(m *mat.SymDense) *spectrum.Spectrum {
	var eigen mat.EigenSym
	eigen.Factorize(m, false)
	var levels []spectrum.Level
	for _, v := range eigen.Values(nil) {
		levels = append(levels, spectrum.Level{LogAxis: math.Log(v) / 2, Mult: 1})
	}
	return spectrum.Exact(spectrum.NewSteps(levels, nil, graded.Proved))
}

// The terms are diagonal with their entries shuffled, or turned at random, so that either of Weyl's inequalities is nearly attained.
func TestSumEnclosesSumsOfMatrices(t *testing.T) {
	const n = 30
	random := rand.New(rand.NewPCG(5, 5))
	for trial := range 12 {
		total, terms := mat.NewSymDense(n, nil), []*spectrum.Spectrum{}
		for range 2 + trial%3 {
			factor, decay, order := mat.NewDense(n, n, nil), 0.3*random.Float64(), random.Perm(n)
			if trial%4 == 0 {
				slices.Sort(order)
			}
			for i := range n {
				for j := range n {
					if i == order[j] || trial%2 == 1 {
						factor.Set(i, j, (1+0.1*random.NormFloat64())*math.Exp(-decay*float64(j)))
					}
				}
			}
			var term mat.SymDense
			term.SymOuterK(1, factor)
			total.AddSym(total, &term)
			terms = append(terms, spectrumOfMatrix(&term))
		}
		s := spectrum.Sum(spectrum.Need{LogAxis: -6}, terms...)
		spectrumtest.Check(t, s, -6, math.Log(mat.Trace(total)))
		spectrumtest.CheckAgree(t, s, spectrumOfMatrix(total), -6)
	}
}

// Twice Brownian motion has twice its eigenvalues. Weyl's upper bound is λ₂ᵢ₋₁ ≤ 2λᵢ, which doubles the count once more.
func TestSumOfEqualTermsHasWeylsOwnGap(t *testing.T) {
	brownian := spectrumtest.Brownian()
	s := spectrum.Sum(spectrum.Need{LogAxis: -20}, spectrum.Exact(brownian), spectrum.Exact(brownian))
	spectrumtest.Check(t, s, -20, 0)
	wantRelative(t, "the lower volume", s.Lower.Volume(-20), brownian.Volume(-20), 1e-9)
	wantRelative(t, "the upper volume", s.Upper.Volume(-20), 2*math.Sqrt2*brownian.Volume(-20), 0.004)
}

func TestSumIsTightWhereAFaintRoughTermDominates(t *testing.T) {
	smooth := spectrum.Exact(spectrumtest.Law(1, func(j float64) float64 { return -j }))
	s := spectrum.Sum(spectrum.Need{LogAxis: -60}, smooth, spectrum.Exact(spectrumtest.Brownian()).Scaled(-40))
	wantRelative(t, "the upper volume", s.Upper.Volume(-60), math.Exp(20)/math.Pi, 0.004)
}

func TestIntersectTakesTheHeadOfOneAndTheTailOfAnother(t *testing.T) {
	truth := spectrumtest.Brownian()
	var bars []spectrum.Bar
	for i := 1.0; i <= 50; i++ {
		bars = append(bars, spectrum.Bar{Lower: truth.LogAxis(i), Estimate: truth.LogAxis(i), Upper: truth.LogAxis(i), Mult: 1})
	}
	rest := spectrum.Remainder{LogAxis: truth.LogAxis(51), LogTrace: truth.LogTail(50), Grade: graded.Numerical}
	head, wide := spectrum.Enclose(bars, rest.Tails(), graded.Numerical), spectrum.Around(truth, 0.3)
	s := spectrum.Intersect(spectrum.Need{LogAxis: -30}, head, wide)
	spectrumtest.Check(t, s, -30, math.Log(0.5))
	spectrumtest.CheckAgree(t, s, spectrum.Exact(truth), -30)
	if s.Upper.LogAxis(50) != truth.LogAxis(50) || s.Lower.LogAxis(50) != truth.LogAxis(50) || s.Lower.Grade(-1) != graded.Numerical {
		t.Errorf("the head is lost: %v to %v, %v", s.Lower.LogAxis(50), s.Upper.LogAxis(50), s.Lower.Grade(-1))
	}
	wantRelative(t, "the deep volume", s.Upper.Volume(-30), wide.Upper.Volume(-30), 1e-9)
	if middle := truth.LogAxis(100); s.Upper.Volume(middle) > min(head.Upper.Volume(middle), wide.Upper.Volume(middle))-1 {
		t.Error("just past the head, the volume is no better than either one's")
	}
}

// The axes e⁻ⁱ fall by a billion nats on the way to this index, and a table must not follow them in small steps.
func TestIntersectReachesAFarIndexInFewSteps(t *testing.T) {
	const index = 1e9
	readings := 0
	law := spectrum.Law{First: 1, Grade: graded.Proved, LogAxis: func(i float64) float64 {
		readings++
		if readings > 2e6 {
			t.Fatal("the table is too long")
		}
		return -i
	}}
	need, exact := spectrum.Need{LogAxis: -10, Index: index}, spectrum.Exact(spectrum.NewSteps(nil, law, graded.Proved))
	s := spectrum.Intersect(need, exact)
	if lower, upper := s.Lower.LogAxis(index), s.Upper.LogAxis(index); !(lower <= -index && -index <= upper && upper-lower < 0.01*index) {
		t.Errorf("ln a is enclosed by [%v, %v], want %v", lower, upper, -index)
	}
	onlyBelow := spectrum.OfTrace(0, 0, graded.Proved)
	onlyBelow.Lower = exact.Lower
	if lower := spectrum.Intersect(need, onlyBelow).Lower.LogAxis(index); !(-1.01*index < lower && lower <= -index) {
		t.Errorf("under a wide upper bound, ln a is at least %v, want %v", lower, -index)
	}
}

// With λₖ = k^−1.1 the sum past n is 10·n^−0.1, to which even the farthest indices of a table add.
func TestATableEndsWithinTheReachOfItsLaws(t *testing.T) {
	slow := spectrum.Exact(spectrumtest.Law(1, func(j float64) float64 { return -0.55 * math.Log(j) }))
	s := spectrum.Intersect(spectrum.Need{LogAxis: spectrum.DeepestAxis}, slow, spectrum.Around(slow.Upper, 0.1))
	const n = 1e250
	want := math.Log(10) - 0.1*math.Log(n)
	if lower, upper := s.Lower.LogTail(n)-want, s.Upper.LogTail(n)-want; !(-0.01 < lower && lower < 1e-8 && -1e-8 < upper && upper < 0.01) {
		t.Errorf("the sides of the tail are off by %v and %v, in its logarithm", lower, upper)
	}
}
