package rough

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/galerkin"
)

// Matern is the Matérn kernel of order Nu on a box whose sides are Widths times ℓ/√(2ν).
// Its spectral density is then proportional to (1 + ω²)⁻ᵖ, with p = ν + d/2.
type Matern struct {
	Radial
	Nu float64
}

// maternPlans stop earlier than radialPlans, as the law takes over.
var maternPlans = [...]galerkin.Plan{1: {First: 5, Last: 8}, 2: {First: 1, Last: 4}, 3: {First: 2, Last: 5}}

// Solve encloses the spectrum. Past the head, the k-th eigenvalue is the density at
// a frequency close to Weyl's. How close is proved, and more narrowly extrapolated.
func (m Matern) Solve(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	w := newWeyl(m.Nu, m.Widths)
	proved := w.proved()
	s, err := m.enclose(ctx, need, w, proved)
	if err != nil {
		return nil, err
	}
	s.Floor = spectrum.NewSteps(nil, lowerLaw(1, proved.lower, graded.Proved), graded.Proved)
	return s, nil
}

func (m Matern) enclose(ctx context.Context, need spectrum.Need, w weyl, proved band) (*spectrum.Spectrum, error) {
	// The proved bounds on ln a are furthest apart near ω = 1. If they are this close there, nothing else is needed.
	const closeEnough = 1e-4
	if w.power*(w.power+2)*w.cell/2 < closeEnough {
		return proved.after(&galerkin.Head{Next: 1, Rest: 1}, graded.Proved), nil
	}
	if len(m.Widths) >= len(maternPlans) {
		return m.solveByMoments(ctx, need, &proved)
	}
	head, err := m.head(ctx, need, maternPlans[len(m.Widths)])
	if err != nil {
		return nil, err
	}
	law, shiftError := w.calibrated(head)
	modes := modesOf(head)
	// An error of this size in the shift leaves the eigenvalues just past the head under 1% wide.
	const tolerable = 0.01
	const leastPower = 1.1 // below which the density falls too slowly to be cut off at any frequency
	if w.dim == 1 && w.power > leastPower && head.AtNoise && shiftError > tolerable && needsMore(head, need) {
		deep, err := w.deepHead(ctx, need)
		if err != nil {
			return nil, err
		}
		if len(deep.Value) > len(head.Value) {
			head = deep
			law, shiftError = w.calibrated(head)
		}
	}
	s := w.join(head, law, shiftError, proved, need)
	s.Modes = modes
	return s, nil
}

// calibrated returns the asymptotic law, and a bound on the error of its shift past the head:
// an estimate of what the law leaves out, plus twice what it is seen to miss by.
func (w weyl) calibrated(head *galerkin.Head) (shiftLaw, float64) {
	law, shiftError := w.phaseLaw(float64(len(head.Value) + 1))
	return law, shiftError + 2*law.misfit(head)
}

// join follows the head with the law or, if its shift may be wrong by as much as the shift can be, with the proved bounds.
func (w weyl) join(head *galerkin.Head, law shiftLaw, shiftError float64, proved band, need spectrum.Need) *spectrum.Spectrum {
	if len(head.Value) == 0 || !(shiftError < (w.power+1)/2) {
		proved.guess = func(k float64) float64 { return law(k, 0) }
		s := proved.after(head, graded.Numerical)
		if isWide(s, need) {
			return s.StoppedShort(headEnd(head) +
				" The asymptotic law cannot be trusted so early, so the rest lie between proved bounds, and the bracket widens there.")
		}
		return s
	}
	c := law.band(shiftError).within(proved)
	head.Shorten(func(k, ratio float64) bool { return math.Log(ratio)/2 > c.upper(k)-c.lower(k) })
	return extrapolatedBy("Widom's law", c.after(head, graded.Numerical), head, need)
}

// within narrows c to a band that is known to hold.
func (c band) within(known band) band {
	clamp := func(f func(float64) float64) func(float64) float64 {
		return func(k float64) float64 { return max(known.lower(k), min(known.upper(k), f(k))) }
	}
	return band{clamp(c.lower), clamp(c.guess), clamp(c.upper), c.grade}
}

// weyl holds the constants of Weyl's law. It counts the frequencies of a box, and gives the Matérn density at them.
type weyl struct {
	dim, nu, power       float64
	logPeak              float64 // ln of the density at 0, over the volume
	logFirst             float64 // ln of Weyl's frequency at k = 1
	cell                 float64 // the diagonal of a cell of the lattice of frequencies
	step                 float64 // how far the frequency of a given index falls when the lattice is shifted by one cell
	logOrders, logGammas float64 // ln d!, and ln Γ(d/2)Γ(ν)
	narrowest, radius    float64 // the shortest side, and half the diagonal
}

func newWeyl(nu float64, widths []float64) weyl {
	dim, logVolume := float64(len(widths)), 0.0
	w := weyl{dim: dim, nu: nu, power: nu + dim/2, narrowest: slices.Min(widths), radius: floats.Norm(widths, 2) / 2}
	for _, width := range widths {
		logVolume += math.Log(width)
		w.cell, w.step = math.Hypot(w.cell, math.Pi/width), w.step+math.Pi/width
	}
	w.logOrders, w.logGammas = numeric.LogGamma(dim+1), numeric.LogGamma(dim/2)+numeric.LogGamma(nu)
	w.logPeak = dim/2*math.Log(4*math.Pi) + numeric.LogGamma(w.power) - numeric.LogGamma(nu) - logVolume
	w.logFirst = math.Log(2*math.Pi) - (numeric.LogBall(dim)+logVolume)/dim
	w.step *= 2 / dim * math.Exp(numeric.LogBall(dim-1)-numeric.LogBall(dim))
	return w
}

// logFrequency is the log of Weyl's frequency: the ball of that radius holds k cells of the lattice.
func (w weyl) logFrequency(k float64) float64 { return w.logFirst + math.Log(k)/w.dim }

// logAxis is ½ ln of the density at the frequency (e^logOmega − lowering)₊.
func (w weyl) logAxis(logOmega, lowering float64) float64 {
	const far = 200 // past which neither 1 nor any lowering counts beside ω
	if logOmega > far {
		return w.logPeak/2 - w.power*logOmega
	}
	omega := max(0, math.Exp(logOmega)-lowering)
	return (w.logPeak - w.power*math.Log1p(omega*omega)) / 2
}

// proved returns the band that holds for every k. Below, it rests on the Dirichlet eigenvalues of the
// box. Above, it rests on the same lattice shifted by ⌈p⌉ cells. See docs/spectra-rough.md.
func (w weyl) proved() band {
	at := func(lowering float64) func(float64) float64 {
		return func(k float64) float64 { return w.logAxis(w.logFrequency(k), lowering) }
	}
	raising := w.cell
	if w.dim == 1 {
		raising = 0 // Weyl's frequencies are then the lattice itself
	}
	upper := at(math.Ceil(w.power) * w.cell)
	if byLattice := upper; w.nu > 2 {
		upper = func(k float64) float64 { return min(byLattice(k), w.polynomialBound(k)) }
	}
	return band{at(-raising), at(w.step * w.power / 2), upper, graded.Proved}
}

// polynomialBound bounds ln aₖ where the kernel is still nearly analytic. A wave of frequency ω is within
// min(1, (ωR/g)ⁿ) of a polynomial of degree below n, where R is the radius of the box and gⁿ = 2ⁿ⁻¹n!. So the
// trace past those polynomials is at most (R/g)^2β·E ω^2β for any β ≤ n, and β is chosen near its best.
func (w weyl) polynomialBound(k float64) float64 {
	const spare = 0.1 // the share of the k dimensions over which that trace is spread
	n := math.Exp((math.Log((1-spare)*k)+w.logOrders)/w.dim) - (w.dim+1)/2
	if n < 1 {
		return 0
	}
	logRatio := 2 * (math.Log(w.radius) - ((n-1)*math.Ln2+numeric.LogGamma(n+1))/n)
	share := 1 / (1 + math.Exp(logRatio))
	beta := max(0, min(n, share*(w.power-1)-(w.dim-1)/2))
	logMoment := numeric.LogGamma(w.dim/2+beta) + numeric.LogGamma(w.nu-beta) - w.logGammas
	return min(0, beta*logRatio+logMoment-math.Log(spare*k)) / 2
}

// LogScale is ln c in Widom's law aₖ ~ c·k^(−p/d).
func (m Matern) LogScale() float64 {
	w := newWeyl(m.Nu, m.Widths)
	return w.logPeak/2 - w.power*w.logFirst
}
