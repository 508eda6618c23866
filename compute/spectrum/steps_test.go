package spectrum_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mathext"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/spectrumtest"
)

func wantRelative(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s = %.15g, want %.15g", what, got, want)
	}
}

// The references are closed forms: m = ⌈1/(πρ) − ½⌉, Γ for the product and ζ for the tail.
func TestLawOfBrownianMotion(t *testing.T) {
	s := spectrumtest.Brownian()
	wantRelative(t, "m", s.Count(math.Log(1e-3/math.Sqrt2)), 450, 0)
	for _, rho := range []float64{0.5, 0.03, 1e-3, 1e-7, 1e-12, 1e-30, 1e-200} {
		m := math.Ceil(1/(math.Pi*rho) - 0.5)
		logGamma, _ := math.Lgamma(m + 0.5)
		wantRelative(t, "m", s.Count(math.Log(rho)), m, 1e-12)
		wantRelative(t, "V", s.Volume(math.Log(rho)), math.Log(math.SqrtPi)-m*math.Log(math.Pi*rho)-logGamma, 1e-10)
		wantRelative(t, "tail", math.Exp(s.LogTail(m)), mathext.Zeta(2, m+0.5)/math.Pi/math.Pi, 1e-9)
	}
	spectrumtest.Check(t, spectrum.Exact(s), -500, -math.Ln2)
}

func TestSlowAndSteepLaws(t *testing.T) {
	for _, gamma := range []float64{1.0001, 1.5, 7, 401} {
		s := spectrumtest.Law(1, func(j float64) float64 { return -gamma / 2 * math.Log(j) })
		spectrumtest.Check(t, spectrum.Exact(s), -600, math.Log(mathext.Zeta(gamma, 1)))
		wantRelative(t, "ln tail", s.LogTail(1e15), (1-gamma)*math.Log(1e15)-math.Log(gamma-1), 1e-9)
	}
	for _, ratio := range []float64{1e-100, 0.5, 1 - 1e-9} {
		s := spectrumtest.Law(0, func(j float64) float64 { return j * math.Log(ratio) / 2 })
		spectrumtest.Check(t, spectrum.Exact(s), -600, -math.Log(1-ratio))
		for _, n := range []float64{7, 1e4, 1e15, 1e100} {
			wantRelative(t, "ln tail", s.LogTail(n), n*math.Log(ratio)-math.Log(1-ratio), 1e-10)
		}
	}
}

func TestLawWithMultiplicitiesMatchesItsLevels(t *testing.T) {
	law := spectrum.Law{
		Grade:   graded.Proved,
		LogAxis: func(j float64) float64 { return -1.5 * math.Log(j+3) },
		LogMult: func(j float64) float64 { return math.Log(2*j + 1) },
		Through: func(j float64) float64 { return (j + 1) * (j + 1) },
	}
	var head []spectrum.Level
	for j := range 5000 {
		head = append(head, spectrum.Level{LogAxis: law.LogAxis(float64(j)), Mult: float64(2*j + 1)})
	}
	smooth, listed := spectrum.NewSteps(nil, law, graded.Proved), spectrum.NewSteps(head, nil, graded.Proved)
	for logRho := 0.0; logRho > -12; logRho -= 0.173 {
		m := listed.Count(logRho)
		wantRelative(t, "m", smooth.Count(logRho), m, 0)
		wantRelative(t, "V", smooth.Volume(logRho), listed.Volume(logRho), 1e-10)
		wantRelative(t, "ln a", smooth.LogAxis(m), listed.LogAxis(m), 0)
		wantRelative(t, "ln a", smooth.LogAxis(m+1), listed.LogAxis(m+1), 0)
	}
	spectrumtest.Check(t, spectrum.Exact(smooth), -400, math.Log(2*mathext.Zeta(2, 3)-5*mathext.Zeta(3, 3)))
}

func TestTailIsCutDownToTheHeadAndGraded(t *testing.T) {
	law := spectrum.Law{First: 2, LogAxis: func(j float64) float64 { return -math.Log(j) }, Grade: graded.Extrapolated}
	top := math.Log(0.095)
	s := spectrum.NewSteps([]spectrum.Level{{LogAxis: top, Mult: 1}}, law, graded.Proved).GradedBelow(-1, graded.Numerical)
	wantRelative(t, "ln a(10)", s.LogAxis(10), top, 0)
	wantRelative(t, "ln a(11)", s.LogAxis(11), -math.Log(11), 0)
	for logRho, want := range map[float64]graded.Grade{0: graded.Proved, -2: graded.Numerical, -3: graded.Extrapolated} {
		if got := s.Grade(logRho); got != want {
			t.Errorf("grade at %v = %v, want %v", logRho, got, want)
		}
	}
	spectrumtest.Check(t, spectrum.Exact(s), -30, math.NaN())
}

func TestRemainderEnclosesAnySequence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		n, kept, decay := 2+random.IntN(300), random.IntN(3), 3*random.Float64()
		var all []spectrum.Level
		var head []spectrum.Bar
		for i := range n {
			lambda := math.Pow(float64(i+1), -decay)
			all = append(all, spectrum.Level{LogAxis: math.Log(lambda) / 2, Mult: 1})
			if i < kept {
				head = append(head, spectrum.NewBar(lambda, 1e-3, 1e-3))
			}
		}
		truth := spectrum.NewSteps(all, nil, graded.Proved)
		rest := spectrum.Remainder{LogAxis: truth.LogAxis(float64(kept+1)) + 1e-9, LogTrace: truth.LogTail(float64(kept)) + 1e-9,
			Size: float64(random.IntN(2) * (n - kept)), Grade: graded.Proved}
		s := spectrum.Enclose(head, rest.Tails(), graded.Proved)
		spectrumtest.Check(t, s, -20, truth.LogTail(0))
		spectrumtest.CheckAgree(t, s, spectrum.Exact(truth), -20)
		if kept < n && !math.IsNaN(s.Estimate.LogAxis(float64(kept+1))) {
			t.Error("the estimate goes past the head")
		}
	}
}

func TestUnionMatchesOneSortedList(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		var parts [2][]spectrum.Level
		for range 1 + random.IntN(30) {
			side := random.IntN(2) // whole log axes, so that the two sides have ties
			parts[side] = append(parts[side], spectrum.Level{LogAxis: -float64(random.IntN(20)), Mult: float64(1 + random.IntN(9))})
		}
		steps := func(head []spectrum.Level) spectrum.Staircase { return spectrum.NewSteps(head, nil, graded.Proved) }
		union, list := spectrum.Union(steps(parts[0]), steps(parts[1])), steps(append(parts[0], parts[1]...))
		for i := 1.0; i < list.Count(-20)+3; i++ {
			wantRelative(t, "ln a", union.LogAxis(i), list.LogAxis(i), 0)
			wantRelative(t, "tail", math.Exp(union.LogTail(i)), math.Exp(list.LogTail(i)), 1e-13)
		}
		spectrumtest.Check(t, spectrum.Exact(union), -25, list.LogTail(0))
	}
}

// BenchmarkColdLaw has the queries of one L² curve.
func BenchmarkColdLaw(b *testing.B) {
	for b.Loop() {
		s := spectrumtest.Brownian()
		for i := range 10000 {
			logRho := -28 * float64(i) / 10000
			s.LogAxis(s.Count(logRho) + 1)
			s.Volume(logRho)
		}
	}
}

// The reference adds one logarithm at a time. The levels span far more than a float64 does.
func TestTailSumsKeepTheirDigitsOverAnyRange(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for _, fall := range []float64{1e-4, 0.3, 500} {
		for _, logRest := range []float64{math.Inf(-1), -2000 * fall, 0} {
			levels, logAxis := make([]spectrum.Level, 2000), 0.0
			for i := range levels {
				logAxis -= fall * random.Float64()
				levels[i] = spectrum.Level{LogAxis: logAxis, Mult: math.Ceil(math.Exp(float64(i) * random.Float64() / 100))}
			}
			s := spectrum.NewSteps(levels, spectrum.Remainder{LogAxis: logAxis, LogTrace: logRest}, graded.Proved)
			want, ends := s.LogTail(s.Size()), s.Ends()
			for i := len(levels) - 1; i > 0; i-- {
				want = numeric.LogAdd(want, math.Log(levels[i].Mult)+2*levels[i].LogAxis)
				if got := s.LogTail(ends[i-1]); !(math.Abs(got-want) < 1e-12*max(1, -want)) {
					t.Fatalf("fall %v, rest %v: the tail from level %d is %v, and not %v", fall, logRest, i, got, want)
				}
			}
		}
	}
}
