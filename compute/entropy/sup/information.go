package sup

import (
	"math"
	"strconv"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/search"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// information is the lower bound H(ε) ≥ I − ln(1 + √(2I)) − 1, with I = I(ε√(2/π)) for any probability measure on Ω.
var information = bound.Bound{
	Curve: figure.Curve{
		ID: "information", Name: "Information", Role: figure.Lower, Norm: string(bound.Sup), Derived: true,
		Statement: `H(\varepsilon) \ge I - \ln\bigl(1 + \sqrt{2I}\bigr) - 1, \quad I = \tfrac12\sum_i \ln\Bigl(1 + ` +
			`\frac{\pi\lambda_i}{2\varepsilon^2}\Bigr)`,
		Hypotheses: "Any kernel on a compact set, and the eigenvalues for any probability measure on it. Several measures are tried.",
		Reason: "For $m$ random points the mean of $\\det K_X$ is $m!$ times the sum of all products of $m$ eigenvalues, and the values " +
			"there fill an ellipsoid of volume $v_m\\sqrt{\\det K_X}$. Over all $m$ those sums add up to $e^{2I}$, and Chebyshev's " +
			"inequality shows that one $m$ has a large share.",
		Grading: "That of the lower enclosure of the spectrum. Proved for a measure on finitely many points.",
		Source:  "The proof is in the manual, under lower bounds in the supremum norm.",
	},
	Prepare: func(c *bound.Class) bound.Func {
		var sums []func(logT float64) graded.Value
		for _, axes := range lowerAxes(deepened(c)) {
			sums = append(sums, informationBelow(axes))
		}
		return func(logEps float64) graded.Value {
			best := graded.Of(0, graded.Proved)
			for _, sum := range sums {
				best = best.Greater(sum(logEps + math.Log(2/math.Pi)/2))
			}
			return graded.Of(best.Number-math.Log1p(math.Sqrt(2*best.Number))-1, graded.Weakest(best.Grade, c.Model.Grade))
		}
	},
}

// informationMeasures are the ways to choose the measure. Each gives staircases whose concave sums, such as I(t), are at most
// those of some probability measure on Ω, and none where it does not apply.
var informationMeasures = []func(*bound.Class) []spectrum.Staircase{ownAxes, productAxes, boundaryAxes, summandAxes}

// lowerAxes lists what they all give.
func lowerAxes(c *bound.Class) []spectrum.Staircase {
	return bound.Once(c, "lower axes", func(c *bound.Class) (all []spectrum.Staircase) {
		for _, method := range informationMeasures {
			all = append(all, method(c)...)
		}
		return all
	})
}

// ownAxes takes the kernel's own measure.
func ownAxes(c *bound.Class) []spectrum.Staircase { return axesOf(c.Spectrum) }

// axesOf lists the staircases of a spectrum that bound I(t) from below.
func axesOf(s *spectrum.Spectrum) []spectrum.Staircase {
	all := []spectrum.Staircase{s.Lower}
	if s.Floor != nil {
		all = append(all, s.Floor)
	}
	if s.Concave != nil {
		all = append(all, s.Concave.Lower)
	}
	return all
}

// boundaryAxes takes the uniform measure on the boundary of a ball, where points are furthest apart. It wins in many
// dimensions. The kernel must be radial, and the parameters of the families mean the same on both.
func boundaryAxes(c *bound.Class) []spectrum.Staircase {
	if !c.OnBall() || c.Model.Radial == nil {
		return nil
	}
	const logDeeper = 3 // the axes below add little to I
	d := c.Domain.Dim() - 1
	boundary := c.Moved(domain.Sphere{D: d}, map[string]string{"on": kernel.OnSphere, "d": strconv.Itoa(d)}, c.LogLeast-logDeeper)
	if boundary == nil {
		return nil
	}
	return axesOf(boundary.Spectrum)
}

// summandAxes takes each term of a sum alone. Adding a kernel only raises the eigenvalues.
func summandAxes(c *bound.Class) (all []spectrum.Staircase) {
	for _, s := range bound.SummandsOf(c) {
		all = append(all, axesOf(s.Class.Spectrum.Scaled(s.LogScale))...)
	}
	return all
}

// informationBelow bounds I(t) = Σ f(ln(aᵢ/t)) from below, where f(x) = ½ ln(1 + e²ˣ). It reads only values of V, which all t share.
//
// The chords of g = f − c·f″ over steps Δ lie below f, for c = 1.3·Δ²/8. Their broken line is convex, so it is
// a sum of terms (x − xₖ)₊ with positive weights, and any of those may be left out.
func informationBelow(axes spectrum.Staircase) func(logT float64) graded.Value {
	const (
		step       = 0.125
		highest    = 6    // the terms above this x add a share of e⁻¹² to I
		lowest     = -330 // e²ˣ nearly underflows. In many dimensions most of the trace may lie so far down.
		negligible = 1e-6 // a term's share of the sum so far
	)
	// g takes the ratio e²ˣ.
	g := func(ratio float64) float64 {
		return math.Log1p(ratio)/2 - 1.3*step*step/8*2*ratio/((1+ratio)*(1+ratio))
	}
	fall := math.Exp(-2 * step)
	// Each t reads hundreds of neighbouring values, so they are kept in runs.
	const runLength = 32
	runOf := search.Memo(func(run int) []graded.Value {
		return numeric.Tabulate(runLength, func(i int) graded.Value {
			logRho := float64(run*runLength+i) * step
			return graded.Of(axes.Volume(logRho), axes.Grade(logRho))
		})
	})
	return func(logT float64) graded.Value {
		best, sum := graded.Of(0, graded.Proved), graded.Of(0, graded.Proved)
		j := int(math.Floor((logT + highest) / step))
		x := float64(j)*step - logT
		ratio := math.Exp(2 * x)
		var run []graded.Value
		for above, here := g(ratio/fall), g(ratio); x > lowest; j, x, ratio = j-1, x-step, ratio*fall {
			place := j & (runLength - 1)
			if run == nil || place == runLength-1 {
				run = runOf((j - place) / runLength)
			}
			below, v := g(ratio*fall), run[place]
			term := (above - 2*here + below) / step * v.Number
			if !(term < math.Inf(1)) || x < 0 && term < negligible*sum.Number {
				break
			}
			if sum.Grade.StrongerThan(v.Grade) { // the sum so far may be worth more than the rest adds
				best = best.Greater(sum)
			}
			sum, above, here = graded.Of(sum.Number+term, graded.Weakest(sum.Grade, v.Grade)), here, below
		}
		return best.Greater(sum)
	}
}
