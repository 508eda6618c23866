package gaussians

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
)

// An axis stands for all the axes that have one measure, and one rate in each term.
type axis struct {
	*domain.Marginal
	first, copies int
}

func distinctAxes(marginals []*domain.Marginal, terms []mixture.Gaussian) []axis {
	var axes []axis
	for i, marginal := range marginals {
		same := slices.IndexFunc(axes, func(a axis) bool {
			return a.Marginal == marginal && !slices.ContainsFunc(terms, func(g mixture.Gaussian) bool { return g.Rates[i] != g.Rates[a.first] })
		})
		if same < 0 {
			axes = append(axes, axis{marginal, i, 1})
		} else {
			axes[same].copies++
		}
	}
	return axes
}

// rate is the s of the term's factor exp(−s·(x − y)²) on this axis.
func (a axis) rate(g mixture.Gaussian) float64 {
	const leastRate = 1e-100 // no different from 0 on any domain, and safe to divide by
	return max(g.Rates[a.first], leastRate)
}

// mostEigenvalue bounds the eigenvalues of a factor by Schur's test: none exceeds the largest mean of a row.
func (a axis) mostEigenvalue(rate float64) float64 {
	if math.IsInf(a.MostDensity, 1) {
		return 1
	}
	return min(1, a.MostDensity*math.Sqrt(math.Pi/rate)*math.Erf(a.Radius*math.Sqrt(rate)))
}

// frequencyAt is where the spectral density of a factor has fallen by e^−depth.
func frequencyAt(rate, depth float64) float64 { return 2 * math.Sqrt(rate*depth) }

// A grid is a rule for the measure of an axis that is exact for the product of any two waves up to its frequency.
// For a symmetric measure it keeps the positive half, on which even and odd functions are solved apart.
type grid struct {
	axis
	frequency    float64
	nodes, roots []float64 // roots are those of the weights
}

func (a axis) grid(frequency float64) grid {
	g, rule := grid{axis: a, frequency: frequency}, a.Rule(2*frequency)
	for i, x := range rule.Nodes {
		weight := rule.Weights[i]
		if a.Symmetric && x < 0 {
			continue
		}
		if a.Symmetric && x > 0 {
			weight *= 2
		}
		g.nodes, g.roots = append(g.nodes, x), append(g.roots, math.Sqrt(weight))
	}
	return g
}

// A root is a matrix F, with a row for each node, such that the operator of a factor is FFᵀ plus a positive semidefinite rest.
// Working with F keeps an eigenvalue of 10⁻²⁰ apart from rounding, which the matrix of the kernel's values would not.
type root struct {
	blocks []linalg.Matrix // the even and the odd functions, or all of them
	rest   float64         // bounds the trace of the rest
}

// safeToSubtract is the least part of a trace of 1 that keeps ten digits when it is found from the other parts.
const safeToSubtract = 1e-5

// negligibleDepth is the depth past which a Gaussian counts as 0, in space and in frequency. e⁻⁷⁰ is 4·10⁻³¹.
const negligibleDepth = 70

// root writes the factor as a sum of waves. Repeated with a period so long that the copies do not reach the axis,
// it is a Fourier series with positive coefficients. The rest is the waves past the grid's frequency. The result may be in the room.
func (g grid) root(ctx context.Context, rate float64, room *linalg.Room) (root, error) {
	if g.Discrete {
		return g.rootOnPoints(ctx, rate)
	}
	spacing := 2 * math.Pi / (2*g.Radius + math.Sqrt(negligibleDepth/rate))
	amplitudes, rest := fourierSeries(rate, spacing, g.frequency)
	size, waves := len(g.nodes), len(amplitudes)
	both := room.Matrix(size, 2*waves)
	for i := 0; i < size; i += 2 { // two nodes at once, as each turn of a wave waits for the last
		j := min(i+1, size-1)
		first, second := both.Row(i), both.Row(j)
		u, v := complex(g.roots[i], 0), complex(g.roots[j], 0)
		uStep, vStep := cmplx.Rect(1, spacing*g.nodes[i]), cmplx.Rect(1, spacing*g.nodes[j])
		for k, amplitude := range amplitudes {
			first[k], first[waves+k], u = amplitude*real(u), amplitude*imag(u), u*uStep
			second[k], second[waves+k], v = amplitude*real(v), amplitude*imag(v), v*vStep
		}
	}
	if !g.Symmetric {
		return root{[]linalg.Matrix{both}, rest}, nil
	}
	return root{[]linalg.Matrix{both.View(0, 0, size, waves), both.View(0, waves, size, waves)}, rest}, nil
}

// fourierSeries returns the roots of the coefficients of cos(k·spacing·(x − y)) up to the highest frequency, and the sum of the others.
func fourierSeries(rate, spacing, highest float64) (amplitudes []float64, rest float64) {
	first := spacing / (2 * math.Sqrt(math.Pi*rate))
	amplitudes, kept := []float64{math.Sqrt(first)}, first
	for k := 1.0; k*spacing <= frequencyAt(rate, negligibleDepth); k++ {
		omega := k * spacing
		coefficient := 2 * first * math.Exp(-omega*omega/(4*rate))
		switch {
		case omega <= highest:
			amplitudes, kept = append(amplitudes, math.Sqrt(coefficient)), kept+coefficient
		case 1-kept > safeToSubtract:
			return amplitudes, 1 - kept
		default:
			rest += coefficient
		}
	}
	return amplitudes, rest + math.Exp(-negligibleDepth)
}

// rootOnPoints takes the eigenvectors of the matrix, with the eigenvalues lowered by their rounding error.
// Waves would not do, as on finitely many points a high frequency looks like a low one.
func (g grid) rootOnPoints(ctx context.Context, rate float64) (root, error) {
	n := len(g.nodes)
	matrix := make([]float64, n*n)
	for i, x := range g.nodes {
		for j, y := range g.nodes {
			matrix[i*n+j] = g.roots[i] * g.roots[j] * math.Exp(-rate*(x-y)*(x-y))
		}
	}
	values, vectors, err := linalg.Eigenvectors(ctx, matrix, n)
	if err != nil {
		return root{}, err
	}
	noise := linalg.EigenvectorError(values)
	for i, value := range values {
		floats.Scale(math.Sqrt(max(0, value-noise)), vectors[i*n:][:n])
	}
	f := newMatrix(n, n)
	f.CopyTransposed(linalg.Square(vectors, n))
	return root{[]linalg.Matrix{f}, 2 * float64(n) * noise}, nil
}
