package learning

import (
	"math"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Capacity is a sum Σ f(λᵢ/t) at a ridge t, where f is concave, increasing and 0 at 0.
type Capacity struct {
	f          func(ratio float64) float64
	slope      float64 // f′(0)
	roughAbove bool
}

// The measures of capacity.
var (
	// EffectiveDimension is Σ λᵢ/(λᵢ + t).
	EffectiveDimension = Capacity{f: func(x float64) float64 { return x / (1 + x) }, slope: 1}
	// InformationGain is ½ Σ ln(1 + λᵢ/t).
	InformationGain = Capacity{f: func(x float64) float64 { return math.Log1p(x) / 2 }, slope: 0.5}
)

const (
	// linearDepth is how far below √t, as a logarithm, axes are summed one by one. Past it
	// f is linear to within 10⁻⁵.
	linearDepth = 6
	// sumError is the relative error allowed for in a sum over a staircase. Its quadrature is good to about 10⁻⁸ here.
	sumError = 1e-7
	// mostRatio keeps λ/t finite. No kernel and ridge reach it.
	mostRatio = 1e300
)

// RoughAbove is the same sum, for a reader of its lower side alone. Its upper side is still true, but is looser and takes far less time.
func (c Capacity) RoughAbove() Capacity {
	c.roughAbove = true
	return c
}

// head sums f over the first n axes of a staircase, and also their λᵢ/t.
func (c Capacity) head(s spectrum.Staircase, n, logRidge float64) (sum, linear float64) {
	for logAxis, weight := range s.Levels(n) {
		ratio := min(math.Exp(2*logAxis-logRidge), mostRatio)
		sum, linear = sum+weight*c.f(ratio), linear+weight*ratio
	}
	return sum, linear
}

// Enclose encloses the sum at the given ridge. It does without extrapolated
// eigenvalues if the trace makes up for them to within 0.1%.
func (c Capacity) Enclose(s *spectrum.Spectrum, trace Interval, ridge float64) Interval {
	const closeEnough = 1.001 // a stronger grade is worth that much width
	logRidge := math.Log(ridge)
	all := c.byStaircases(s, logRidge)
	if s.Concave != nil {
		p, sums := figure.Point{Lower: all.Lower, Upper: all.Upper}, c.byConcaveSums(s.Concave, logRidge)
		p.Offer(figure.Lower, sums.Lower)
		p.Offer(figure.Upper, sums.Upper)
		all = Interval{p.Lower, p.Upper}
	}
	if graded.Weakest(all.Lower.Grade, all.Upper.Grade) == graded.Extrapolated {
		if head := c.byTrace(s, trace, logRidge); head.Upper.Number <= closeEnough*head.Lower.Number {
			return head.withinRange()
		}
	}
	return all.withinRange()
}

// chord is f(λ/t)/(λ/t). By concavity, f lies above that slope at every smaller eigenvalue.
func (c Capacity) chord(logAxis, logRidge float64) float64 {
	ratio := min(max(math.Exp(2*logAxis-logRidge), 1/mostRatio), mostRatio)
	return c.f(ratio) / ratio
}

// byTrace sums the resolved eigenvalues, and knows of the others only what they add up to.
func (c Capacity) byTrace(s *spectrum.Spectrum, trace Interval, logRidge float64) Interval {
	n := LeastWhole(1, 0, func(i float64) bool { return gradeThrough(s, i+1) == graded.Extrapolated })
	if n > mostCount {
		return Interval{figure.Missing(), figure.Missing()}
	}
	known, least := c.head(s.Lower, n, logRidge)
	_, most := c.head(s.Upper, n, logRidge)
	rest := max(0, math.Exp(trace.Lower.Ln()-logRidge)*(1-traceError)-most)
	return Interval{
		figure.Read(known+rest*c.chord(s.Upper.LogAxis(n), logRidge), graded.Weakest(gradeThrough(s, n), trace.Lower.Grade)),
		figure.Read(known+c.slope*(math.Exp(trace.Upper.Ln()-logRidge)*(1+traceError)-least),
			graded.Weakest(gradeThrough(s, n), trace.Upper.Grade)),
	}
}

// gradeThrough is the grade of the first n axes.
func gradeThrough(s *spectrum.Spectrum, n float64) graded.Grade {
	return graded.Weakest(s.Lower.Grade(s.Lower.LogAxis(n)), s.Upper.Grade(s.Upper.LogAxis(n)))
}

// byStaircases sums each staircase until f is linear, and then adds its tail.
func (c Capacity) byStaircases(s *spectrum.Spectrum, logRidge float64) Interval {
	deep := logRidge/2 - linearDepth
	tail := func(side spectrum.Staircase, n float64) float64 { return math.Exp(side.LogTail(n) - logRidge) }

	n := min(s.Lower.Count(deep), mostCount)
	known, linear := c.head(s.Lower, n, logRidge)
	lower := known
	if n < mostCount {
		lower += tail(s.Lower, n) * c.chord(s.Upper.LogAxis(n+1), logRidge)
	}

	// All of the trace that the lower staircase lacks adds at most f′(0) a unit, wherever it is.
	upper := known + c.slope*(tail(s.Upper, 0)*(1+traceError)-linear)
	counts := []float64{n}
	if upper > lower*(1+100*sumError) && s.Upper.Count(deep) > n {
		counts = append(counts, s.Upper.Count(logRidge/2), s.Upper.Count(deep))
	}
	for _, n := range counts {
		if n < mostCount && !c.roughAbove {
			sum, _ := c.head(s.Upper, n, logRidge)
			upper = min(upper, sum+c.slope*tail(s.Upper, n))
		}
	}
	return Interval{
		figure.Read(min(lower, upper)*(1-sumError), s.Lower.Grade(math.Inf(-1))),
		figure.Read(max(lower, upper)*(1+sumError), s.Upper.Grade(math.Inf(-1))),
	}
}

// byConcaveSums sums the two sequences between which every such sum lies.
func (c Capacity) byConcaveSums(sides *spectrum.ConcaveSums, logRidge float64) Interval {
	parts := func(side spectrum.Staircase) (head, tail, logNext float64) {
		n := min(side.Count(logRidge/2-linearDepth), mostCount)
		head, _ = c.head(side, n, logRidge)
		return head, math.Exp(side.LogTail(n) - logRidge), side.LogAxis(n + 1)
	}
	least, leastTail, logNext := parts(sides.Lower)
	most, mostTail, _ := parts(sides.Upper)
	return Interval{
		figure.Read((least+leastTail*c.chord(logNext, logRidge))*(1-sumError), sides.Lower.Grade(math.Inf(-1))),
		figure.Read((most+mostTail*c.slope)*(1+sumError), sides.Upper.Grade(math.Inf(-1))),
	}
}

// traceError is the relative error allowed for in a trace, where two nearly equal sums are subtracted.
const traceError = 1e-9

// HeadAtLeast bounds the sum over the first n eigenvalues from below.
func (c Capacity) HeadAtLeast(s *spectrum.Spectrum, n, ridge float64) figure.Reading {
	sum, _ := c.head(s.Lower, n, math.Log(ridge))
	return figure.Read(sum*(1-sumError), s.Lower.Grade(s.Lower.LogAxis(n)))
}

// OfSample bounds the mean of the sum over the eigenvalues of K/n, for n random points, given the enclosure of the sum
// over the whole spectrum. By concavity it is at most that sum, and at most the sum for n equal eigenvalues.
func (c Capacity) OfSample(sum, trace Interval, ridge, n float64) figure.Reading {
	equal := n * c.f(min(float64(trace.Upper.Number)/n/ridge, mostRatio))
	best := graded.Of(equal, trace.Upper.Grade).Lesser(graded.Of(float64(sum.Upper.Number), sum.Upper.Grade))
	return figure.Read(best.Number, best.Grade)
}
