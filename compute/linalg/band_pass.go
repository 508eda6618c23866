package linalg

import "sync/atomic"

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
	updated                  bool
}

// work counts the products that each entry takes part in: two for the update, and one for each side of the diagonal.
func (b passBlock) work() int {
	products := 4
	if b.left == b.top {
		products = 3
	}
	return products * (b.bottom - b.top) * (b.right - b.left)
}

// dealBlocks cuts A, from row and column rest on, into runs of equal work. The cuts depend on nothing
// but the sizes, so that the rounding is repeatable.
func (r *bandReduction) dealBlocks(rest, workers int) [][]passBlock {
	var blocks []passBlock
	total := 0
	for i := rest / passRows * passRows; i < r.a.Order; i += passRows {
		b := passBlock{top: max(i, rest), bottom: min(i+passRows, r.a.Order)}
		for b.left, b.right = b.top, RoundUp(b.bottom); b.left < r.padded; b.left, b.right = b.right, min(b.right+passCols, r.padded) {
			blocks, total = append(blocks, b), total+b.work()
		}
	}
	runs, dealt := make([][]passBlock, workers), 0
	for _, b := range blocks {
		worker := (dealt + b.work()/2) * workers / total
		runs[worker], dealt = append(runs[worker], b), dealt+b.work()
	}
	return runs
}

func (r *bandReduction) view(b passBlock) Matrix {
	return r.a.View(b.top, b.left, b.bottom-b.top, b.right-b.left)
}

// update applies the pending update to a block.
func (r *bandReduction) update(b passBlock) {
	block := r.view(b)
	for i := 0; i < block.Rows; i += tileRows {
		rows, vw := min(tileRows, block.Rows-i), r.vw.plain().from(b.top+i, 0)
		for j := 0; j < block.Cols; j += Strip {
			inner.tile(rows, 2*Strip, 1, vw, r.strips.from(2*(b.left+j), 0), Strip, 1, block.from(i, j), block.Stride)
		}
	}
}

// updateDuring keeps the other cores busy during a task for one. They update blocks from each run in turn, which changes no rounding.
func (r *bandReduction) updateDuring(runs [][]passBlock, task func()) {
	var done atomic.Bool
	var next atomic.Int64
	Parallel(len(runs), func(worker int) {
		if worker == 0 {
			task()
			done.Store(true)
		}
		for !done.Load() {
			turn := int(next.Add(1)) - 1
			run, place := runs[turn%len(runs)], turn/len(runs)
			if place >= len(run) {
				return
			}
			r.update(run[place])
			run[place].updated = true
		}
	})
}

// pass finishes the update of A from row and column rest on, and leaves AV in the workers' sums.
func (r *bandReduction) pass(runs [][]passBlock, rest int) {
	rowsOf := func(m Matrix, from, to int) Matrix { return m.View(from, 0, to-from, Strip) }
	Parallel(len(runs), func(worker int) {
		sum := r.sums[worker]
		clear(sum.from(rest, 0))
		for _, b := range runs[worker] {
			if !b.updated {
				r.update(b)
			}
			stripProduct(rowsOf(sum, b.top, b.bottom), 1, r.view(b).plain(), rowsOf(r.v, b.left, b.right), 1)
			if b.left > b.top {
				stripProduct(rowsOf(sum, b.left, b.right), 1, r.view(b).transposed(), rowsOf(r.v, b.top, b.bottom), 1)
			}
		}
	})
}
