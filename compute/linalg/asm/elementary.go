package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// elementwise emits z ← f(z), a vector at a time. The processor overlaps the turns of the loop.
func (s isa) elementwise(name string, f func(z reg.VecVirtual) reg.VecVirtual) {
	s.function(name, "func(z *float64, n int)")
	z := word("z")
	repeat("loop", word("n"), s.lanes, func() {
		s.store([]reg.VecVirtual{f(s.load(z, 1)[0])}, z)
		s.advance(1, z)
	})
	finish()
}

// oddSeries returns Σ coefficient(j)·x^(2j+1) over so many terms.
func (s isa) oddSeries(x reg.VecVirtual, terms int, coefficient func(j int) float64) reg.VecVirtual {
	square, sum := s.vector(), s.constant(coefficient(terms-1))
	VMULPD(x, x, square)
	for j := terms - 2; j >= 0; j-- {
		VFMADD213PD(s.constant(coefficient(j)), square, sum)
	}
	VMULPD(x, sum, sum)
	return sum
}

// sinPi returns sin πz for |z| < 2⁵¹, as (−1)ᵏ·sin πr with r = z − k and |r| ≤ ½.
func (s isa) sinPi(z reg.VecVirtual) reg.VecVirtual {
	const (
		terms   = 11      // of the Taylor series, whose error is then 10⁻¹⁸
		rounder = 3 << 51 // adding it leaves k in the low bits
	)
	round, sign, k := s.constant(rounder), s.vector(), s.vector()
	VADDPD(round, z, sign)
	VSUBPD(round, sign, k)
	VSUBPD(k, z, z)
	VPSLLQ(operand.U8(63), sign, sign)
	VXORPD(sign, z, z)
	coefficients := []float64{math.Pi}
	for j := 1; j < terms; j++ {
		coefficients = append(coefficients, -coefficients[j-1]*(math.Pi*math.Pi)/float64(2*j*(2*j+1)))
	}
	return s.oddSeries(z, terms, func(j int) float64 { return coefficients[j] })
}

// log1p returns ln(1 + z) for 0 ≤ z ≤ 10³⁰⁰. With 1 + z = 2ᵏ·m and √½ ≤ m < √2, it is k·ln 2 + 2·artanh((m − 1)/(m + 1)).
func (s isa) log1p(z reg.VecVirtual) reg.VecVirtual {
	const (
		terms   = 11      // of the series of artanh, whose error is then 10⁻¹⁸
		integer = 1 << 52 // a float64 whose low bits count units
	)
	one, power, k, above, below := s.constant(1), s.vector(), s.vector(), s.vector(), s.vector()
	VADDPD(one, z, power)
	VMULPD(s.constant(math.Sqrt2), power, power)
	VANDPD(s.constant(math.Inf(1)), power, power) // keeps the exponent, and so leaves 2ᵏ
	VPSRLQ(operand.U8(52), power, k)
	VORPD(s.constant(integer), k, k)
	VSUBPD(s.constant(integer+1023), k, k)
	// The ratio is (z + (1 − 2ᵏ))/(z + (1 + 2ᵏ)), which keeps the digits of a small z.
	VSUBPD(power, one, above)
	VADDPD(power, one, below)
	VADDPD(z, above, above)
	VADDPD(z, below, below)
	VDIVPD(below, above, above)
	sum := s.oddSeries(above, terms, func(j int) float64 { return 2 / float64(2*j+1) })
	VFMADD231PD(s.constant(math.Ln2), k, sum)
	return sum
}
