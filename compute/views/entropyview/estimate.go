package entropyview

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// standardErrorKey names the fact that goes with a point's randomised value.
const standardErrorKey = "standard_error"

// mostEstimateWork limits n² times the cost of an entry. It admits 120,000 points in 10 dimensions, which take about a minute.
const mostEstimateWork = 1.5e10

// entropyNeed asks for an estimate too, on data that can pay for passes over the whole matrix.
func entropyNeed(r *compute.Run, k *kernel.Kernel, eps []float64) (spectrum.Need, error) {
	need, err := Need(r, k, eps)
	if k.IsFinite() && !InSup(r) && !r.Sweeps() && modeParam.Text(r) == "entropy" {
		// The unit is a vectorised entry in 10 dimensions, half of which goes on the distance. Any other costs 20 or more.
		const coordinates, oneAtATime = 20, 20
		n, cost := float64(k.Data.Rows), float64(k.Data.Cols+coordinates/2)/coordinates
		if k.Model.Vectorised == nil {
			cost += oneAtATime * k.EntryCost()
		} else {
			cost *= k.EntryCost()
		}
		need.Estimate = n*n*cost <= mostEstimateWork
	}
	return ForEntropy(r, k, need), err
}

// setEstimate gives the point the spectrum's estimate of the volume, if it has one, in the point's unit.
func setEstimate(p *figure.Point, s *spectrum.Spectrum, logEps, factor float64) {
	if s.VolumeEstimate == nil {
		return
	}
	if v, standardError := s.VolumeEstimate(logEps); !math.IsNaN(v) {
		v = min(max(factor*v, float64(p.Lower.Number)), float64(p.Upper.Number)) // the truth is in the bracket, so this only helps
		p.Value, p.Facts[standardErrorKey] = figure.Read(v, graded.None), figure.Number(factor*standardError)
	}
}

// drawEstimates dashes and names the lines of values, so that none looks like a bound.
func drawEstimates(_ *compute.Run, fig *figure.Figure) {
	found := false
	for i := range fig.Kernels {
		if line := figure.FindSeries(&fig.Panels[0], figure.SeriesID(i+1, "value")); line != nil {
			line.Role, line.Label, found = figure.Reference, "Estimate, not a bound", true
		}
	}
	if found {
		fig.Facts = append(slices.Clip(fig.Facts), figure.Quantity{Key: standardErrorKey, Label: "standard error"})
		fig.Summary += " The dashed line inside a band is a randomised estimate, and bounds nothing."
		figure.AddNote(fig, 0, "The value is an estimate by stochastic Lanczos quadrature, and no bound. It estimates "+
			"Σ ln₊(√λᵢ/ε) over the whole spectrum, which H(ε) exceeds only slightly when it is this large.")
	}
}
