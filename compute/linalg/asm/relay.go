package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These follow relayLength and leastCosine in package linalg.
const relayVectors, leastCosine = 3, 1e-150

// A sweepVector is the state of four sweeps, as portable.relay names it. Only p, for which the next step waits, has a register.
type sweepVector struct {
	shift, c, s, gamma, diagonal, square Mem
	p                                    reg.VecVirtual
}

// relay emits portable.relay for twelve shifts. Sweep k is in lane k/3 of vector k%3,
// so that rows pass whole from one vector to the next, and change lanes only from the last to the first.
func relay() {
	const (
		laneUp    = 0b10_01_00_11 // takes the last lane round to the first
		firstLane = 0b0001
	)
	avx2.function("relay", "func(rows *float64, n int, shifts *float64)")
	rows, shifts, zero, one := word("rows"), word("shifts"), avx2.zeros(1)[0], avx2.constant(1)
	var sweeps [relayVectors]sweepVector
	for v := range sweeps {
		sweeps[v] = newSweepVector(shifts, v)
	}
	repeat("row", word("n"), 1, func() {
		for i, field := range []Mem{sweeps[0].diagonal, sweeps[0].square} {
			in := avx2.broadcast(Mem{Base: rows, Disp: 8 * i})
			VBLENDPD(U8(0b1111^firstLane), field, in, in)
			VMOVUPD(in, field)
		}
		var leaving [2]reg.VecVirtual
		for v := relayVectors - 1; v >= 0; v-- {
			out := sweeps[v].step(zero, one)
			if v == relayVectors-1 {
				leaving = out
			} else {
				sweeps[v+1].hand(out)
			}
		}
		for i, field := range leaving {
			VPERMPD(U8(laneUp), field, field)
			VMOVSD(field.AsX(), Mem{Base: rows, Disp: 8 * i})
		}
		sweeps[0].hand(leaving)
		ADDQ(U8(16), rows)
	})
	finish()
}

func newSweepVector(shifts reg.Register, v int) sweepVector {
	w := sweepVector{p: avx2.zeros(1)[0]}
	for _, field := range []*Mem{&w.shift, &w.c, &w.s, &w.gamma, &w.diagonal, &w.square} {
		*field = AllocLocal(8 * avx2.lanes)
		VMOVUPD(w.p, *field)
	}
	for lane := range avx2.lanes {
		shift := GP64()
		MOVQ(Mem{Base: shifts, Disp: 8 * (relayVectors*lane + v)}, shift)
		MOVQ(shift, w.shift.Offset(8*lane))
	}
	return w
}

func (w sweepVector) hand(row [2]reg.VecVirtual) {
	VMOVUPD(row[0], w.diagonal)
	VMOVUPD(row[1], w.square)
}

// step takes in one row, and returns the diagonal entry and the square of the row that is ready.
func (w sweepVector) step(zero, one reg.VecVirtual) [2]reg.VecVirtual {
	const equal, lessThan = 0, 1
	diagonal, square, r, c, s, gamma, vanishes := YMM(), YMM(), YMM(), YMM(), YMM(), YMM(), YMM()
	VMOVUPD(w.square, s)
	VADDPD(w.p, s, r)
	VDIVPD(r, w.p, c)
	VDIVPD(r, s, s)
	VCMPPD(U8(equal), zero, r, vanishes)
	VBLENDVPD(vanishes, one, c, c)
	VANDNPD(s, vanishes, s)
	VMULPD(w.s, r, square)

	VMOVUPD(w.diagonal, diagonal)
	VSUBPD(w.shift, diagonal, gamma)
	VMULPD(c, gamma, gamma)
	VFNMADD231PD(w.gamma, s, gamma)
	VSUBPD(gamma, diagonal, diagonal)
	VADDPD(w.gamma, diagonal, diagonal)

	otherwise := YMM()
	VMOVUPD(w.c, otherwise)
	VMULPD(w.square, otherwise, otherwise)
	VMULPD(gamma, gamma, w.p)
	VDIVPD(c, w.p, w.p)
	VCMPPD(U8(lessThan), avx2.constant(leastCosine), c, vanishes)
	VBLENDVPD(vanishes, otherwise, w.p, w.p)

	VMOVUPD(c, w.c)
	VMOVUPD(s, w.s)
	VMOVUPD(gamma, w.gamma)
	return [2]reg.VecVirtual{diagonal, square}
}
