package mixture

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
)

// A term is wide if its exponent is at most wideExponent throughout the set. The wide terms of one shape are replaced by
// wideTerms others with the same first 2·wideTerms moments of the scale. In the Taylor series of the exponential, the kernel
// then changes by a share of at most about wideExponent^20/20! = 4·10⁻³¹ of their weight, in the trace norm.
const wideExponent, wideTerms = 0.25, 10

// mergeWide shortens a list of terms of one shape, ordered from the widest, for use within a ball of the given radius.
// The rational quadratic kernel has thousands of terms that are all nearly constant there.
func mergeWide(terms []Gaussian, radius float64) []Gaussian {
	exponent := func(g Gaussian) float64 { return slices.Max(g.Rates) * 4 * radius * radius }
	var scales, weights []float64
	for _, g := range terms {
		if exponent(g) > wideExponent {
			break
		}
		scales, weights = append(scales, exponent(g)), append(weights, g.Weight)
	}
	if len(scales) <= 2*wideTerms {
		return terms
	}
	shape := terms[len(scales)-1]
	floats.Scale(1/exponent(shape), scales)
	nodes, masses, err := gaussRule(scales, weights, wideTerms)
	if err != nil {
		return terms
	}
	var merged []Gaussian
	for i, node := range slices.Backward(nodes) {
		merged = append(merged, Gaussian{Weight: masses[i], Rates: floats.ScaleTo(make([]float64, len(shape.Rates)), max(node, 0), shape.Rates)})
	}
	return append(merged, terms[len(scales):]...)
}

// gaussRule returns the Gauss rule of n nodes, in descending order, for a measure on more than n points of [0, 1].
// Lanczos's method gives the matrix of the multiplication by x in the orthonormal polynomials, whose eigenvalues are the nodes.
// linalg.DiscreteGaussRule will not do. It stops at a spread of 10⁻¹³ of the range, and so may drop a share of 10⁻²⁶.
func gaussRule(points, weights []float64, n int) (nodes, masses []float64, err error) {
	total := floats.Sum(weights)
	next := make([]float64, len(points))
	for i, w := range weights {
		next[i] = math.Sqrt(w / total)
	}
	var polynomials [][]float64
	matrix := make([]float64, n*n)
	for k := range n {
		polynomials = append(polynomials, next)
		next = floats.MulTo(make([]float64, len(points)), points, next)
		for range 2 { // the second pass removes what rounding left in the first
			for j, p := range polynomials {
				overlap := floats.Dot(p, next)
				matrix[j*n+k] += overlap
				floats.AddScaled(next, -overlap, p)
			}
		}
		floats.Scale(1/floats.Norm(next, 2), next)
	}
	nodes, vectors, err := linalg.Eigenvectors(context.Background(), matrix, n)
	for i := range nodes {
		masses = append(masses, total*vectors[i*n]*vectors[i*n])
	}
	return nodes, masses, err
}
