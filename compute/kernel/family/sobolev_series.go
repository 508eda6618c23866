package family

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/numeric"
)

// A latticeSeries is Σ |k|^−2s cos(2πk·x) over the k ≠ 0 in Z^d, for s > d/2. It equals
//
//	∫ tˢ (Π θ(t, xᵢ) − 1) d(ln t) / Γ(s),   θ(t, x) = Σ exp(−tk²) cos(2πkx),
//
// which the trapezoid rule gives to rounding. As that rule's own sum is a positive
// semidefinite kernel, its error cannot make a matrix indefinite.
type latticeSeries struct {
	dim     int
	s, step float64
	// The nodes from thetaSwitch up that count. Each has q = e^−t as a factor of its weight, and not of its terms 2q^(k² − 1).
	q, weights []float64
	terms      [][]float64 // for each k, those of the nodes that have one
	// Below thetaSwitch, constant is the rule's sum for the −1 in the integrand. The n-th node has the
	// weight e^(logPeak − n·fall) for the Gaussian images, and rates lists the first values of 1/t.
	constant, logPeak, fall float64
	rates                   []float64
}

const (
	// Below t = thetaSwitch, θ is its two nearest Gaussian images to within e^−49.
	thetaSwitch = 0.2
	// Terms below e^thetaNegligible do not count. From thetaSwitch up, thetaTerms are left.
	thetaNegligible, thetaTerms = -42, 15
)

func newLatticeSeries(d int, s float64) *latticeSeries {
	const usualRates = 64 // points that are a thousandth apart need no more
	l := &latticeSeries{dim: d, s: s, step: 0.6 / math.Sqrt(5+s), terms: make([][]float64, thetaTerms)}
	half, logAtSwitch := float64(d)/2, l.logWeight(thetaSwitch)
	l.constant = -math.Exp(logAtSwitch) / math.Expm1(s*l.step)
	l.logPeak, l.fall = logAtSwitch+half*math.Log(math.Pi/thetaSwitch), (s-half)*l.step
	l.rates = numeric.Tabulate(usualRates, l.rate)
	for n := 0.0; ; n++ {
		t := thetaSwitch * math.Exp(n*l.step)
		q, logWeight := math.Exp(-t), l.logWeight(t)-t
		var terms []float64
		for k := 1.0; t*(1-k*k) > thetaNegligible; k++ {
			terms = append(terms, 2*math.Exp(t*(1-k*k)))
		}
		sum := floats.Sum(terms)
		if logWeight+math.Log(sum)+float64(d)*math.Log1p(q*sum) > thetaNegligible {
			l.add(q, math.Exp(logWeight), terms)
		} else if t > s {
			return l
		}
	}
}

// add appends a node, or merges it with the last if both see only the points with |k| = 1.
func (l *latticeSeries) add(q, weight float64, terms []float64) {
	if n := len(l.q); n > 0 && math.Log(2*float64(l.dim)*l.q[n-1]) < thetaNegligible {
		l.weights[n-1] += weight
		return
	}
	l.q, l.weights = append(l.q, q), append(l.weights, weight)
	for k, term := range terms {
		l.terms[k] = append(l.terms[k], term)
	}
}

// rate is 1/t at the n-th node below thetaSwitch.
func (l *latticeSeries) rate(n int) float64 {
	if n < len(l.rates) {
		return l.rates[n]
	}
	return math.Exp(float64(n)*l.step) / thetaSwitch
}

func (l *latticeSeries) logWeight(t float64) float64 {
	return math.Log(l.step) + l.s*math.Log(t) - numeric.LogGamma(l.s)
}

func (l *latticeSeries) diagonal() float64 { return l.at(make([]float64, l.dim)) }

// at sums the series at a point whose coordinates are from 0 to ½.
func (l *latticeSeries) at(x []float64) float64 {
	const usualNodes = 64 // for which the stack has room
	n := len(l.q)
	room := append(make([]float64, 0, 2*usualNodes), make([]float64, 2*n)...)
	excess, sums := room[:n], room[n:][:n] // (Π θ − 1)/q, and (θ − 1)/q on one axis
	for _, turns := range x {
		cos := math.Cos(2 * math.Pi * turns)
		harmonic, before := cos, 1.0
		for _, terms := range l.terms {
			for i, term := range terms {
				sums[i] += term * harmonic
			}
			harmonic, before = 2*cos*harmonic-before, harmonic
		}
		for i, q := range l.q {
			excess[i], sums[i] = excess[i]+sums[i]*(1+q*excess[i]), 0
		}
	}
	sum := l.nearZero(x)
	for i, weight := range l.weights {
		sum += weight * excess[i]
	}
	return sum
}

// nearZero is the part of the rule below thetaSwitch. Where x has no effect, it is a geometric series.
func (l *latticeSeries) nearZero(x []float64) float64 {
	square := 0.0
	for _, turns := range x {
		square += turns * turns
	}
	return l.constant + l.gaussians(square, x)
}

// gaussians sums the Gaussians of that part at a squared distance, and their nearest images along the axes of x, which may be none.
func (l *latticeSeries) gaussians(square float64, x []float64) (sum float64) {
	square *= math.Pi * math.Pi
	if square == 0 {
		return math.Exp(l.logPeak) / math.Expm1(l.fall)
	}
	for n := 1; ; n++ {
		rate := l.rate(n)
		logTerm := l.logPeak - float64(n)*l.fall - square*rate
		if logTerm+float64(l.dim)*math.Ln2 < thetaNegligible {
			return sum
		}
		term := math.Exp(logTerm)
		for _, turns := range x {
			if logImage := math.Pi * math.Pi * (2*turns - 1) * rate; logImage > thetaNegligible {
				term *= 1 + math.Exp(logImage)
			}
		}
		sum += term
	}
}
