package round

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/exact"
	"github.com/entroscope/entroscope/compute/spectrum/spectrumtest"
)

func each(d int, v float64) []float64 { return slices.Repeat([]float64{v}, d) }

func solved(t testing.TB, solve spectrum.Solver, logAxis, effort float64) *spectrum.Spectrum {
	s, err := solve(t.Context(), spectrum.Need{LogAxis: logAxis, Effort: effort})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// isNarrow checks that V is enclosed to 1%.
func isNarrow(t *testing.T, s *spectrum.Spectrum, logAxis float64) {
	t.Helper()
	if lower, upper := s.Lower.Volume(logAxis), s.Upper.Volume(logAxis); !(upper < 1.01*lower) {
		t.Errorf("V is %v to %v", lower, upper)
	}
}

func TestTheGaussianUnderTheNormalMeasureFarBelowRounding(t *testing.T) {
	const logAxis = -35 // λ is 10⁻³⁰
	for _, d := range []int{1, 2, 7, 300} {
		sigma, sd := 0.3/math.Sqrt(float64(d)), 1.5
		s := solved(t, Mixture{mixture.Gaussian{Weight: 1, Rates: each(d, sigma*sigma)}, Measure{d, sd, true}}.Solver(), logAxis, 0)
		logC, logQ := exact.GaussianNormalLaw(sigma * sd)
		spectrumtest.CheckAgree(t, s, exact.GeometricPower(logC, logQ, d), logAxis)
		isNarrow(t, s, logAxis)
		if bar, _ := s.Degrees.At(1, 3); math.Abs(bar.Estimate-float64(d)*logC-7*logQ) > 1e-6 {
			t.Errorf("d = %d: the fourth axis of degree 1 is %+v", d, bar)
		}
	}
}

// The deepest axes err by rounding, on which two sizes may agree by chance.
func TestEveryResolvedAxisHoldsTheClosedForm(t *testing.T) {
	// Another processor rounds differently, so each must hold with some room.
	const mostShare = 0.6
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		d, rate := 1+random.IntN(12), math.Exp(-1-3*random.Float64())
		s := solved(t, Mixture{mixture.Gaussian{Weight: 1, Rates: each(d, rate)}, Measure{d, 1, true}}.Solver(), -100, 0)
		logC, logQ := exact.GaussianNormalLaw(math.Sqrt(rate))
		for k := range 150 {
			for n := range 50 {
				want := float64(d)*logC + float64(k+2*n)*logQ
				bar, _ := s.Degrees.At(float64(k), n)
				if bar.Mult > 0 && (want > bar.Upper || math.Abs(want-bar.Estimate) > mostShare*(bar.Upper-bar.Estimate)) {
					t.Fatalf("d = %d, rate %v: axis %d of degree %d is %v, against %+v", d, rate, n, k, want, bar)
				}
			}
		}
	}
}

// The waves and the values share no step but the comparison of their sizes.
func TestWavesAndValuesAgree(t *testing.T) {
	for _, on := range []Measure{{2, 1, false}, {9, 1, false}, {1, 0.5, true}, {4, 0.7, true}} {
		t.Run(fmt.Sprint(on), func(t *testing.T) {
			waves := solved(t, Mixture{mixture.Matern(1.5, each(on.dim, math.Sqrt(3))), on}.Solver(), -25, 0.5)
			values := solved(t, Profile{
				Value: func(r float64) float64 { return (1 + r) * math.Exp(-r) },
				Cusp:  func(float64) (float64, bool) { return 3, true }, On: on,
			}.Solve, -25, 0.5)
			spectrumtest.CheckAgree(t, waves, values, -25)
			spectrumtest.CheckBelow(t, waves.Lower, waves.Upper, -25)
			isNarrow(t, waves, -6)
			isNarrow(t, values, -6)
			if values.Upper.Grade(-25) != graded.Extrapolated || values.Upper.Grade(-4) != graded.Numerical {
				t.Errorf("the grades are %v and %v", values.Upper.Grade(-4), values.Upper.Grade(-25))
			}
			// Far out, both laws hold the limit, which neither of them uses.
			d, i := float64(on.dim), math.Pow(1e8, float64(on.dim))
			logFactor := d/2*math.Log(4*math.Pi) + math.Log(math.Gamma(1.5+d/2)/math.Gamma(1.5))
			limit := on.LogPowerScale(logFactor, 1.5+d/2) - (1.5/d+0.5)*math.Log(i)
			for _, s := range []*spectrum.Spectrum{waves, values} {
				if !(s.Lower.LogAxis(i) <= limit && limit <= s.Upper.LogAxis(i)) || math.Abs(waves.Estimate.LogAxis(i)-limit) > 0.005 {
					t.Errorf("ln a is %v to %v, and its limit %v", s.Lower.LogAxis(i), s.Upper.LogAxis(i), limit)
				}
			}
		})
	}
}

// What a short head extrapolates must hold what a longer one computes.
func TestTheLawHoldsWhatALongerHeadResolves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(lo, hi float64) float64 { return lo * math.Pow(hi/lo, random.Float64()) }
	for i := range 8 {
		on := Measure{int(between(2, 12)), 1, i%2 == 0}
		kernel := mixture.Sum{mixture.Matern(between(0.25, 8), each(on.dim, between(0.2, 5)))}
		if i >= 4 {
			kernel = append(kernel, mixture.Times(between(1e-10, 1), mixture.Matern(0.5, each(on.dim, 1))))
		}
		solve := Mixture{kernel, on}.Solver()
		long := solved(t, solve, -100, 0.7)
		spectrumtest.CheckAgree(t, solved(t, solve, -100, 0.3), long, -30)
		if long.Unextrapolated == nil {
			t.Errorf("draw %d has no law", i)
		}
	}
}

func TestAFaintRoughTermIsResolvedUnderASmoothOne(t *testing.T) {
	on, faint := Measure{2, 1, false}, mixture.Times(1e-20, mixture.Matern(0.5, each(2, 1)))
	sum := solved(t, Mixture{mixture.Sum{mixture.Gaussian{Weight: 1, Rates: each(2, 1)}, faint}, on}.Solver(), -40, 0)
	alone := solved(t, Mixture{faint, on}.Solver(), -40, 0.3)
	isNarrow(t, sum, -28)
	if got, want := sum.Estimate.Volume(-40), alone.Estimate.Volume(-40); math.Abs(got/want-1) > 0.01 {
		t.Errorf("V is %v, and that of the faint term %v", got, want)
	}
}

func TestTheLawFollowsARoughTermThatTakesOverVeryDeep(t *testing.T) {
	on, faint := Measure{1, 1, true}, mixture.Times(1e-60, mixture.Matern(0.1, each(1, 1)))
	sum := solved(t, Mixture{mixture.Sum{mixture.Matern(0.5, each(1, 1)), faint}, on}.Solver(), -230, 0.3)
	alone := solved(t, Mixture{faint, on}.Solver(), -230, 0.3)
	if got, least := sum.Upper.LogAxis(1e100), alone.Lower.LogAxis(1e100); !(least <= got && got < least+0.1) {
		t.Errorf("ln a is at most %v, and that of the faint term at least %v", got, least)
	}
}

func TestASpikeBetweenTheNodesIsNotLost(t *testing.T) {
	const rate = 1e9 // the spike's eigenvalues are 1/rate, as many as its trace allows
	value := func(r float64) float64 { return math.Exp(-r*r) + math.Exp(-rate*r*r) }
	s := solved(t, Profile{Value: value, On: Measure{2, 1, false}}.Solve, -12, 0.5)
	if got := math.Exp(2 * s.Upper.LogAxis(1e6)); got < 0.99/rate {
		t.Errorf("the millionth eigenvalue is at most %v", got)
	}
}

func TestAFunctionThatIsNoKernelIsRefused(t *testing.T) {
	_, err := Profile{Value: func(r float64) float64 { return math.Exp(-math.Pow(r, 4)) }, On: Measure{3, 1, false}}.Solve(
		t.Context(), spectrum.Need{LogAxis: -5})
	if _, ok := errors.AsType[*spectrum.IndefiniteError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestPolynomialsHaveTheirRankAndTrace(t *testing.T) {
	for _, p := range []Polynomial{{1, 1, 2}, {0, 6, 3}, {0.5, 20, 4}, {3, 100, 30}} {
		s := solved(t, p.Solve, -30, 0)
		trace, d := 0.0, float64(p.D) // the mean of (c + |x|²)ᵖ
		binomial := 1.0
		for a := range p.Degree + 1 {
			trace += binomial * math.Pow(p.Offset, float64(p.Degree-a)) * d / (d + 2*float64(a))
			binomial *= float64(p.Degree-a) / float64(a+1)
		}
		spectrumtest.Check(t, s, -30, math.Log(trace))
		if gap := s.Upper.LogTail(0) - s.Lower.LogTail(0); gap > 1e-8 {
			t.Errorf("%v: the trace is open by %v", p, gap)
		}
	}
	if rank := solved(t, Polynomial{0, 6, 3}.Solve, -30, 0).Upper.Count(math.Inf(-1)); rank != 28 {
		t.Errorf("the homogeneous sextics in three variables number %v", rank)
	}
}

// BenchmarkLargest solves as deep as each method goes.
func BenchmarkLargest(b *testing.B) {
	for _, on := range []Measure{{2, 1, false}, {20, 1, false}, {2, 1, true}, {20, 1, true}} {
		for name, solve := range map[string]spectrum.Solver{
			"matern":  Mixture{mixture.Matern(0.5, each(on.dim, 1)), on}.Solver(),
			"rq":      Mixture{mixture.RationalQuadratic(1, each(on.dim, 0.2)), on}.Solver(),
			"profile": Profile{Value: func(r float64) float64 { return math.Exp(-r) }, On: on}.Solve,
		} {
			b.Run(fmt.Sprint(name, on), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					solved(b, solve, -200, 0)
				}
			})
		}
	}
}

func TestADensityLosesNothingBetweenTwoFrequencies(t *testing.T) {
	f := Measure{dim: 5, unit: 1}.densityOf(mixture.Matern(0.8, each(5, 0.3)).Rule(mixture.Accuracy{Relative: 1e-12, Omitted: 1e-100}))
	for lo := 1e-3; lo < 1e4; lo *= 3 {
		part := f.between(lo, 2*lo)
		for _, omega := range []float64{lo, 1.1 * lo, 1.9 * lo, 2 * lo} {
			if got, want := part.log(omega), f.log(omega); got != want || len(part.terms) > len(f.terms)/2 {
				t.Errorf("at ω = %v, %d of the %d terms give %v, and all of them %v", omega, len(part.terms), len(f.terms), got, want)
			}
		}
	}
}
