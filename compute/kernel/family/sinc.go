package family

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum/analytic"
)

var bandwidthParam = perAxis(param.Param{
	Key: "c", Label: "Bandwidth", Symbol: "c", Help: "The highest angular frequency.",
	Kind: param.Number, Default: "1", Min: 1e-12, Max: 1e12, Slider: &param.Slider{Min: 0.5, Max: 100, Log: true},
})

var sincFamily = &kernel.Family{
	Name: "sinc", Title: "Sinc", Group: "Smooth",
	About:   "The kernel of the functions with no frequency above c, whose eigenfunctions are the prolate spheroidal waves.",
	Formula: `\prod_j \frac{\sin c\Delta_j}{c\Delta_j}`,
	On:      []string{kernel.OnCube, kernel.OnNormal, kernel.OnData},
	Own:     []param.Param{bandwidthParam},
	Build:   classical(buildSinc),
}

// leastSinc is just below the minimum of sin x/x.
const leastSinc = -0.2173

func buildSinc(k *kernel.Kernel) (m kernel.Model, err error) {
	bands, err := axisValues(k, bandwidthParam)
	if err != nil {
		return m, err
	}
	if isProduct(k) {
		m, err = product(k, bandwidthParam)
		if err != nil {
			return m, err
		}
	} else if side, ok := domain.Interval(k.Domain); ok {
		m.Solve = kernel.Stretched(side, 0, analytic.Prolate{C: bands[0] * side.Width() / 2}.Solve)
	}
	if box, ok := domain.AsBox(k.Domain); ok {
		m.Asymptote = asymptote.Kuhn(k.Domain.Dim())
		counts := numeric.Tabulate(len(bands), func(i int) float64 { return bands[i] * box.Sides[i].Width() / math.Pi })
		m.Details = []figure.Detail{{Label: "Shannon number of an axis", Text: formatAxes(counts)}}
	}
	square := slices.Max(bands) * slices.Max(bands)
	setMoments(&m, square/3, square*square/5, leastSinc)
	m.Ripple, m.Cost = math.Pi/slices.Max(bands), 1.5*float64(len(bands))
	m.RoundingsPerAxis = 5 // three in a sine, and one each in its quotient and its product
	m.Eval = func(x, y []float64) float64 {
		value := 1.0
		for i, c := range bands {
			if angle := c * (x[i] - y[i]); angle != 0 {
				value *= math.Sin(angle) / angle
			}
		}
		return value
	}
	m.Spans = func() kernel.SpanFiller { return sincSpans(bands) }
	return m, nil
}

// sincSpans is the kernel's Eval for a row of values.
func sincSpans(bands []float64) kernel.SpanFiller {
	const mostHalfTurns = 1 << 50 // within the range of SinPi. Past it a value is below a rounding, and counts as 0.
	var halfTurns, sines [kernel.MostSpan]float64
	return func(dst, x []float64, y linalg.Matrix) {
		for j := range dst {
			dst[j] = 1
		}
		for i, c := range bands {
			rate := c / math.Pi
			for j, other := range y.Row(i) {
				if halfTurns[j] = math.Abs(rate * (x[i] - other)); halfTurns[j] > mostHalfTurns {
					halfTurns[j] = mostHalfTurns
				}
			}
			linalg.SinPi(sines[:copy(sines[:], halfTurns[:len(dst)])])
			for j, t := range halfTurns[:len(dst)] {
				if t != 0 {
					dst[j] *= sines[j] / (math.Pi * t)
				}
			}
		}
	}
}
