package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

// strip is the number of columns in a tile.
const strip = 32

// rowsAhead is how early a row of a packed B is asked for: about 50 cycles, the latency of the third cache.
// A part of a strip skips cache lines, which the processor's own prefetching follows poorly.
const rowsAhead = 8

// termsAtOnce is how far a product's loop is unrolled. It gains 1% to 2%, as the end of a shorter loop is better predicted.
const termsAtOnce = 4

// tile emits C = αAB + βC for a strip of C. It takes six rows at a time, in parts of the given number of vectors,
// and all of a part's product stays in registers. It counts its parameters rows, a and c on in place, for lack of registers.
func (s isa) tile(vectors int) {
	s.function("tile", "func(rows, depth int, alpha float64, a *float64, rowStep, colStep int, "+
		"b *float64, ldb int, beta float64, c *float64, ldc int)")
	prefetchRows(word("c"), strip)
	Label("tile")
	a, left := rowPointers(), GP64() // the part's offset in bytes
	XORQ(left, left)
	Label("part")
	below := skipTile("ldc")
	ADDQ(address("c"), below)
	ADDQ(left, below)
	prefetchRows(below, s.lanes*vectors)
	b, ldb, colStep, offset := word("b"), stride("ldb"), stride("colStep"), GP64()
	ADDQ(left, b)
	XORQ(offset, offset)
	var sums [tileRows][]reg.VecVirtual
	for i := range sums {
		sums[i] = s.zeros(vectors)
	}
	addTerm := func() {
		row := s.load(b, vectors)
		if s.lanes*vectors < strip {
			PREFETCHT0(Mem{Base: b, Disp: 8 * strip * rowsAhead})
		}
		for i, sum := range sums {
			factor := s.broadcast(Mem{Base: a[i], Index: offset, Scale: 1})
			for j := range sum {
				VFMADD231PD(row[j], factor, sum[j])
			}
		}
		ADDQ(ldb, b)
		ADDQ(colStep, offset)
	}
	depth := word("depth")
	whileWhole("terms", depth, termsAtOnce, func() {
		for range termsAtOnce {
			addTerm()
		}
	})
	whileWhole("term", depth, 1, addTerm)
	s.storeTile(sums[:], left)
	ADDQ(U32(8*s.lanes*vectors), left)
	CMPQ(left, U32(8*strip))
	JL(LabelRef("part"))
	ADDQ(skipTile("rowStep"), address("a"))
	ADDQ(skipTile("ldc"), address("c"))
	SUBQ(U8(tileRows), address("rows"))
	JG(LabelRef("tile"))
	finish()
}

// skipTile is the number of bytes in tileRows steps.
func skipTile(step string) reg.Register {
	bytes := word(step)
	IMUL3Q(U8(8*tileRows), bytes, bytes)
	return bytes
}

// prefetchRows asks for some columns of tileRows rows of C, which then arrive while a product is formed. A part asks only for
// the part below it, since a longer burst stalls the products. A prefetch past the end of C does no harm.
func prefetchRows(c reg.Register, cols int) {
	ldc := stride("ldc")
	for range tileRows {
		for offset := 0; offset < 8*cols; offset += 64 {
			PREFETCHT0(Mem{Base: c, Disp: offset})
		}
		ADDQ(ldc, c)
	}
}

// rowPointers points to the rows of A. Those past the last repeat it.
func rowPointers() []reg.Register {
	rows, step := word("rows"), stride("rowStep")
	pointers := []reg.Register{word("a")}
	for i := 1; i < tileRows; i++ {
		p := GP64()
		LEAQ(Mem{Base: pointers[i-1], Index: step, Scale: 1}, p)
		CMPQ(rows, U8(i))
		CMOVQLE(pointers[i-1], p)
		pointers = append(pointers, p)
	}
	return pointers
}

// storeTile writes the rows that exist. If β is 0 it does not read C. A plain sum has a path of its own, since
// many processors add in other units than they multiply in, and those can then start on the next part.
func (s isa) storeTile(sums [][]reg.VecVirtual, left reg.Register) {
	c, ldc, rows := word("c"), stride("ldc"), word("rows")
	ADDQ(left, c)
	alpha, beta := s.scalar("alpha"), s.scalar("beta")
	write := func(combine func(sum reg.VecVirtual, old Mem)) {
		for _, sum := range sums {
			for j, v := range sum {
				combine(v, s.at(c, j))
			}
			s.store(sum, c)
			ADDQ(ldc, c)
			DECQ(rows)
			JZ(LabelRef("done"))
		}
		JMP(LabelRef("done"))
	}
	bits, one := GP64(), GP64()
	MOVQ(U64(math.Float64bits(1)), one)
	MOVQ(address("beta"), bits)
	CMPQ(bits, one)
	JNE(LabelRef("scaled"))
	CMPQ(address("alpha"), one)
	JNE(LabelRef("scaled"))
	write(func(sum reg.VecVirtual, old Mem) { VADDPD(old, sum, sum) })
	Label("scaled")
	SHLQ(U8(1), bits) // drops the sign
	JZ(LabelRef("overwrite"))
	write(func(sum reg.VecVirtual, old Mem) {
		VMULPD(alpha, sum, sum)
		VFMADD231PD(old, beta, sum)
	})
	Label("overwrite")
	write(func(sum reg.VecVirtual, _ Mem) { VMULPD(alpha, sum, sum) })
	Label("done")
}

// transpose emits the transposition of four rows, 4 × 4 values at a time.
func transpose() {
	avx2.function("transpose", "func(dst *float64, ldd int, src *float64, lds, cols int)")
	dst, ldd, src, lds := word("dst"), stride("ldd"), word("src"), stride("lds")
	lower := GP64()
	LEAQ(Mem{Base: src, Index: lds, Scale: 2}, lower)
	repeat("block", word("cols"), 4, func() {
		var even, odd [2]reg.VecVirtual
		for i, p := range []reg.Register{src, lower} {
			first, second := avx2.load(p, 1)[0], Mem{Base: p, Index: lds, Scale: 1}
			even[i], odd[i] = YMM(), YMM()
			VUNPCKLPD(second, first, even[i])
			VUNPCKHPD(second, first, odd[i])
		}
		for _, halves := range []U8{0x20, 0x31} {
			for _, pair := range [][2]reg.VecVirtual{even, odd} {
				column := YMM()
				VPERM2F128(halves, pair[1], pair[0], column)
				VMOVUPD(column, Mem{Base: dst})
				ADDQ(ldd, dst)
			}
		}
		avx2.advance(1, src, lower)
	})
	finish()
}
