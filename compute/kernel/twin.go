package kernel

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// ForSupNorm returns a kernel whose unit ball is the same in the supremum norm, and its spectrum down to the given axis.
// That norm ignores the measure and the scale of each axis, so a box with any density becomes a cube with the uniform
// measure, where the most bounds apply. On other domains it returns the kernel and the spectrum that it was given.
func (k *Kernel) ForSupNorm(ctx context.Context, s *spectrum.Spectrum, logAxis float64) (*Kernel, *spectrum.Spectrum, error) {
	if domain.Densities(k.Domain) == nil {
		return k.onCube(), s, nil
	}
	uniform, err := k.WithoutDensity(ctx)
	if err != nil {
		return nil, nil, err
	}
	s, err = uniform.Spectrum(ctx, uniform.Loosely(spectrum.Need{LogAxis: logAxis}))
	return uniform.onCube(), s, err
}

// WithoutDensity is the kernel under the uniform measure on its box, analysed, or k itself if it has no density.
func (k *Kernel) WithoutDensity(ctx context.Context) (*Kernel, error) {
	if domain.Densities(k.Domain) == nil {
		return k, nil
	}
	uniform := *k
	uniform.Domain = k.Domain.Support().(domain.Domain)
	// The model that this one was made from has solvers that remember their work. That of a combination may be only a term's.
	if k.Model.uniform != nil && !k.Family.AnyDensity {
		uniform.Model = k.Model.uniform.Model
	} else if err := uniform.build(); err != nil {
		return nil, err
	}
	uniform.Values = maps.Clone(k.Values)
	delete(uniform.Values, domain.DensityKey) // so that it has a name of its own in a cache
	return uniform.Analysed(ctx)
}

// onCube stretches a kernel on a Box to the cube of its longest side. Any other kernel is returned as it is.
func (k *Kernel) onCube() *Kernel {
	box, ok := k.Domain.(domain.Box)
	if !ok {
		return k
	}
	return k.stretchedTo(slices.Max(box.Widths()))
}

// stretchedTo moves a kernel on a uniform box to [0, width]ᵈ, for a width that is at least each side. The spectrum stays.
func (k *Kernel) stretchedTo(width float64) *Kernel {
	box, _ := domain.AsBox(k.Domain)
	moved := *k
	moved.Domain = domain.Cube{Hi: width, D: box.Dim()}
	moved.Model.Function = k.Model.stretched(box, width)
	moved.Model.Factors = eachOnce(k.Model.Factors, func(factor *Kernel) *Kernel { return factor.stretchedTo(width) })
	moved.Model.Summands = eachOnce(k.Model.Summands, func(term *Kernel) *Kernel { return term.stretchedTo(width) })
	if side := box.Sides[0]; box.Dim() == 1 {
		moved.Model.Solve = func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
			s, err := k.Model.Solve(ctx, need)
			if err != nil {
				return nil, err
			}
			// This takes the point u to lo + u·side/width.
			return s.Stretched(-side.Lo*width/side.Width(), (1-side.Lo)*width/side.Width()), nil
		}
	}
	return &moved
}

// eachOnce changes a list of kernels so that those that were the same pointer still are.
func eachOnce(kernels []*Kernel, change func(*Kernel) *Kernel) (changed []*Kernel) {
	known := map[*Kernel]*Kernel{}
	for _, k := range kernels {
		if known[k] == nil {
			known[k] = change(k)
		}
		changed = append(changed, known[k])
	}
	return changed
}

// stretched is the function of points of [0, width]ᵈ, which are mapped on the box. It has only the abilities that are listed here.
func (f Function) stretched(box domain.Box, width float64) Function {
	scales := numeric.Mapped(box.Widths(), func(side float64) float64 { return side / width })
	scale := slices.Max(scales) // no step on the box is longer than this times its image
	g := Function{
		Grade: f.Grade, LogD: f.LogD, AttainsD: f.AttainsD, FlatDiagonal: f.FlatDiagonal, Rank: f.Rank, Rounding: f.Rounding, Cost: f.Cost,
		Stationary: f.Stationary, Extends: f.Extends, Analytic: f.Analytic, Increments: f.Increments, Unimodular: f.Unimodular,
		RoundingsPerAxis: f.RoundingsPerAxis,
		Ripple:           f.Ripple / scale, LogModulus: shifted(f.LogModulus, math.Log(scale)), LogBend: shifted(f.LogBend, math.Log(scale)),
	}
	onBox := func(x, y []float64) ([]float64, []float64) {
		d := box.Dim()
		both := make([]float64, 2*d)
		for i, side := range box.Sides {
			both[i], both[d+i] = scales[i]*x[i], scales[i]*y[i]
			if !f.Stationary { // else the points stay near 0, where they are finest
				both[i], both[d+i] = min(side.Hi, side.Lo+both[i]), min(side.Hi, side.Lo+both[d+i])
			}
		}
		return both[:d], both[d:]
	}
	if f.Eval != nil {
		g.Eval = func(x, y []float64) float64 { return f.Eval(onBox(x, y)) }
	}
	if b := f.ByAxes; b != nil {
		g.ByAxes = &ByAxes{Width: b.Width, Join: b.Join, Along: func(dst []float64, axis int, x, y []float64) {
			x, y = onBox(x, y)
			b.Along(dst, axis, x, y)
		}}
	}
	if f.Radial != nil && slices.Min(scales) == scale {
		g.Radial = func(r float64) float64 { return f.Radial(scale * r) }
	}
	g.Vectorised = f.Vectorised.stretched(scales)
	if f.Mixture != nil {
		g.Mixture = stretchedMixture{f.Mixture, scales}
	}
	for _, term := range f.Holder {
		g.Holder = append(g.Holder, Power{term.Alpha, term.LogC + 2*term.Alpha*math.Log(scale)})
	}
	g.Density = f.Density.stretched(scales)
	if slices.Min(scales) == scale {
		g.PeriodicFloor = f.PeriodicFloor.stretched(scales)
	}
	g.Energy, g.Markov = f.Energy.stretched(scale), (*Markov)((*Energy)(f.Markov).stretched(scale))
	return g
}

func (f *PowerDensity) stretched(scales []float64) *PowerDensity {
	if f == nil {
		return nil
	}
	g := *f
	g.Units = floats.DivTo(make([]float64, len(scales)), f.Units, scales)
	return &g
}

func (e *Energy) stretched(scale float64) *Energy {
	if e == nil {
		return nil
	}
	return &Energy{A: e.A * math.Sqrt(scale), D0: e.D0}
}

// shifted is the bound at steps e^logScale times as long, or nil if there is no bound.
func shifted(bound func(logH float64) float64, logScale float64) func(float64) float64 {
	if bound == nil {
		return nil
	}
	return func(logH float64) float64 { return bound(logH + logScale) }
}

// A stretchedMixture multiplies each coordinate by a scale of at most 1, so that a rule for a ball still holds there.
type stretchedMixture struct {
	mixture.Mixture
	scales []float64
}

func (m stretchedMixture) Rule(accuracy mixture.Accuracy) mixture.Rule {
	rule := m.Mixture.Rule(accuracy)
	rule.Terms = slices.Clone(rule.Terms)
	for i, g := range rule.Terms {
		rule.Terms[i].Rates = numeric.Tabulate(len(g.Rates), func(axis int) float64 { return g.Rates[axis] * m.scales[axis] * m.scales[axis] })
	}
	return rule
}
