package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A skeleton writes 1/(λ + α) as Σ cⱼ(α)/(λ + αⱼ), with coefficients that do not depend on λ. It is exact
// at its shifts αⱼ and at its poles λⱼ, and elsewhere its relative error is
//
//	Π (α − αⱼ)/(α + λⱼ) · Π (λ − λⱼ)/(λ + αⱼ).
//
// A diagonal entry of (A + αI)⁻¹ is a mean of such terms, so it follows from the entries at the αⱼ with no larger an error.
// So does (A + αI)⁻¹y, in norm.
type skeleton struct{ shifts, poles []float64 }

// skeletonTolerance is about the rounding in the inverse of a matrix of condition 10⁴.
const skeletonTolerance = 1e-12

// newSkeleton serves the given shifts and eigenvalues, whose sums are positive. It
// takes each αⱼ and λⱼ where its product is largest, until the error is within the tolerance.
func newSkeleton(shifts, values []float64) (s skeleton) {
	byShift, byValue := slices.Repeat([]float64{1}, len(shifts)), slices.Repeat([]float64{1}, len(values))
	for len(shifts) > 0 {
		i, k := floats.MaxIdx(byShift), floats.MaxIdx(byValue)
		if byShift[i]*byValue[k] <= skeletonTolerance {
			break
		}
		shift, pole := shifts[i], values[k]
		s.shifts, s.poles = append(s.shifts, shift), append(s.poles, pole)
		for i, alpha := range shifts {
			byShift[i] *= math.Abs(alpha-shift) / (alpha + pole)
		}
		for k, lambda := range values {
			byValue[k] *= math.Abs(lambda-pole) / (lambda + shift)
		}
	}
	return s
}

// coefficient is cⱼ(α).
func (s skeleton) coefficient(j int, alpha float64) float64 {
	c := 1.0
	for l, pole := range s.poles {
		factor := (s.shifts[j] + pole) / (alpha + pole)
		if l != j {
			factor *= (alpha - s.shifts[l]) / (s.shifts[j] - s.shifts[l])
		}
		c *= factor
	}
	return c
}
