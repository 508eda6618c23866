package linalg

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Resolvent gives the diagonal of (A + αI)⁻¹, and that matrix times a vector y, for many α.
//
// It forms no eigenvectors. With A = QBQᵀ for a band B, and B + αI = LLᵀ, the i-th diagonal entry is
// ‖L⁻¹q‖² for row i of Q. B and Q take 4n³/3 operations each and one α takes 76n², all in matrix products.
// About 30 values of α give the answers at all others, through a skeleton.
type Resolvent struct {
	// Values are the eigenvalues of A, largest first, and Coordinates those of y along their eigenvectors.
	Values, Coordinates []float64

	scale float64
	band  Matrix    // the rows of B
	basis Matrix    // Qᵀ
	y     []float64 // Qᵀy
}

// shiftsAtOnce is the number of shifts that share one pass over Q. The steps of their factors stay in the third cache.
const shiftsAtOnce = 12

// ResolventValues is about the most numbers that a Resolvent of order n holds at once, its matrix included.
func ResolventValues(n int) int {
	const (
		panels = 12 * Strip // columns, which the reduction keeps beside the triangle
		rows   = 2 * 100    // a diagonal and a solution, for the shifts of the longest skeleton and of one batch
	)
	return n * (n + n/2 + panels + shiftsAtOnce*(2*Strip+stepDepth) + rows)
}

// Resolvent destroys the matrix, whose order is positive. It tells progress, if not nil, the fraction done.
func (s Symmetric) Resolvent(ctx context.Context, y []float64, progress func(float64)) (*Resolvent, error) {
	const taskRows = 3 * passRows // of Qᵀ: enough to repay packing the reflectors
	n := s.Order
	r, err := s.reduce(ctx, func(fraction float64) {
		if progress != nil {
			progress(fraction / 2)
		}
	})
	if err != nil {
		return nil, err
	}
	z, blocks := r.toBand(Matrix{1, n, n, y}), r.blockReflectors()
	resolvent := &Resolvent{scale: r.scale, band: r.rows, basis: NewMatrix(n, n), y: slices.Clone(z.Row(0)[:n])}
	tasks := (n + taskRows - 1) / taskRows
	// The eigenvalues take one core, while the others start on Q. The longest tasks come first.
	return resolvent, Each(1+tasks, func(i int) error {
		if i > 0 {
			top := (tasks - i) * taskRows
			return formRows(ctx, resolvent.basis.View(top, 0, min(taskRows, n-top), n), top, blocks)
		}
		values, coordinates, err := r.spectrum(ctx, z)
		resolvent.Values, resolvent.Coordinates = values, coordinates.Data
		return err
	})
}

var errShiftTooSmall = errors.New("the shifted matrix is not positive definite")

// mostCondition limits the condition of the shifted matrices that a skeleton serves, since it spreads the rounding of each to all.
const mostCondition = 1e6

// At calls visit for each shift α in turn, with the diagonal of (A + αI)⁻¹ and with (A + αI)⁻¹y.
// Both last only for the call. A + αI must be positive definite, by more than its rounding.
func (r *Resolvent) At(ctx context.Context, shifts []float64, visit func(i int, diagonal, solution []float64)) error {
	n := r.band.Rows
	isHard := func(shift float64) bool {
		least := r.Values[n-1] + shift
		return least <= 0 || r.Values[0]+shift >= mostCondition*least
	}
	skeleton := newSkeleton(slices.DeleteFunc(slices.Clone(shifts), isHard), r.Values)
	known, err := r.solve(ctx, skeleton.shifts)
	if err != nil {
		return err
	}
	hardShifts := slices.DeleteFunc(slices.Clone(shifts), func(shift float64) bool { return !isHard(shift) })
	hard, hardVisited := answers{}, 0
	diagonal, solution := make([]float64, n), make([]float64, n)
	for i, shift := range shifts {
		if !isHard(shift) {
			clear(diagonal)
			clear(solution)
			for j := range skeleton.shifts {
				c := skeleton.coefficient(j, shift)
				Axpy(c, known.diagonals.Row(j), diagonal)
				Axpy(c, known.solutions.Row(j), solution)
			}
			visit(i, diagonal, solution)
			continue
		}
		if hardVisited%shiftsAtOnce == 0 {
			if hard, err = r.solve(ctx, hardShifts[hardVisited:min(hardVisited+shiftsAtOnce, len(hardShifts))]); err != nil {
				return err
			}
		}
		visit(i, hard.diagonals.Row(hardVisited%shiftsAtOnce), hard.solutions.Row(hardVisited%shiftsAtOnce))
		hardVisited++
	}
	return nil
}

// answers has the diagonal of (A + αI)⁻¹, and (A + αI)⁻¹y, in a row for each shift.
type answers struct{ diagonals, solutions Matrix }

// solve finds the answers from a factorisation at each shift.
func (r *Resolvent) solve(ctx context.Context, shifts []float64) (answers, error) {
	n := r.band.Rows
	a, factors := answers{NewMatrix(len(shifts), n), NewMatrix(len(shifts), n)}, make([]bandFactor, min(shiftsAtOnce, len(shifts)))
	for i := range factors {
		factors[i] = newBandFactor(n)
	}
	inBand := NewMatrix(len(factors), n+Strip) // the solutions, in the basis of B
	rooms := make([]Matrix, Workers(2*stepDepth*float64(len(factors))*float64(n)*float64(n)))
	for i := range rooms {
		rooms[i] = packed(n+Strip+windowRows, Strip)
	}
	for first := 0; first < len(shifts); first += len(factors) {
		count := min(len(factors), len(shifts)-first)
		err := Each(count, func(i int) error {
			if !factors[i].factorise(r.band, shifts[first+i]/r.scale) {
				return errShiftTooSmall
			}
			floats.ScaleTo(inBand.Row(i)[:n], 1/r.scale, r.y)
			factors[i].solve(inBand.Row(i))
			return nil
		})
		if err != nil {
			return a, err
		}
		err = Blocks(ctx, n, Strip, len(rooms), func(worker, left, _ int) {
			q, window := rooms[worker].View(0, 0, n, Strip), rooms[worker].View(n, 0, Strip+windowRows, Strip)
			q.Copy(r.basis.View(0, left, n, Strip))
			stripProduct(a.solutions.View(first, left, count, Strip), 1, inBand.plain(), q, 0)
			for i, f := range factors[:count] {
				forms := f.forms(q, window)
				floats.ScaleTo(a.diagonals.from(first+i, left)[:Strip], 1/r.scale, forms[:])
			}
		})
		if err != nil {
			return a, err
		}
	}
	return a, ctx.Err()
}
