// Command asm generates the amd64 assembly of package linalg. Each routine is
// written once, and emitted for AVX2 and for AVX-512.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set.
type isa struct {
	name   string
	lanes  int // float64 values in a vector
	vector func() reg.VecVirtual
}

var (
	avx2   = isa{"AVX2", 4, YMM}
	avx512 = isa{"AVX512", 8, ZMM}
)

func main() {
	ConstraintExpr("!purego")
	avx2.tile(2)
	avx512.tile(4)
	for _, s := range []isa{avx2, avx512} {
		s.dot()
		s.axpy()
		s.axpyFour()
		s.reflect()
		s.scale()
		s.times()
		s.rotate()
		s.combineRows()
		s.dotRows()
		s.rankTwo()
		s.distances()
		s.decay()
		s.elementwise("sinPi", s.sinPi)
		s.elementwise("log1p", s.log1p)
	}
	transpose()
	relay()
	Generate()
}

func (s isa) function(name, signature string) {
	TEXT(name+s.name, NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

// word loads an integer or a pointer parameter.
func word(name string) reg.Register { return Load(Param(name), GP64()) }

// stride loads a parameter that counts float64 values, in bytes.
func stride(name string) reg.Register {
	r := word(name)
	SHLQ(U8(3), r)
	return r
}

// address is where a parameter is stored.
func address(name string) Mem {
	param, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return param.Addr
}

// scalar loads a float64 parameter into every lane.
func (s isa) scalar(name string) reg.VecVirtual { return s.broadcast(address(name)) }

func (s isa) broadcast(m Mem) reg.VecVirtual {
	v := s.vector()
	VBROADCASTSD(m, v)
	return v
}

// at addresses the i-th vector after a pointer.
func (s isa) at(p reg.Register, i int) Mem { return Mem{Base: p, Disp: 8 * s.lanes * i} }

// advance moves pointers on by n vectors.
func (s isa) advance(n int, pointers ...reg.Register) {
	for _, p := range pointers {
		ADDQ(U32(8*s.lanes*n), p)
	}
}

// move goes between a register and memory.
func (s isa) move(from, to Op) {
	if s.lanes == 1 {
		VMOVSD(from, to)
	} else {
		VMOVUPD(from, to)
	}
}

func (s isa) load(p reg.Register, n int) []reg.VecVirtual {
	vs := make([]reg.VecVirtual, n)
	for i := range vs {
		vs[i] = s.vector()
		s.move(s.at(p, i), vs[i])
	}
	return vs
}

func (s isa) store(vs []reg.VecVirtual, p reg.Register) {
	for i, v := range vs {
		s.move(v, s.at(p, i))
	}
}

func (s isa) zeros(n int) []reg.VecVirtual {
	vs := make([]reg.VecVirtual, n)
	for i := range vs {
		vs[i] = s.vector()
		VXORPD(vs[i], vs[i], vs[i])
	}
	return vs
}

// sum adds up all lanes of four vectors, which it destroys, and of any further ones of four lanes.
func (s isa) sum(vs []reg.VecVirtual, further ...reg.VecVirtual) reg.Register {
	v := vs[0]
	VADDPD(vs[1], v, v)
	VADDPD(vs[3], vs[2], vs[2])
	VADDPD(vs[2], v, v)
	if s.lanes == 8 {
		VEXTRACTF64X4(U8(1), v, vs[1].AsY())
		VADDPD(vs[1].AsY(), v.AsY(), v.AsY())
	}
	for _, more := range further {
		VADDPD(more, v.AsY(), v.AsY())
	}
	VEXTRACTF128(U8(1), v.AsY(), vs[1].AsX())
	VADDPD(vs[1].AsX(), v.AsX(), v.AsX())
	VUNPCKHPD(v.AsX(), v.AsX(), vs[1].AsX())
	VADDSD(vs[1].AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

// whileWhole emits a loop that takes step from a count as long as it has that much left.
func whileWhole(label string, count reg.Register, step int, body func()) {
	CMPQ(count, U8(step))
	JL(LabelRef(label + "Done"))
	Label(label)
	body()
	SUBQ(U8(step), count)
	CMPQ(count, U8(step))
	JGE(LabelRef(label))
	Label(label + "Done")
}

// repeat emits a loop that takes step from a positive count until it is used up.
func repeat(label string, count reg.Register, step int, body func()) {
	Label(label)
	body()
	SUBQ(U8(step), count)
	JG(LabelRef(label))
}
