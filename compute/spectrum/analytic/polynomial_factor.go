package analytic

import (
	"context"
	"math"
	"math/big"

	"gonum.org/v1/gonum/mat"

	"github.com/entroscope/entroscope/compute/numeric"
)

// bits is a precision at which the Gram matrix of the monomials loses nothing that a float64 would show.
// Its condition number is below (4·reach/half-width)^2p.
func (p Polynomial) bits() uint {
	return uint(2*float64(p.Degree)*math.Log2(8*p.reach()/(p.Hi-p.Lo))) + 96
}

// preciseSeconds estimates the time that preciseFactor takes, given the sum of the cubes of the orders.
func (p Polynomial) preciseSeconds(cubes float64) float64 {
	words := float64(p.bits()) / 64
	return cubes / 6 * (110 + words*words) * 1e-9
}

func (p Polynomial) number(x float64) *big.Float {
	return new(big.Float).SetPrec(p.bits()).SetFloat64(x)
}

// ends returns the ends of a side over the reach.
func (p Polynomial) ends() (lo, hi *big.Float) {
	lo, hi = p.number(p.Lo), p.number(p.Hi)
	return lo.Quo(lo, p.number(p.reach())), hi.Quo(hi, p.number(p.reach()))
}

// moments returns the means of (x/reach)ᵏ up to twice the degree, which are Σ loⁱ·hi^(k−i)/(k + 1).
func (p Polynomial) moments() []*big.Float {
	lo, hi := p.ends()
	moments, sum, power := []*big.Float{p.number(1)}, p.number(1), p.number(1)
	for k := 1; k <= 2*p.Degree; k++ {
		sum.Add(sum.Mul(sum, hi), power.Mul(power, lo))
		moments = append(moments, new(big.Float).Quo(sum, p.number(float64(k+1))))
	}
	return moments
}

// plainMeans lists the mean of the product of any two powers.
func (p Polynomial) plainMeans() [][]float64 {
	var moments []float64
	for _, m := range p.moments() {
		value, _ := m.Float64()
		moments = append(moments, value)
	}
	return numeric.Tabulate(p.Degree+1, func(power int) []float64 { return moments[power:] })
}

// plainFactor factorises the block in float64, and returns the relative error that this leaves in an axis.
func (b *monomialBlock) plainFactor() (g scaledFactor, relative float64) {
	means, n := b.plainMeans(), len(b.monomials)
	norms, logD := make([]float64, n), make([]float64, n)
	for i := range n {
		square, _ := b.entry(means, i, i)
		if !(square > 0) {
			return g, math.Inf(1)
		}
		norms[i] = math.Sqrt(square)
		logD[i] = b.logScale[i] + math.Log(norms[i])
	}
	order, gram, cancelled := descendingOrder(logD), mat.NewSymDense(n, nil), newCancellation(n)
	for row, i := range order {
		g.logD = append(g.logD, logD[i])
		for column, j := range order[row:] {
			value, size := b.entry(means, i, j)
			value, size = value/(norms[i]*norms[j]), size/(norms[i]*norms[j])
			gram.SetSym(row, row+column, value)
			if cancelled.add(i, value, size); j != i {
				cancelled.add(j, value, size)
			}
		}
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(gram) {
		return g, math.Inf(1)
	}
	g.left = mat.DenseCopyOf(cholesky.RawU())
	// Entries that err by a few roundings move an eigenvalue by that times the condition number.
	g.slack = 1e-15 * (cancelled.ratio()*cholesky.Cond() + float64(20*(b.Degree+n)))
	return g, g.slack
}

// preciseFactor factorises the block by Cholesky's method with pivoting, in high precision. That leaves a
// well-conditioned factor and a diagonal, for which float64 is enough. With modes set it also returns the
// orthonormal functions to which the factor's columns belong, as rows of Legendre coefficients.
func (b *monomialBlock) preciseFactor(ctx context.Context, modes bool) (scaledFactor, *mat.Dense, error) {
	n := len(b.monomials)
	rows := b.preciseGram()
	if modes {
		rows = append(rows, b.legendreProducts()...)
	}
	entry := func(i, j int) *big.Float { return rows[max(i, j)][min(i, j)] }
	var columns, functions [][]float64
	var logD []float64
	done, ratio, term, spare := make([]bool, len(rows)), b.number(0), b.number(0), b.number(0)
	for range n {
		if err := ctx.Err(); err != nil {
			return scaledFactor{}, nil, err
		}
		pivot, logPivot := 0, math.Inf(-1)
		for i := range n {
			if log := b.logScale[i] + bigLog(rows[i][i])/2; !done[i] && log > logPivot {
				pivot, logPivot = i, log
			}
		}
		column, logRoot := make([]float64, len(rows)), logPivot-b.logScale[pivot]
		done[pivot], column[pivot] = true, 1
		for i, row := range rows {
			if done[i] {
				continue
			}
			logScale := math.Log(float64(2*(i-n)+1)) / 2
			if i < n {
				logScale = b.logScale[i] - logPivot
			}
			column[i] = float64(entry(i, pivot).Sign()) * math.Exp(bigLog(entry(i, pivot))-logRoot+logScale)
			ratio.Quo(entry(i, pivot), rows[pivot][pivot])
			for j := range row {
				if !done[j] {
					// A difference stored in one of its own terms would allocate.
					row[j], spare = spare.Sub(row[j], term.Mul(ratio, entry(j, pivot))), row[j]
				}
			}
		}
		columns, logD = append(columns, divided(column[:n], 1)), append(logD, logPivot)
		if modes {
			functions = append(functions, column[n:])
		}
	}
	return newScaledFactor(columns, logD, functions)
}

// preciseGram returns the lower triangle of the means of the products of two of the functions.
func (b *monomialBlock) preciseGram() [][]*big.Float {
	moments := b.moments()
	mean := func(x, y monomial) *big.Float {
		product := new(big.Float).Set(moments[0])
		eachPower(x, y, func(p, q int) { product.Mul(product, moments[p+q]) })
		return product
	}
	rows := make([][]*big.Float, len(b.monomials))
	for i, m := range b.monomials {
		for j := range i + 1 {
			entry := mean(m, b.monomials[j])
			if b.images != nil {
				exchanged := mean(m, b.images[j])
				entry.Add(entry, exchanged.Mul(exchanged, big.NewFloat(b.sign)))
			}
			rows[i] = append(rows[i], entry)
		}
	}
	return rows
}

// legendreProducts returns, on an interval, the mean of Pₙ times each monomial. It uses that
// x = centre + half·u, and uPₙ = ((n + 1)Pₙ₊₁ + nPₙ₋₁)/(2n + 1).
func (b *monomialBlock) legendreProducts() [][]*big.Float {
	lo, hi := b.ends()
	centre, half := new(big.Float).Add(hi, lo), new(big.Float).Sub(hi, lo)
	centre.SetMantExp(centre, -1)
	half.SetMantExp(half, -1)
	means := make([][]*big.Float, b.Degree+1) // by power, and then by n
	for k := range means {
		for n := range b.Degree + 2 {
			mean := b.number(0)
			if k == 0 && n == 0 {
				mean.SetInt64(1)
			} else if k > 0 && n <= k {
				mean.Mul(means[k-1][n+1], b.number(float64(n+1)))
				mean.Add(mean, new(big.Float).Mul(means[k-1][max(n-1, 0)], b.number(float64(n))))
				mean.Quo(mean.Mul(mean, half), b.number(float64(2*n+1)))
				mean.Add(mean, new(big.Float).Mul(centre, means[k-1][n]))
			}
			means[k] = append(means[k], mean)
		}
	}
	rows := make([][]*big.Float, b.Degree+1)
	for _, m := range b.monomials {
		degree := 0
		eachPower(m, nil, func(power, _ int) { degree = power })
		for n := range rows {
			rows[n] = append(rows[n], means[degree][n])
		}
	}
	return rows
}

// bigLog is ln |x|.
func bigLog(x *big.Float) float64 {
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	value, _ := mantissa.Float64()
	return math.Log(math.Abs(value)) + float64(exponent)*math.Ln2
}
