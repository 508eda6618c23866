package kernel

import (
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/galerkin"
	"github.com/entroscope/entroscope/compute/spectrum/rough"
	"github.com/entroscope/entroscope/compute/spectrum/sphere"
)

// projection solves a function by projecting it on polynomials, which needs only its values. It resolves the leading
// eigenvalues, and of the rest knows only their sum. It is nil where no such solver applies.
func (k *Kernel) projection() spectrum.Solver {
	f := k.Model.Function
	if f.Eval == nil {
		return nil
	}
	// The solvers take a kernel whose D is 1.
	unit := f.inUnitsOfD()
	switch d := k.Domain.(type) {
	case domain.Sphere:
		return spectrum.Solver(func(ctx context.Context, _ spectrum.Need) (*spectrum.Spectrum, error) {
			return sphere.Radial(ctx, d.D, ofChord(unit, d), sphere.Scan{})
		}).Scaled(f.LogD)
	case domain.Cube, domain.Box:
		box, _ := domain.AsBox(d)
		if solve := projectionOnBox(unit, box); solve != nil {
			return Stretched(box.Sides[0], f.LogD, solve)
		}
	case domain.Normal, domain.Weighted, *domain.Density:
		if solve := byLandmarks(unit, d); solve != nil {
			return solve.Scaled(f.LogD)
		}
	}
	return nil
}

func projectionOnBox(f Function, box domain.Box) spectrum.Solver {
	d, widths := box.Dim(), box.Widths()
	origin, longest := make([]float64, d), slices.Max(widths)
	switch {
	case f.Radial != nil && f.Ripple == 0:
		return rough.Radial{Profile: f.Radial, Widths: widths, Irregular: true, Memo: new(spectrum.Memo)}.Solve
	case d >= len(mostRipples) || f.Ripple > 0 && longest > mostRipples[d]*f.Ripple:
		return nil
	case f.Stationary:
		lag := func(lags []float64) float64 { return f.Eval(lags, origin) }
		return rough.Radial{Lag: lag, Widths: widths, Irregular: true, Scan: ripples(f, longest), Memo: new(spectrum.Memo)}.Solve
	case d > 1:
		return nil
	}
	side := box.Sides[0]
	at := func(s float64) []float64 { return []float64{min(side.Hi, side.Lo+s*side.Width())} }
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		return rough.Symmetric(ctx, need, func(s, t float64) float64 { return f.Eval(at(s), at(t)) }, galerkin.Scan{}, int(f.Cost))
	}
}

// mostRipples is the most half waves along an axis for which a kernel is projected, by dimension. The largest
// basis resolves under half as many, and the quadrature would no longer see them all.
var mostRipples = [...]float64{1: 2000, 2: 100, 3: 30}

// ripples tells the quadrature where an oscillation could hide between its nodes.
func ripples(f Function, width float64) (scan galerkin.Scan) {
	if f.Ripple == 0 {
		return scan
	}
	n := math.Ceil(width / f.Ripple)
	for i := range int(n) {
		scan.Cells = append(scan.Cells, galerkin.Cell{From: width * float64(i) / n, To: width * float64(i+1) / n})
	}
	return scan
}

// inUnitsOfD divides the function's values by D².
func (f Function) inUnitsOfD() Function {
	eval, radial, scale := f.Eval, f.Radial, math.Exp(-2*f.LogD)
	f.Eval = func(x, y []float64) float64 { return scale * eval(x, y) }
	f.Rounding, f.Vectorised, f.Spans = scale*f.Rounding, f.Vectorised.times(scale), scaledSpans(f.Spans, scale)
	if radial != nil {
		f.Radial = func(r float64) float64 { return scale * radial(r) }
	}
	if b := f.ByAxes; b != nil {
		f.ByAxes = &ByAxes{b.Width, b.Along, func(values [][]float64) float64 { return scale * b.Join(values) }}
	}
	return f
}

// ofChord writes a kernel on a sphere, which every rotation leaves as it is, as a function of the chord.
func ofChord(f Function, on domain.Sphere) func(r float64) float64 {
	if f.Radial != nil {
		return f.Radial
	}
	return func(r float64) float64 {
		pole, point := make([]float64, on.Coordinates()), make([]float64, on.Coordinates())
		pole[0], point[0], point[1] = 1, 1-r*r/2, r*math.Sqrt(max(0, 1-r*r/4))
		return f.Eval(pole, point)
	}
}

// Stretched multiplies the axes that a solver finds by e^logScale, and moves its eigenfunctions from [0, 1] to the domain.
func Stretched(d domain.Cube, logScale float64, unit spectrum.Solver) spectrum.Solver {
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		s, err := unit.Scaled(logScale)(ctx, need)
		if err != nil {
			return nil, err
		}
		return s.Stretched(d.Lo, d.Hi), nil
	}
}
