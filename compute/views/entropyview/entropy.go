package entropyview

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/paper"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
)

var unitParam = param.NewChoice("unit", "Unit", "The unit of entropy.", "nats", "nats", "bits", "bits")

func entropyView() *compute.View {
	curves := []figure.Curve{entropy.Asymptotic}
	for _, b := range entropy.Bounds() {
		curves = append(curves, b.Curve)
	}
	for _, s := range paper.EntropyStatements() {
		curves = append(curves, s.Curve)
	}
	return compute.Tabulation{
		X: param.Param{
			Key: "eps", Symbol: "ε", Help: "The radius ε of the covering balls.", Kind: param.Number, Min: 1e-250, Max: 1e250,
		},
		Check: checkClaim, Span: entropySpan, Need: entropyNeed, Evaluate: evaluateEntropy, Describe: describeEntropy, Adjust: adjustEntropy,
		Overlay: drawEstimates, RateOnly: InSup, ClaimedSide: claimedSide,
	}.View(compute.View{
		Name: "entropy", Title: "Entropy", Question: compute.Size,
		About:   "Bounds on the ε-entropy of a kernel's unit ball: the log of the number of ε-balls that cover it.",
		Kernels: []string{"brownian", "matern:nu=1.5,length=0.5", "matern:nu=2.5,length=0.5", "gaussian:sigma=1"},
		Params: []param.Param{
			NormParam, unitParam, modeParam, epsAxisParam, RadiusParam, paper.ThetaParam, paper.QuantiserParam, claimParam, claimSideParam,
		},
		Curves:  append(curves, claimCurve),
		Presets: entropyPresets,
		Guide: compute.Guide{
			Quantity: "entropy", SizeOf: "class", Negligible: 10, // a few balls more or less
			Gloss: "The entropy H(ε) is a logarithm: it takes e^(H) balls of radius ε to cover the class, or 2^(H) if H is in bits. " +
				"m(ε) is the number of the class's semi-axes that are longer than ε, its dimension at that scale.",
		},
	}, entropy.Asymptotic.ID)
}

// EpsDecades is the limit on ε: within this many powers of ten of radius·√variance.
const EpsDecades = 100

// LogUnit is ln(radius·√variance), against which ε is measured.
func LogUnit(r *compute.Run, k *kernel.Kernel) float64 {
	return math.Log(RadiusParam.Number(r)) + k.LogScale()
}

// Span runs from where the largest class fits in one ball to some decades
// below where the smallest does.
func Span(r *compute.Run) (from, to float64, err error) { return spanBelow(r, 0) }

// entropySpan leaves out the top decade where the plot is about the law, as the first few balls follow none.
func entropySpan(r *compute.Run) (from, to float64, err error) {
	if modeParam.Text(r) == "entropy" {
		return Span(r)
	}
	return spanBelow(r, 1)
}

// spanBelow is Span without so many decades at the top.
func spanBelow(r *compute.Run, skipped float64) (from, to float64, err error) {
	tops := make([]float64, len(r.Kernels))
	err = r.EachKernel(func(i int, k *kernel.Kernel) (err error) {
		tops[i], err = logTop(r, k)
		return err
	})
	decades := 6.0 // enough to show a rate; the supremum norm costs more, and gets fewer
	if InSup(r) {
		decades = 4
	}
	const slack = 1e-9                                              // in decades: it keeps an exact power of ten from rounding to the next
	lo, hi, least, most := math.Inf(1), math.Inf(-1), -250.0, 250.0 // the last two are the limits of eps
	for i, k := range r.Kernels {
		if k == nil || math.IsInf(tops[i], 0) {
			continue
		}
		top, unit := math.Ceil(tops[i]/math.Ln10-slack), LogUnit(r, k)/math.Ln10
		if k.Data != nil {
			lo = min(lo, top-3) // each further decade multiplies the rank that a solve needs
		} else {
			lo = min(lo, top-decades)
		}
		hi = max(hi, top)
		least, most = max(least, math.Ceil(unit-EpsDecades-slack)), min(most, math.Floor(unit+EpsDecades+slack))
	}
	if lo > hi || least >= most {
		return compute.Pow10(-decades), 1, err
	}
	hi -= skipped
	lo = min(max(lo, least), most-1)
	return compute.Pow10(lo), compute.Pow10(max(min(hi, most), lo+1)), err
}

// logTop is about the log of the least ε at which H = 0. That is R·D in sup, and R·a₁ in
// L², which is far smaller only in many dimensions.
func logTop(r *compute.Run, k *kernel.Kernel) (float64, error) {
	logRadius := math.Log(RadiusParam.Number(r))
	if InSup(r) || k.Domain.Dim() <= 3 || k.Data != nil {
		return k.LogD() + logRadius, nil
	}
	s, err := r.Spectrum(k, spectrum.Need{LogAxis: math.Inf(1), Index: 1})
	if err != nil {
		return 0, err
	}
	return s.Upper.LogAxis(1) + logRadius, nil
}

// Need is the depth of the spectrum that the given ε take. It refuses those past the limits, and a norm that does not suit the kernel.
func Need(r *compute.Run, k *kernel.Kernel, eps []float64) (spectrum.Need, error) {
	for _, e := range []float64{slices.Min(eps), slices.Max(eps)} {
		if math.Abs(math.Log(e)-LogUnit(r, k)) > EpsDecades*math.Ln10+1e-9 {
			return spectrum.Need{}, param.Errorf("eps", "eps must be from 1e-100 to 1e100 times radius·√variance, which is %s here, not %s",
				figure.FormatLog(LogUnit(r, k), 4), param.Format(e))
		}
	}
	return spectrum.Need{LogAxis: math.Log(slices.Min(eps) / RadiusParam.Number(r))}, entropy.Check(k, NormOf(r))
}

// ForEntropy lowers the effort for a density in the supremum norm. The bounds there read the uniform measure's
// spectrum, and that of the density serves only the curves beside them.
func ForEntropy(r *compute.Run, k *kernel.Kernel, need spectrum.Need) spectrum.Need {
	if InSup(r) && domain.Densities(k.Domain) != nil {
		return k.Loosely(need)
	}
	return need
}

// NormOf is the request's norm.
func NormOf(r *compute.Run) entropy.Norm { return entropy.Norm(NormParam.Text(r)) }

func evaluateEntropy(r *compute.Run, k *kernel.Kernel, s *spectrum.Spectrum, eps []float64) (compute.Result, error) {
	logRadius := math.Log(RadiusParam.Number(r))
	logEps := make([]float64, len(eps))
	for i, e := range eps {
		logEps[i] = math.Log(e) - logRadius
	}
	points, warnings, err := entropy.Bracket(r.Ctx, k, s, NormOf(r), logEps)
	if err != nil {
		return compute.Result{}, err
	}
	subject := paper.Subject{Kernel: k, Spectrum: s, Norm: NormOf(r), Settings: r}
	for _, statement := range paper.EntropyStatements() {
		if r.Shows(statement.ID) {
			statement.Tabulate(r.Ctx, subject, logEps, points)
		}
	}
	warnings = append(warnings, notesOnRange(r, subject, logRadius, slices.Min(logEps))...)
	unit := 1.0
	if unitParam.Text(r) == "bits" {
		unit = math.Ln2
	}
	for i := range points {
		points[i].X = figure.Number(eps[i])
		scalePoint(&points[i], 1/unit)
		setEstimate(&points[i], s, logEps[i], 1/unit)
	}
	axes := s.Scaled(logRadius)
	result := compute.Result{Points: points, Warnings: warnings, Panels: []figure.Panel{axesPanel(axes, slices.Min(eps))}}
	if claimParam.Given(r) {
		addClaim(r, k, points)
		result.Annotate = refutation{axes: axes.Lower, unit: unit, points: points}.work
	}
	return result, nil
}

// notesOnRange says where each of the paper's statements that is on starts to apply, if that is below the whole range.
func notesOnRange(r *compute.Run, subject paper.Subject, logRadius, leastLogEps float64) (notes []string) {
	for _, statement := range paper.EntropyStatements() {
		if statement.Below == nil || !r.Shows(statement.ID) {
			continue
		}
		if start := statement.Below(subject); start <= leastLogEps {
			notes = append(notes, statement.Name+" applies to this kernel only for ε below about "+
				figure.FormatLog(start+logRadius, 2)+". Extend the range to see it.")
		}
	}
	return notes
}

// scalePoint multiplies every reading of the point.
func scalePoint(p *figure.Point, factor float64) {
	p.Lower.Number *= figure.Number(factor)
	p.Upper.Number *= figure.Number(factor)
	for id, reading := range p.Curves {
		reading.Number *= figure.Number(factor)
		p.Curves[id] = reading
	}
}

func describeEntropy(r *compute.Run, fig *figure.Figure) (x, y figure.Axis) {
	unit := unitParam.Text(r)
	fig.Y = figure.Quantity{Key: unit, Label: "H(ε) in " + unit}
	fig.Facts = entropy.Facts
	fig.Summary = "Each band encloses the ε-entropy H(ε) of a kernel's " + ballName(r) + " in " + NormName(r) +
		": the " + unit + " needed to name any of its functions to within ε."
	if slices.ContainsFunc(r.Kernels, func(k *kernel.Kernel) bool { return k != nil && k.On() == kernel.OnData }) {
		figure.AddNote(fig, 0, CapacityIsNotFit)
	}
	noteClaimGaps(r, fig)
	return figure.Axis{Label: "ε", Log: true}, figure.Axis{Label: "H(ε) in " + normLabel(r) + " (" + unit + ")", Log: true}
}

// ballName names the request's ball in a sentence.
func ballName(r *compute.Run) string {
	if radius := RadiusParam.Number(r); radius != 1 {
		return "ball of radius " + figure.Format(radius, 6)
	}
	return "unit ball"
}

// normLabel names the request's norm on an axis.
func normLabel(r *compute.Run) string {
	return map[string]string{"l2": "L²", "sup": "sup norm"}[NormParam.Text(r)]
}
