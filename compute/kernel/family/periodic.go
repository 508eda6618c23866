package family

import (
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/analytic"
	"github.com/entroscope/entroscope/compute/spectrum/sphere"
)

var periodParam = perAxis(param.Param{
	Key: "period", Label: "Period", Symbol: "p", Help: "The distance after which the functions repeat. Left out, it is the side's length, or else 1.",
	Kind: param.Number, Min: 1e-12, Max: 2e12, Slider: &param.Slider{Min: 0.2, Max: 10, Log: true},
})

var periodicFamily = func() *kernel.Family {
	length := lengthParam
	length.Min, length.Help = 1e-3, "The angle, in radians of the period, over which values stay correlated."
	return &kernel.Family{
		Name: "periodic", Title: "Periodic", Group: "Periodic",
		About:   "The Gaussian kernel wrapped round a circle, which scikit-learn calls ExpSineSquared.",
		Formula: `\prod_j \exp\left(-\frac{2\sin^2(\pi\Delta_j/p)}{\ell^2}\right)`,
		On:      []string{kernel.OnCube, kernel.OnNormal, kernel.OnData},
		Own:     []param.Param{length, periodParam},
		Build:   classical(buildPeriodic),
	}
}()

func buildPeriodic(k *kernel.Kernel) (m kernel.Model, err error) {
	lengths, err := axisValues(k, lengthParam)
	if err != nil {
		return m, err
	}
	box, onBox := domain.AsBox(k.Domain)
	varying, periods := []param.Param{lengthParam}, slices.Repeat([]float64{1}, k.Domain.Dim())
	if periodParam.Given(k.Values) {
		varying = append(varying, periodParam)
		if periods, err = axisValues(k, periodParam); err != nil {
			return m, err
		}
	} else if onBox {
		periods = box.Widths()
	}
	if isProduct(k) {
		m, err = product(k, varying...)
		if err != nil {
			return m, err
		}
	} else if side, ok := domain.Interval(k.Domain); ok {
		m = periodicOnInterval(side, lengths[0], side.Width()/periods[0])
	}
	if onBox {
		counts := numeric.Tabulate(len(periods), func(i int) float64 { return box.Sides[i].Width() / periods[i] })
		m.Asymptote = asymptote.Kuhn(k.Domain.Dim())
		m.Details = []figure.Detail{{Label: "Periods along an axis", Text: formatAxes(counts)}}
	}
	var second, fourth float64
	m.Unimodular, m.Ripple = 1, math.Inf(1)
	for i, length := range lengths {
		frequency := 2 * math.Pi / periods[i]
		kappa, square := 1/(length*length), frequency*frequency
		second, fourth = max(second, kappa*square), max(fourth, (3*kappa+1)*kappa*square*square)
		// The constant term of the Fourier series is the mean of exp(−2κ sin²(θ/2)), which is at least that of exp(−κθ²/2).
		m.Unimodular *= math.Erf(math.Pi*math.Sqrt(kappa/2)) / math.Sqrt(2*math.Pi*kappa)
		m.Ripple = min(m.Ripple, periods[i]*min(1, length)/2)
	}
	setMoments(&m, second, fourth, 0)
	m.Cost = 2.5 * float64(len(lengths))
	m.Eval = func(x, y []float64) float64 {
		sum := 0.0
		for i, length := range lengths {
			chord := math.Sin(math.Pi*turns(x[i], y[i], periods[i])) / length
			sum += chord * chord
		}
		return math.Exp(-2 * sum)
	}
	m.Spans = func() kernel.SpanFiller { return periodicSpans(lengths, periods) }
	return m, nil
}

// periodicSpans is the kernel's Eval for a row of values.
func periodicSpans(lengths, periods []float64) kernel.SpanFiller {
	var room [kernel.MostSpan]float64
	return func(dst, x []float64, y linalg.Matrix) {
		clear(dst)
		for i, length := range lengths {
			sines := room[:len(dst)]
			for j, other := range y.Row(i) {
				sines[j] = turns(x[i], other, periods[i])
			}
			linalg.SinPi(sines)
			linalg.Axpy(2/(length*length), linalg.Times(sines, sines, sines), dst)
		}
		linalg.ExpMinus(dst)
	}
}

func periodicOnInterval(d domain.Cube, length, periods float64) kernel.Model {
	shape := analytic.Periodic{Kappa: 1 / (length * length), Periods: periods}
	solve := func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		p := shape
		p.Circle = sphere.Gaussian(1, gaussianDual(length))
		return p.Solve(ctx, need)
	}
	m := kernel.Model{Operator: kernel.Operator{Solve: kernel.Stretched(d, 0, solve)}}
	if shape.IsWhole() {
		m.ModeBound = 1
	}
	return m
}

// turns is (x − y)/period, less a whole number. What rounding takes from x − y may be much of a period, so Knuth's two-sum recovers it.
func turns(x, y, period float64) float64 {
	lag := x - y
	ofY := x - lag
	lost := (x - (lag + ofY)) + (ofY - y)
	return remainder(remainder(lag, period)+remainder(lost, period), period) / period
}

// remainder is math.Remainder, but quick however many periods x holds. A fused step is exact, and takes off 52 bits of them.
func remainder(x, period float64) float64 {
	for math.Abs(x) > 0.51*period { // an overflow ends as NaN
		x = math.FMA(-math.RoundToEven(x/period), period, x)
	}
	return x
}
