package linalg

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/numeric"
)

// GaussRule returns the nodes, ascending, and the weights of the Gauss rule for a probability measure, given the diagonal d and
// the off-diagonal e of its Jacobi matrix. It destroys both. This is the method of Golub and Welsch.
func GaussRule(d, e []float64) (rule numeric.Rule, err error) {
	// The iteration needs entries near 1, and a power of two changes no digit.
	_, exponent := math.Frexp(max(floats.Norm(d, math.Inf(1)), floats.Norm(e, math.Inf(1))))
	floats.Scale(math.Ldexp(1, -exponent), d)
	floats.Scale(math.Ldexp(1, -exponent), e)
	firsts := packed(len(d), 1) // the first entry of each eigenvector
	firsts.Data[0] = 1
	if err := diagonalise(context.Background(), d, e, firsts); err != nil {
		return rule, err
	}
	for _, i := range slices.Backward(descending(d)) {
		rule.Nodes, rule.Weights = append(rule.Nodes, math.Ldexp(d[i], exponent)), append(rule.Weights, firsts.Data[i]*firsts.Data[i])
	}
	return rule, nil
}

// Recurrence returns the Jacobi matrix of order at most n of a discrete measure, by Lanczos's method. Its orthonormal
// polynomials satisfy x·pⱼ = beside[j]·pⱼ₊₁ + diagonal[j]·pⱼ + beside[j−1]·pⱼ₋₁. It is smaller if the measure has fewer points.
func Recurrence(measure numeric.Rule, n int) (diagonal, beside []float64) {
	mass := floats.Sum(measure.Weights)
	middle := floats.Dot(measure.Nodes, measure.Weights) / mass
	centred := numeric.Mapped(measure.Nodes, func(x float64) float64 { return x - middle })
	exhausted := 1e-13 * floats.Norm(centred, math.Inf(1))
	// These hold pⱼ and pⱼ₋₁ at the nodes, times the roots of the weights.
	current := numeric.Mapped(measure.Weights, func(weight float64) float64 { return math.Sqrt(weight / mass) })
	previous, norm := make([]float64, len(current)), 0.0
	for {
		for i, x := range centred {
			previous[i] = x*current[i] - norm*previous[i]
		}
		mean := floats.Dot(previous, current)
		floats.AddScaled(previous, -mean, current)
		diagonal, norm = append(diagonal, middle+mean), floats.Norm(previous, 2)
		if len(diagonal) == n || norm <= exhausted {
			return diagonal, beside
		}
		floats.Scale(1/norm, previous)
		beside, previous, current = append(beside, norm), current, previous
	}
}

// DiscreteGaussRule returns the Gauss rule of at most n nodes, ascending, for a discrete measure, or failing that the measure itself.
func DiscreteGaussRule(measure numeric.Rule, n int) (rule numeric.Rule) {
	const negligible = 1e-200
	mass := floats.Sum(measure.Weights)
	if mass < negligible {
		return rule
	}
	unit, err := GaussRule(Recurrence(measure, n))
	if err != nil {
		return measure
	}
	lo, hi := slices.Min(measure.Nodes), slices.Max(measure.Nodes)
	for i, share := range unit.Weights {
		if weight := mass * share; weight > 0 {
			rule.Nodes, rule.Weights = append(rule.Nodes, min(hi, max(lo, unit.Nodes[i]))), append(rule.Weights, weight)
		}
	}
	return rule
}
