package gram

import (
	"context"
	"sync/atomic"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// The eigenvalues of FᵀF/n are floors under those of K/n. Forming F = K(·, S)·L⁻ᵀ
// costs nk² operations, and FᵀF as many again. Here only the head of F, its first
// few columns, is formed. With Z = [F₁ Z₂] the rows after those steps of the
// solve, FᵀF = T⁻¹(ZᵀZ)T⁻ᵀ for T = diag(I, L₂₂), and the rest of the solve is done
// once, on a matrix of order k. That halves the work but magnifies the rounding in
// ZᵀZ, so a bound on it is first taken off the diagonal. The head keeps Z₂ small,
// and so that loss negligible.

// moments is the upper triangle of ZᵀZ.
type moments struct {
	*landmarks
	head int
	sums linalg.Matrix
}

// stream passes every row of Z to visit, a block at a time, and updates the
// residuals. A worker's calls do not overlap. It tells progress, if not nil, the fraction done.
func (l *landmarks) stream(
	ctx context.Context, head, workers int, progress func(float64), visit func(worker, top int, z linalg.Matrix),
) error {
	block := l.g.Columns(l.points)
	rooms, places := newShares(workers, blockRows, l.rank()), make([][blockRows]int, workers)
	var worst atomic.Int64
	err := linalg.Blocks(ctx, l.g.Size, blockRows, workers, func(worker, top, rows int) {
		z, points := rooms[worker].View(0, 0, rows, l.rank()), places[worker][:rows]
		for i := range points {
			points[i] = top + i
		}
		block(z, points, 0)
		l.factor.SolveHead(z, head)
		for i, point := range points {
			f := z.Row(i)[:head]
			l.residuals[point] = l.g.Diagonal[point] - linalg.Dot(f, f)
			if !(l.residuals[point] >= -forgiven-l.shift(point)) {
				worst.Store(int64(point + 1))
			}
		}
		visit(worker, top, z)
		if worker == 0 && progress != nil {
			progress(float64(top) / float64(l.g.Size))
		}
	})
	if point := int(worst.Load()) - 1; err == nil && point >= 0 {
		return l.checkPivot(point, min(0, l.residuals[point]+l.shift(point)))
	}
	return err
}

// streamWorkers is the number of cores to use, given that each may hold a matrix of order k.
func (l *landmarks) streamWorkers() int { return l.workersAt(l.rank()) }

func (l *landmarks) workersAt(k int) int {
	const room = 32 << 20 // values, in all
	return min(linalg.Workers(float64(l.g.Size)*float64(k*k)), room/(k*k))
}

// newShares returns a matrix of zeros for each worker.
func newShares(workers, rows, cols int) []linalg.Matrix {
	shares := make([]linalg.Matrix, workers)
	for i := range shares {
		shares[i] = linalg.NewMatrix(rows, cols)
	}
	return shares
}

// addShares adds the shares up into the first.
func addShares(shares []linalg.Matrix) linalg.Matrix {
	for _, share := range shares[1:] {
		linalg.Axpy(1, share.Data, shares[0].Data)
	}
	return shares[0]
}

// update brings the moments up to the present rank. While the head stays the
// same, only the new columns are summed.
func (m *moments) update(ctx context.Context, head int, progress func(float64)) error {
	if head != m.head {
		m.head, m.sums = head, linalg.Matrix{}
	}
	old, shares := m.sums, newShares(m.streamWorkers(), m.rank(), m.rank())
	err := m.stream(ctx, head, len(shares), progress, func(worker, _ int, z linalg.Matrix) { linalg.AddGram(shares[worker], z, old.Cols) })
	m.sums = addShares(shares)
	m.sums.Copy(old)
	return err
}

// sumRounding is the γ for which an entry of ZᵀZ errs by at most γ‖zᵢ‖‖zⱼ‖. It is summed within blocks, and then over them.
func (l *landmarks) sumRounding() float64 {
	return (blockRows + float64(l.g.Size)/blockRows) * numeric.Roundoff
}

// discount is the part of each diagonal entry that covers the rounding in ZᵀZ.
// By Cauchy–Schwarz the matrix of errors is below γk·diag(‖zᵢ‖²).
func (l *landmarks) discount() float64 { return l.sumRounding() * float64(l.rank()) }

// solved returns FᵀF, after the given part is taken off the diagonal of Z₂ᵀZ₂.
func (m *moments) solved(ctx context.Context, discount float64) (linalg.Matrix, error) {
	k := m.rank()
	half, whole := linalg.NewMatrix(k, k), linalg.NewMatrix(k, k)
	half.Copy(m.sums)
	half.MirrorUpper()
	for i := m.head; i < k; i++ {
		half.Row(i)[i] *= 1 - discount
	}
	if err := m.solveTail(ctx, half, m.head); err != nil {
		return whole, err
	}
	whole.CopyTransposed(half)
	return whole, m.solveTail(ctx, whole, m.head)
}

// eigenvalues returns those of a matrix that is below FᵀF/n, up to ordinary rounding.
func (m *moments) eigenvalues(ctx context.Context) ([]float64, error) {
	whole, err := m.solved(ctx, m.discount())
	if err != nil {
		return nil, err
	}
	values, err := whole.Upper().Eigenvalues(ctx, nil)
	for i := range values {
		values[i] /= float64(m.g.Size)
	}
	return values, err
}

func (l *landmarks) solveTail(ctx context.Context, x linalg.Matrix, head int) error {
	workers := linalg.Workers(float64(x.Rows) * float64(x.Cols) * float64(x.Cols))
	return linalg.Blocks(ctx, x.Rows, 3*linalg.Strip, workers, func(_, top, rows int) {
		l.factor.SolveTail(x.View(top, 0, rows, x.Cols), head)
	})
}

// leastHead returns the shortest head for which the discount is expected to cost
// the trace no more than the given loss. That cost is Σⱼ ‖zⱼ‖²·‖column j of L⁻¹‖²
// times the discount, and ‖zⱼ‖²/n is about Σ Lⱼₚ²·gainₚ over the pivots p past the head.
func (l *landmarks) leastHead(ctx context.Context, loss float64) (int, error) {
	k := l.rank()
	inverse, err := inverseProduct(ctx, &l.factor)
	magnified := make([]float64, k)
	for j := range k {
		magnified[j] = linalg.Dot(inverse.Row(j), inverse.Row(j))
	}
	for head := k; head > 0; head -= linalg.Strip {
		gain := max(l.gains[head/linalg.Strip-1]/linalg.Strip, numeric.Epsilon)
		for p := head - linalg.Strip; p < head; p++ {
			for j := p; j < k; j++ {
				entry := l.factor.At(j, p)
				loss -= l.discount() * gain * entry * entry * magnified[j]
			}
		}
		if loss < 0 {
			return head, err
		}
	}
	return 0, err
}
