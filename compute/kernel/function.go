package kernel

import (
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A Function is what is known of K(x,y) on a set, whatever the measure. Grade and LogD are required. The other fields
// are abilities, each of which enables or sharpens some bounds, and claims nothing when it is left at zero.
type Function struct {
	// Grade is what everything here rests on, the positivity of K included. No bound that uses the function is graded higher.
	Grade graded.Grade
	// LogD is at least ln sup √K(x,x). For a bare spectrum it is the log of the root of the trace.
	LogD float64
	// AttainsD is set if some point has K(x,x) = D², so that LogD also serves lower bounds.
	AttainsD bool
	// FlatDiagonal is set if K(x,x) = D² everywhere.
	FlatDiagonal bool
	// Rank is the dimension of the RKHS, if that is known to be finite. For a sum or a product it may be larger.
	Rank float64

	// Eval is K(x,y), for points in the coordinates of the domain. It is nil for a bare spectrum.
	Eval func(x, y []float64) float64
	// Rounding bounds the error of Eval and Radial, where that may be more than a few roundings of D².
	Rounding float64
	// RoundingsPerAxis is the most roundings of D² that each coordinate adds to the error of Eval, or 0 if that is at most one.
	RoundingsPerAxis float64
	// Cost is about the number of elementary functions in one Eval, or 0 if that is one or two.
	Cost float64
	// Radial is set if K is this function of the Euclidean distance. Eval then follows from it.
	Radial func(r float64) float64
	// Cusp returns p if, for distances r up to the reach, Radial is a smooth function plus nearly a multiple of r^p.
	Cusp func(reach float64) (p float64, ok bool)
	// Vectorised is set if whole rows of a Gram matrix can be computed at once.
	Vectorised Vectorised
	// Spans is set if vector instructions find rows of Eval in some other way. It must be changed whenever Eval is.
	Spans func() SpanFiller
	// ByAxes is set if rows of values on a grid can share their work. It must be changed whenever Eval is.
	ByAxes *ByAxes
	// Angular is set if K depends only on the angle between x and y.
	Angular bool

	// Stationary is set if K depends only on the distances |xᵢ − yᵢ| along the axes.
	// It follows from Radial, and from Factors that all have it.
	Stationary bool
	// Extends is set if a stationary K is positive semidefinite on all of ℝᵈ, and not only on its set.
	Extends bool
	// Analytic is set if K is analytic. Its solver on an interval then gives eigenfunctions that are accurate at every point.
	Analytic bool
	// Increments is set for a kernel on an interval with K(lo,lo) = 0 whose metric depends only
	// on |x − y|, and equals LogModulus.
	Increments bool
	// Factors is set if K is a product over two or more axes, and the measure is a product too. Equal factors are the same pointer.
	Factors []*Kernel

	// LogModulus bounds the kernel metric: points at Euclidean distance at most h have
	// ln √(K(x,x) − 2K(x,y) + K(y,y)) ≤ LogModulus(ln h). It is non-decreasing, and
	// keeps its relative accuracy for any small h.
	LogModulus func(logH float64) float64
	// LogBend bounds, in the same way, the RKHS norm of the second difference K_x − ½K_{x−h} − ½K_{x+h}, for
	// a step h along an axis of a cube.
	LogBend func(logH float64) float64
	// Holder bounds the squared kernel metric by the sum of its terms. In ℝᵈ each term is summed over
	// the distances |xᵢ − yᵢ| along the axes, and on a sphere it is taken at the angle.
	Holder []Power
	// Density is the spectral density on all of ℝᵈ, or with Increments the density of those, if it has that form.
	Density *PowerDensity
	// PeriodicFloor is set if K has the period of its cube, and its Fourier coefficients are at least
	// this density at their frequencies, divided by the cube's volume. All its Units are equal.
	PeriodicFloor *PowerDensity
	// Energy bounds the derivatives of the unit ball's functions. It follows from Markov.
	Energy *Energy
	// Mixture is set if K is a positive mixture of Gaussian kernels, with a rate for each coordinate.
	Mixture mixture.Mixture
	// Unimodular is a w for which K − w·u(x)ū(y) is a kernel, for some u with |u| = 1. For a stationary
	// kernel it is the weight of a line of its spectrum.
	Unimodular float64
	// Ripple is set for a kernel that oscillates away from the diagonal. Over this distance it is as smooth as half a wave.
	Ripple float64
	// Breaks, for a kernel on an interval that has narrow features away from its diagonal, are places that cut through them.
	Breaks []float64
	// Markov is set for the kernel of a Markov process on an interval.
	Markov *Markov
}

// Markov says that K is A² times Brownian motion or the bridge if D0 is 0, and otherwise D0²·exp(−A²r/2D0²).
type Markov Energy

// Complete fills in the abilities that follow from others.
func (f *Function) Complete() {
	if f.Markov != nil {
		f.Energy = (*Energy)(f.Markov)
	}
	if radial := f.Radial; radial != nil {
		f.Stationary = true
		if f.Eval == nil {
			f.Eval = func(x, y []float64) float64 { return radial(distance(x, y)) }
		}
	}
}

// RoundingOfAxes bounds the error, over D², that so many coordinates add to a value. Where they are alike their roundings do not cancel.
func (f *Function) RoundingOfAxes(axes int) float64 {
	return float64(axes) * max(1, f.RoundingsPerAxis) * numeric.Roundoff
}
