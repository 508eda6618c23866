// Package gram encloses the spectrum of a kernel on finitely many points, which is that of its Gram matrix. A small matrix is
// solved in full. A large one is factorised to a low rank, and what that leaves widens the enclosure. See docs/spectra-data.md.
package gram

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/memory"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Matrix is a kernel on n points: the matrix K, which is computed in blocks as it is
// needed. Its spectrum is that of K/n, or of √w·K·√w if it has Weights w. Entries are
// in units of D² = max Kᵢᵢ, and so lie in [−1, 1].
type Matrix struct {
	Size     int
	LogD     float64
	Diagonal []float64
	// Weights, if not nil, are the measure of each row. They are positive and add up to 1.
	Weights []float64
	// Columns prepares to compute the given columns, whose number is a multiple of linalg.Strip.
	Columns func(cols []int) Block
	// ColumnBytes is the memory that Columns takes for each column.
	ColumnBytes int
	// Distinct lists the different points, or is nil if there are over MaxDense.
	Distinct []Repeat
	// Rank bounds the rank.
	Rank int
	// The error in an entry is at most Rounding·√(KᵢᵢKⱼⱼ) + Precision. Rounding is positive.
	Rounding, Precision float64
	// Unverified is set if K is not known to be positive semidefinite.
	Unverified bool
	// FromFormula is set if the entries are those of a user's formula, whose rounding is then the Precision.
	FromFormula bool
}

// grade is that of a full solve. A matrix that is given is tested as it stands, but the positivity of a formula is never proved.
func (g *Matrix) grade() graded.Grade {
	if g.FromFormula {
		return graded.Numerical
	}
	return graded.Proved
}

// A Block stores K(rows[i], cols[first+j]) in entry (i, j) of dst. Both first and
// the width of dst are multiples of linalg.Strip. It is safe for concurrent use.
type Block func(dst linalg.Matrix, rows []int, first int)

// A Repeat is a point that occurs Count times, first in the given row.
type Repeat struct {
	Row, Count int
	Weight     float64 // of those rows together, if the matrix has Weights
}

// NegativePivot is the evidence of a negative pivot that Cholesky's method met in a row, counted from 1.
func NegativePivot(row int, value, tolerance float64) error {
	what := fmt.Sprintf("the Cholesky pivot in row %d of its Gram matrix", row)
	return &spectrum.IndefiniteError{What: what, Row: row, Value: value, Tolerance: tolerance}
}

// The limits of the routes, in distinct points.
const (
	// MaxDense is the largest order that is solved in full. The matrix then takes 0.6 GB.
	MaxDense = 12000
	// alwaysDense is the order up to which a full solve is too quick to be worth avoiding.
	alwaysDense = 2500
	// trialShare is the part of the order up to which a low rank is tried first. A
	// trial that fails there has cost about a seventh of the full solve.
	trialShare = 4
	// draftRank is the most that a draft takes. It is reached in two rounds.
	draftRank = 5 * linalg.Strip
)

// Solve encloses the spectrum, by the route that suits the size and the need.
func (g *Matrix) Solve(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	// An index past the rank is an exact zero, which says nothing of the indices before it.
	need.LogAxis, need.Index = need.LogAxis-g.LogD, min(need.Index, float64(g.Rank))
	report := need.Progress
	if report != nil {
		need.Progress = func(fraction float64, partial *spectrum.Spectrum) {
			if partial != nil {
				partial = partial.Scaled(g.LogD)
			}
			report(fraction, partial)
		}
	}
	s, err := forgiving(ctx, g, func(ctx context.Context, g *Matrix) (*spectrum.Spectrum, error) { return g.route(ctx, need) })
	if err != nil {
		return nil, err
	}
	return s.Scaled(g.LogD), nil
}

// forgiving runs a factorisation. A pivot just below 0 shows that the entries are
// worse than stated, as with a sine of a large argument, so it tries again with
// more allowed for their rounding, up to what is forgiven. The factorisation may call reserve.
func forgiving[T any](ctx context.Context, g *Matrix, factorise func(context.Context, *Matrix) (T, error)) (T, error) {
	const growth = 100
	for looser := *g; ; looser.Rounding *= growth {
		result, err := memory.Use(ctx, 0, func(ctx context.Context) (T, error) { return factorise(ctx, &looser) })
		indefinite, ok := errors.AsType[*spectrum.IndefiniteError](err)
		if !ok || indefinite.Row == 0 || looser.Rounding >= forgiven {
			return result, err
		}
	}
}

// reserve waits for the memory of a step that holds so many values, and prepares so many columns.
func (g *Matrix) reserve(ctx context.Context, values, columns int) error {
	const vectors = 6 // with an entry for each point: residuals, chances, and the like
	return memory.Grow(ctx, memory.FloatBytes*(values+vectors*g.Size)+columns*g.ColumnBytes)
}

// errSlowDecay ends a trial of the low-rank route.
var errSlowDecay = errors.New("the spectrum decays too slowly for a low rank")

func (g *Matrix) route(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	if need.Draft {
		return g.EquallyWeighted().lowRank(ctx, need, max(firstRank, min(draftRank, g.rankFor(freeWork))), false)
	}
	if g.Distinct == nil {
		return g.EquallyWeighted().lowRank(ctx, need, g.rankBudget(), false)
	}
	order := len(g.Distinct)
	trialRank := order / trialShare
	if order > alwaysDense && !g.Unverified && g.Size <= 2*order && 2*need.Index < float64(trialRank) {
		if s, err := g.EquallyWeighted().lowRank(ctx, withProgressFrom(need, 0, 1.0/trialShare), trialRank, true); !errors.Is(err, errSlowDecay) {
			return s, err
		}
		need = withProgressFrom(need, 1.0/trialShare, 1)
	}
	return g.dense(ctx, need)
}

// withProgressFrom returns the need of a step that spans the given part of the work.
func withProgressFrom(n spectrum.Need, from, to float64) spectrum.Need {
	if report := n.Progress; report != nil {
		n.Progress = func(fraction float64, partial *spectrum.Spectrum) { report(from+fraction*(to-from), partial) }
	}
	return n
}

// unit takes an entry back to the kernel's own scale.
func (g *Matrix) unit() float64 { return math.Exp(2 * g.LogD) }

// columns is Columns for any number of them. The last is repeated to fill its strip.
func (g *Matrix) columns(cols []int) Block {
	padding := slices.Repeat(cols[len(cols)-1:], linalg.RoundUp(len(cols))-len(cols))
	return g.Columns(slices.Concat(cols, padding))
}

// blockRows is the number of rows that are computed at once: enough to repay
// adding their product to a large matrix, and few enough to stay in the cache.
const blockRows = 8 * linalg.Strip

// submatrix returns K on the given points.
func (g *Matrix) submatrix(ctx context.Context, points []int) (linalg.Symmetric, error) {
	return g.scaledSubmatrix(ctx, points, nil)
}

// scaledSubmatrix multiplies each row and each column of that by its factor, if there are factors.
func (g *Matrix) scaledSubmatrix(ctx context.Context, points []int, factors []float64) (linalg.Symmetric, error) {
	n, block := len(points), g.columns(points)
	k := linalg.NewSymmetric(n)
	const flopsPerEntry = 1000 // some kernels take a microsecond
	workers := linalg.Workers(flopsPerEntry * float64(n) * float64(n))
	return k, linalg.Blocks(ctx, n, linalg.Strip, workers, func(_, top, rows int) {
		block(k.View(top, top, rows, linalg.RoundUp(n)-top), points[top:top+rows], top)
		for i := top; i < top+rows; i++ {
			clear(k.View(i, n, 1, linalg.RoundUp(n)-n).Data)
			if factors != nil {
				linalg.Scale(factors[i], linalg.Times(k.Row(i), k.Row(i), factors[i:]))
			}
		}
	})
}

// indices is 0, …, n−1.
func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
