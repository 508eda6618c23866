package analytic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// legendreFactor is plainFactor without forming the Gram matrix, so it loses only half as many digits. It
// takes the QR factorisation of the monomials' coefficients in the products of orthonormal Legendre
// polynomials. With a positive offset, the block's own powers list all the products that occur.
func (b *monomialBlock) legendreFactor() (g scaledFactor, relative float64) {
	inLegendre, n := b.powersInLegendre(), len(b.monomials)
	rows, logD := mat.NewDense(n, n, nil), make([]float64, n)
	sizes, cancelled := make([]float64, n), newCancellation(n)
	// A product that is its own image is doubled by the sum, and not made √2 times as long.
	weights := slices.Repeat([]float64{1}, n)
	for j, image := range b.images {
		if slices.Equal(image, b.monomials[j]) {
			weights[j] = 1 / math.Sqrt2
		}
	}
	for i := range n {
		row := rows.RawRowView(i)
		for j, weight := range weights {
			value, size := b.entry(inLegendre, i, j)
			row[j], sizes[j] = weight*value, weight*size
		}
		norm := floats.Norm(row, 2)
		floats.Scale(1/norm, row)
		logD[i] = b.logScale[i] + math.Log(norm)
		for j, size := range sizes {
			cancelled.add(j, row[j], size/norm)
		}
	}
	g.left = mat.NewDense(n, n, nil)
	for column, i := range descendingOrder(logD) {
		g.logD = append(g.logD, logD[i])
		g.left.SetCol(column, rows.RawRowView(i))
	}
	triangulate(g.left)
	triangle := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: n, Data: g.left.RawMatrix().Data}
	// Coefficients that err by a few roundings move an axis by that times the condition number.
	condition := 1 / lapack64.Trcon(lapack.MaxColumnSum, triangle, make([]float64, 3*n), make([]int, n))
	g.slack = 1e-15 * (cancelled.ratio()*condition + float64(20*(b.Degree+n)))
	return g, g.slack
}

// powersInLegendre expands each (x/reach)ᵏ in the orthonormal Legendre polynomials of a side, which is
// reflected if its centre is negative. Then x/reach = centre + half·u,
// and uPₙ = βₙ₊₁Pₙ₊₁ + βₙPₙ₋₁ adds only positive terms.
func (p Polynomial) powersInLegendre() [][]float64 {
	centre, half := math.Abs(p.Hi+p.Lo)/2/p.reach(), (p.Hi-p.Lo)/2/p.reach()
	beta := func(n int) float64 { return float64(n) / math.Sqrt(float64(4*n*n-1)) }
	powers := make([][]float64, p.Degree+1)
	for k := range powers {
		powers[k] = make([]float64, p.Degree+1)
	}
	powers[0][0] = 1
	for k, power := range powers[:p.Degree] {
		for n, c := range power[:k+1] {
			powers[k+1][n] += centre * c
			powers[k+1][n+1] += half * beta(n+1) * c
			if n > 0 {
				powers[k+1][n-1] += half * beta(n) * c
			}
		}
	}
	return powers
}
