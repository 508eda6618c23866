package linalg

import (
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

// dealBlocks cuts A, from row and column rest on, into runs of equal work. The cuts depend on nothing
// but the sizes, so that the rounding is repeatable.
func (r *bandReduction) dealBlocks(rest, workers int) [][]passTask {
	var blocks []passBlock
	total := 0
	for i := rest / passRows * passRows; i < r.a.Order; i += passRows {
		b := passBlock{top: max(i, rest), bottom: min(i+passRows, r.a.Order)}
		for b.left, b.right = b.top, RoundUp(b.bottom); b.left < r.padded; b.left, b.right = b.right, min(b.right+passCols, r.padded) {
			blocks, total = append(blocks, b), total+b.work()
		}
	}
	runs, dealt := make([][]passTask, workers), 0
	for _, b := range blocks {
		worker := (dealt + b.work()/2) * workers / total
		runs[worker], dealt = append(runs[worker], passTask{passBlock: b}), dealt+b.work()
	}
	return runs
}

func (r *bandReduction) view(b passBlock) Matrix {
	return r.a.View(b.top, b.left, b.bottom-b.top, b.right-b.left)
}

// update applies the pending update to a block. Below the diagonal it copies whole squares from above.
func (r *bandReduction) update(b passBlock) {
	block := r.view(b)
	for j := 0; j < block.Cols; j += Strip {
		rows := min(block.Rows, b.left+j+Strip-b.top)
		stripProduct(block.View(0, j, rows, Strip), 1, r.vw.plain().from(b.top, 0), r.strips.View(2*(b.left+j), 0, 2*Strip, Strip), 1)
		if b.left == b.top && j < block.Rows {
			block.View(j, 0, rows-j, j).CopyTransposed(block.View(0, j, j, rows-j))
		}
	}
}

// tryUpdate updates the block, unless another worker has begun to.
func (r *bandReduction) tryUpdate(task *passTask) bool {
	if task.claimed.Swap(true) {
		return false
	}
	defer task.updated.Store(true)
	r.update(task.passBlock)
	return true
}

// updateDuring keeps the other cores busy during work for one. They update blocks from the start of each run in turn.
func (r *bandReduction) updateDuring(runs [][]passTask, work func()) {
	var done atomic.Bool
	var next atomic.Int64
	Parallel(len(runs), func(worker int) {
		if worker == 0 {
			work()
			done.Store(true)
		}
		for !done.Load() {
			turn := int(next.Add(1)) - 1
			run, place := runs[turn%len(runs)], turn/len(runs)
			if place >= len(run) {
				return
			}
			r.tryUpdate(&run[place])
		}
	})
}

// pass finishes the update of A from row and column rest on, and leaves AV in the workers' sums.
// A worker that ends early updates blocks for its neighbour, from the last on.
func (r *bandReduction) pass(runs [][]passTask, rest int) {
	rowsOf := func(m Matrix, from, to int) Matrix { return m.View(from, 0, to-from, Strip) }
	Parallel(len(runs), func(worker int) {
		sum := r.sums[worker]
		clear(sum.from(rest, 0))
		for i := range runs[worker] {
			task := &runs[worker][i]
			for r.tryUpdate(task); !task.updated.Load(); {
				runtime.Gosched()
			}
			b := task.passBlock
			stripProduct(rowsOf(sum, b.top, b.bottom), 1, r.view(b).plain(), rowsOf(r.v, b.left, b.right), 1)
			if b.left > b.top {
				stripProduct(rowsOf(sum, b.left, b.right), 1, r.view(b).transposed(), rowsOf(r.v, b.top, b.bottom), 1)
			}
		}
		neighbour := runs[(worker+1)%len(runs)]
		for i := len(neighbour) - 1; i >= 0; i-- {
			if !r.tryUpdate(&neighbour[i]) {
				return
			}
		}
	})
}
