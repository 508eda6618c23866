package learning

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"sort"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/linalg"
)

// HistogramOracleCurve documents Experiment.Bound.
var HistogramOracleCurve = figure.Curve{
	ID: "oracle", Name: "Oracle bound", Role: figure.Upper,
	Statement: `\mathbb{E}\|\hat f - f^*\|^2 \le \min_f\frac{(1+\alpha)\|f - f^*\|^2 + \bigl(c(f)\ln 2 + 4\bigr)/(ns)}{1 - \alpha}, ` +
		`\quad \alpha = \frac{5sb^2}{2(1 - 2b^2s/3)}`,
	Hypotheses: "The estimate minimises the mean squared error plus $c(f)\\ln 2/(ns)$, over a countable class whose code lengths have " +
		"$\\sum 2^{-c(f)} \\le 1$. " +
		"Here that is every histogram on a dyadic partition with quantised values. These and $Y$ lie in an interval of length $b$.",
	Reason: "The Craig–Bernstein inequality for each candidate, with a chance of failure in proportion to $2^{-c(f)}$. " +
		"The minimum over the class is found exactly, from integrals of the target.",
	Grading: "Proved.",
	Source:  OracleCurve.Source,
}

// An Experiment is regression of y = target(x) + noise on a uniform x, by penalised least
// squares over histograms. The noise is uniform, and so bounded.
type Experiment struct {
	Target Target
	Noise  float64 // its standard deviation
	Alpha  float64 // the α of the oracle bound, which sets the penalty
}

// reach is the largest noise.
func (e Experiment) reach() float64 { return math.Sqrt(3) * e.Noise }

// Range is b, the length of the interval that holds y.
func (e Experiment) Range() float64 { return 2 * (1 + e.reach()) }

// Class is the class with the estimator's penalty, ln 2/(ns) for each bit.
func (e Experiment) Class(n int) Class {
	return Class{e.Range(), math.Ln2 / (float64(n) * Regression{Range: e.Range()}.S(e.Alpha))}
}

// Bound is the oracle bound on the estimator's mean excess risk.
func (e Experiment) Bound(n int) float64 {
	class := e.Class(n)
	constant := OracleNats * class.Price / math.Ln2
	class.Price /= 1 + e.Alpha
	_, least := class.Minimise(e.Target.Moments)
	return ((1+e.Alpha)*least + constant) / (1 - e.Alpha)
}

// Observations are pairs in order of x.
type Observations struct {
	X             []float64
	sums, squares []float64 // of the y before each pair, and of all
	// starts has the number of pairs before each of some equal cells, which are a power of 2 in number, and then that of all.
	starts []int
}

// Y is the i-th response.
func (o *Observations) Y(i int) float64 { return o.sums[i+1] - o.sums[i] }

// Moments is the empirical law.
func (o *Observations) Moments(from, to float64) (mass, sum, squares float64) {
	i, j, n := o.before(from), o.before(to), float64(len(o.X))
	return float64(j-i) / n, (o.sums[j] - o.sums[i]) / n, (o.squares[j] - o.squares[i]) / n
}

// before counts the pairs to the left of an x from 0 to 1. At the end of a cell it reads none of them.
func (o *Observations) before(x float64) int {
	cells := float64(len(o.starts) - 1)
	cell := int(x * cells)
	first := o.starts[cell]
	if float64(cell) == x*cells {
		return first
	}
	return first + sort.SearchFloat64s(o.X[first:o.starts[cell+1]], x)
}

// NewObservations makes room for n pairs.
func NewObservations(n int) *Observations {
	const pairsPerCell = 256 // about; the penalty seldom lets a search go to narrower cells
	cells := 1 << bits.Len(uint(n/pairsPerCell))
	return &Observations{make([]float64, n), make([]float64, n+1), make([]float64, n+1), make([]int, cells+1)}
}

// Simulate fills o with the pairs of one seeded repeat.
func (e Experiment) Simulate(o *Observations, seed, repeat int) {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(len(o.X))<<20+uint64(repeat)))
	// Sums of exponential gaps, scaled by one more, are uniform points that are already sorted.
	total := 0.0
	for i := range o.X {
		total += random.ExpFloat64()
		o.X[i] = total
	}
	scale, cells := 1/(total+random.ExpFloat64()), float64(len(o.starts)-1)
	cell, sum, squares, reach := 0, 0.0, 0.0, e.reach()
	for i, x := range o.X {
		x *= scale
		for ; float64(cell) <= x*cells && cell < len(o.starts); cell++ {
			o.starts[cell] = i
		}
		y := e.Target.At(x) + reach*(2*random.Float64()-1)
		sum, squares = sum+y, squares+y*y
		o.X[i], o.sums[i+1], o.squares[i+1] = x, sum, squares
	}
	for ; cell < len(o.starts); cell++ {
		o.starts[cell] = len(o.X)
	}
}

// A Measurement is the estimator's mean excess risk over repeats. By Pythagoras it is the sum of
// Approximation, the squared distance from the target to its means on the chosen cells, and
// Estimation, that from those means to the fit.
type Measurement struct{ Risk, StandardError, Approximation, Estimation float64 }

// Measure runs the estimator on that many seeded samples of n pairs.
func (e Experiment) Measure(ctx context.Context, n, repeats, seed int) (m Measurement, err error) {
	const mostWorkers = 4 // each holds a sample
	class, truth := e.Class(n), Moments(e.Target.Moments)
	risks, biases := make([]float64, repeats), make([]float64, repeats)
	samples := make([]*Observations, min(runtime.GOMAXPROCS(0), mostWorkers))
	err = linalg.Blocks(ctx, repeats, 1, len(samples), func(worker, i, _ int) {
		if samples[worker] == nil {
			samples[worker] = NewObservations(n)
		}
		e.Simulate(samples[worker], seed, i)
		fit, _ := class.Minimise(samples[worker].Moments)
		risks[i], biases[i] = truth.Loss(fit), truth.Bias(fit)
	})
	if err != nil {
		return m, err
	}
	for i, bias := range biases {
		m.Approximation += bias / float64(repeats)
		m.Estimation += max(0, risks[i]-bias) / float64(repeats)
	}
	m.Risk, m.StandardError = meanAndError(risks)
	return m, nil
}
