package newton

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// Reflecting an axis about the middle of a cube leaves a stationary kernel as it is. So its RKHS is the orthogonal sum of 2ᵈ spaces,
// one for each parity: the set of axes in which the functions are odd. Each has a kernel of its own, which is factored on
// one orthant, with about 2⁻ᵈ of the points and of the rank. The squares of its functions are the same on every orthant.

// folds reports whether FoldedModes serves a kernel. On an interval it would save little.
func folds(k *kernel.Kernel) bool {
	return k.Model.Stationary && k.Domain.Dim() > 1 && k.Domain.Dim() <= MostGridAxes
}

// FoldedModes tabulates that many modes of a stationary kernel on the grid of 2^level steps along each axis, for a level
// of 1 or more. It returns nil if the kernel cannot be factored there, or the computation has ended.
func FoldedModes(ctx context.Context, k *kernel.Kernel, level, rank int, w Weighting) *Modes {
	g := NewGrid(k, level)
	if g == nil || g.lags == nil {
		return nil
	}
	parities := 1 << g.layout.Dim
	room := 2*rank/parities + 1 // as only half of them count if the kernel hardly varies along one axis
	factors := numeric.Tabulate(parities, func(parity int) *factor { return newFactor(g.ofParity(parity), room, g.layout.LogD) })
	if !extend(ctx, factors, rank, noiseOf(k, parities)) {
		return nil
	}
	outwards := w.line(level)[1<<(level-1):]
	floats.Scale(math.Sqrt2, outwards[1:]) // each point but the middle one has an image
	roots := outerPower(outwards, g.layout.Dim)
	m := &Modes{Layout: g.layout, Residual: make([]float64, len(roots)), folded: true}
	var squares [][]float64
	for _, f := range factors {
		floats.Add(m.Residual, f.residual)
		if len(f.pivots) == 0 {
			continue
		}
		own := linalg.NewMatrix(len(f.pivots), f.order)
		lambda, err := rotate(ctx, own, f.rows(), roots)
		if err != nil {
			return nil
		}
		m.Lambda, squares = append(m.Lambda, lambda...), append(squares, numeric.Tabulate(own.Rows, own.Row)...)
	}
	order := make([]int, len(squares))
	floats.ArgsortStable(m.Lambda, order)
	slices.Reverse(m.Lambda)
	m.Lambda, m.Squares = positive(m.Lambda), linalg.NewMatrix(len(order), len(roots))
	for i, from := range order {
		copy(m.Squares.Row(len(order)-1-i), squares[from])
	}
	return m
}

// ofParity is the matrix of 2⁻ᵈ Σ ±K(x, ρy), over the reflections ρ, with a change of sign for each odd axis that ρ reflects.
// The parity has a bit for each axis. The points are those of one orthant, and their steps count from the middle.
func (g *Grid) ofParity(parity int) matrix {
	d, side, places := g.layout.Dim, 1<<g.layout.Level+1, 1<<(g.layout.Level-1)+1
	// addLine adds the entries between x and the points from y on along the first axis.
	addLine := func(line []float64, x, y int) {
		for reflection := range 1 << d {
			lag, weight := 0, math.Ldexp(1, -d)
			if bits.OnesCount(uint(reflection&parity))%2 == 1 {
				weight = -weight
			}
			between := func(axis, from, to int) int {
				if reflection>>axis&1 == 1 {
					return from + to
				}
				return max(from-to, to-from)
			}
			for axis, stride, xs, ys := 1, side, x/places, y/places; axis < d; axis, stride, xs, ys = axis+1, stride*side, xs/places, ys/places {
				lag += stride * between(axis, xs%places, ys%places)
			}
			from, to := x%places, y%places
			for j := range line {
				line[j] += weight * g.lags[lag+between(0, from, to+j)]
			}
		}
	}
	diagonal := func(i int) float64 {
		var entry [1]float64
		addLine(entry[:], i, i)
		return entry[0]
	}
	return matrix{int(math.Round(math.Pow(float64(places), float64(d)))), diagonal, func(dst []float64, i int) {
		clear(dst)
		for start := 0; start < len(dst); start += places {
			addLine(dst[start:start+places], i, start)
		}
	}}
}

// Net lists the column of each point of the coarser grid of 2^level steps.
func (m *Modes) Net(level int) []int {
	if !m.folded {
		return m.Layout.Net(level)
	}
	middle := 1 << (m.Level - 1)
	return m.net(level, middle+1, func(step int) int { return max(step-middle, middle-step) })
}
