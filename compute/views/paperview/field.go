package paperview

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/paper"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/views/spectrumview"
)

var (
	distortionParam = param.Param{
		Key: "distortion", Label: "Distortion", Help: "The mean squared error, as a share of the field's variance.",
		Kind: param.Number, Default: "0.1", Min: leastShare, Max: 1, Slider: &param.Slider{Min: 0.003, Max: 1, Log: true},
	}
	pathsParam = param.Param{
		Key: "paths", Label: "Paths", Help: "How many sample paths to draw.",
		Kind: param.Integer, Default: "2", Min: 1, Max: 8, Slider: &param.Slider{Min: 1, Max: 5},
	}
)

func fieldView() *compute.View {
	return compute.NewView(compute.View{
		Name: "paper-field", Title: "The Gaussian field", Question: compute.Paper,
		About: "Sample paths of the kernel's Gaussian field, their reconstructions by reverse water-filling, and the rate–distortion " +
			"curve of the paper's Lemma 8.3.",
		Kernels: []string{"laplace:length=0.5"},
		Params:  []param.Param{distortionParam, pathsParam, compute.SeedParam},
	}, "", drawField)
}

// leastShare is the smallest distortion, relative to the variance, that is drawn.
const leastShare = 1e-3

func drawField(r *compute.Run) error {
	panels, rows := make([][]figure.Panel, len(r.Kernels)), make([][]figure.Cell, len(r.Kernels))
	err := r.EachKernel(func(i int, k *kernel.Kernel) error {
		least := 1e-5         // semi-axis, over D, that the least distortion may keep
		if k.Model.Analytic { // its eigenvalues fall so fast that little of the trace lies deeper
			least = 1e-3
		}
		s, modes, err := spectrumview.SolveModes(r, k, spectrum.Need{LogAxis: k.LogD() + math.Log(least), Index: 100})
		if err != nil {
			return err
		}
		for modes.N > 0 && math.IsNaN(s.Estimate.LogAxis(float64(modes.N))) {
			modes.N--
		}
		// The upper staircase holds the whole trace, so its distortion is never understated.
		level := paper.WaterLevel(s.Upper, distortionParam.Number(r))
		kept := s.Upper.Count(level)
		if kept > float64(modes.N) {
			return param.Errorf("distortion", "this distortion keeps %s components, and %d eigenfunctions are resolved: raise distortion",
				figure.Format(kept, 3), modes.N)
		}
		label := r.Figure.Kernels[i].Label
		panels[i] = []figure.Panel{pathsPanel(r, k, s, modes.N, level), ratePanel(s, level, label)}
		panels[i][0].ID, panels[i][0].Title = fmt.Sprint("paths", i+1), label
		missing := math.Exp(s.Upper.LogTail(float64(modes.N)) - s.Upper.LogTail(0))
		rows[i] = []figure.Cell{
			figure.WordCell(label), figure.LogCell(2*level, 3), figure.NumberCell(kept, 6), figure.NumberCell(s.Upper.Volume(level), 3),
			figure.ShownAs(fmt.Sprintf("%d (%.1f%% of the variance)", modes.N, 100*(1-missing)), figure.Number(modes.N)),
		}
		return nil
	})
	table := figure.Table{Title: "Reverse water-filling",
		Columns: []string{"Kernel", "Water level δ", "Components kept", "Rate (nats)", "Terms in a path"}}
	for i, row := range rows {
		if row != nil {
			compute.MergePanels(r.Figure, i+1, panels[i])
			table.Add(row...)
		}
	}
	r.Figure.Tables = []figure.Table{table}
	return err
}

// pathsPanel draws paths of n terms, each with its reconstruction.
func pathsPanel(r *compute.Run, k *kernel.Kernel, s *spectrum.Spectrum, n int, level float64) figure.Panel {
	xs, phi := spectrumview.SampleModes(k, s.Modes(), 401)
	panel := figure.Panel{X: figure.Axis{Label: "x"}, Y: figure.Axis{Label: "field"}}
	for path := 1; path <= pathsParam.Int(r); path++ {
		field, reconstruction := paper.SampleField(s.Estimate, n, level, rand.New(rand.NewPCG(uint64(compute.SeedParam.Int(r)), uint64(path))))
		sum := func(coefficients []float64) []float64 {
			y := make([]float64, len(xs))
			for i, c := range coefficients {
				floats.AddScaled(y, c, phi[i])
			}
			return y
		}
		sample := figure.CurveThrough(fmt.Sprint("path", path), "", figure.Sample, path, xs, sum(field))
		rebuilt := figure.CurveThrough(fmt.Sprint("reconstruction", path), "", figure.Estimate, path, xs, sum(reconstruction))
		if path == 1 {
			sample.Label, rebuilt.Label = "Sample path", "Reconstruction"
		}
		panel.Series = append(panel.Series, sample, rebuilt)
	}
	return panel
}

// ratePanel draws the rate against the distortion, and marks the water level.
func ratePanel(s *spectrum.Spectrum, level float64, label string) figure.Panel {
	share := func(logRoot float64) float64 {
		return math.Exp(paper.LogDistortion(s.Upper, logRoot) - s.Upper.LogTail(0))
	}
	levels := floats.Span(make([]float64, 100), paper.WaterLevel(s.Upper, leastShare), s.Upper.LogAxis(1))
	levels = levels[:len(levels)-1] // at the last the rate is 0 but for rounding, which would stretch a logarithmic axis
	return figure.Panel{
		ID: "rate", Title: "Rate against distortion", X: figure.Axis{Label: "distortion ÷ variance", Log: true},
		Y: figure.Axis{Label: "rate (nats)", Log: true},
		Series: []figure.Series{
			figure.CurveThrough("rate", label, figure.Estimate, 0, numeric.Mapped(levels, share), numeric.Mapped(levels, s.Upper.Volume)),
			figure.MarksAt("chosen", "The reconstruction", figure.Estimate, 0, []float64{share(level)}, []float64{s.Upper.Volume(level)}),
		},
	}
}
