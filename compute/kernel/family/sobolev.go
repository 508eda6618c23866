package family

import (
	"math"
	"slices"
	"sync"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/exact"
)

var derivativesParam = param.Param{
	Key: "s", Label: "Smoothness", Symbol: "s", Help: "The number of derivatives. It is above half the dimension.",
	Kind: param.Number, Default: "1", Min: 0.5, Max: 1000, Slider: &param.Slider{Min: 0.6, Max: 12, Log: true},
	Fraction: true,
}

var sobolevFamily = &kernel.Family{
	Name: "sobolev", Title: "Sobolev", Group: "Periodic",
	About:   "Periodic functions on the cube with s derivatives in L², the class whose widths Kolmogorov found.",
	Formula: `\sum_{k \in \mathbb{Z}^d} \frac{\cos(2\pi\, k \cdot (x - y)/w)}{\max(1, |k|)^{2s}}, \quad w = \mathrm{hi} - \mathrm{lo}`,
	On:      []string{kernel.OnCube},
	Own:     []param.Param{derivativesParam},
	Build:   classical(buildSobolev),
}

func buildSobolev(k *kernel.Kernel) (kernel.Model, error) {
	box, _ := domain.AsBox(k.Domain)
	d, s, widths := box.Dim(), derivativesParam.Number(k.Values), box.Widths()
	width := slices.Min(widths) // along which the kernel varies fastest
	half := float64(d) / 2
	if s <= half {
		return kernel.Model{}, param.Errorf("s", "s must be above d/2 = %s, or the functions are unbounded and there is no kernel: raise s or lower d", param.Format(half))
	}
	// The ball of radius R holds about v·R^d lattice points.
	b, logBall := s/float64(d), half*math.Log(math.Pi)-numeric.LogGamma(half+1)
	m := homogeneousModel(func() *spectrum.Spectrum { return exact.Sobolev(d, s) }, asymptote.Power(b*logBall, b, d))
	m.ClosedForm = func(count int) *kernel.Eigenfunctions { return sobolevWaves(box, s, count) }
	series := newLatticeSeries(d, s)
	m.LogD, m.Stationary = math.Log1p(series.diagonal())/2, true
	m.Details = []figure.Detail{{Label: "K(x,x)", Text: figure.FormatLog(2*(m.LogD+k.LogScale()), 6)}}
	m.Cost = float64(45 + 6*d)
	turn := func(x, y []float64, axis int) float64 {
		periods := (x[axis] - y[axis]) / widths[axis]
		return math.Abs(periods - math.RoundToEven(periods))
	}
	m.Eval = func(x, y []float64) float64 {
		const usualAxes = 20 // for which the stack has room
		turns := make([]float64, 0, usualAxes)
		for axis := range d {
			turns = append(turns, turn(x, y, axis))
		}
		return 1 + series.at(turns)
	}
	if d == 1 { // the series is singular only at whole turns
		quick := numeric.ByOctaves(func(t float64) float64 { return series.at([]float64{t}) }, math.Inf(1))
		m.Cost, m.Eval = 0, func(x, y []float64) float64 { return 1 + quick(turn(x, y, 0)) }
	}
	if d == 2 {
		plane := series.inPlane()
		m.Eval = func(x, y []float64) float64 { return 1 + plane.at(turn(x, y, 0), turn(x, y, 1)) }
		m.ByAxes = &kernel.ByAxes{
			Width: len(axisTerms{}),
			Along: func(dst []float64, axis int, x, y []float64) { plane.along((*axisTerms)(dst), axis, turn(x, y, axis)) },
			Join:  func(terms [][]float64) float64 { return 1 + plane.join((*axisTerms)(terms[0]), (*axisTerms)(terms[1])) },
		}
	}
	m.LogModulus, m.LogBend = sobolevDifference(d, s, width, 1), sobolevDifference(d, s, width, 2)
	// The constant of a power γ grows like 1/(s − d/2 − γ). This gap is about the best for steps near 10⁻³.
	gamma := min(1, s-half-min(0.1, (s-half)/4))
	m.Holder = []kernel.Power{{Alpha: gamma, LogC: 2 * (sobolevFactor(d, s, gamma) + gamma*math.Log(math.Pi/width))}}
	// In units that make the period 2π the coefficients are at least (1 + |k|²)^−s.
	units := slices.Repeat([]float64{width / (2 * math.Pi)}, d)
	if allEqual(widths) {
		m.PeriodicFloor = &kernel.PowerDensity{Nu: s - half, LogC: float64(d) * math.Log(2*math.Pi), Kappa: 1, Units: units}
	}
	if d == 1 && s >= 1 { // by Parseval's identity
		m.Energy = &kernel.Energy{A: 2 * math.Pi / math.Sqrt(width), D0: math.Exp(m.LogD)}
	}
	return m, nil
}

// sobolevDifference bounds the log of the root of Σ 4λₖ sin^2n(πk·h/w), which is the
// kernel metric for n = 1 and the second difference for n = 2. For any γ ≤ n the sine's
// power is at most |πk·h/w|^2γ, and by symmetry the sum is then at most
// 4(π|h|/w)^2γ Σ |k|^(2γ − 2s)/d^min(γ, 1). That is finite for γ < s − d/2.
func sobolevDifference(d int, s, width, n float64) func(logH float64) float64 {
	type line struct{ power, logFactor float64 }
	lines := sync.OnceValue(func() (all []line) {
		const approaches = 12 // to the largest power, each of which halves the distance
		room := s - float64(d)/2
		for i := range approaches {
			gamma := min(n, room*(1-math.Ldexp(1, -i)))
			if s-gamma <= float64(d)/2 {
				break
			}
			all = append(all, line{gamma, sobolevFactor(d, s, gamma)})
			if gamma == n {
				break
			}
		}
		return all
	})
	return func(logH float64) float64 {
		least := math.Inf(1)
		for _, l := range lines() {
			least = min(least, l.logFactor+l.power*(logH+math.Log(math.Pi/width)))
		}
		return least
	}
}

// sobolevFactor is the log of the root of 4 Σ |k|^(2γ − 2s)/d^min(γ, 1).
func sobolevFactor(d int, s, gamma float64) float64 {
	return math.Ln2 + (math.Log(newLatticeSeries(d, s-gamma).diagonal())-min(gamma, 1)*math.Log(float64(d)))/2
}
