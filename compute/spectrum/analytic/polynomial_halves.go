package analytic

import (
	"cmp"
	"math"
	"slices"
)

// Exchanging axes changes neither the kernel nor the cube. Let σ reverse the order of a block's odd axes, and that of its others.
// Then the functions x^α + x^σα are orthogonal to the functions x^α − x^σα, and each kind makes a block of about half the order.

// leastHalved is the order from which a quarter of the work is worth the digits that the differences cancel.
const leastHalved = 100

// halves returns the two parts of a block, or the block itself if it is small or σ moves no axis.
func (b *monomialBlock) halves() []*monomialBlock {
	if len(b.monomials) < leastHalved || max(b.odd, b.Dim-b.odd) < 2 {
		return []*monomialBlock{b}
	}
	half := func(sign float64) *monomialBlock {
		return &monomialBlock{Polynomial: b.Polynomial, sign: sign, mult: b.mult, seconds: b.seconds}
	}
	sums, differences := half(1), half(-1)
	add := func(to *monomialBlock, m, image monomial, logScale float64) {
		to.monomials, to.images, to.logScale = append(to.monomials, m), append(to.images, image), append(to.logScale, logScale)
	}
	for i, m := range b.monomials {
		switch image := b.imageOf(m); slices.CompareFunc(m, image, compareFactors) {
		case 0:
			add(sums, m, image, b.logScale[i]-math.Ln2/2)
		case 1:
			add(sums, m, image, b.logScale[i])
			add(differences, m, image, b.logScale[i])
		}
	}
	return []*monomialBlock{sums, differences}
}

func compareFactors(a, b axisPower) int {
	return cmp.Or(cmp.Compare(a.axis, b.axis), cmp.Compare(a.power, b.power))
}

// imageOf is x^σα.
func (b *monomialBlock) imageOf(m monomial) monomial {
	image := slices.Clone(m)
	for i, factor := range m {
		if factor.axis < b.odd {
			image[i].axis = b.odd - 1 - factor.axis
		} else {
			image[i].axis = b.odd + b.Dim - 1 - factor.axis
		}
	}
	slices.SortFunc(image, compareFactors)
	return image
}

// entry is the product over the axes of table[p][q], for the powers p of the i-th function and q of the j-th. In a half
// it is that of the (x^α ± x^σα)/√2, and the size adds up what may have cancelled.
func (b *monomialBlock) entry(table [][]float64, i, j int) (value, size float64) {
	product := func(m monomial) float64 {
		product := 1.0
		eachPower(b.monomials[i], m, func(p, q int) { product *= table[p][q] })
		return product
	}
	own := product(b.monomials[j])
	if b.images == nil {
		return own, math.Abs(own)
	}
	exchanged := product(b.images[j])
	return own + b.sign*exchanged, math.Abs(own) + math.Abs(exchanged)
}

// A cancellation compares a matrix with the sizes of its entries, by their largest row sums. Rounding is in proportion to the sizes.
type cancellation struct{ values, sizes []float64 }

func newCancellation(rows int) cancellation {
	return cancellation{make([]float64, rows), make([]float64, rows)}
}

func (c cancellation) add(row int, value, size float64) {
	c.values[row], c.sizes[row] = c.values[row]+math.Abs(value), c.sizes[row]+size
}

func (c cancellation) ratio() float64 { return slices.Max(c.sizes) / slices.Max(c.values) }
