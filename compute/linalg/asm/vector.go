package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// unroll is the number of vectors that a loop takes at once. The routines on
// vectors need n to be a positive multiple of that many.
const unroll = 4

func (s isa) dot() {
	s.function("dot", "func(x, y *float64, n int) float64")
	x, y, sums := word("x"), word("y"), s.zeros(unroll)
	repeat("loop", word("n"), unroll*s.lanes, func() {
		for i, v := range s.load(x, unroll) {
			VFMADD231PD(s.at(y, i), v, sums[i])
		}
		s.advance(unroll, x, y)
	})
	total := s.sum(sums)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

func (s isa) axpy() {
	s.function("axpy", "func(alpha float64, x, y *float64, n int)")
	alpha, x, y := s.scalar("alpha"), word("x"), word("y")
	repeat("loop", word("n"), unroll*s.lanes, func() {
		ys := s.load(y, unroll)
		for i, v := range ys {
			VFMADD231PD(s.at(x, i), alpha, v)
		}
		s.store(ys, y)
		s.advance(unroll, x, y)
	})
	finish()
}

func (s isa) scale() {
	s.function("scale", "func(y *float64, alpha float64, x *float64, n int)")
	alpha, x, y := s.scalar("alpha"), word("x"), word("y")
	repeat("loop", word("n"), unroll*s.lanes, func() {
		xs := s.load(x, unroll)
		for _, v := range xs {
			VMULPD(alpha, v, v)
		}
		s.store(xs, y)
		s.advance(unroll, x, y)
	})
	finish()
}

func (s isa) rotate() {
	s.function("rotate", "func(x, y *float64, n int, c, s float64)")
	cos, sin, x, y := s.scalar("c"), s.scalar("s"), word("x"), word("y")
	repeat("loop", word("n"), unroll*s.lanes, func() {
		xs, ys := s.load(x, unroll), s.load(y, unroll)
		for i := range xs {
			sinX, sinY := s.vector(), s.vector()
			VMULPD(sin, xs[i], sinX)
			VMULPD(sin, ys[i], sinY)
			VFMADD213PD(sinY, cos, xs[i])
			VFMSUB213PD(sinX, cos, ys[i])
		}
		s.store(xs, x)
		s.store(ys, y)
		s.advance(unroll, x, y)
	})
	finish()
}

// combineRows emits y = Σ xᵢ·rowᵢ, for rows that are a strip long.
func (s isa) combineRows() {
	s.function("combineRows", "func(y, a *float64, lda, rows int, x *float64)")
	a, lda, x, sums := word("a"), stride("lda"), word("x"), s.zeros(strip/s.lanes)
	repeat("row", word("rows"), 1, func() {
		factor := s.broadcast(Mem{Base: x})
		for i, sum := range sums {
			VFMADD231PD(s.at(a, i), factor, sum)
		}
		ADDQ(lda, a)
		ADDQ(U8(8), x)
	})
	s.store(sums, word("y"))
	finish()
}

// dotRows emits yᵢ = rowᵢ·x, for rows that are a strip long.
func (s isa) dotRows() {
	s.function("dotRows", "func(y, a *float64, lda, rows int, x *float64)")
	y, a, lda, xs := word("y"), word("a"), stride("lda"), s.load(word("x"), strip/s.lanes)
	repeat("row", word("rows"), 1, func() {
		sums := make([]reg.VecVirtual, unroll)
		for i, x := range xs {
			if i < unroll {
				sums[i] = s.vector()
				VMULPD(s.at(a, i), x, sums[i])
			} else {
				VFMADD231PD(s.at(a, i), x, sums[i%unroll])
			}
		}
		VMOVSD(s.sum(sums), Mem{Base: y})
		ADDQ(lda, a)
		ADDQ(U8(8), y)
	})
	finish()
}

// rankTwo emits A −= pqᵀ + uvᵀ, for rows of unroll vectors.
func (s isa) rankTwo() {
	s.function("rankTwo", "func(a *float64, lda, rows int, p, q, u, v *float64)")
	a, lda, p, u := word("a"), stride("lda"), word("p"), word("u")
	qs, vs := s.load(word("q"), unroll), s.load(word("v"), unroll)
	repeat("row", word("rows"), 1, func() {
		pi, ui, row := s.broadcast(Mem{Base: p}), s.broadcast(Mem{Base: u}), s.load(a, unroll)
		for i, v := range row {
			VFNMADD231PD(qs[i], pi, v)
			VFNMADD231PD(vs[i], ui, v)
		}
		s.store(row, a)
		ADDQ(lda, a)
		ADDQ(U8(8), p)
		ADDQ(U8(8), u)
	})
	finish()
}
