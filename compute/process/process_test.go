package process

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy"
	"github.com/entroscope/entroscope/compute/entropy/sup/suptest"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/family"
	"github.com/entroscope/entroscope/compute/learning"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

func parse(t *testing.T, spec string) *kernel.Kernel {
	k, err := family.Parse(spec)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func bracket(t *testing.T, k *kernel.Kernel, norm entropy.Norm, eps ...float64) []figure.Point {
	solve := func(need spectrum.Need) (*spectrum.Spectrum, error) { return k.Spectrum(t.Context(), need) }
	points, _, err := Bracket(t.Context(), k, solve, norm, numeric.Mapped(eps, math.Log))
	if err != nil {
		t.Fatal(err)
	}
	return points
}

// encloses checks that the truth is in the bracket, whose sides are at least the given share of it and at most the given multiple.
func encloses(t *testing.T, what string, p figure.Point, truth, least, most float64) {
	t.Helper()
	suptest.Between(t, what+", lower", float64(p.Lower.Number), truth, least, 1)
	suptest.Between(t, what+", upper", float64(p.Upper.Number), truth, 1, most)
}

func TestInversionAgainstClosedForms(t *testing.T) {
	check := func(modes []mode, r, probability float64) {
		lower, upper := (&chiSquare{modes: modes}).exponent(math.Log(r))
		if truth := -math.Log(probability); !(lower <= truth && truth <= upper && upper-lower < 1e-6*(1+truth+modes[0].count)) {
			t.Errorf("%v at %v: %v is not closely between %v and %v", modes, r, truth, lower, upper)
		}
	}
	for _, count := range []float64{1, 2, 7, 100} {
		for _, share := range []float64{0.001, 0.3, 1, 2, 50} {
			check([]mode{{0, count}}, share*count, mathext.GammaIncReg(count/2, share*count/2))
		}
	}
	check([]mode{{0, 1}}, 1e-200, math.Erf(1e-100/math.Sqrt2))
	for _, r := range []float64{0.01, 1, 9} { // two exponential variables, of the means 2 and 0.02
		check([]mode{{0, 2}, {math.Log(0.01), 2}}, r, (-math.Expm1(-r/2)+0.01*math.Expm1(-50*r))/0.99)
	}
}

// With 10²⁰ equal modes the law is normal, and its rate function is exact to many digits.
func TestInversionWithVeryManyModes(t *testing.T) {
	lower, upper := (&chiSquare{modes: []mode{{0, 1e20}}}).exponent(math.Log(0.5e20))
	encloses(t, "half the mean", figure.Point{Lower: figure.Read(lower, graded.Proved), Upper: figure.Read(upper, graded.Proved)},
		1e20*(math.Ln2-0.5)/2, 1-1e-6, 1+1e-6)
}

// cameronMartin is the series for ∫W² on [0, 1].
func cameronMartin(eps float64) float64 {
	sum, binomial := 0.0, 1.0
	for k := 0.0; k < 40; k++ {
		sum, binomial = sum+binomial*math.Erfc((4*k+1)/(2*math.Sqrt2*eps)), -binomial*(k+0.5)/(k+1)
	}
	return -math.Log(math.Sqrt2 * sum)
}

// andersonDarling is the series for the square integral of the bridge, with Bessel's K of order ¼ by its integral.
func andersonDarling(eps float64) float64 {
	sum, binomial := 0.0, 1.0
	for k := 0.0; k < 10; k++ {
		x := (4*k + 1) * (4*k + 1) / (16 * eps * eps)
		bessel := quad.Fixed(func(u float64) float64 { return math.Exp(-x*(1+math.Cosh(u))) * math.Cosh(u/4) }, 0, 6, 300, nil, 1)
		sum, binomial = sum+binomial*math.Sqrt(4*k+1)*bessel, binomial*(k+0.5)/(k+1)
	}
	return -math.Log(sum / (math.Pi * eps))
}

func TestBrownianSeriesInL2(t *testing.T) {
	eps := []float64{0.5, 0.02, 0.15}
	for spec, series := range map[string]func(float64) float64{"brownian": cameronMartin, "bridge": andersonDarling} {
		for i, p := range bracket(t, parse(t, spec), entropy.L2, eps...) {
			encloses(t, spec, p, series(eps[i]), 1-1e-5, 1+1e-5)
			suptest.Between(t, spec+", value", float64(p.Value.Number), series(eps[i]), 1-1e-5, 1+1e-5)
		}
	}
}

func TestSumsAloneEncloseBrownianMotion(t *testing.T) {
	const eps = 0.02
	c := suptest.Class(t, "brownian", math.Log(eps))
	sums := newRidgeSums(c.Spectrum, learning.Trace(c.Kernel, c.Spectrum), bothSides)
	suptest.Between(t, "Chernoff", sums.chernoff(2*math.Log(eps)).Number, cameronMartin(eps), 0.985, 0.995)
	suptest.Between(t, "tilted", sums.tilted(2*math.Log(eps)).Number, cameronMartin(eps), 1.1, 1.16)
}

// Past the first 40 modes only their sum and a bound on each are known.
func TestAShortHeadStillEncloses(t *testing.T) {
	const eps = 0.12
	s := suptest.Class(t, "brownian", math.Log(eps)).Spectrum
	sum := split(s.Upper, s.Upper, 40)
	upper := sum.atMost(2 * math.Log(eps))
	suptest.Between(t, "upper", upper, cameronMartin(eps), 1.3, 1.9)
	suptest.Between(t, "lower", sum.atLeast(2*math.Log(eps), upper), cameronMartin(eps), 0.8, 0.95)
}

// The level is far below ε: past float64's range when squared, or past where the solver first says that it is at its limit.
func TestDeepLevelsLeaveTheBracketClosed(t *testing.T) {
	encloses(t, "Brownian motion", bracket(t, parse(t, "brownian"), entropy.L2, 1e-100)[0], 1e200/8, 1-1e-5, 1+1e-5)
	suptest.Between(t, "the width in many dimensions", width(bracket(t, parse(t, "rq:d=12"), entropy.L2, 0.02)[0]), 1, 1, 2)
}

func TestTheTwoFormsOfEachSeriesMeet(t *testing.T) {
	for _, series := range []func(float64) float64{motionSeries, bridgeSeries} {
		suptest.Between(t, "at 1", series(math.Nextafter(1, 0)), series(1), 1, 1)
	}
	suptest.Between(t, "Kolmogorov's 5% point", bridgeSeries(1.3581), -math.Log(0.95), 0.999, 1.001)
}

// The series test the bounds, and again without those that know the process to be Markov.
func TestBrownianSeriesInTheSupremumNorm(t *testing.T) {
	eps := []float64{0.2, 0.07}
	for spec, series := range map[string]func(float64) float64{"brownian": motionSeries, "bridge": bridgeSeries} {
		k := parse(t, spec)
		for i, p := range bracket(t, k, entropy.Sup, eps...) {
			encloses(t, spec, p, series(eps[i]), 0.28, 1.75)
			suptest.Between(t, spec+", value", float64(p.Value.Number), series(eps[i]), 1, 1)
		}
		k.Model.Markov = nil
		for i, p := range bracket(t, k, entropy.Sup, eps...) {
			encloses(t, spec+" without its closed forms", p, series(eps[i]), 0.25, 2.5)
		}
	}
	wide := bracket(t, parse(t, "brownian:variance=9"), entropy.Sup, 0.6)[0]
	suptest.Between(t, "three times as large", float64(wide.Value.Number), motionSeries(0.2), 1, 1)
	encloses(t, "three times as large", wide, motionSeries(0.2), 0.3, 1.75)
}

// On a grid of n steps Brownian motion has the pivots 1/√n. In L² its I(t) is ½ ln cosh(1/√t), so its bounds have limits.
func TestLowerBoundsOfBrownianMotion(t *testing.T) {
	const eps = 0.01
	curves := bracket(t, parse(t, "brownian"), entropy.Sup, eps)[0].Curves
	_, loss := numeric.Minimise(func(z float64) float64 { return -z * z * suptest.Within(z) }, 0.5, 2, 10, 20)
	suptest.Between(t, "Anderson", float64(curves["anderson"].Number), -loss/(eps*eps), 0.995, 1)
	suptest.Between(t, "information", float64(curves["information"].Number), math.Pi/16/(eps*eps), 0.98, 1)
	suptest.Between(t, "L²", float64(curves["l2"].Number), 1/(8*eps*eps), 1, 1.01)
}

// A process of rank one is a single normal variable.
func TestRankOne(t *testing.T) {
	eps := []float64{1e-30, 0.01, 1}
	for norm, most := range map[entropy.Norm]float64{entropy.L2: 1.00001, entropy.Sup: 1.25} {
		for i, p := range bracket(t, parse(t, "constant"), norm, eps...) {
			encloses(t, string(norm), p, suptest.Within(eps[i]), 0.99999, most)
		}
	}
}

func TestAsymptotesAreReached(t *testing.T) {
	for _, spec := range []string{"brownian", "power:gamma=1.5", "sobolev:s=2", "fbm:hurst=0.7", "polynomial:degree=3"} {
		p := bracket(t, parse(t, spec), entropy.L2, 1e-20)[0]
		suptest.Between(t, spec, float64(p.Curves[Asymptotic.ID].Number), float64(p.Lower.Number), 0.98, 1.02)
	}
	suptest.Between(t, "Chung's constant", math.Exp(Law(parse(t, "bridge"), entropy.Sup)(math.Log(1e-4))), bridgeSeries(1e-4), 1, 1.00001)
	suptest.Between(t, "the variation of Laplace's", math.Exp(Law(parse(t, "laplace:length=0.5"), entropy.Sup)(0)), math.Pi*math.Pi, 1, 1)
	rate := Law(parse(t, "matern:nu=1.5,d=2"), entropy.Sup)
	suptest.Between(t, "Matérn's d/ν", rate(-11)-rate(-10), 2/1.5, 1, 1)
}

// simulate estimates −ln P(max|X| ≤ ε) on some points, by drawing each value from its law given the earlier ones
// and within ε. A draw's weight is the product of the chances of staying within.
func simulate(eval func(x, y []float64) float64, points [][]float64, eps float64) float64 {
	const draws = 1500
	random, n := rand.New(rand.NewPCG(1, 2)), len(points)
	random.Shuffle(n, func(i, j int) { points[i], points[j] = points[j], points[i] })
	gram := suptest.Gram(eval, points)
	for i := range n {
		gram.SetSym(i, i, gram.At(i, i)+1e-10)
	}
	var factor mat.Cholesky
	var lower mat.TriDense
	factor.Factorize(gram)
	factor.LTo(&lower)
	rows, g := lower.RawTriangular().Data, make([]float64, n)
	below := func(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }
	logWeights := numeric.Tabulate(draws, func(int) (logWeight float64) {
		for i := range n {
			mean, pivot := floats.Dot(rows[i*n:][:i], g[:i]), rows[i*n+i]
			from, to := below((-eps-mean)/pivot), below((eps-mean)/pivot)
			if to-from < 1e-12 {
				return math.Inf(-1)
			}
			g[i], logWeight = mathext.NormalQuantile(from+(to-from)*random.Float64()), logWeight+math.Log(to-from)
		}
		return logWeight
	})
	return math.Log(draws) - floats.LogSumExp(logWeights)
}

// The grids are fine enough to miss little of these smooth processes. Each ratio is pinned from both sides.
func TestSupremumNormAgainstSimulation(t *testing.T) {
	for _, c := range []struct {
		spec             string
		steps            int
		eps, least, most float64
	}{
		{"gaussian", 40, 0.2, 0.8, 1.3},
		{"matern:nu=2.5", 80, 0.2, 0.7, 1.35},
		{"matern:nu=2.5,d=2,length=2", 14, 0.4, 0.5, 1.8},
		{"gaussian:d=4,length=3", 3, 0.5, 0.4, 3},
	} {
		k := parse(t, c.spec)
		truth := simulate(k.Model.Eval, suptest.Grid(k.Domain.(domain.Cube), c.steps), c.eps)
		encloses(t, c.spec, bracket(t, k, entropy.Sup, c.eps)[0], truth, c.least, c.most)
	}
}

// Stretching a side by w multiplies the bridge's variance by w. On the stretched side, its end has rounding for a variance.
func TestABridgeOnABoxIsOneOnTheSquare(t *testing.T) {
	box := bracket(t, parse(t, "bridge:d=2,lo=0/0,hi=1/3.17"), entropy.Sup, 1e-12)[0]
	square := bracket(t, parse(t, "bridge:d=2,variance=3.17"), entropy.Sup, 1e-12)[0]
	suptest.Between(t, "the lower side", float64(box.Lower.Number), float64(square.Lower.Number), 0.95, 1.05)
	suptest.Between(t, "the upper side", float64(box.Upper.Number), float64(square.Upper.Number), 0.8, 1.25)
}
