package kernel

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// Product is the pointwise product of some parts of k. Equal parts on different axes should share their Kernel.
func (k *Kernel) Product(parts ...Part) Part {
	weight, factors, units := 1.0, []Part{}, map[*Kernel]*Kernel{}
	for _, p := range parts {
		weight *= p.Variance
		if units[p.Kernel] == nil {
			units[p.Kernel] = p.unit().Kernel
		}
		if len(p.Axes) == 0 { // a constant is only a weight
			weight *= math.Exp(2 * p.Model.LogD)
		} else {
			factors = append(factors, Part{units[p.Kernel], p.Axes})
		}
	}
	switch len(factors) {
	case 0:
		return parts[0].unit().Times(weight / math.Exp(2*parts[0].Model.LogD))
	case 1:
		return factors[0].Times(weight)
	}
	axes := axesSeenBy(factors)
	product := k.newPart(productOfFunctions(factors, axes), axes)
	if k.Data == nil {
		k.solveProduct(product, factors)
	}
	return product.Times(weight)
}

// solveProduct gives a product its operator. What is a product over the axes is taken apart first, so that as many
// factors as can be are on variables of their own, where the eigenvalues multiply.
func (k *Kernel) solveProduct(product Part, factors []Part) {
	var pieces []Part
	for _, f := range factors {
		for i, axis := range f.Model.Factors {
			pieces = append(pieces, Part{axis, f.Axes[i : i+1]})
		}
		if f.Model.Factors == nil {
			pieces = append(pieces, f)
		}
	}
	groups := separate(pieces)
	if len(groups) == 1 {
		product.Model.Solve = bestOf(append(product.generalSolvers(), schurSolver(factors))...)
		if _, homogeneous := k.Domain.(domain.Sphere); homogeneous {
			product.Model.ModeBound = 1
		}
		return
	}
	slices.SortFunc(groups, func(a, b []Part) int { return axesSeenBy(a)[0] - axesSeenBy(b)[0] })
	known, kernels := map[string]*Kernel{}, []*Kernel{}
	for _, group := range groups {
		id := ""
		for _, piece := range group {
			id += fmt.Sprintf("%p ", piece.Kernel)
		}
		if known[id] == nil {
			own := *k.Product(group...).Kernel // a copy, as Tensor changes the solvers of its factors
			known[id] = &own
		}
		kernels = append(kernels, known[id])
	}
	if len(kernels) == len(product.Axes) {
		m := Tensor(kernels)
		product.Model.Factors, product.Model.Operator = m.Factors, m.Operator
		return
	}
	product.Model.Solve = tensorSolver(kernels)
}

// productOfFunctions multiplies parts of unit weight, as functions on the given axes.
func productOfFunctions(parts []Part, axes []int) Function {
	product := Function{Grade: graded.Proved, AttainsD: true, FlatDiagonal: true, Stationary: true, Extends: true, Rank: 1, Unimodular: 1}
	factors := make([]Function, len(parts))
	var peaked []Part
	for i, p := range parts {
		f := p.functionOn(axes)
		factors[i] = f
		product.Grade, product.LogD = graded.Weakest(product.Grade, f.Grade), product.LogD+f.LogD
		product.AttainsD, product.FlatDiagonal = product.AttainsD && f.AttainsD, product.FlatDiagonal && f.FlatDiagonal
		product.Stationary, product.Extends = product.Stationary && f.Stationary, product.Extends && f.Extends
		product.Cost, product.Rank, product.Unimodular = product.Cost+max(1, f.Cost), product.Rank*f.Rank, product.Unimodular*f.Unimodular
		product.RoundingsPerAxis += max(1, f.RoundingsPerAxis) * float64(len(p.Axes)) / float64(max(1, len(axes)))
		if !f.FlatDiagonal {
			peaked = append(peaked, p)
		}
		switch {
		case i == 0:
			product.Mixture = f.Mixture
		case product.Mixture == nil || f.Mixture == nil:
			product.Mixture = nil
		default:
			product.Mixture = mixture.Product(product.Mixture, f.Mixture)
		}
	}
	product.AttainsD = product.AttainsD && len(separate(peaked)) == len(peaked)
	if evals := fromEach(factors, func(f Function) (func(x, y []float64) float64, bool) { return f.Eval, f.Eval != nil }); evals != nil {
		product.Eval = func(x, y []float64) float64 {
			value := 1.0
			for _, eval := range evals {
				value *= eval(x, y)
			}
			return value
		}
		if oneOnEachAxis(parts, axes) {
			product.ByAxes = productByAxes(evals)
		}
	}
	if radials := fromEach(factors, radialOf); radials != nil {
		product.Radial = func(r float64) float64 {
			value := 1.0
			for _, radial := range radials {
				value *= radial(r)
			}
			return value
		}
	}
	product.Ripple, product.Holder = shortestRipple(parts), holderOfProduct(parts, product.LogD)
	product.LogModulus, product.LogBend = differencesOfProduct(parts, product)
	return product
}

// oneOnEachAxis reports whether the i-th part sees the i-th axis alone.
func oneOnEachAxis(parts []Part, axes []int) bool {
	return slices.EqualFunc(parts, axes, func(p Part, axis int) bool { return slices.Equal(p.Axes, []int{axis}) })
}

// differencesOfProduct bounds the modulus and the bend of a product by those of its factors, each in units of its own D.
//
// Moving one factor at a time, the moduli add. With flat diagonals their squares add instead, as 1 − ab ≤ (1 − a) + (1 − b)
// for a, b ≤ 1. By Leibniz's rule the bend is at most the sum of the bends and of the products of pairs of moduli.
// Only factors that share an axis meet in that rule.
func differencesOfProduct(parts []Part, product Function) (modulus, bend func(logH float64) float64) {
	var kernels []*Kernel
	for _, p := range parts {
		if p.Model.LogModulus == nil {
			return nil, nil
		}
		kernels = append(kernels, p.Kernel)
	}
	distinct, copies := CountDistinct(kernels)
	order := 1.0
	if product.FlatDiagonal {
		order = 2
	}
	logD := product.LogD
	modulus = func(logH float64) float64 {
		sum := math.Inf(-1)
		for i, k := range distinct {
			sum = numeric.LogAdd(sum, math.Log(float64(copies[i]))+order*(k.Model.LogModulus(logH)-k.Model.LogD))
		}
		return logD + min(sum/order, math.Ln2)
	}
	if slices.ContainsFunc(distinct, func(k *Kernel) bool { return k.Model.LogBend == nil }) {
		return modulus, nil
	}
	groups := slices.CompactFunc(separate(parts), func(a, b []Part) bool {
		return slices.EqualFunc(a, b, func(p, q Part) bool { return p.Kernel == q.Kernel })
	})
	return modulus, func(logH float64) float64 {
		most := math.Inf(-1)
		for _, group := range groups {
			sum, moduli := math.Inf(-1), math.Inf(-1)
			for _, p := range group {
				own := p.Model.LogModulus(logH) - p.Model.LogD
				sum = numeric.LogAdd(sum, numeric.LogAdd(p.Model.LogBend(logH)-p.Model.LogD, moduli+own))
				moduli = numeric.LogAdd(moduli, own)
			}
			most = max(most, sum)
		}
		return logD + min(most, math.Ln2)
	}
}

// schurSolver encloses a product on shared axes from the spectra of its factors.
func schurSolver(parts []Part) spectrum.Solver {
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		kernels, logD := []*Kernel{}, 0.0
		for _, p := range parts {
			kernels, logD = append(kernels, p.Kernel), logD+p.Model.LogD
		}
		factors := make([]spectrum.SchurFactor, len(parts))
		for i, k := range kernels {
			own := need.SharedBy(len(parts))
			own.LogAxis, own.Progress = need.LogAxis-termDepth+k.Model.LogD-logD, nil
			s, err := k.Spectrum(ctx, own)
			if err != nil {
				return nil, err
			}
			factors[i] = spectrum.SchurFactor{Spectrum: s, LogD: k.Model.LogD, Unimodular: k.Model.Unimodular}
		}
		return spectrum.SchurProduct(need, factors...), nil
	}
}
