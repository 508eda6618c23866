// Package galerkin finds the leading eigenvalues of kernels that are not smooth
// on the diagonal, by projecting them on Legendre polynomials.
//
// The eigenvalues μ of a projection (its Ritz values) never exceed the true ones,
// and Σ(λ − μ) and Σ(λ² − μ²) are known from the kernel. Refine adds an error
// estimate, by comparing projections of growing size. Measures are uniform, of mass 1.
package galerkin

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Projector projects a kernel on a basis whose degree grows by a constant factor with each step.
type Projector func(ctx context.Context, step int) (*Ritz, error)

// Ritz is what one projection shows.
type Ritz struct {
	Values          []float64 // descending
	Trace, Squares  float64   // Σ λ and Σ λ², of the kernel itself; the latter is +∞ if not known
	MostEigenvalue  float64   // at least λ₁
	QuadratureError float64   // the error of the quadrature in a value, where that is known to exceed rounding
	Rounding        float64   // the Error of the kernel's Scan
	// matrix rebuilds the projection of a kernel on an interval, for its eigenvectors.
	matrix func() []float64
}

// degreeAt is the number of polynomials on an interval at a step: 16, 23, 32, 45, ….
func degreeAt(step int) int { return int(math.Round(16 * math.Pow(2, float64(step)/2))) }

// indefinite is the error for a projection that has a negative eigenvalue, as then the operator has one at least as low.
func indefinite(eigenvalue float64) error {
	return &spectrum.IndefiniteError{What: "an eigenvalue of its operator", Value: eigenvalue}
}

// A Plan says how far to refine.
type Plan struct {
	First, Last int // the steps of the first and the finest projections
	Spared      int // the number of the last steps that are not taken
	// Refinement stops when Count eigenvalues are accurate, and all that exceed Least.
	Count, Least float64
	// Irregular is for a kernel that may have kinks off the diagonal, or parts that
	// oscillate too fast for any of the projections to see.
	Irregular bool
}

// A Head encloses the leading eigenvalues.
type Head struct {
	// Lower[i] ≤ λᵢ₊₁, for as long as that is positive.
	Lower []float64
	// Value and Upper go as far as the projections have converged.
	Value, Upper []float64
	// Each further eigenvalue is at most Next, and their sum is at most Rest.
	Next, Rest float64
	// AtNoise is set if rounding, and not the size of the basis, ended the head.
	AtNoise bool

	accurate int
	ritz     *Ritz
}

const (
	// rounding is the noise in a Ritz value, relative to the Euclidean norm of them all, which a flat spectrum raises above the largest.
	rounding = 4e-15
	// settled is the largest relative change between projections that counts as convergence.
	settled = 3e-3
	// safety times that change is the error. That holds if errors fall like the degree to the power −0.83,
	// and the slowest seen, for the roughest kernels, is −2.
	safety = 3
	// accurate is the relative error at which refinement has no more to gain.
	accurate = 1e-7
)

// Refine projects a kernel on growing bases until the plan is met.
func Refine(ctx context.Context, project Projector, plan Plan) (*Head, error) {
	coarse, err := project(ctx, plan.First)
	if err != nil {
		return nil, err
	}
	for step := plan.First + 1; ; step++ {
		fine, err := project(ctx, step)
		if err != nil {
			return nil, err
		}
		if err := checkSign(coarse, fine); err != nil {
			return nil, err
		}
		h := compare(coarse, fine, plan.Irregular)
		met := h.accurate > 0 && float64(h.accurate) >= plan.Count && h.Value[h.accurate-1] <= plan.Least
		if met || step >= plan.Last-plan.Spared || h.AtNoise && h.accurate > 0 {
			return h, nil
		}
		coarse = fine
	}
}

// checkSign reports an eigenvalue clearly below 0, on which two projections agree.
func checkSign(coarse, fine *Ritz) error {
	// A kink that the quadrature misses also gives negative values, but these do not settle, and it moves the largest too.
	// So the value must be far below what the two disagree on, and must itself agree between them. A false
	// refusal would be worse than a missed one, which still widens the enclosure.
	const errorMargin, roundingMargin, agreement = 30, 1e3, 0.02
	tolerance := errorMargin*(math.Abs(fine.Values[0]-coarse.Values[0])+fine.QuadratureError) + roundingMargin*rounding*fine.Trace
	if least := slices.Min(fine.Values); least < -tolerance && math.Abs(least-slices.Min(coarse.Values)) < -agreement*least {
		return indefinite(least)
	}
	return nil
}

// compare returns the head on which two projections agree.
func compare(coarse, fine *Ritz, irregular bool) *Head {
	mu, h := fine.Values, &Head{ritz: fine}
	rounded := rounding*floats.Norm(mu, 2) + fine.Rounding
	noise := max(rounded+fine.QuadratureError, -safety*slices.Min(mu))
	excess, squareExcess := fine.missing(noise)
	change := func(i int) float64 { return math.Abs(mu[i]-coarse.Values[i]) - noise }
	below, drift := noise, 0.0
	for i, v := range mu[:len(coarse.Values)-1] {
		// The change is never taken to fall with the index, as it may pass through 0 by chance.
		drift = max(drift, change(i)/v, change(i+1)/v)
		if v <= 2*noise || drift >= settled {
			break
		}
		errorBound := noise + safety*drift*v
		if irregular {
			below = errorBound
		}
		h.Lower, h.Value = append(h.Lower, v-below), append(h.Value, v)
		h.Upper = append(h.Upper, min(v+errorBound, fine.ceiling(v+noise, excess, squareExcess)))
		if safety*drift+fine.QuadratureError/v < accurate {
			h.accurate++
		}
	}
	n := len(h.Value)
	for i := n; i < len(mu) && mu[i] > below; i++ {
		h.Lower = append(h.Lower, mu[i]-below)
	}
	const sumOfNoise = 1e3 // the most values in a projection, each of which adds its rounding to the missing trace
	h.AtNoise = mu[n] <= 2*rounded && excess < sumOfNoise*rounded
	unseen := min(excess, squareExcess)
	if h.AtNoise { // the allowance for rounding would cost digits, and each value already has it
		unseen = min(unseen, math.Abs(fine.Trace-floats.SumCompensated(mu)))
	}
	for irregular && n > 0 && mu[n-1] < unseen {
		n--
	}
	h.Value, h.Upper, h.accurate = h.Value[:n], h.Upper[:n], min(h.accurate, n)
	h.Next, h.Rest = fine.ceiling(max(mu[n], 0)+noise, excess, squareExcess), excess
	for _, v := range mu[n:] {
		h.Rest += max(v, 0)
	}
	return h
}

// missing bounds Σ(λ − μ) and √Σ(λ² − μ²). No eigenvalue that the basis does not see can exceed either.
func (r *Ritz) missing(noise float64) (excess, squareExcess float64) {
	trace, squares := r.Trace, r.Squares
	for _, v := range r.Values {
		trace, squares = trace-v, squares-v*v
	}
	spread := math.Sqrt(float64(len(r.Values))) // the values' errors add like independent ones
	return math.Abs(trace) + spread*noise + rounding*r.Trace, math.Sqrt(math.Abs(squares) + spread*noise*math.Sqrt(r.Squares))
}

// ceiling bounds the eigenvalue whose Ritz value is at most v.
func (r *Ritz) ceiling(v, excess, squareExcess float64) float64 {
	const schurError = 1e-6 // the rule is made for the kernel, and not for the kinks of its absolute value
	return min(v+excess, math.Hypot(v, squareExcess), max(v, r.MostEigenvalue*(1+schurError)))
}

// onInterval completes r from its matrix of order n.
func (r *Ritz) onInterval(ctx context.Context, matrix []float64, n int) (_ *Ritz, err error) {
	r.matrix = func() []float64 { return slices.Clone(matrix) }
	r.Values, err = linalg.Eigenvalues(ctx, r.matrix(), n)
	return r, err
}

// Shorten gives up the last eigenvalues of the head, but never the first, for as long as
// the k-th is too wide, its bounds being in the given ratio.
func (h *Head) Shorten(tooWide func(k, ratio float64) bool) {
	for n := len(h.Value); n > 1 && tooWide(float64(n), h.Upper[n-1]/h.Lower[n-1]); n-- {
		h.dropLast()
	}
}

func (h *Head) dropLast() {
	last := len(h.Value) - 1
	h.Next, h.Rest = h.Upper[last], h.Rest+h.Upper[last]
	h.Value, h.Upper, h.accurate = h.Value[:last], h.Upper[:last], min(h.accurate, last)
}
