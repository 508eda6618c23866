package separable

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// The factor u of a product of eigenfunctions, and its cost, are Mellin integrals of powers of its eigenvalue. Under the
// integral, the sum over all the products is a product of sums over single axes. Taking moduli there gives a bound that is
// a power of the level, and nearly exact at the level for which the contour passes through the saddle point.

// A contour is the trapezoid rule at θ + iy, for y = 0, ±step, …. Its error is positive, by Poisson's summation.
type contour struct {
	step  float64
	nodes int // with y ≥ 0
}

// newContour takes the standard deviation of ln λ among the modes that count.
func newContour(spread float64) contour {
	const (
		period = 7 // in deviations. The rule's error is the share of the modes so far away.
		height = 3 // the transforms fall like e^−πy, so the nodes above add about 0.1%
	)
	step := 2 * math.Pi / (period * spread)
	return contour{step, int(height/step) + 2}
}

// weight is that of the j-th node and its mirror image together.
func (c contour) weight(j int) float64 {
	if j == 0 {
		return c.step / (2 * math.Pi)
	}
	return c.step / math.Pi
}

// tail bounds the weighted sum of π/sinh πy over the nodes that are left out.
func (c contour) tail() float64 {
	return c.step / math.Sinh(math.Pi*c.step*float64(c.nodes)) / -math.Expm1(-math.Pi*c.step)
}

// factorTransform is the modulus of π/sin πs, the Mellin transform of u = 1/(1 + z).
func factorTransform(theta, y float64) float64 {
	return math.Pi / math.Hypot(math.Sin(math.Pi*theta), math.Sinh(math.Pi*y))
}

// costTransform is the modulus of ∫ ψ(z)·z^(−s−1) dz, for the cost ψ of that u at Hölder's exponent p.
// It needs 0 < θ < 2 with s ≠ 1, and θ < 1 if p is infinite.
func costTransform(theta, y, p float64) float64 {
	s, ofLogarithm := complex(theta, y), factorTransform(theta, y)/(2*math.Hypot(theta, y))
	if math.IsInf(p, 1) {
		return ofLogarithm
	}
	return ofLogarithm * cmplx.Abs(complex(1+p, 0)-cmplx.Exp(s*complex(math.Log1p(p), 0))) / p
}

// A powerLaw is the bound exp(logFactor + exponent·x), where eˣ is the term's weight over τ².
type powerLaw struct{ logFactor, exponent float64 }

func (l powerLaw) at(x float64) float64 { return math.Exp(l.logFactor + l.exponent*x) }

// boundVariances bounds the variance of the process on the whole box, for a term of weight 1. It also returns, for each axis,
// a multiple γ of that bound such that the derivative along any v has a variance of at most Σ γᵢvᵢ².
func boundVariances(axes []*axis, theta float64, c contour) (variance powerLaw, slopes []float64) {
	dimension := 0.0
	for _, a := range axes {
		dimension += a.copies
	}
	logProducts, ratios := make([]float64, c.nodes), make([][]float64, len(axes))
	for i, a := range axes {
		sums, n := a.sumRoom.Matrix(2*c.nodes, a.products.Cols), len(a.weights)
		linalg.Multiply(sums, 1, a.powers(-theta, c), a.products, 0)
		ratios[i] = numeric.Tabulate(c.nodes, func(j int) float64 {
			re, im := sums.Row(2*j), sums.Row(2*j+1)
			value, slope, mixed := peak(re[:n], im[:n]), peak(re[n:2*n], im[n:2*n]), peak(re[2*n:], im[2*n:])
			logProducts[j] += a.copies * math.Log(value)
			return slope/value + (dimension-1)*mixed*mixed/(value*value)
		})
	}
	terms := numeric.Tabulate(c.nodes, func(j int) float64 {
		return c.weight(j) * factorTransform(theta, float64(j)*c.step) * math.Exp(logProducts[j]-logProducts[0])
	})
	// At the nodes that are left out, a sum's modulus is at most its value at y = 0.
	total := floats.Sum(terms) + c.tail()
	slopes = numeric.Tabulate(len(axes), func(i int) float64 {
		return (floats.Dot(terms, ratios[i]) + c.tail()*ratios[i][0]) / total
	})
	return powerLaw{logProducts[0] + math.Log(total), -theta}, slopes
}

// boundCosts bounds the cost at each exponent.
func boundCosts(axes []*axis, theta float64, c contour, exponents []float64) []powerLaw {
	logProducts := make([]float64, c.nodes)
	for _, a := range axes {
		powers := a.powers(theta, c)
		for j := range logProducts {
			logProducts[j] += a.copies * math.Log(math.Hypot(floats.Sum(powers.Row(2*j)), floats.Sum(powers.Row(2*j+1))))
		}
	}
	return numeric.Tabulate(len(exponents), func(i int) powerLaw {
		p, total := exponents[i], c.tail()
		switch {
		case !math.IsInf(p, 1):
			total *= (1 + p) * (1 + p)
		case theta >= 1:
			return powerLaw{logFactor: math.Inf(1)}
		}
		for j, logProduct := range logProducts {
			total += c.weight(j) * costTransform(theta, float64(j)*c.step, p) * math.Exp(logProduct-logProducts[0])
		}
		return powerLaw{logProducts[0] + math.Log(total), theta}
	})
}

// varianceSaddle returns the x for which θ is the saddle point of the mean variance, and the spread of ln λ there.
func varianceSaddle(axes []*axis, theta float64) (x, spread float64) {
	sin, cos := math.Sincos(math.Pi * theta)
	x, square := -math.Pi*cos/sin, math.Pi*math.Pi/(sin*sin)
	for _, a := range axes {
		_, mean, variance := a.tilted(1 - theta)
		x, square = x-a.copies*mean, square+a.copies*variance
	}
	return x, math.Sqrt(square)
}

// costSaddle is about the best θ for the cost at x and p, from the least on.
func costSaddle(axes []*axis, x, p, least float64) float64 {
	const nearOne = 1e-3 // at s = 1 the transform's formula is 0/0
	offOne := func(theta float64) float64 {
		if math.Abs(theta-1) < nearOne {
			return 1 - nearOne
		}
		return theta
	}
	_, spread := varianceSaddle(axes, 1-least)
	most := min(1.6*least, least+3/spread)
	theta, _ := numeric.Minimise(func(theta float64) float64 {
		log := theta*x + math.Log(costTransform(offOne(theta), 0, p))
		for _, a := range axes {
			logSum, _, _ := a.tilted(theta)
			log += a.copies * logSum
		}
		return log
	}, least, most, 2, 4)
	return offOne(theta)
}
