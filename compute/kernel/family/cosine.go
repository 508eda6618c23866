package family

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
)

var wavelengthParam = perAxis(param.Param{
	Key: "period", Label: "Period", Symbol: "p", Help: "The length of one wave.",
	Kind: param.Number, Default: "1", Min: 1e-12, Max: 1e12, Slider: &param.Slider{Min: 0.1, Max: 10, Log: true},
})

var cosineFamily = &kernel.Family{
	Name: "cosine", Title: "Cosine", Group: "Periodic",
	About:   "One frequency along each axis. Times a Gaussian kernel it is a term of a spectral mixture.",
	Formula: `\prod_j \cos(2\pi\Delta_j/p)`,
	On:      []string{kernel.OnCube, kernel.OnNormal, kernel.OnData},
	Own:     []param.Param{wavelengthParam},
	Build:   classical(buildCosine),
}

func buildCosine(k *kernel.Kernel) (m kernel.Model, err error) {
	periods, err := axisValues(k, wavelengthParam)
	if err != nil {
		return m, err
	}
	d := len(periods)
	if isProduct(k) {
		m, err = product(k, wavelengthParam)
		if err != nil {
			return m, err
		}
	} else if s := cosineSpectrum(k.Domain, 2*math.Pi/periods[0]); s != nil {
		m.Solve = spectrum.Known(func() *spectrum.Spectrum { return s })
	}
	square := math.Pow(2*math.Pi/slices.Min(periods), 2)
	setMoments(&m, square, square*square, -1)
	m.Rank, m.Unimodular, m.Cost = math.Ldexp(1, min(d, kernel.MaxDim)), math.Ldexp(1, -d), 2*float64(d)
	m.Ripple = slices.Min(periods) / 2
	m.Asymptote = asymptote.Rank(math.Log(m.Rank))
	m.RoundingsPerAxis = 4 // three in a cosine and its angle, and one in its product
	m.Eval = func(x, y []float64) float64 {
		value := 1.0
		for i, period := range periods {
			value *= math.Cos(2 * math.Pi * turns(x[i], y[i], period))
		}
		return value
	}
	return m, nil
}

// cosineSpectrum is that of cos ω(x − y) under a measure on a line that is symmetric about its middle, or nil for another domain.
// The eigenfunctions are the cosine and the sine about the middle, and their eigenvalues are their mean squares.
func cosineSpectrum(on domain.Domain, omega float64) *spectrum.Spectrum {
	var sines, middle float64 // the mean of sin²
	switch d := on.(type) {
	case domain.Cube:
		sines, middle = oneLessSinc(omega*d.Width())/2, d.Lo+d.Width()/2
	case domain.Normal:
		sines = -math.Expm1(-2*omega*omega*d.SD*d.SD) / 2
	default:
		return nil
	}
	levels := []spectrum.Level{{LogAxis: math.Log1p(-sines) / 2, Mult: 1}, {LogAxis: math.Log(sines) / 2, Mult: 1}}
	s := spectrum.Exact(spectrum.NewSteps(levels, nil, graded.Proved))
	s.Modes = func() spectrum.Modes {
		return spectrum.Modes{N: 2, At: func(dst []float64, x float64) {
			sin, cos := math.Sincos(omega * (x - middle))
			both := []float64{cos / math.Sqrt(1-sines), sin / math.Sqrt(sines)}
			if sines > 0.5 {
				slices.Reverse(both)
			}
			copy(dst, both)
		}}
	}
	return s
}

// oneLessSinc is 1 − sin(x)/x. Near 0 it takes the series, as the difference would cancel.
func oneLessSinc(x float64) (sum float64) {
	if x > 1 {
		return 1 - math.Sin(x)/x
	}
	const lastPower = 20 // the next term is under 10⁻²⁰ of the first
	for n, term := 2.0, -1.0; n <= lastPower; n += 2 {
		term *= -x * x / (n * (n + 1))
		sum += term
	}
	return sum
}
