package spectrumview

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/memory"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
)

func eigenfunctionsView() *compute.View {
	return compute.NewView(compute.View{
		Name: "eigenfunctions", Title: "Eigenfunctions", Question: compute.Spectrum, ByRow: true,
		About: "The leading eigenfunctions φᵢ of a kernel, orthonormal for its probability measure, " +
			"in one or two dimensions or on data.",
		Kernels: []string{"gaussian:sigma=1"},
		Params:  []param.Param{modesParam, whichParam, exportParam, gridParam},
		Presets: eigenfunctionsPresets,
	}, "", drawEigenfunctions)
}

// The limits of a request. A figure's samples take 8 bytes each, and about 20 as text.
const mostDrawn, mostModes, mostPictures, mostSamples = 12, 1000, 48, 4_000_000

var (
	modesParam = modesFrom(1, "How many of the first eigenfunctions to draw.")
	whichParam = param.Param{
		Key: "which", Label: "Or these", Help: "The numbers of the eigenfunctions to draw in their place, as in 1,10,100.",
		Kind: param.Integer, Min: 1, Max: mostModes, Separator: ",", MaxItems: mostDrawn,
	}
	exportParam = param.Param{
		Key: "export", Label: "Export the first", Kind: param.Integer, Min: 1, Max: mostModes,
		Help: "How many eigenfunctions the JSON and the CSV hold, with their eigenvalues. Left out, they hold those that are drawn.",
	}
	gridParam = param.Param{
		Key: "grid", Label: "Exported points", Kind: param.Integer, Min: 2, Max: 20001, Group: "more",
		Help: "The number of even points along each axis at which they are exported. Left out, it suits the last of them.",
	}
)

func modesFrom(least float64, help string) param.Param {
	return param.Param{
		Key: "modes", Label: "Eigenfunctions", Help: help, Kind: param.Integer, Default: "4", Min: least, Max: mostDrawn,
		Slider: &param.Slider{Min: least, Max: mostDrawn},
	}
}

// firstIndices lists 1, …, n.
func firstIndices(n int) []int { return numeric.Tabulate(n, func(i int) int { return i + 1 }) }

// drawnIndices lists the eigenfunctions to draw, ascending.
func drawnIndices(r *compute.Run) (indices []int) {
	for _, index := range whichParam.Numbers(r) {
		indices = append(indices, int(index))
	}
	if indices == nil {
		return firstIndices(modesParam.Int(r))
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}

// shownModes is what the view finds for one kernel.
type shownModes struct {
	panels  []figure.Panel
	samples *figure.Samples
	rows    [][]figure.Cell // of the table
	warning string
}

func drawEigenfunctions(r *compute.Run) error {
	pictures := 0
	for _, k := range r.Kernels {
		if k != nil && inPlane(k) {
			pictures += len(drawnIndices(r))
		}
	}
	if pictures > mostPictures {
		return param.Errorf("modes", "that makes %d pictures, and the limit is %d: draw fewer eigenfunctions or kernels", pictures, mostPictures)
	}
	all := make([]shownModes, len(r.Kernels))
	// A CSV file is one table, so it has the samples of every kernel or of none.
	sampled := pictures > 0 || exportParam.Given(r) || gridParam.Given(r)
	err := r.EachKernel(func(i int, k *kernel.Kernel) (err error) {
		all[i], err = memory.Use(r.Ctx, 0, func(ctx context.Context) (shownModes, error) { return showModes(r.Under(ctx), i+1, k, sampled) })
		return err
	})
	table := figure.Table{Title: "Eigenvalues", Columns: []string{"Kernel", "i", "λᵢ", "‖Kφᵢ − λᵢφᵢ‖ ÷ λᵢ, at most"}}
	for i, shown := range all {
		compute.MergePanels(r.Figure, i+1, shown.panels)
		for _, row := range shown.rows {
			table.Add(row...)
		}
		if shown.samples != nil {
			r.Figure.Samples = append(r.Figure.Samples, *shown.samples)
		}
		if shown.warning != "" {
			r.Figure.Notes = append(r.Figure.Notes, figure.Note{Kernel: i + 1, Text: shown.warning, Warning: true})
		}
		if k := r.Kernels[i]; shown.rows != nil && k.On() == kernel.OnData {
			figure.AddNote(r.Figure, i+1, "Points are named by their row numbers, and their coordinates are left out. "+
				"The values are the rows' kernel principal components, so they still show which rows are alike.")
		}
	}
	if table.Rows != nil {
		r.Figure.Tables = []figure.Table{table}
	}
	r.Figure.Summary = "Eigenfunctions φᵢ of a kernel's integral operator, orthonormal under its probability measure."
	for i, k := range r.Kernels {
		if len(r.Kernels) > 1 && all[i].rows != nil && inPlane(k) {
			r.Figure.Summary += fmt.Sprintf(" Kernel %d is %s.", i+1, r.Figure.Kernels[i].Label)
		}
	}
	return err
}

func inPlane(k *kernel.Kernel) bool { return k.On() != kernel.OnData && k.Domain.Dim() == 2 }

// showModes draws the kernel with the given number, and samples it if asked to.
func showModes(r *compute.Run, number int, k *kernel.Kernel, sampled bool) (shown shownModes, err error) {
	drawn := drawnIndices(r)
	exported, label := drawn, r.Figure.Kernels[number-1].Label
	if exportParam.Given(r) {
		exported = firstIndices(exportParam.Int(r))
	}
	count := max(slices.Max(drawn), slices.Max(exported))
	if err := checkSamples(r, k, len(exported), count); err != nil && (sampled || k.On() == kernel.OnData) {
		return shown, err
	}
	e, err := orientedEigenfunctions(r.Ctx, k, count)
	if err != nil {
		return shown, err
	}
	unresolved := func(index int) bool { return index > len(e.Values) }
	shown.warning = shortfall(e, count)
	drawn, exported = slices.DeleteFunc(slices.Clone(drawn), unresolved), slices.DeleteFunc(slices.Clone(exported), unresolved)
	if len(drawn) == 0 {
		return shown, param.Errorf("which", "only the first %d eigenfunctions of this kernel are resolved: choose among those", len(e.Values))
	}
	g := gridOf(k, pointsToDraw(k.Domain.Dim(), slices.Max(drawn)))
	if err := memory.Grow(r.Ctx, memory.FloatBytes*(len(e.Values)*len(g.points)+min(mostSamples, count*usualSamples))); err != nil {
		return shown, err
	}
	values, err := e.At(r.Ctx, g.points)
	if err != nil {
		return shown, err
	}
	for _, index := range drawn {
		value, residual := figure.NumberCell(e.Values[index-1], digitsWithin(e.Residuals[index-1])), e.Residuals[index-1]
		shown.rows = append(shown.rows, []figure.Cell{
			figure.WordCell(label), figure.CountCell(index), value, figure.NumberCell(max(residual, leastResidual), 1),
		})
		if inPlane(k) {
			title := modeName(index)
			if len(r.Kernels) > 1 { // a label would not fit, so the summary gives those
				title += " of kernel " + strconv.Itoa(number)
			}
			title += ", λ = " + figure.Format(e.Values[index-1], min(3, digitsWithin(residual)))
			shown.panels = append(shown.panels, picturePanel(figure.SeriesID(number, "mode"+strconv.Itoa(index)), title, g, index, values))
		}
	}
	if !inPlane(k) {
		shown.panels = []figure.Panel{curvesPanel(label, g, drawn, values)}
	}
	if sampled {
		shown.samples, err = samplesOf(r.Ctx, e, gridOf(k, exportedPoints(r, k, count)), exported)
		shown.samples.Kernel = number
	}
	return shown, err
}

// shortfall says which of the first count eigenfunctions are rough or missing, if any are.
func shortfall(e *kernel.Eigenfunctions, count int) (warning string) {
	const rough = 0.1
	if i := slices.IndexFunc(e.Residuals, func(residual float64) bool { return residual > rough }); i >= 0 && i < count {
		warning = fmt.Sprintf("From number %d on the eigenfunctions are rough: Kφ may differ from λφ by over a tenth. ", i+1)
	}
	if len(e.Values) < count {
		warning += fmt.Sprintf("Only the first %d are resolved. The later eigenvalues are zero or "+
			"lost in rounding, or their eigenfunctions oscillate too fast for the solver.", len(e.Values))
	}
	return strings.TrimSpace(warning)
}

// leastResidual stands for rounding, where a closed form has no other error.
const leastResidual = 1e-12

// digitsWithin is the number of digits that a relative error leaves, from 2 to 7.
func digitsWithin(relative float64) int { return int(min(7, max(2, 1-math.Log10(relative)))) }

// orientedEigenfunctions finds up to that many, and fixes their signs and the basis of each eigenspace.
func orientedEigenfunctions(ctx context.Context, k *kernel.Kernel, count int) (*kernel.Eigenfunctions, error) {
	e, err := k.Eigenfunctions(ctx, count+1) // one more, lest the last be half of a pair
	if err != nil {
		return nil, err
	}
	probed, err := e.At(ctx, probes(k, count))
	if err != nil {
		return nil, err
	}
	// On a line, for a product and in closed form, the solver's own basis is the natural one.
	o, at := orient(e.Values, probed, inPlane(k) && k.Model.Factors == nil && k.Model.ClosedForm == nil), e.At
	e.At = func(ctx context.Context, points [][]float64) ([][]float64, error) {
		values, err := at(ctx, points)
		if err == nil {
			o.apply(values)
		}
		return values, err
	}
	return e, nil
}

// An export has at most usualSamples points unless told otherwise, which keeps the largest within mostSamples.
const (
	usualSide    = 61
	usualSamples = usualSide * usualSide
)

// exportedPoints is the number along each axis.
func exportedPoints(r *compute.Run, k *kernel.Kernel, count int) int {
	switch {
	case gridParam.Given(r):
		return gridParam.Int(r)
	case inPlane(k):
		return usualSide
	}
	return min(pointsToDraw(1, count), usualSamples)
}

// checkSamples refuses an export that is too large, before any work. All the first count eigenfunctions are evaluated for it.
func checkSamples(r *compute.Run, k *kernel.Kernel, exported, count int) error {
	points, key := exportedPoints(r, k, count), gridParam.Key
	if inPlane(k) {
		points *= points
	} else if k.On() == kernel.OnData {
		points, key = k.Data.Rows, exportParam.Key
	}
	if limit := mostSamples / len(r.Kernels); points*exported > limit || points*count > mostSamples {
		return param.Errorf(key, "%d eigenfunctions at %d points are too many to export: the limit is %d numbers for each kernel, "+
			"so lower export or grid", count, points, limit)
	}
	return nil
}

func samplesOf(ctx context.Context, e *kernel.Eigenfunctions, g grid, indices []int) (*figure.Samples, error) {
	s := &figure.Samples{Coordinates: g.names, Points: make([][]float64, len(g.names)), Indices: indices}
	var points [][]float64
	for p, point := range g.points {
		if !g.holds(p) {
			continue
		}
		points = append(points, point)
		for axis := range s.Points {
			s.Points[axis] = append(s.Points[axis], g.coordinate(axis, p))
		}
	}
	if points == nil {
		return s, param.Errorf(gridParam.Key, "none of those points is in the disc: raise grid")
	}
	values, err := e.At(ctx, points)
	if err != nil {
		return s, err
	}
	for _, index := range indices {
		s.Eigenvalues, s.Values = append(s.Eigenvalues, e.Values[index-1]), append(s.Values, values[index-1])
		s.Residuals = append(s.Residuals, max(e.Residuals[index-1], leastResidual))
	}
	return s, nil
}

func modeName(index int) string { return "φ" + Subscripts.Replace(strconv.Itoa(index)) }

// curvesPanel draws the eigenfunctions with the given indices against x, or against the numbers of the rows.
func curvesPanel(label string, g grid, indices []int, values [][]float64) figure.Panel {
	const mostMarks = 2000
	panel := figure.Panel{
		ID: "modes " + label, Title: "Eigenfunctions: " + label, X: figure.Axis{Label: g.names[0]}, Y: figure.Axis{Label: "φᵢ(x)"},
	}
	for i, index := range indices {
		s := figure.CurveThrough("mode"+strconv.Itoa(index), modeName(index), figure.Estimate, i+1, g.axes[0], values[index-1])
		if g.names[0] == "row" {
			stride := 1 + (len(s.X)-1)/mostMarks
			s.Shape, s.Role, s.X, s.Y, panel.X.Integer = figure.Scatter, figure.Sample, every(s.X, stride), every(s.Y, stride), true
			if stride > 1 {
				panel.X.Label = fmt.Sprintf("row (one in %d is drawn)", stride)
			}
		}
		panel.Series = append(panel.Series, s)
	}
	return panel
}

func every(all []figure.Number, stride int) []figure.Number {
	return numeric.Tabulate((len(all)+stride-1)/stride, func(i int) figure.Number { return all[i*stride] })
}

// picturePanel draws one eigenfunction in the plane, with equal units on the axes unless the box is very thin.
func picturePanel(id, title string, g grid, index int, values [][]float64) figure.Panel {
	const thinnest, digits = 4, 4
	x, y := g.axes[0], g.axes[1]
	across, up := &[2]float64{x[0], x[len(x)-1]}, &[2]float64{y[0], y[len(y)-1]}
	ratio := (across[1] - across[0]) / (up[1] - up[0])
	rounded := numeric.Mapped(values[index-1], func(v float64) float64 { return param.Round(v, digits) })
	return figure.Panel{
		ID: id, Title: title, X: figure.Axis{Label: "x₁", Window: across}, Y: figure.Axis{Label: "x₂", Window: up},
		Square: max(ratio, 1/ratio) <= thinnest,
		Field:  &figure.Field{Label: modeName(index), X: x, Y: y, Values: rounded, Round: g.round},
	}
}

// SolveModes solves a kernel whose eigenfunctions are wanted, or refuses it.
func SolveModes(r *compute.Run, k *kernel.Kernel, need spectrum.Need) (*spectrum.Spectrum, spectrum.Modes, error) {
	if _, ok := k.Domain.(domain.Product); !ok || k.Domain.Dim() > 1 {
		return nil, spectrum.Modes{}, param.Errorf("d", "this view draws functions on an interval: use on=cube and d=1")
	}
	s, err := r.Spectrum(k, need)
	if err != nil {
		return nil, spectrum.Modes{}, err
	}
	if s.Modes == nil {
		return nil, spectrum.Modes{}, param.Errorf("k", "the eigenfunctions of this kernel are not resolved: try a wider one")
	}
	return s, s.Modes(), nil
}

// SampleModes evaluates each eigenfunction at n even points of the line that is shown.
func SampleModes(k *kernel.Kernel, modes spectrum.Modes, n int) (xs []float64, ys [][]float64) {
	xs = gridOf(k, n).axes[0]
	byPoint, byMode := linalg.NewMatrix(len(xs), modes.N), linalg.NewMatrix(modes.N, len(xs))
	linalg.Parallel(len(xs), func(j int) { modes.At(byPoint.Row(j), xs[j]) })
	byMode.CopyTransposed(byPoint)
	return xs, numeric.Tabulate(modes.N, func(i int) []float64 { return slices.Clone(byMode.Row(i)) })
}

// Subscripts lowers the digits of a number.
var Subscripts = strings.NewReplacer("0", "₀", "1", "₁", "2", "₂", "3", "₃", "4", "₄", "5", "₅", "6", "₆", "7", "₇",
	"8", "₈", "9", "₉")

// modesPanel draws up to count of the eigenfunctions that a solver on an interval has found.
func modesPanel(k *kernel.Kernel, s *spectrum.Spectrum, count int) figure.Panel {
	xs, ys := SampleModes(k, s.Modes(), pointsToDraw(1, count))
	ys = ys[:min(count, len(ys))]
	orient(nil, ys, false).apply(ys)
	return curvesPanel(k.Label(), grid{names: []string{"x"}, axes: [][]float64{xs}}, firstIndices(len(ys)), ys)
}
