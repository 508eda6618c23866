package entropy

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/l2"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// Facts names what Bracket reports beside the bounds.
var Facts = []figure.Quantity{{Key: "m_lower", Label: "m(ε), at least"}, {Key: "m_upper", Label: "m(ε), at most"}}

// Check refuses a norm that makes no sense for the kernel.
func Check(k *kernel.Kernel, norm Norm) error {
	_, compact := k.Domain.Support().(domain.Compact)
	switch {
	case norm != Sup || compact || k.IsFinite():
		return nil
	case k.Domain == domain.None{}:
		return param.Errorf("norm", "norm=sup needs a kernel, and %s gives only eigenvalues, which cannot bound it from above: "+
			"use norm=l2", k.Family.Name)
	}
	return param.Errorf("norm", "norm=sup needs a compact domain, and this measure lives on all of %s: use norm=l2, or on=cube",
		k.Domain.Support())
}

// Bracket encloses H at each of the given values of ln ε, for the kernel whose
// spectrum is s. The points come in that order, with X left to the caller, and
// hold every bound that applies. The warnings say where the bracket is open.
func Bracket(ctx context.Context, k *kernel.Kernel, s *spectrum.Spectrum, norm Norm, logEps []float64) ([]figure.Point, []string, error) {
	return bracketBy(ctx, Bounds(), k, s, norm, logEps)
}

// UpperByFormula is the upper side of a Bracket in L² from the bounds that are formulas in the eigenvalues.
// It is NaN where there is none.
func UpperByFormula(ctx context.Context, k *kernel.Kernel, s *spectrum.Spectrum, logEps []float64) ([]figure.Reading, error) {
	points, _, err := bracketBy(ctx, l2.UpperFormulas(), k, s, L2, logEps)
	return numeric.Tabulate(len(points), func(i int) figure.Reading { return points[i].Upper }), err
}

func bracketBy(
	ctx context.Context, bounds []Bound, k *kernel.Kernel, s *spectrum.Spectrum, norm Norm, logEps []float64,
) ([]figure.Point, []string, error) {
	if len(logEps) == 0 {
		return nil, nil, nil
	}
	if norm == Sup {
		var err error
		k, s, err = k.ForSupNorm(ctx, s, slices.Min(logEps))
		if err != nil {
			return nil, nil, err
		}
	}
	unit := make([]float64, len(logEps))
	for i, e := range logEps {
		unit[i] = e - k.LogScale()
	}
	ascending := slices.Compact(slices.Sorted(slices.Values(unit)))
	sorted := tabulate(bound.NewClass(ctx, k, s.Scaled(-k.LogScale()), ascending[0]), bounds, norm, ascending)
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	MakeMonotone(sorted)
	warnings, err := audit(k, sorted, ascending)
	if err != nil {
		return nil, nil, err
	}
	points, used := make([]figure.Point, len(unit)), make([]bool, len(sorted))
	for i, e := range unit {
		j, _ := slices.BinarySearch(ascending, e)
		points[i] = sorted[j]
		if used[j] { // the same ε twice: the caller may change each
			points[i].Curves = maps.Clone(points[i].Curves)
		}
		used[j] = true
	}
	return points, warnings, nil
}

// tabulate evaluates the bounds at each ε.
func tabulate(c *bound.Class, bounds []Bound, norm Norm, logEps []float64) []figure.Point {
	law, _ := Law(c.Kernel, norm)
	points := make([]figure.Point, len(logEps))
	for i, e := range logEps {
		p := figure.NewPoint(0)
		p.Lower = figure.Read(0, graded.Proved)
		p.Upper = oneBall(c, norm, e)
		p.Facts["m_lower"] = figure.Number(c.Spectrum.Lower.Count(e))
		p.Facts["m_upper"] = figure.Number(c.Spectrum.Upper.Count(e))
		if law != nil {
			if h := figure.Exp(law(e)); h.Finite() {
				p.Curves[Asymptotic.ID] = figure.Reading{Number: h}
			}
		}
		points[i] = p
	}
	values := make([][]graded.Value, len(bounds))
	linalg.Parallel(len(bounds), func(i int) {
		last := len(bounds) - 1 - i // the slowest stand near the end, and should start first
		values[last] = evaluate(bounds[last], c, norm, logEps)
	})
	for j, b := range bounds {
		for i, value := range values[j] {
			record(&points[i], b, value)
		}
	}
	return points
}

// evaluate lists a bound's values. There are none if it does not apply, and fewer if the computation ends.
func evaluate(b Bound, c *bound.Class, norm Norm, logEps []float64) (values []graded.Value) {
	if b.Norm != "" && b.Norm != string(norm) || c.Ctx.Err() != nil {
		return nil
	}
	f := prepare(b, c)
	for i := 0; f != nil && i < len(logEps) && c.Ctx.Err() == nil; i++ {
		values = append(values, f(logEps[i]))
	}
	return values
}

// prepare readies a bound. Where its value is extrapolated, an enclosure of the spectrum that is not may give one as good.
func prepare(b Bound, c *bound.Class) bound.Func {
	f, other := b.Prepare(c), c.Spectrum.Unextrapolated
	if f == nil || other == nil || b.Norm == string(Sup) { // those of the supremum norm cost too much to run twice
		return f
	}
	second := b.Prepare(bound.NewClass(c.Ctx, c.Kernel, other, c.LogLeast))
	return func(logEps float64) graded.Value {
		switch value := f(logEps); {
		case value.Grade != graded.Extrapolated || second == nil:
			return value
		case b.Role == figure.Lower:
			return value.Greater(second(logEps))
		default:
			return value.Lesser(second(logEps))
		}
	}
}

// oneBall is the upper bound 0 where the ball about the origin covers the class: for
// ε ≥ D, and in L² for ε ≥ a₁.
func oneBall(c *bound.Class, norm Norm, logEps float64) figure.Reading {
	p := figure.NewPoint(0)
	if logEps >= c.Model.LogD {
		p.Offer(figure.Upper, figure.Read(0, c.Model.Grade))
	}
	if upper := c.Spectrum.Upper; norm == L2 && upper.Count(logEps) == 0 {
		p.Offer(figure.Upper, figure.Read(0, upper.Grade(logEps)))
	}
	return p.Upper
}

// record adds a bound's value to the point, and to its bracket if it is the best so far.
func record(p *figure.Point, b Bound, value graded.Value) {
	if !figure.Number(value.Number).Finite() {
		return
	}
	h, grade := max(value.Number, 0), value.Grade
	p.Curves[b.ID] = figure.Read(h, grade)
	if b.Role == figure.Lower {
		h = bound.WholeBalls(h)
	}
	p.Offer(b.Role, figure.Reading{Number: figure.Number(h), Grade: grade, By: b.ID})
}

// MakeMonotone takes points by ascending ε. As H does not increase, a lower bound holds at every smaller ε, and an upper at every larger.
// Where that alone keeps a side monotone it is taken, however little it gains.
func MakeMonotone(points []figure.Point) {
	for i := 1; i < len(points); i++ {
		upper, before := &points[i].Upper, points[i-1].Upper
		if before.Number < upper.Number || before.Number.Finite() && !upper.Number.Finite() {
			*upper = before
		}
		lower, after := &points[len(points)-i-1].Lower, points[len(points)-i].Lower
		if after.Number > lower.Number {
			*lower = after
		}
	}
}

// crossing is how far, relatively, rounding may take a lower bound past an equal upper one.
const crossing = 1e-9

// A bracket is called wide if its sides are more than wideRatio apart. A lower side
// under fewNats counts as that, as a ratio to nearly nothing says little.
const wideRatio, fewNats = 20, 10

// audit refuses to return a bracket that is inside out, and warns of one that is wide or open.
func audit(k *kernel.Kernel, points []figure.Point, logEps []float64) (warnings []string, err error) {
	open, wide := math.NaN(), math.NaN()
	for i := range points {
		p, eps := &points[i], logEps[i]+k.LogScale()
		switch {
		case !p.Upper.Number.Finite():
			open = eps
		case p.Lower.Number > p.Upper.Number*(1+crossing)+crossing:
			return nil, fmt.Errorf("internal fault: for %s at ε = %s the lower bound %s (%v) exceeds the upper bound %s (%v)",
				k.Label(), figure.FormatLog(eps, 6), p.Lower.By, p.Lower.Number, p.Upper.By, p.Upper.Number)
		case p.Lower.Number > p.Upper.Number:
			p.Lower.Number, p.Upper.Number = p.Upper.Number, p.Lower.Number
		case p.Upper.Number > wideRatio*max(p.Lower.Number, fewNats):
			wide = eps
		}
	}
	if !math.IsNaN(wide) {
		warnings = append(warnings, fmt.Sprintf("The bounds that we can establish are more than a factor of %d apart "+
			"for some ε/R at or below %s. The truth may be anywhere between them.", wideRatio, figure.FormatLog(wide, 3)))
	}
	if !math.IsNaN(open) {
		warnings = append(warnings, "No upper bound is established, or none fits a float64, for ε/R at or below "+
			figure.FormatLog(open, 3)+".")
	}
	return warnings, nil
}
