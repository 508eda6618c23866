package family

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum/analytic"
)

var shapeParam = param.Param{
	Key: "alpha", Label: "Shape", Symbol: "α", Help: "How alike the widths in the mixture are: a large α gives the Gaussian kernel.",
	Kind: param.Number, Default: "1", Min: 0.01, Max: 1e6, Slider: &param.Slider{Min: 0.1, Max: 100, Log: true},
	Fraction: true,
}

var rqFamily = &kernel.Family{
	Name: "rq", Title: "Rational quadratic", Group: "Smooth",
	About:   "A mixture of Gaussian kernels of every width, whose functions are analytic near the real axis.",
	Formula: `\left(1 + \frac{r^2}{2\alpha\ell^2}\right)^{-\alpha}`,
	On:      everywhere,
	Own:     []param.Param{shapeParam, lengthParam},
	Build:   classical(buildRQ),
}

func buildRQ(k *kernel.Kernel) (m kernel.Model, err error) {
	lengths, err := axisValues(k, lengthParam)
	if err != nil {
		return m, err
	}
	alpha := shapeParam.Number(k.Values)
	profile := func(r float64) float64 { return math.Exp(-alpha * math.Log1p(r*r/(2*alpha))) }
	switch d := k.Domain.(type) {
	case domain.Sphere:
		m = sphereRQ(d.D, alpha, lengths[0])
	case domain.Ball:
		m.Asymptote = asymptote.Analytic(d.D)
	case domain.Cube, domain.Box:
		box, _ := domain.AsBox(d)
		m.Solve, m.Asymptote = radialOnBox(box, profile, lengths).Solve, asymptote.Analytic(d.Dim())
		if side, ok := domain.Interval(d); ok {
			m.Solve = kernel.Stretched(side, 0, rqDensity(alpha, 2*lengths[0]/side.Width()).Solve)
		}
	}
	second := math.Pow(slices.Min(lengths), -2)
	setMoments(&m, second, 3*(1+1/alpha)*second*second, 0)
	setRadial(&m, profile, lengths)
	m.Spans = rqSpans(alpha, perCoordinate(k.Domain, lengths))
	m.Mixture = mixture.RationalQuadratic(alpha, perCoordinate(k.Domain, lengths))
	tightenByMixture(&m, k.Domain)
	if given := lengthParam.List(k.Values); len(given) == 1 { // scikit-learn's has one length
		m.Details = append(m.Details, scikitLearn(k, "RationalQuadratic", given, "alpha="+shapeParam.Text(k.Values)))
	}
	return m, nil
}

// rqSpans is the kernel's Eval for a row of values.
func rqSpans(alpha float64, lengths []float64) func() kernel.SpanFiller {
	scales := numeric.Mapped(lengths, func(length float64) float64 { return 1 / (length * math.Sqrt(2*alpha)) })
	fill := func(dst, x []float64, y linalg.Matrix) {
		linalg.SquaredDistances(dst, x, scales, y)
		linalg.Log1p(dst)
		linalg.Scale(alpha, dst)
		linalg.ExpMinus(dst)
	}
	return func() kernel.SpanFiller { return fill }
}

// rqDensity is f(ω) = 2√π·s/Γ(α) · (z/2)^ν K_ν(z), with s = ℓ√(2α), z = sω and ν = α − ½.
func rqDensity(alpha, length float64) analytic.Density {
	nu, reach := alpha-0.5, length*math.Sqrt(2*alpha)
	logFactor := math.Log(math.SqrtPi * reach)
	log := func(omega float64) float64 {
		switch z := reach * omega; {
		case z > 0:
			return logFactor + math.Ln2 - numeric.LogGamma(alpha) + nu*math.Log(z/2) + logBesselK(math.Abs(nu), z)
		case nu > 0:
			return logFactor + numeric.LogGamma(nu) - numeric.LogGamma(alpha)
		}
		return math.Inf(1)
	}
	if alpha > 2 {
		// The large logarithms of K_ν and Γ cancel, so they are taken out by hand.
		logFactor -= math.Log(besselPeak(alpha, 0)*math.Sqrt(alpha)) - 0.5
		log = func(omega float64) float64 {
			z := reach * omega
			excess := z * z / (math.Hypot(nu, z) + nu)
			return logFactor + nu*math.Log1p((excess-1)/(2*alpha)) - excess + math.Log(besselPeak(nu, z))
		}
	}
	return analytic.Density{Log: log, Scale: (1 + 2*math.Sqrt(alpha)) / reach}
}
