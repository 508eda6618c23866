// Package analytic encloses the spectra of analytic kernels on an interval, and of polynomial kernels on a cube.
//
// Their eigenvalues fall far below rounding, so no matrix of the kernel's values is ever formed. Each solver instead finds a
// factor of the operator whose singular values keep their relative accuracy. See docs/spectra-smooth.md.
package analytic

import (
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Density describes an analytic kernel K(x − y) = ∫ f(ω) cos ω(x − y) dω/2π on [−1, 1],
// with K(0) = 1, by its spectral density f. That is convex and decreasing as a function of
// ω², decays at least exponentially, and is analytic for ω > 0.
type Density struct {
	// Log is ln f(ω), for ω ≥ 0. It may be +∞ at 0.
	Log func(omega float64) float64
	// Scale is a frequency past which ω·f(ω) falls.
	Scale float64
}

// Solve encloses the spectrum, each eigenvalue to a relative error near 10⁻¹⁰, or 10⁻⁸ if that is slow, as far as
// frequencies up to mostFrequency decide it, and by proved bounds past that.
func (f Density) Solve(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	const (
		slowFrequency = 1400 // from which a solve takes over a tenth of a second
		// Such a solve aims this much higher in ln a, and takes up to 40% less time. The last axes of the need keep eight digits.
		hurry = 3.5
	)
	highest := need.SizeLimit(mostFrequency)
	s, err := deepen(need, func(logFloor float64) (*spectrum.Spectrum, bool, error) {
		cut := f.frequencyAt(2*logFloor - BandMargin)
		if cut <= highest {
			if cut > slowFrequency {
				logFloor += hurry
				cut = f.frequencyAt(2*logFloor - BandMargin)
			}
			s, err := f.band(cut).Solve(ctx, logFloor)
			return s, false, err
		}
		s, err := f.solveNarrow(ctx, highest)
		return s, true, err
	})
	if err != nil {
		return nil, err
	}
	return warned(s, need), nil
}

// solveNarrow joins what the frequencies up to the highest give to the proved bounds.
func (f Density) solveNarrow(ctx context.Context, highest float64) (*spectrum.Spectrum, error) {
	// A head that spans less than this, in ln λ, is no tighter than the proved bounds.
	const leastSpan = 4
	bounds := f.provedBounds()
	logCut := f.Log(highest)
	if f.Log(math.Pi/2)-logCut < leastSpan {
		return bounds.enclose(nil), nil
	}
	head, err := f.band(highest).Solve(ctx, FloorAbove(logCut))
	if err != nil {
		return nil, err
	}
	return bounds.enclose(head), nil
}

// logMassPast bounds the log of the share of the spectral measure past ω, where ω·f(ω)
// falls at least like 1/ω.
func (f Density) logMassPast(omega float64) float64 { return f.Log(omega) + math.Log(omega) }

// frequencyAt returns a frequency past which the spectral measure has mass e^logMass.
func (f Density) frequencyAt(logMass float64) float64 {
	lo, hi := f.Scale, 2*f.Scale
	for f.logMassPast(hi) > logMass {
		lo, hi = hi, 2*hi
	}
	const halvings = 12 // a frequency that is 0.03% too high costs nothing
	_, hi = numeric.Bisect(lo, hi, halvings, func(omega float64) bool { return f.logMassPast(omega) > logMass })
	return hi
}

func (f Density) band(cut float64) Passband {
	logTrace := 0.0
	if cut > 4*f.Scale { // where ω·f(ω) falls fast enough for logMassPast
		logTrace = min(0, f.logMassPast(cut))
	}
	// A tenth more nodes gain several digits, so the gap between the two solves is the error of the coarse one.
	return Passband{f.lines(cut, 1.1), f.lines(cut, 1), min(f.Log(cut), logTrace), logTrace}
}

// lines discretises the spectral measure up to a frequency W, by the trapezoid rule in
//
//	t(ω) = refine · (aω + b√ω + c ln ω).
//
// The rule must integrate f·|φ̂|² for each eigenfunction φ, so it needs a node for each zero of φ̂.
// Those of a function that lives on [−1, 1] are π apart, which gives a. The decay of f adds the zeros of
// an orthogonal polynomial, whose density is at most b/2√ω. The term c copes with a singularity at 0.
func (f Density) lines(cut, refine float64) []Line {
	const nudge = 1e-3
	decay := (f.Log(cut) - f.Log(cut*(1+nudge))) / nudge // −W·(ln f)′(W)
	// The factors were found by trial, with some room. An error here shows in the gap between two values of refine.
	a, b, c := refine*1.02/math.Pi, refine*(0.22*decay+12)/math.Sqrt(cut), refine*3.5
	u := math.Log(cut)
	t := a*cut + b*math.Sqrt(cut) + c*u
	next := func() Line {
		// Newton's method in u = ln ω falls monotonically, as t is convex, and then squares its error.
		for step := 1.0; math.Abs(step) > 1e-9; u -= step {
			root := math.Exp(u / 2)
			step = (a*root*root + b*root + c*u - t) / (a*root*root + b*root/2 + c)
		}
		t--
		omega := math.Exp(u)
		slope := a*omega + b*math.Sqrt(omega)/2 + c
		return Line{omega, f.Log(omega) + u - math.Log(math.Pi*slope)}
	}
	// Below this frequency every φ̂ is constant, to 10⁻¹³ of its size, so those nodes become one.
	least := 3e-7 * min(1, cut/max(decay, 1))
	lines := []Line{next()}
	for lines[len(lines)-1].Frequency > least {
		lines = append(lines, next())
	}
	lines = append(lines, Line{0, math.Log(restOfWeights(next))})
	slices.Reverse(lines)
	return lines
}

// restOfWeights adds up an endless run of lines whose weights tend to a geometric sequence.
func restOfWeights(next func() Line) float64 {
	const settled, lastFrequency = 1e-9, 1e-150
	before := next()
	sum, total := math.Exp(before.LogWeight), 0.0
	for {
		line := next()
		weight, previous := math.Exp(line.LogWeight), total
		total = sum - weight/math.Expm1(line.LogWeight-before.LogWeight)
		// A rest that holds much of the mass has to settle to rounding.
		if math.Abs(total-previous) <= min(settled*total, 1e-15) || line.Frequency < lastFrequency {
			return total
		}
		sum, before = sum+weight, line
	}
}
