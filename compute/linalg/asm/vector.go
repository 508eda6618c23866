package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// unroll is the number of vectors that a loop takes at once.
const unroll = 4

// single takes one value at a time, in the first lane. The other is 0.
var single = isa{"", 1, XMM}

// A stage is one of the loops that take a vector of any length, each what the one before has left.
type stage struct {
	isa
	vectors int
}

func (s isa) stages() []stage { return []stage{{s, unroll}, {avx2, 1}, {single, 1}} }

// overVectors emits the loop of each stage, over the parameters x and y, which have n values. Any other pointers move along.
func (s isa) overVectors(body func(index int, t stage, x, y reg.Register), others ...reg.Register) {
	x, y, n := word("x"), word("y"), word("n")
	for i, t := range s.stages() {
		whileWhole(fmt.Sprint("stage", i), n, t.vectors*t.lanes, func() {
			body(i, t, x, y)
			t.advance(t.vectors, append(others, x, y)...)
		})
	}
}

// part is as much of a wider register as the instruction set takes.
func (s isa) part(v reg.VecVirtual) reg.Register {
	return map[int]reg.Register{1: v.AsX(), 4: v.AsY(), 8: v.AsZ()}[s.lanes]
}

func (s isa) dot() {
	s.function("dot", "func(x, y *float64, n int) float64")
	var sums [][]reg.VecVirtual
	for _, t := range s.stages() {
		sums = append(sums, t.zeros(t.vectors))
	}
	s.overVectors(func(index int, t stage, x, y reg.Register) {
		ys := t.load(y, t.vectors)
		for i, v := range t.load(x, t.vectors) {
			VFMADD231PD(ys[i], v, sums[index][i])
		}
	})
	total := s.sum(sums[0], sums[1][0])
	VADDSD(sums[2][0], total, total)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

func (s isa) axpy() {
	s.function("axpy", "func(alpha float64, x, y *float64, n int)")
	alpha := s.scalar("alpha")
	s.overVectors(func(_ int, t stage, x, y reg.Register) {
		xs, ys := t.load(x, t.vectors), t.load(y, t.vectors)
		for i, v := range ys {
			VFMADD231PD(xs[i], t.part(alpha), v)
		}
		t.store(ys, y)
	})
	finish()
}

// axpyFour emits four steps of axpy on one y, which it reads and writes once.
func (s isa) axpyFour() {
	s.function("axpyFour", "func(alphas, x, x1, x2, x3, y *float64, n int)")
	given, others := word("alphas"), []reg.Register{word("x1"), word("x2"), word("x3")}
	var alphas [4]reg.VecVirtual
	for k := range alphas {
		alphas[k] = s.broadcast(single.at(given, k))
	}
	s.overVectors(func(_ int, t stage, x, y reg.Register) {
		ys := t.load(y, t.vectors)
		for k, row := range append([]reg.Register{x}, others...) {
			for i, v := range t.load(row, t.vectors) {
				VFMADD231PD(v, t.part(alphas[k]), ys[i])
			}
		}
		t.store(ys, y)
	}, others...)
	finish()
}

// reflect emits the step of the same name in package linalg, in two passes over the row.
func (s isa) reflect() {
	s.function("reflect", "func(row, v, w, sum *float64, n, lead int, left, right float64)")
	pass := func(label string, pointers []string, body func(row, p, q reg.Register)) {
		row, p, q := word("row"), word(pointers[0]), word(pointers[1])
		repeat(label, word("n"), unroll*s.lanes, func() {
			body(row, p, q)
			s.advance(unroll, row, p, q)
		})
	}
	left, dots := s.scalar("left"), s.zeros(unroll)
	pass("first", []string{"v", "w"}, func(row, v, w reg.Register) {
		values := s.load(row, unroll)
		for i, value := range values {
			VFNMADD231PD(s.at(v, i), left, value)
			VFMADD231PD(s.at(w, i), value, dots[i])
		}
		s.store(values, row)
	})
	along, leading, alongs, leadings := s.sum(dots), XMM(), s.vector(), s.vector()
	VMULSD(address("right"), along, along)
	VMOVSD(Mem{Base: word("row"), Index: word("lead"), Scale: 8}, leading)
	VSUBSD(along, leading, leading)
	VBROADCASTSD(along, alongs)
	VBROADCASTSD(leading, leadings)
	pass("second", []string{"w", "sum"}, func(row, w, sum reg.Register) {
		values, sums := s.load(row, unroll), s.load(sum, unroll)
		for i, value := range values {
			VFNMADD231PD(s.at(w, i), alongs, value)
			VFMADD231PD(value, leadings, sums[i])
		}
		s.store(values, row)
		s.store(sums, sum)
	})
	finish()
}

func (s isa) scale() {
	s.function("scale", "func(y *float64, alpha float64, x *float64, n int)")
	alpha := s.scalar("alpha")
	s.overVectors(func(_ int, t stage, x, y reg.Register) {
		xs := t.load(x, t.vectors)
		for _, v := range xs {
			VMULPD(t.part(alpha), v, v)
		}
		t.store(xs, y)
	})
	finish()
}

func (s isa) times() {
	s.function("times", "func(dst, x, y *float64, n int)")
	dst := word("dst")
	s.overVectors(func(_ int, t stage, x, y reg.Register) {
		xs, ys := t.load(x, t.vectors), t.load(y, t.vectors)
		for i, v := range xs {
			VMULPD(ys[i], v, v)
		}
		t.store(xs, dst)
	}, dst)
	finish()
}

func (s isa) rotate() {
	s.function("rotate", "func(x, y *float64, n int, c, s float64)")
	cos, sin := s.scalar("c"), s.scalar("s")
	s.overVectors(func(_ int, t stage, x, y reg.Register) {
		xs, ys := t.load(x, t.vectors), t.load(y, t.vectors)
		for i := range xs {
			sinX, sinY := t.vector(), t.vector()
			VMULPD(t.part(sin), xs[i], sinX)
			VMULPD(t.part(sin), ys[i], sinY)
			VFMADD213PD(sinY, t.part(cos), xs[i])
			VFMSUB213PD(sinX, t.part(cos), ys[i])
		}
		t.store(xs, x)
		t.store(ys, y)
	})
	finish()
}

// overRows emits a loop over as many rows as a strip has columns.
func overRows(label string, body func()) {
	rows := GP64()
	MOVQ(U32(strip), rows)
	repeat(label, rows, 1, body)
}

// combineRows emits y = Σ xᵢ·rowᵢ, for rows that are a strip long.
func (s isa) combineRows() {
	s.function("combineRows", "func(y, a *float64, lda int, x *float64)")
	a, lda, x, sums := word("a"), stride("lda"), word("x"), s.zeros(strip/s.lanes)
	overRows("row", func() {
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

// dotRows emits yᵢ = rowᵢ·x, for a square.
func (s isa) dotRows() {
	s.function("dotRows", "func(y, a, x *float64)")
	y, a, xs := word("y"), word("a"), s.load(word("x"), strip/s.lanes)
	overRows("row", func() {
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
		ADDQ(U32(8*strip), a)
		ADDQ(U8(8), y)
	})
	finish()
}

// rankTwo emits A −= pqᵀ + uvᵀ, for a square. It takes the columns unroll vectors at a time, for lack of registers.
func (s isa) rankTwo() {
	s.function("rankTwo", "func(a, p, q, u, v *float64)")
	for left := 0; left < strip; left += unroll * s.lanes {
		a, p, q, u, v := word("a"), word("p"), word("q"), word("u"), word("v")
		s.advance(left/s.lanes, a, q, v)
		qs, vs := s.load(q, unroll), s.load(v, unroll)
		overRows(fmt.Sprint("from", left), func() {
			pi, ui, row := s.broadcast(Mem{Base: p}), s.broadcast(Mem{Base: u}), s.load(a, unroll)
			for i, entries := range row {
				VFNMADD231PD(qs[i], pi, entries)
				VFNMADD231PD(vs[i], ui, entries)
			}
			s.store(row, a)
			ADDQ(U32(8*strip), a)
			ADDQ(U8(8), p)
			ADDQ(U8(8), u)
		})
	}
	finish()
}
