package analytic

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// mostOnProduct is the most monomials for SolveOn, whose singular values then take a few tenths of a second.
const mostOnProduct = 500

// SolvesOnProducts reports whether the monomials are few enough for SolveOn.
func (p Polynomial) SolvesOnProducts() bool {
	return numeric.Monomials(float64(p.Dim), p.Degree) <= mostOnProduct
}

// SolveOn encloses the spectrum under a product measure within the cube. Each rule is exact to twice the degree for one axis,
// and together they have the given relative error. The semi-axes are the singular values of the
// coefficients of the functions √c_α·x^α in the products of the measures' orthonormal polynomials.
func (p Polynomial) SolveOn(ctx context.Context, rules []numeric.Rule, ruleError float64) (*spectrum.Spectrum, error) {
	powers := [][]int{nil}
	expansions := make([][][]float64, p.Dim)
	for axis, rule := range rules {
		expansions[axis] = p.expandPowers(rule)
		var longer [][]int
		for _, start := range powers {
			for power := 0; power+totalOf(start) <= p.Degree; power++ {
				longer = append(longer, append(slices.Clip(start), power))
			}
		}
		powers = longer
	}
	own := slices.DeleteFunc(slices.Clone(powers), func(alpha []int) bool { return p.Offset == 0 && totalOf(alpha) < p.Degree })
	logScales := numeric.Tabulate(len(own), func(i int) float64 {
		log := p.logCoefficient(totalOf(own[i]))
		for _, power := range own[i] {
			log -= logFactorial(power)
		}
		return log / 2
	})
	logUnit, coefficients := slices.Max(logScales), mat.NewDense(len(own), len(powers), nil)
	for i, alpha := range own {
		for j, beta := range powers {
			entry := math.Exp(logScales[i] - logUnit)
			for axis := 0; axis < p.Dim && entry != 0; axis++ {
				entry *= expansions[axis][alpha[axis]][beta[axis]]
			}
			coefficients.Set(i, j, entry)
		}
	}
	var svd mat.SVD
	if !svd.Factorize(coefficients, mat.SVDNone) {
		return spectrum.OfTrace(float64(p.Degree)*math.Log(p.Offset+float64(p.Dim)*p.reach()*p.reach()), p.Rank(), graded.Proved), ctx.Err()
	}
	axes := svd.Values(nil)
	noise := 8 * float64(p.Degree+4) * numeric.Epsilon * axes[0] // each power takes one more product with the Jacobi matrix
	bars := numeric.Tabulate(len(axes), func(i int) spectrum.Bar {
		errorBound := noise + ruleError*axes[i]
		return spectrum.BarBetween(math.Log(max(0, axes[i]-errorBound)), math.Log(axes[i]), math.Log(axes[i]+errorBound), 1)
	})
	return spectrum.Enclose(bars, spectrum.Tails{}, graded.Numerical).Scaled(logUnit), ctx.Err()
}

// expandPowers returns the coefficients of each power of x/reach in the orthonormal polynomials of a rule.
// Multiplying by x multiplies them by the Jacobi matrix.
func (p Polynomial) expandPowers(rule numeric.Rule) [][]float64 {
	diagonal, beside := linalg.Recurrence(rule, p.Degree+1)
	all := numeric.Tabulate(p.Degree+1, func(int) []float64 { return make([]float64, p.Degree+1) })
	all[0][0] = 1
	for power, last := range all[:p.Degree] {
		next := all[power+1]
		for j, entry := range diagonal {
			next[j] += entry / p.reach() * last[j]
		}
		for j, entry := range beside {
			next[j] += entry / p.reach() * last[j+1]
			next[j+1] += entry / p.reach() * last[j]
		}
	}
	return all
}

func totalOf(powers []int) (total int) {
	for _, power := range powers {
		total += power
	}
	return total
}
