package linalg

import (
	"iter"
	"runtime"
	"sync/atomic"
)

// A pass takes A in blocks that stay in the second cache. It keeps both
// triangles of the blocks on the diagonal.
const (
	passRows = 3 * Strip // also a multiple of tileRows
	passCols = 8 * Strip
)

func passFlops(order int) float64 { return 4 * Strip * float64(order) * float64(order) }

// A passBlock is a block of A, its ends excluded.
type passBlock struct {
	top, bottom, left, right int
}

// A passTask is a block in some worker's run. Only that worker adds its products to a sum. Any may update it, which
// changes no rounding.
type passTask struct {
	passBlock
	claimed, updated atomic.Bool
}

// work is in proportion to the operations on a block. Half of one on the diagonal mirrors the other half.
func (b passBlock) work() int {
	area := (b.bottom - b.top) * (b.right - b.left)
	if b.left == b.top {
		return area * 2 / 3 // more than a half, as it goes by squares and ragged tiles
	}
	return area
}

// panelWork is the measured cost of updating and clearing a panel, in rows of a pass. The first worker has that to do as well.
const panelWork = 2 * Strip

// blocks yields the blocks of A from row and column rest on, row by row.
func (r *bandReduction) blocks(rest int) iter.Seq[passBlock] {
	return func(yield func(passBlock) bool) {
		for i := rest / passRows * passRows; i < r.a.Order; i += passRows {
			b := passBlock{top: max(i, rest), bottom: min(i+passRows, r.a.Order)}
			for b.left, b.right = b.top, RoundUp(b.bottom); b.left < r.padded; b.left, b.right = b.right, min(b.right+passCols, r.padded) {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// dealBlocks cuts A, from row and column rest on, into runs of equal work. The cuts depend on nothing
// but the sizes, so that the rounding is repeatable.
func (r *bandReduction) dealBlocks(shares []share, rest int) {
	dealt := panelWork * (r.padded - rest)
	total := dealt
	for b := range r.blocks(rest) {
		total += b.work()
	}
	for i := range shares {
		shares[i].run = shares[i].run[:0]
	}
	for b := range r.blocks(rest) {
		s := &shares[(dealt+b.work()/2)*len(shares)/total]
		s.run, dealt = append(s.run, passTask{passBlock: b}), dealt+b.work()
	}
}

func (r *bandReduction) view(b passBlock) Matrix {
	return r.a.View(b.top, b.left, b.bottom-b.top, b.right-b.left)
}

// tryUpdate updates the block, unless another worker has begun to.
func (r *bandReduction) tryUpdate(task *passTask, own *share) bool {
	if task.claimed.Swap(true) {
		return false
	}
	defer task.updated.Store(true)
	r.update(task.passBlock, own)
	return true
}

// updateDuring keeps the other cores busy during work for the first. Each updates blocks of its own run, which so stay in its cache.
func (r *bandReduction) updateDuring(shares []share, work func()) {
	var done atomic.Bool
	Parallel(len(shares), func(worker int) {
		if worker == 0 {
			work()
			done.Store(true)
		}
		for i, run := 0, shares[worker].run; i < len(run) && !done.Load(); i++ {
			r.tryUpdate(&run[i], &shares[worker])
		}
	})
}

// pass finishes the update of the blocks in the workers' runs, and leaves AV in their shares.
// A worker that ends early updates blocks for its neighbour, from the last on.
func (r *bandReduction) pass(shares []share) {
	rowsOf := func(m Matrix, from, to int) Matrix { return m.View(from, 0, to-from, Strip) }
	Parallel(len(shares), func(worker int) {
		run, sum := shares[worker].run, shares[worker].av
		if len(run) > 0 {
			clear(sum.from(run[0].top, 0))
		}
		for i := range run {
			task := &run[i]
			for r.tryUpdate(task, &shares[worker]); !task.updated.Load(); {
				runtime.Gosched()
			}
			b := task.passBlock
			stripProduct(rowsOf(sum, b.top, b.bottom), 1, r.view(b).plain(), rowsOf(r.v, b.left, b.right), 1)
			if b.left > b.top {
				stripProduct(rowsOf(sum, b.left, b.right), 1, r.view(b).transposed(), rowsOf(r.v, b.top, b.bottom), 1)
			}
		}
		neighbour := shares[(worker+1)%len(shares)].run
		for i := len(neighbour) - 1; i >= 0; i-- {
			if !r.tryUpdate(&neighbour[i], &shares[worker]) {
				return
			}
		}
	})
}
