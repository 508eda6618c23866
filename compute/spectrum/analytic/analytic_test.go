package analytic

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// checkOverlaps tests that two enclosures meet at every index and volume that the first resolves.
func checkOverlaps(t *testing.T, name any, sharp, other *spectrum.Spectrum) {
	t.Helper()
	const rounding = 1e-9
	n := spectrum.ResolvedCount(sharp)
	if n == 0 {
		t.Fatalf("%+v: nothing is resolved", name)
	}
	for i := 1.0; i <= n; i = math.Ceil(i * 1.002) {
		lo, hi := sharp.Lower.LogAxis(i), sharp.Upper.LogAxis(i)
		if !(other.Lower.LogAxis(i) <= hi+rounding && lo <= other.Upper.LogAxis(i)+rounding) {
			t.Fatalf("%+v: ln a(%g) is in [%v, %v] and in [%v, %v]", name, i, lo, hi, other.Lower.LogAxis(i), other.Upper.LogAxis(i))
		}
		if !(other.Lower.Volume(lo) <= sharp.Upper.Volume(lo-rounding) && sharp.Lower.LogTail(i-1) <= other.Upper.LogTail(i-1)+rounding) {
			t.Fatalf("%+v: the volumes or the tails at the index %g are out of order", name, i)
		}
	}
}

func sharply(t *testing.T, solve func(context.Context, spectrum.Need) (*spectrum.Spectrum, error), logAxis float64) *spectrum.Spectrum {
	t.Helper()
	s, err := solve(t.Context(), spectrum.Need{LogAxis: logAxis})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestDensityBoundsHoldTheSolution(t *testing.T) {
	for name, f := range map[string]Density{
		"Gaussian, σ = 30": {func(w float64) float64 { return math.Log(math.SqrtPi/30) - w*w/3600 }, 60},
		"Cauchy":           {func(w float64) float64 { return math.Log(0.1*math.Pi) - 0.1*w }, 10},
		// This is the gamma density of shape ½, which is infinite at 0.
		"singular": {func(w float64) float64 { return math.Log(0.1*math.Pi/w)/2 - 0.1*w }, 10},
	} {
		s := sharply(t, f.Solve, -20)
		checkOverlaps(t, name, s, f.provedBounds().enclose(nil))
		if math.Abs(s.Estimate.LogTail(0)) > 1e-12 {
			t.Errorf("%s: ln trace = %v, want 0", name, s.Estimate.LogTail(0))
		}
		// A solve that is cut off far too early still encloses the truth.
		head, err := f.band(150).Solve(t.Context(), -5)
		if err != nil {
			t.Fatal(err)
		}
		checkOverlaps(t, name, s, f.provedBounds().enclose(head))
	}
}

// The prolate eigenvalues come from a differential operator, and the others from a Cauchy matrix.
func TestProlateRoutesAgree(t *testing.T) {
	for _, c := range []float64{0.01, 3, 70, 600} {
		p := Prolate{c}
		s := sharply(t, p.Solve, -120)
		checkOverlaps(t, p, s, p.provedBounds().enclose(nil))
		n := 300 + 2*int(c/2)
		nodes, weights := make([]float64, n), make([]float64, n)
		quad.Legendre{}.FixedLocations(nodes, weights, -c, c)
		var lines []Line
		for _, i := range descendingOrder(nodes)[:n/2] {
			lines = append([]Line{{nodes[i], math.Log(weights[i] / c)}}, lines...)
		}
		other, err := Passband{lines, lines, math.Inf(-1), math.Inf(-1)}.Solve(t.Context(), -120)
		if err != nil {
			t.Fatal(err)
		}
		checkOverlaps(t, p, other, s)
	}
}

func TestProlateBoundsHoldAtTheLargestBandwidth(t *testing.T) {
	p := Prolate{mostBandwidth}
	checkOverlaps(t, p, sharply(t, p.Solve, -230), p.provedBounds().enclose(nil))
}

// The references are Slepian's eigenvalues on either side of 2c/π, from the Legendre matrix in SciPy.
func TestProlateBoundsPastTheSolverHoldAndAreNumerical(t *testing.T) {
	const c = 150_000
	s := sharply(t, Prolate{c}.Solve, -15)
	for i, slepian := range map[float64]float64{
		95492: 0.7213888015538548, 95494: 0.41448125318257967, 95473: 0.9999997081066148, 95523: 1.9308810865695188e-10,
	} {
		if want := math.Log(slepian*math.Pi/(2*c)) / 2; !(s.Lower.LogAxis(i) <= want && want <= s.Upper.LogAxis(i)) {
			t.Errorf("ln a(%v) is %v, outside [%v, %v]", i, want, s.Lower.LogAxis(i), s.Upper.LogAxis(i))
		}
	}
	narrow := Density{func(w float64) float64 { return math.Log(1e-5*math.Pi) - 1e-5*w }, 1e5}
	for _, side := range []spectrum.Staircase{s.Lower, s.Upper, narrow.provedBounds().enclose(nil).Upper} {
		if grade := side.Grade(0); grade != graded.Numerical {
			t.Errorf("the grade is %v", grade)
		}
	}
}

func TestPeriodicBoundsHoldTheSolution(t *testing.T) {
	// The Poisson kernel, with cₖ = q^|k|·(1 − q)/(1 + q), stands in for the circle.
	const q = 0.6
	law := spectrum.Law{
		First: 1, Grade: graded.Proved,
		LogAxis: func(k float64) float64 { return (k*math.Log(q) + math.Log((1-q)/(1+q))) / 2 },
		LogMult: func(float64) float64 { return math.Ln2 }, Through: func(k float64) float64 { return 2 * k },
	}
	circle := spectrum.Exact(spectrum.NewSteps([]spectrum.Level{{LogAxis: law.LogAxis(0), Mult: 1}}, law, graded.Proved))
	for _, periods := range []float64{0.07, 0.5, 0.99, 1.01, 2.5, 1000.5} {
		p := Periodic{Kappa: 1, Periods: periods, Circle: circle}
		checkOverlaps(t, periods, sharply(t, p.Solve, -15), p.harmonics().provedBounds().enclose(nil))
	}
}

func TestPolynomialBoundsHoldTheSolution(t *testing.T) {
	for _, p := range []Polynomial{
		{1, -1, 1, 30, 1}, {1, -1, 1, 3, 60}, {0, -2, 2, 4, 12}, {0.1, 0, 1, 2, 20},
		{5, -0.1, 0.3, 8, 2}, {2, 3, 4, 4, 3}, {0, 0, 1, 5, 3}, {0, 1, 2, 1, 30},
	} {
		checkOverlaps(t, p, sharply(t, p.Solve, 0), p.provedBounds())
	}
}

// Under x·y the functions v·x, with v orthogonal to the diagonal of the cube, have the variance of a coordinate as their eigenvalue.
func TestPolynomialBoundsThatMeetStillEnclose(t *testing.T) {
	want := -math.Log(12) / 2
	for lo := 100.0; lo < 1e4; lo += 700 {
		s := Polynomial{Lo: lo, Hi: lo + 1, Degree: 1, Dim: 900}.provedBounds()
		if lower, upper := s.Lower.LogAxis(2), s.Upper.LogAxis(2); !(lower < want && want < upper && upper-lower < 1e-10) {
			t.Errorf("from %v: ln a₂ is %v, but its bracket is [%v, %v]", lo, want, lower, upper)
		}
	}
}

func TestRandomPolynomialBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 60 {
		hi := math.Exp(random.NormFloat64())
		p := Polynomial{
			Offset: float64(random.IntN(2)) * math.Exp(2*random.NormFloat64()), Lo: hi * float64(random.IntN(5)-3) / 2, Hi: hi,
			Degree: 1 + random.IntN(4), Dim: 1 + random.IntN(4),
		}
		checkOverlaps(t, p, sharply(t, p.Solve, 0), p.provedBounds())
	}
}

// The reference is Karnik, Romberg and Davenport's bound as docs/spectra-smooth.md states it. It has a factor of 100 to spare.
func TestProlateCountIsItsStatement(t *testing.T) {
	for _, c := range []float64{0.3, 50, 1e5} {
		n, b := math.Ceil(2*c/math.Pi), 2/(math.Pi*math.Pi)*math.Log(100*c/math.Pi+25)
		logBound := func(k float64) float64 { return math.Ln10 - (k-n-7)/b }
		for _, logSmall := range []float64{-0.5, -7, -300} {
			if count := prolateCount(c, logSmall); logBound(count+1) > logSmall || logBound(count) <= logSmall {
				t.Errorf("c = %v: the bound passes e^%v elsewhere than after %v", c, logSmall, count)
			}
		}
	}
}

// Waves of whole periods are eigenfunctions. If what is cut off repeats one of them, it adds its whole norm to that eigenvalue.
func TestWhatIsCutOffWidensTheBars(t *testing.T) {
	const kept, cut = 0.1, 1e-4
	lines := []Line{{0, math.Log(1 - kept - cut)}, {math.Pi, math.Log(kept)}}
	s, err := Passband{lines, lines, math.Log(cut / 2), math.Log(cut)}.Solve(t.Context(), -10)
	if err != nil {
		t.Fatal(err)
	}
	if got := math.Exp(2*s.Upper.LogAxis(2)) / ((kept + cut) / 2); got < 1 || got > 1+1e-4 {
		t.Errorf("the upper bound is %v times the eigenvalue", got)
	}
}
