package gaussians

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/exact"
	"github.com/entroscope/entroscope/compute/spectrum/spectrumtest"
)

func solve(t testing.TB, o Operator, eps float64) *spectrum.Spectrum {
	t.Helper()
	s, err := o.Solve(t.Context(), spectrum.Need{LogAxis: math.Log(eps)})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func maternOnCube(nu, length float64, d int) Operator {
	return Operator{mixture.Matern(nu, slices.Repeat([]float64{length}, d)), domain.Cube{Lo: -1, Hi: 1, D: d}.Marginals()}
}

// capped is Σ min(λᵢ, ρ²), of which every concave sum is a mixture.
func capped(s spectrum.Staircase, logRho float64) float64 {
	m := s.Count(logRho)
	return m*math.Exp(2*logRho) + math.Exp(s.LogTail(m))
}

// checkTruth tests that s encloses the true spectrum, and that at ε its volumes and its concave sums are within a ratio of it.
func checkTruth(t *testing.T, s *spectrum.Spectrum, truth spectrum.Staircase, eps, ratio float64) {
	t.Helper()
	logEps := math.Log(eps)
	spectrumtest.Check(t, s, logEps, truth.LogTail(0))
	spectrumtest.CheckAgree(t, s, spectrum.Exact(truth), logEps)
	for logRho := 0.0; logRho > logEps; logRho -= 0.07 {
		if lo, want, hi := capped(s.Concave.Lower, logRho), capped(truth, logRho), capped(s.Concave.Upper, logRho); lo > want || want > hi {
			t.Errorf("Σ min(λ, ρ²) at ln ρ = %.2f is %v, outside [%v, %v]", logRho, want, lo, hi)
		}
		if lo, want, hi := s.Lower.Volume(logRho), truth.Volume(logRho), s.Upper.Volume(logRho); lo > want || want > hi {
			t.Errorf("V at ln ρ = %.2f is %v, outside [%v, %v]", logRho, want, lo, hi)
		}
	}
	volumes, sums := s.Upper.Volume(logEps)/s.Lower.Volume(logEps), capped(s.Concave.Upper, logEps)/capped(s.Concave.Lower, logEps)
	if !(volumes <= ratio && sums <= ratio) {
		t.Errorf("the bounds on V are in the ratio %.4f, and those on the sums %.4f, which should be below %v", volumes, sums, ratio)
	}
}

// onProductOf finds every eigenvalue of a radial kernel under a product of rules, from the whole matrix.
func onProductOf(t *testing.T, rules []numeric.Rule, profile func(r float64) float64, lengths []float64) spectrum.Staircase {
	points, weights := [][]float64{nil}, []float64{1}
	for axis, rule := range rules {
		var longer [][]float64
		var products []float64
		for i, point := range points {
			for q, x := range rule.Nodes {
				longer, products = append(longer, append(slices.Clip(point), x/lengths[axis])), append(products, weights[i]*rule.Weights[q])
			}
		}
		points, weights = longer, products
	}
	n := len(points)
	matrix := make([]float64, n*n)
	for i := range n {
		for j := i; j < n; j++ {
			matrix[i*n+j] = math.Sqrt(weights[i]*weights[j]) * profile(floats.Distance(points[i], points[j], 2))
		}
	}
	values, err := linalg.Eigenvalues(t.Context(), matrix, n)
	if err != nil {
		t.Fatal(err)
	}
	var levels []spectrum.Level
	for _, value := range values {
		levels = append(levels, spectrum.Level{LogAxis: logRoot(value), Mult: 1})
	}
	return spectrum.NewSteps(levels, nil, graded.Proved)
}

func TestDiscreteMeasuresAgainstTheWholeMatrix(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial, sizes := range [][]int{{4, 4, 4, 4}, {7, 5, 6}, {15, 15}, {3, 3, 3, 3, 3}, {6, 1, 9}, {2, 2, 2, 2, 2, 2, 2, 2}} {
		var o Operator
		var rules []numeric.Rule
		var lengths []float64
		for axis, size := range sizes {
			if axis > 0 && size == sizes[axis-1] {
				o.Measures, lengths = append(o.Measures, o.Measures[axis-1]), append(lengths, lengths[axis-1])
			} else {
				points := numeric.Tabulate(size, func(i int) float64 { return (float64(i) + random.Float64()/2) / float64(size) })
				weights := numeric.Tabulate(size, func(int) float64 { return 0.2 + random.Float64() })
				o.Measures, lengths = append(o.Measures, domain.DiscreteMarginal(points, weights)), append(lengths, 0.5+random.Float64())
			}
			rules = append(rules, o.Measures[axis].Rule(0))
		}
		profile := func(r float64) float64 { return (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r) }
		o.Kernel = mixture.Matern(1.5, lengths)
		if trial%2 == 1 {
			o.Kernel, profile = mixture.RationalQuadratic(0.3, lengths), func(r float64) float64 { return math.Pow(1+r*r/0.6, -0.3) }
		}
		t.Run(fmt.Sprint(sizes), func(t *testing.T) {
			checkTruth(t, solve(t, o, 3e-3), onProductOf(t, rules, profile, lengths), 3e-3, 1.35)
		})
	}
}

// Gauss's rule converges geometrically for this kernel, so its matrix has the operator's eigenvalues to far more digits than are tested.
func TestRationalQuadraticOnABoxAgainstNystrom(t *testing.T) {
	lengths, uniform := []float64{1.5, 4}, domain.UniformMarginal(2)
	lopsided := *uniform
	lopsided.Symmetric = false // which solves the even and the odd functions together
	rule := numeric.GaussLegendre(18, -1, 1)
	floats.Scale(0.5, rule.Weights)
	truth := onProductOf(t, []numeric.Rule{rule, rule}, func(r float64) float64 { return math.Pow(1+r*r/4, -2) }, lengths)
	checkTruth(t, solve(t, Operator{mixture.RationalQuadratic(2, lengths), []*domain.Marginal{uniform, &lopsided}}, 1e-5), truth, 1e-5, 1.2)
}

// The second is so narrow that most of its terms are bounded by their spectral densities.
func TestLaplaceOnAnIntervalAgainstItsClosedForm(t *testing.T) {
	checkTruth(t, solve(t, maternOnCube(0.5, 1, 1), 2e-2), exact.Laplace(2).Lower, 2e-2, 1.2)
	checkTruth(t, solve(t, maternOnCube(0.5, 0.02, 1), 4e-2), exact.Laplace(100).Lower, 4e-2, 1.2)
}

// For one term all three inequalities are equalities, so any error on the tight side shows.
func TestOneGaussianIsNearlyExact(t *testing.T) {
	for _, c := range []struct {
		sigma float64
		d     int
	}{{0.7, 1}, {0.3, 6}, {0.1, 100}} {
		rates := slices.Repeat([]float64{c.sigma * c.sigma}, c.d)
		o := Operator{mixture.Gaussian{Weight: 1, Rates: rates}, domain.Normal{SD: 1, D: c.d}.Marginals()}
		logC, logQ := exact.GaussianNormalLaw(c.sigma)
		checkTruth(t, solve(t, o, 1e-8), exact.GeometricPower(logC, logQ, c.d).Lower, 1e-8, 1.01)
	}
}

func TestSpectralDensityMajorisesTheEigenvalues(t *testing.T) {
	for _, measure := range []*domain.Marginal{domain.UniformMarginal(3), domain.NormalMarginal(0.2)} {
		const rate, step = 60, 0.01
		a, s := axis{Marginal: measure}, solver{phase: mostPhase}
		solved, err := s.factorMajorant(t.Context(), a, rate, 10)
		if err != nil {
			t.Fatal(err)
		}
		var m majorant
		density := newSymbol(a, rate)
		bins := density.bins(step)
		for bin, sum := range append(bins.Weight, bins.Beyond) {
			m.add(density.top()*math.Exp(-step*float64(bin)), sum)
		}
		s.below, s.above = 1, 1
		tails, _ := s.sumsOf(m)
		left := 1.0
		for n, value := range solved.(ritzValues) {
			left -= value
			if got := tails.at(float64(n + 1)); got > left+1e-12 || density.excess == 0 && got < left-0.02 {
				t.Errorf("past %d eigenvalues %v is left, but the density leaves %v", n+1, left, got)
			}
		}
	}
}

// The limits are 2% above what was measured when they were set.
func TestMaternBracketsStayNarrow(t *testing.T) {
	for _, c := range []struct {
		nu, length float64
		d          int
		eps, ratio float64
	}{{1.5, 1, 4, 1e-5, 1.1}, {2.5, 1.581, 10, 1e-4, 1.18}, {1.5, 5, 100, 1e-8, 1.11}, {1.5, 0.3, 20, 1e-6, 1.11}} {
		s, logEps := solve(t, maternOnCube(c.nu, c.length, c.d), c.eps), math.Log(c.eps)
		spectrumtest.Check(t, s, logEps, 0)
		if ratio := s.Upper.Volume(logEps) / s.Lower.Volume(logEps); !(ratio < c.ratio) || s.Warnings != nil {
			t.Errorf("%+v: the ratio is %.3f, with the warnings %q", c, ratio, s.Warnings)
		}
	}
}

func TestExtremeKernelsStayEnclosed(t *testing.T) {
	for _, o := range []Operator{
		maternOnCube(0.1, 1e-6, 5), maternOnCube(200, 1e9, 4), maternOnCube(3, 0.05, 1000),
		{mixture.RationalQuadratic(1e6, []float64{1e-3, 1, 1e3}), domain.Normal{SD: 1, D: 3}.Marginals()},
		{mixture.OnAxes(mixture.Matern(30, []float64{1}), []int{1}, 3), domain.Cube{Hi: 1, D: 3}.Marginals()},
	} {
		s, err := o.Solve(t.Context(), spectrum.Need{LogAxis: -200, Index: 1e6, Effort: 0.2})
		if err != nil || !s.AtLimit {
			t.Fatalf("got %+v, %v", s, err)
		}
		spectrumtest.Check(t, s, -200, 0)
	}
}

func TestSolveStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := maternOnCube(1.5, 1, 4).Solve(ctx, spectrum.Need{LogAxis: -10}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, d := range []int{4, 10, 100} {
		b.Run(fmt.Sprint("d=", d), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				solve(b, maternOnCube(1.5, math.Sqrt(float64(d))/2, d), 1e-8)
			}
		})
	}
}

func TestProjectionsAccountForTheWholeTrace(t *testing.T) {
	s, sum, err := maternOnCube(0.5, 1, 3).deepen(t.Context(), spectrum.Need{LogAxis: -4})
	if err != nil {
		t.Fatal(err)
	}
	for _, plan := range s.plans(100) {
		p, err := s.project(t.Context(), plan, sum)
		if trace := floats.Sum(p.traces) + p.beyond + s.omitted; err != nil || math.Abs(trace-1) > ruleError {
			t.Errorf("%+v: the trace is %v, and the error %v", plan, trace, err)
		}
	}
}

// Ten equal terms, each too faint to be solved for, add up to one Gaussian kernel.
func TestFaintTermsStillRaiseTheMajorant(t *testing.T) {
	tenth := mixture.Gaussian{Weight: 0.1, Rates: []float64{400}}
	o := Operator{mixture.Sum(slices.Repeat([]mixture.Mixture{tenth}, 10)), domain.Normal{SD: 1, D: 1}.Marginals()}
	logC, _ := exact.GaussianNormalLaw(20)
	first := math.Exp(2 * logC)
	s := o.newSolver(spectrum.Need{}, 0.2*first/negligibleTerm, o.scale())
	sum, err := s.majorants(t.Context())
	if err != nil || len(s.terms) > 0 || sum.at(1) < first || sum.at(1) > 1.1*first {
		t.Errorf("λ₁ is %v, but %d terms and the faint ones give %v, with the error %v", first, len(s.terms), sum.at(1), err)
	}
}

func TestADraftEnclosesTheTruthAndHasTheSameLowerSums(t *testing.T) {
	const eps = 2e-2
	o, logEps := maternOnCube(0.5, 1, 1), math.Log(eps)
	draft, err := o.Solve(t.Context(), spectrum.Need{LogAxis: logEps, Draft: true})
	if err != nil {
		t.Fatal(err)
	}
	checkTruth(t, draft, exact.Laplace(2).Lower, eps, math.Inf(1))
	if got, want := capped(draft.Concave.Lower, logEps), capped(solve(t, o, eps).Concave.Lower, logEps); got != want {
		t.Errorf("the draft's lower sum is %v, and that of a full solve %v", got, want)
	}
}
