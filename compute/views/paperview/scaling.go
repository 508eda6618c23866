package paperview

import (
	"maps"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/entropy"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/paper"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/views/entropyview"
)

var epsParam = param.Param{
	Key: "eps", Label: "Accuracy", Symbol: "ε", Help: "The radius of the covering balls at t = 1.",
	Kind: param.Number, Default: "0.01", Min: 1e-20, Max: 1e20, Slider: &param.Slider{Min: 1e-4, Max: 0.3, Log: true},
}

func scalingView() *compute.View {
	return compute.Tabulation{
		X:    param.Param{Key: "scale", Symbol: "t", Help: "The factor t on the kernel.", Kind: param.Number, Min: 1e-30, Max: 1e30},
		Span: compute.FixedSpan(1e-3, 1e4), Need: scalingNeed, Evaluate: evaluateScaling, Describe: describeScaling,
	}.View(compute.View{
		Name: "paper-scaling", Title: "Theorem 3.1 under scaling", Question: compute.Paper,
		About:   "A change of units, from K and ε to tK and √t·ε, leaves the entropy as it is. The paper's Theorem 3.1 moves.",
		Kernels: []string{"brownian"},
		Params:  []param.Param{entropyview.NormParam, epsParam, paper.ThetaParam},
		Curves:  []figure.Curve{paper.Theorem31.Curve},
	}, paper.Theorem31.ID)
}

// scalingNeed reaches ε, and the λᵢ ≈ ε/(t·D) that the theorem reads at the largest t.
func scalingNeed(r *compute.Run, k *kernel.Kernel, scales []float64) (spectrum.Need, error) {
	logEps := math.Log(epsParam.Number(r))
	deepest := min(logEps, (logEps-math.Log(slices.Max(scales))-k.LogD())/2)
	return entropyview.ForEntropy(r, k, spectrum.Need{LogAxis: deepest}), entropy.Check(k, entropyview.NormOf(r))
}

func evaluateScaling(r *compute.Run, k *kernel.Kernel, s *spectrum.Spectrum, scales []float64) (compute.Result, error) {
	var result compute.Result
	for _, c := range scales {
		scaled, logRoot := *k, math.Log(c)/2
		scaled.Variance *= c
		logEps := []float64{math.Log(epsParam.Number(r)) + logRoot}
		// The bracket is computed at unit variance, so once will do for every t.
		if result.Points == nil {
			points, warnings, err := entropy.Bracket(r.Ctx, &scaled, s.Scaled(logRoot), entropyview.NormOf(r), logEps)
			if err != nil {
				return compute.Result{}, err
			}
			result.Points, result.Warnings = points, warnings
			clear(points[0].Curves)
		} else {
			result.Points = append(result.Points, result.Points[0])
		}
		last := result.Points[len(result.Points)-1:]
		last[0].X, last[0].Curves = figure.Number(c), maps.Clone(last[0].Curves)
		subject := paper.Subject{Kernel: &scaled, Spectrum: s.Scaled(logRoot), Norm: entropyview.NormOf(r), Settings: r}
		paper.Theorem31.Tabulate(r.Ctx, subject, logEps, last)
	}
	return result, nil
}

func describeScaling(r *compute.Run, fig *figure.Figure) (x, y figure.Axis) {
	fig.Y = figure.Quantity{Key: "nats", Label: "H in nats"}
	fig.Summary = "The entropy of tK's unit ball at √t·ε, in " + entropyview.NormName(r) + " and with ε = " +
		figure.Format(epsParam.Number(r), 4) + ", does not depend on t. The bound in the paper's Theorem 3.1 does."
	y = figure.Axis{Label: "H (nats)", Log: true}
	top := 0.0 // the theorem's curve is the point, so the window follows it and not only the bracket
	for _, k := range fig.Kernels {
		for _, p := range k.Points {
			if log := max(p.Lower.Ln(), figure.CurveOf(paper.Theorem31.ID)(p).Ln()) / math.Ln10; figure.Number(log).Finite() {
				top = max(top, log)
			}
		}
	}
	y.Window = &[2]float64{-0.5, top + 0.5}
	return figure.Axis{Label: "scale t", Log: true}, y
}
