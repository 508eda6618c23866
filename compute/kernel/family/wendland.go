package family

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
)

var (
	wendlandOrderParam = param.Param{
		Key: "order", Label: "Order", Symbol: "k", Help: "The kernel has 2k derivatives, and is as smooth as Matérn's with ν = k + ½.",
		Kind: param.Integer, Default: "1", Min: 0, Max: 3, Slider: &param.Slider{Min: 0, Max: 3},
	}
	supportParam = param.Param{
		Key: "length", Label: "Length", Symbol: "ℓ", Help: "The distance from which the kernel is zero.",
		Kind: param.Number, Default: "1", Min: 1e-12, Max: 1e12, Slider: &param.Slider{Min: 0.2, Max: 5, Log: true},
	}
	upToParam = param.Param{
		Key: "upto", Label: "Made for", Help: "The largest number of coordinates for which the function is made, and is a kernel.",
		Kind: param.Integer, Default: "3", Min: 1, Max: 100,
	}
)

var wendlandFamily = &kernel.Family{
	Name: "wendland", Title: "Wendland", Group: "Rough",
	About:   "A piecewise polynomial of the distance that is zero past its length, so that its Gram matrices are sparse.",
	Formula: `(1 - r/\ell)_+^{m+k}\, p_k(r/\ell), \quad m = \lfloor \mathrm{upto}/2 \rfloor + k + 1`,
	On:      everywhere,
	Own:     []param.Param{wendlandOrderParam, supportParam, upToParam},
	Build:   classical(buildWendland),
}

func buildWendland(k *kernel.Kernel) (m kernel.Model, err error) {
	order, length, upTo := wendlandOrderParam.Int(k.Values), supportParam.Number(k.Values), upToParam.Int(k.Values)
	// The function for an even number of coordinates is that for the next odd one.
	if coordinates := len(perCoordinate(k.Domain, make([]float64, k.Domain.Dim()))); coordinates > upTo|1 {
		return m, param.Errorf(upToParam.Key, "this Wendland function is positive semidefinite on up to %d coordinates, "+
			"and the domain has %d: write upto=%[2]d for the one that is a kernel there", upTo|1, coordinates)
	}
	w := newWendland(order, upTo/2+order+1)
	m.FlatDiagonal = true
	m.Radial = func(r float64) float64 { return w.at(r / length) }
	// Its density swings with the period 2π/ℓ, and a law is fitted only once the frequency has passed several of those.
	const leastFrequency = 20
	m.Cusp = func(reach float64) (float64, bool) { return float64(2*order + 1), reach*leastFrequency <= length }
	m.LogModulus = w.logDifference(math.Log(length), 1, func(float64) float64 { return 2 })
	// The squared metric is at most its leading term: by convexity at order 0, and otherwise by the spectral measure's second moment.
	const logTiny = -100
	alpha := min(1, float64(order)+0.5)
	m.Holder = []kernel.Power{{Alpha: alpha, LogC: 2 * (m.LogModulus(logTiny) - alpha*logTiny)}}
	m.LogBend = w.logDifference(math.Log(length), 0.5, func(n float64) float64 { return math.Abs(math.Exp2(n)-4) / 2 })
	if _, homogeneous := k.Domain.(domain.Sphere); homogeneous {
		m.ModeBound = 1
	}
	if d := float64(k.Domain.Dim()); k.Data == nil {
		m.Asymptote = asymptote.PowerRate((float64(order) + 0.5 + d/2) / d)
	}
	if upTo <= 3 && k.Data == nil {
		m.Solve = k.SolverWith(m.Function, w.comparedWithMatern(k, upTo|1, length))
	}
	return m, nil
}

// A wendland is (1 − r)₊ to a power, times a polynomial that is 1 at 0.
type wendland struct {
	order, power int
	polynomial   []float64 // lowest power first
}

// newWendland applies f ↦ ∫ t·f(t) dt, from r to 1, that many times to (1 − r)₊ᵐ, and scales the result to 1 at 0.
// The derivative of (1 − r)ⁿ⁺¹q is −(1 − r)ⁿ·((n + 1)q − (1 − r)q′), so q solves (n + 1)q − (1 − r)q′ = r·p from its highest power down.
func newWendland(order, m int) wendland {
	w := wendland{order: order, power: m, polynomial: []float64{1}}
	for range order {
		q := make([]float64, len(w.polynomial)+2)
		for j := len(w.polynomial); j >= 0; j-- {
			q[j] = float64(j+1) * q[j+1]
			if j > 0 {
				q[j] += w.polynomial[j-1]
			}
			q[j] /= float64(w.power + 1 + j)
		}
		w.power, w.polynomial = w.power+1, numeric.Mapped(q[:len(q)-1], func(c float64) float64 { return c / q[0] })
	}
	return w
}

func (w wendland) at(r float64) float64 {
	if r >= 1 {
		return 0
	}
	sum := 0.0
	for i := len(w.polynomial) - 1; i >= 0; i-- {
		sum = sum*r + w.polynomial[i]
	}
	// Each factor of 1 − r brings a rounding. Up to three dimensions they are few, and far quicker than a logarithm.
	const fewFactors = 8
	if w.power > fewFactors {
		return sum * math.Exp(float64(w.power)*math.Log1p(-r))
	}
	for range w.power {
		sum *= 1 - r
	}
	return sum
}

// logDifference bounds ½ ln of a difference Σ weight(n)·|aₙ|·hⁿ, where the aₙ are the function's coefficients on [0, 1], and h is
// in units of its length. Past the given h it is √2, which no difference of a kernel with values in [0, 1] exceeds.
func (w wendland) logDifference(logLength, longest float64, weight func(n float64) float64) func(logH float64) float64 {
	coefficients := slices.Clone(w.polynomial)
	for range w.power {
		coefficients = append(coefficients, 0)
		for n := len(coefficients) - 1; n > 0; n-- {
			coefficients[n] -= coefficients[n-1]
		}
	}
	return func(logH float64) float64 {
		logH -= logLength
		if logH > math.Log(longest) {
			return math.Ln2 / 2
		}
		sum := math.Inf(-1)
		for n := 1; n < len(coefficients); n++ {
			if n%2 == 0 || n > 2*w.order { // the lower odd ones vanish, but for rounding
				sum = numeric.LogAdd(sum, math.Log(weight(float64(n))*math.Abs(coefficients[n]))+float64(n)*logH)
			}
		}
		return min(sum, math.Ln2) / 2
	}
}
