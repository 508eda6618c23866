package family

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum/analytic"
)

var (
	degreeParam = param.Param{
		Key: "degree", Label: "Degree", Symbol: "p", Help: "The highest degree of the polynomials.",
		Kind: param.Integer, Default: "1", Min: 1, Max: 100, Slider: &param.Slider{Min: 1, Max: 20},
	}
	offsetParam = param.Param{
		Key: "offset", Label: "Offset", Symbol: "c", Help: "The weight of the lower degrees, which scikit-learn calls coef0.",
		Kind: param.Number, Default: "1", Min: 0, Max: 1e12, Slider: &param.Slider{Min: 0, Max: 10},
	}
)

var polynomialFamily = &kernel.Family{
	Name: "polynomial", Title: "Polynomial", Group: "Finite rank",
	About:   "The kernel of the polynomials up to a degree, or with no offset of the homogeneous ones.",
	Formula: `(c + x\cdot y)^p`,
	On:      []string{kernel.OnCube, kernel.OnBall, kernel.OnSphere, kernel.OnData},
	Own:     []param.Param{degreeParam, offsetParam},
	Build:   classical(buildPolynomial),

	AnyDensity: true,
}

func buildPolynomial(k *kernel.Kernel) (m kernel.Model, err error) {
	p := analytic.Polynomial{Offset: offsetParam.Number(k.Values), Degree: degreeParam.Int(k.Values), Dim: k.Domain.Dim()}
	switch d := k.Domain.(type) {
	case domain.Sphere:
		m = spherePolynomial(d.D, p.Offset, p.Degree)
		m.ModeSum = m.Rank
		setPolynomialMetric(&m, p, 1)
	case domain.Cube:
		p.Lo, p.Hi = d.Lo, d.Hi
		m = kernel.Model{
			Function: kernel.Function{Rank: p.Rank()},
			Operator: kernel.Operator{Solve: kernel.Stretched(d, 0, p.Solve), ModeSum: legendreSum(p.Degree, d.D)},
		}
		m.Asymptote = asymptote.Rank(math.Log(m.Rank))
		setPolynomialMetric(&m, p, float64(d.D)*max(d.Lo*d.Lo, d.Hi*d.Hi))
	case domain.Box, domain.Weighted, *domain.Density:
		m = polynomialOnBox(p, d)
	case domain.Ball:
		m = polynomialOnBall(p)
	case domain.Points:
		m.Rank = p.Rank()
	}
	m.Unimodular = min(math.Pow(p.Offset, float64(p.Degree)), math.MaxFloat64)
	// Values that overflow or underflow are withheld, which leaves the bounds that work in logarithms.
	const mostLogD = 320
	if math.Abs(m.LogD) < mostLogD {
		m.RoundingsPerAxis = float64(p.Degree) // the power magnifies those of the inner product
		m.Eval = func(x, y []float64) float64 { return math.Pow(p.Offset+floats.Dot(x, y), float64(p.Degree)) }
	}
	m.Details = append(m.Details, figure.Detail{Label: "Rank", Text: figure.Format(m.Rank, 6)})
	return m, nil
}

// setPolynomialMetric bounds the kernel on a domain where |x|² ≤ square. With S = offset + square, the
// first derivative of K_x along a line has a squared norm of at most p·S^(p−2)·(S + (p − 1)·square),
// and the second one of at most p²(p − 1)²·S^(p−2).
func setPolynomialMetric(m *kernel.Model, kernel analytic.Polynomial, square float64) {
	p, s := float64(kernel.Degree), kernel.Offset+square
	logPower := (p - 2) * math.Log(s) / 2
	logSlope, logCurvature := logPower+math.Log(p*(s+(p-1)*square))/2, logPower+math.Log(p*(p-1)/2)
	m.LogD = p * math.Log(s) / 2
	logMost := m.LogD + math.Ln2
	m.LogModulus = func(logH float64) float64 { return min(logSlope+logH, logMost) }
	m.LogBend = func(logH float64) float64 { return min(logCurvature+2*logH, logMost) }
}

// legendreSum is Σ Π(2αᵢ + 1) over |α| ≤ degree, the sum of the squares of an orthonormal basis at a corner
// of the cube. It is a coefficient of (1 + t)ᵈ/(1 − t)^(2d+1).
func legendreSum(degree, d int) (sum float64) {
	for j := range min(degree, d) + 1 {
		sum += numeric.Monomials(float64(d-j), j) * numeric.Monomials(float64(2*d), degree-j)
	}
	return sum
}
