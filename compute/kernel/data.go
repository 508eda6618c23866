package kernel

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/memory"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/gram"
	"github.com/entroscope/entroscope/compute/table"
)

// onPoints is the route for the empirical or weighted measure of k.Data.
func onPoints(k *Kernel) error {
	if _, ok := k.Domain.(domain.Points); !ok || k.Model.Eval == nil {
		return nil
	}
	g, err := k.GramOn(k.Data)
	if err != nil {
		return err
	}
	// On a finite set the matrix says all. Only the ways to evaluate it are kept.
	f, m := k.Model.Function, modelOf(g)
	m.Grade, m.Eval, m.Cost, m.Radial, m.Vectorised, m.Spans, m.Angular = f.Grade, f.Eval, f.Cost, f.Radial, f.Vectorised, f.Spans, f.Angular
	m.RoundingsPerAxis = f.RoundingsPerAxis
	if f.Rounding > 0 { // the diagonal is only computed
		m.Rounding, m.LogD, m.AttainsD = f.Rounding, m.LogD+math.Log1p(g.Precision)/2, g.Precision < formulaRounding
	}
	if f.Rank > 0 && f.Rank < float64(g.Size) {
		m.Asymptote = asymptote.Rank(math.Log(m.Rank))
	}
	k.Model.Function, k.Model.Operator = m.Function, m.Operator
	return nil
}

// modelOf is the model of a kernel on a finite set, but for its Grade.
func modelOf(g *gram.Matrix) Model {
	solve := func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		s, err := g.Solve(ctx, need)
		return s, GramError(err)
	}
	return Model{
		Function: Function{LogD: g.LogD, AttainsD: true, FlatDiagonal: floats.Min(g.Diagonal) == 1, Rank: float64(g.Rank)},
		Operator: Operator{Solve: solve},
	}
}

// Gram is the kernel's matrix at unit variance, or nil unless its domain is finite.
func (k *Kernel) Gram() (g *gram.Matrix) {
	switch { // Attach has reported any error
	case k.Data == nil:
	case k.Data.Kind == table.Points:
		g, _ = k.GramOn(k.Data)
	case k.Data.Kind == table.Gram:
		g, _ = givenGram(k.Data)
	}
	return g
}

// GramError marks as bad input those errors of a Gram that the kernel or the data caused.
func GramError(err error) error {
	if indefinite, ok := errors.AsType[*spectrum.IndefiniteError](err); ok {
		const cancellation = 1000 // roundings that |x|² + |y|² − 2x·y can lose
		if -indefinite.Value < cancellation*indefinite.Tolerance {
			return param.Errorf("data", "%v; the entries may have lost digits to cancellation: compute and save them in double precision", indefinite)
		}
		return param.Errorf("data", "%v; check that the entries are a kernel's values, not distances or scores", indefinite)
	}
	if errors.Is(err, linalg.ErrNotFinite) {
		return errNotFinite
	}
	return err
}

var errNotFinite = param.Errorf("data", "the kernel overflows, or is undefined, at some of these points: standardise the columns, or choose another kernel")

// GramOn is the matrix of a kernel that has a formula, at unit variance, on the given points.
func (k *Kernel) GramOn(points *table.Dataset) (*gram.Matrix, error) {
	x := MatrixOf(points)
	g := &gram.Matrix{Size: x.Rows, Distinct: distinct(x, points.Weights), Rank: x.Rows, Unverified: k.Model.Grade != graded.Proved}
	g.Weights, g.FromFormula = points.Weights, g.Unverified
	g.ColumnBytes = memory.FloatBytes * x.Cols
	if g.Distinct != nil {
		g.Rank = len(g.Distinct)
	}
	if k.Model.Rank > 0 {
		g.Rank = int(min(float64(g.Rank), k.Model.Rank))
	}
	if quick := k.Model.Vectorised; quick != nil {
		unit := quick.diagonal()
		g.Diagonal, g.LogD = slices.Repeat([]float64{1}, x.Rows), math.Log(unit)/2
		// A relative error in a squared distance moves a mixture of Gaussian kernels by at most 1/e of it.
		g.Rounding = withAxes(decayRounding*float64(len(quick)), k.Model.RoundingOfAxes(x.Cols)/math.E)
		g.Columns = spanColumns(scaledPoints{Matrix: x}, quick.times(1/unit).newFiller)
		return g, nil
	}
	// A squared distance must not overflow, even in units of the least length, as a heavy tail is far from 0 there.
	// Nor may a number of periods, which vector instructions would take for a value of 0.
	const farthest = 1e130
	if (k.Model.Radial != nil || k.Model.Mixture != nil || k.Model.Spans != nil) && floats.Norm(points.Values, math.Inf(1)) > farthest {
		return nil, errNotFinite
	}
	eval := k.Model.Eval
	entry := func(i, j int) float64 { return eval(x.Row(i), x.Row(j)) }
	unit, err := setDiagonal(g, entry)
	if err != nil {
		return nil, err
	}
	if g.Unverified {
		if err := checkSymmetric(g.Size, entry, unit); err != nil {
			return nil, err
		}
	}
	g.Rounding, g.Columns = withAxes(formulaRounding, k.Model.RoundingOfAxes(x.Cols)), k.formulaColumns(x, entry, unit)
	g.Precision = k.Model.Rounding / unit
	return g, nil
}

// The relative errors in a kernel's values: a few roundings for the vectorised
// profiles, and room for Bessel functions, high powers and long recurrences otherwise.
const (
	decayRounding   = 2e-15
	formulaRounding = 3e-14
)

// withAxes adds the rounding of the coordinates to one of those, of which half is room for that.
func withAxes(rounding, ofAxes float64) float64 { return max(rounding, rounding/2+ofAxes) }

// MatrixOf views a data set as a matrix, without copying it.
func MatrixOf(d *table.Dataset) linalg.Matrix {
	return linalg.Matrix{Rows: d.Rows, Cols: d.Cols, Stride: d.Cols, Data: d.Values}
}

// setDiagonal sets g's diagonal and LogD, and returns D².
func setDiagonal(g *gram.Matrix, entry func(i, j int) float64) (float64, error) {
	g.Diagonal = make([]float64, g.Size)
	var unit float64
	for i := range g.Diagonal {
		g.Diagonal[i] = entry(i, i)
		if g.Diagonal[i] < -g.Precision {
			return 0, GramError(gram.NegativePivot(i+1, g.Diagonal[i], g.Precision))
		}
		unit = max(unit, g.Diagonal[i])
	}
	switch {
	case math.IsNaN(unit) || math.IsInf(unit, 0):
		return 0, errNotFinite
	case unit == 0:
		return 0, param.Errorf("data", "K(x,x) is 0 at every point, but a kernel needs a positive value on its diagonal: check that these are not distances")
	}
	for i := range g.Diagonal {
		g.Diagonal[i] /= unit
	}
	g.LogD = math.Log(unit) / 2
	return unit, nil
}

// checkSymmetric tests a formula on pairs of rows spread over the data.
func checkSymmetric(n int, entry func(i, j int) float64, unit float64) error {
	const rows, tolerance = 64, 1e-10
	step := (n + rows - 1) / rows
	for i := 0; i < n; i += step {
		for j := 0; j < i; j += step {
			if below, above := entry(i, j), entry(j, i); math.Abs(below-above) > tolerance*unit {
				return param.Errorf("k", "the kernel is not symmetric: on rows %d and %d it is %s one way round and %s the other",
					j+1, i+1, figure.Format(above, 6), figure.Format(below, 6))
			}
		}
	}
	return nil
}

// distinct counts the repeats of each row, and adds up any weights. It gives up, with nil, past the
// number of different rows that can be solved in full.
func distinct(x linalg.Matrix, weights []float64) []gram.Repeat {
	var repeats []gram.Repeat
	var carries []float64         // of Kahan's summation, since a point may repeat a million times
	buckets := map[uint64][]int{} // places in repeats, by hash
	for i := range x.Rows {
		row, hash := x.Row(i), uint64(0)
		for _, v := range row {
			hash = (hash ^ hash>>29 ^ math.Float64bits(v+0)) * 0x9e3779b97f4a7c15 // adding 0 turns −0 into 0
		}
		bucket, weight := buckets[hash], 0.0
		if weights != nil {
			weight = weights[i]
		}
		if found := slices.IndexFunc(bucket, func(place int) bool { return slices.Equal(row, x.Row(repeats[place].Row)) }); found >= 0 {
			p, carry := &repeats[bucket[found]], &carries[bucket[found]]
			term := weight - *carry
			sum := p.Weight + term
			p.Count, p.Weight, *carry = p.Count+1, sum, (sum-p.Weight)-term
			continue
		}
		if len(repeats) == gram.MaxDense {
			return nil
		}
		buckets[hash], repeats = append(bucket, len(repeats)), append(repeats, gram.Repeat{Row: i, Count: 1, Weight: weight})
		carries = append(carries, 0)
	}
	return repeats
}

// Subsample returns a kernel on a finite set, restricted to n of its rows. They
// are drawn without replacement, and a larger n keeps the rows of a smaller one. The rows must be equally weighted.
func (k *Kernel) Subsample(n int) (*Kernel, error) {
	if n >= k.Data.Rows {
		return k, nil
	}
	rows := rand.New(rand.NewPCG(3, 3)).Perm(k.Data.Rows)[:n]
	all, part := MatrixOf(k.Data), *k.Data
	part.Rows, part.Target = n, table.Target{}
	if part.Kind == table.Gram {
		part.Cols = n
	}
	part.Values = make([]float64, 0, part.Rows*part.Cols)
	for _, i := range rows {
		if part.Kind == table.Points {
			part.Values = append(part.Values, all.Row(i)...)
			continue
		}
		for _, j := range rows {
			part.Values = append(part.Values, all.Row(i)[j])
		}
	}
	if part.Kind == table.Gram { // the precision is relative to the largest entry
		part.Precision *= largestEntry(k.Data) / largestEntry(&part)
	}
	return k.Attach(&part)
}
