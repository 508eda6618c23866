package family

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/rough"
)

func allEqual(values []float64) bool { return slices.Min(values) == slices.Max(values) }

// setRadial makes the kernel profile(ρ), where ρ is the distance with each axis divided by its length.
func setRadial(m *kernel.Model, profile func(float64) float64, lengths []float64) {
	if allEqual(lengths) {
		scale := 1 / lengths[0]
		m.Radial = func(r float64) float64 { return profile(r * scale) }
		return
	}
	m.Stationary = true
	m.Eval = func(x, y []float64) float64 {
		square := 0.0
		for i, length := range lengths {
			step := (x[i] - y[i]) / length
			square += step * step
		}
		return profile(math.Sqrt(square))
	}
}

// radialOnBox is the problem of the kernel that setRadial describes, on a box of any dimension.
func radialOnBox(box domain.Box, profile func(float64) float64, lengths []float64) rough.Radial {
	widths := box.Widths()
	for i, length := range lengths {
		widths[i] /= length
	}
	return rough.Radial{Profile: profile, Widths: widths, Memo: new(spectrum.Memo)}
}

// perCoordinate turns a value for each axis into one for each coordinate. A sphere has one coordinate more than its dimension.
func perCoordinate(on domain.Domain, values []float64) []float64 {
	if sphere, ok := on.(domain.Sphere); ok {
		return slices.Repeat(values[:1], sphere.Coordinates())
	}
	return values
}

// tightenByMixture lets the solver for mixtures take over where a radial kernel's own leaves a gap. On an interval it leaves none.
func tightenByMixture(m *kernel.Model, on domain.Domain) {
	if m.Solve != nil && on.Dim() > 1 {
		m.UseMixture(on)
	}
}
