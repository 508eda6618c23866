package round

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A density is the spectral density f of a sum of Gaussian kernels, K(x,y) = (2π)⁻ᵈ ∫ f(|ξ|)·exp(iξ·(x − y)) dξ.
// Its term of rate s has f = weight·(π/s)^(d/2)·exp(−|ξ|²/4s), so |ξ|²/4s has the gamma law of shape d/2.
type density struct {
	dim      float64
	terms    []gaussian
	constant float64 // the weight of the terms of rate 0
}

type gaussian struct{ weight, rate, logPeak, decay float64 }

// densityOf takes a rule to the measure's unit of length.
func (m Measure) densityOf(rule mixture.Rule) density {
	f := density{dim: float64(m.dim)}
	for _, g := range rule.Terms {
		rate := min(g.Rates[0]*m.unit*m.unit, math.MaxFloat64/4)
		if rate < 1/math.MaxFloat64*1e10 { // its reciprocal would overflow
			f.constant += g.Weight
			continue
		}
		f.terms = append(f.terms, gaussian{g.Weight, rate, math.Log(g.Weight) + f.dim/2*math.Log(math.Pi/rate), 1 / (4 * rate)})
	}
	return f
}

func (g gaussian) log(omega float64) float64 { return g.logPeak - omega*omega*g.decay }

// negligibleDrop is how far, in ln f, a term lies below another when it is lost in rounding.
const negligibleDrop = 40

// largest is the term that adds most to f at a frequency.
func (f density) largest(omega float64) gaussian {
	best, top := gaussian{logPeak: math.Inf(-1)}, math.Inf(-1)
	for _, g := range f.terms {
		if log := g.log(omega); log > top {
			best, top = g, log
		}
	}
	return best
}

// log is ln f at a frequency.
func (f density) log(omega float64) float64 {
	top, sum := f.largest(omega).log(omega), 0.0
	for _, g := range f.terms {
		if drop := top - g.log(omega); drop < negligibleDrop {
			sum += math.Exp(-drop)
		}
	}
	return top + math.Log(sum)
}

// between leaves out terms that are negligible at all the frequencies from lo to hi. The log of each is linear in ω², so the ends decide.
func (f density) between(lo, hi float64) density {
	top, part := f.largest((lo+hi)/2), density{dim: f.dim}
	for _, g := range f.terms {
		if !(top.log(lo)-g.log(lo) >= negligibleDrop && top.log(hi)-g.log(hi) >= negligibleDrop) {
			part.terms = append(part.terms, g)
		}
	}
	return part
}

// trace is K(x,x).
func (f density) trace() float64 {
	sum := f.constant
	for _, g := range f.terms {
		sum += g.weight
	}
	return sum
}

// A wave is the share of K(x,x) that the frequencies of one length carry.
type wave struct{ omega, weight float64 }

// waves is a quadrature rule for the law of |ξ| up to the highest frequency, and above is the weight past that.
//
// The nodes are equally spaced in t, where |ξ| = c·ln(1 + eᵗ). So they are logStep apart in ln |ξ| near 0, and
// step apart far out. The trapezoid rule in t converges geometrically. The lowest frequencies are merged into one.
func (f density) waves(logStep, step, highest float64) (nodes []wave, above float64) {
	const lowestShare = 0.003 // of the typical frequency. Merging those below errs by its power 4 + d.
	logSphere := math.Log(f.dim) + numeric.LogBall(f.dim) - f.dim*math.Log(2*math.Pi)
	scale := step / logStep
	frequency := func(t float64) float64 { return scale * numeric.LogAdd(0, t) }
	t := math.Log(lowestShare * f.typicalFrequency() / scale)
	lowest := f.below(frequency(t))
	var middles []float64
	for ; frequency(t) < highest; t += logStep {
		middles = append(middles, t+logStep/2)
	}
	nodes = make([]wave, len(middles))
	const run = 64 // neighbouring nodes, at which the same few terms count
	linalg.Parallel((len(nodes)+run-1)/run, func(r int) {
		first, last := r*run, min((r+1)*run, len(nodes))-1
		part := f.between(frequency(middles[first]), frequency(middles[last]))
		for i := first; i <= last; i++ {
			omega := frequency(middles[i])
			nodes[i] = wave{omega, step / (1 + math.Exp(-middles[i])) * math.Exp(logSphere+(f.dim-1)*math.Log(omega)+part.log(omega))}
		}
	})
	nodes = slices.Insert(slices.DeleteFunc(nodes, func(w wave) bool { return !(w.weight > 0) }), 0, lowest)
	edge := frequency(t)
	for _, g := range f.terms {
		above += g.weight * mathext.GammaIncRegComp(f.dim/2, min(edge*edge*g.decay, math.MaxFloat64))
	}
	return nodes, above
}

// typicalFrequency is about that of the terms that make up the kernel's curvature on the scale of the measure. It is at most 1.
func (f density) typicalFrequency() float64 {
	const least = 1e-30 // below that of any length and spread within the limits
	var first, second float64
	for _, g := range f.terms {
		rate := min(g.rate, 1)
		first, second = first+g.weight*rate, second+g.weight*rate*rate
	}
	if second == 0 {
		return least
	}
	return max(least, math.Sqrt(second/first))
}

// below is one wave with the weight and the mean square of the frequencies below ω.
func (f density) below(omega float64) wave {
	weight, squares := f.constant, 0.0
	for _, g := range f.terms {
		x := min(omega*omega*g.decay, math.MaxFloat64)
		weight += g.weight * mathext.GammaIncReg(f.dim/2, x)
		squares += g.weight * mathext.GammaIncReg(f.dim/2+1, x) * g.rate * 2 * f.dim
	}
	if weight == 0 {
		return wave{omega, 0}
	}
	return wave{max(math.Sqrt(squares/weight), omega*1e-30), weight} // the recurrence for Bessel's functions divides by it
}
