package entropyview

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/entropy"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/process"
	"github.com/entroscope/entroscope/compute/spectrum"
)

func smallBallView() *compute.View {
	return compute.Tabulation{
		X:     param.Param{Key: "eps", Symbol: "ε", Help: "The radius ε of the ball.", Kind: param.Number, Min: 1e-250, Max: 1e250},
		Steps: "61", Span: smallBallSpan, Direct: tabulateSmallBall, Describe: describeSmallBall, RateOnly: InSup,
		Adjust: func(r *compute.Run, fig *figure.Figure) { placeAsymptotes(r, &fig.Panels[0], smallBallRateOnly) },
	}.View(compute.View{
		Name: "smallball", Title: "Small balls", Question: compute.Size,
		About:   "Bounds on −ln P(‖X‖ ≤ ε): how rarely a kernel's Gaussian process stays within ε of zero.",
		Kernels: []string{"brownian", "matern:nu=1.5,length=0.5", "matern:nu=2.5,length=0.5", "gaussian:sigma=1"},
		Params:  []param.Param{NormParam},
		Curves:  process.Curves(),
		Presets: smallBallPresets,
		Guide: compute.Guide{
			Quantity: "small-ball exponent", Negligible: 1,
			Gloss: "φ(ε) is a logarithm: the process stays within ε of zero with probability e^(−φ). With it as a prior and n " +
				"observations, the posterior contracts around a function of the RKHS at about the ε where φ(ε) = nε².",
		},
	}, process.Asymptotic.ID)
}

var smallBallPresets = []compute.Preset{
	{
		Title: "Priors by smoothness",
		About: "A Matérn process on an interval has φ of the order ε^(−1/ν). The smoother the prior, the more mass it has near zero.",
		Query: "k=laplace:length=0.5&k=matern:nu=1.5,length=0.5&k=matern:nu=2.5,length=0.5&k=gaussian:length=0.5&from=1e-4&to=1",
	},
	{
		Title: "Against Chung's series",
		About: "For Brownian motion and its bridge the truth is known, and is the line. The bands come from bounds that do not use it.",
		Query: "k=brownian&k=bridge&norm=sup&from=0.01&to=1&at=0.1&show=none",
	},
	{
		Title: "Small balls by dimension", About: "In L² at ε = 0.1, as the cube gains axes.",
		Query: "k=gaussian:length=1&k=gaussian:length=2&at=0.1&sweep=d&sweep-from=1&sweep-to=12&show=none",
	},
	{
		Title: "Rescaling a prior", About: "A shorter length lets the prior fit rougher functions, at this cost in mass near zero.",
		Query: "k=matern:nu=2.5&k=gaussian:length=1&at=0.05&sweep=length&sweep-steps=12&show=none",
	},
}

// smallBallSpan runs from the largest D to some decades below the smallest. The spectrum is read far below ε, so they are few.
func smallBallSpan(r *compute.Run) (from, to float64, err error) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, k := range r.Kernels {
		if k == nil || math.IsInf(k.LogD(), 0) {
			continue
		}
		decades, unit := 3.0, k.LogScale()/math.Ln10
		if InSup(r) || k.Data != nil || k.Domain.Dim() > 1 {
			decades = 2
		}
		top := min(max(math.Round(k.LogD()/math.Ln10), math.Ceil(unit-EpsDecades)+decades), math.Floor(unit+EpsDecades))
		lo, hi = min(lo, top-decades), max(hi, top)
	}
	if lo > hi {
		return 0.001, 1, nil
	}
	return compute.Pow10(lo), compute.Pow10(hi), nil
}

func tabulateSmallBall(r *compute.Run, k *kernel.Kernel, eps []float64, advance func(float64, *compute.Result)) (compute.Result, error) {
	for _, e := range []float64{slices.Min(eps), slices.Max(eps)} {
		if math.Abs(math.Log(e)-k.LogScale()) > EpsDecades*math.Ln10+1e-9 {
			return compute.Result{}, param.Errorf("eps", "eps must be from 1e-100 to 1e100 times √variance, which is %s here, not %s",
				figure.FormatLog(k.LogScale(), 4), param.Format(e))
		}
	}
	if err := entropy.Check(k, NormOf(r)); err != nil {
		return compute.Result{}, err
	}
	if InSup(r) {
		var err error
		if k, err = k.WithoutDensity(r.Ctx); err != nil {
			return compute.Result{}, err
		}
	}
	solve := func(need spectrum.Need) (*spectrum.Spectrum, error) {
		if advance != nil {
			need.Progress = func(fraction float64, _ *spectrum.Spectrum) { advance(min(fraction, 0.99), nil) }
		}
		return r.Spectrum(k, need)
	}
	points, warnings, err := process.Bracket(r.Ctx, k, solve, NormOf(r), numeric.Mapped(eps, math.Log))
	if err != nil {
		return compute.Result{}, err
	}
	for i := range points {
		points[i].X = figure.Number(eps[i])
	}
	return compute.Result{Points: points, Warnings: warnings}, nil
}

func smallBallRateOnly(r *compute.Run, k *kernel.Kernel) bool {
	return rateOnly(r, k) && (!InSup(r) || !process.IsMarkov(k))
}

func describeSmallBall(r *compute.Run, fig *figure.Figure) (x, y figure.Axis) {
	fig.Y = figure.Quantity{Key: "nats", Label: "φ(ε) in nats"}
	fig.Summary = "Each band encloses the small-ball exponent φ(ε) = −ln P(‖X‖ ≤ ε) of a kernel's centred Gaussian process X, in " +
		NormName(r) + "."
	if slices.ContainsFunc(r.Kernels, func(k *kernel.Kernel) bool { return k != nil && process.HasSeries(k, NormOf(r)) }) {
		figure.AddNote(fig, 0, "For Brownian motion and its bridge, the solid line in the band is the exact series. The band does not use it.")
	}
	return figure.Axis{Label: "ε", Log: true}, figure.Axis{Label: "−ln P(‖X‖ ≤ ε) in " + normLabel(r) + " (nats)", Log: true}
}
