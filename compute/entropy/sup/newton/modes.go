package newton

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// Modes is a basis rotated to the principal axes of a measure on its grid, in units of D. The
// bounds need only that the rotated functions bᵢ = √λᵢ·φᵢ are orthonormal in the RKHS, so the
// accuracy of the eigenvalues affects their tightness and not their truth.
type Modes struct {
	Layout
	Lambda   []float64     // descending and positive
	Squares  linalg.Matrix // bᵢ(x)², a row for each i
	Residual []float64     // at least K(x,x) less all the squares
	// folded is set if a column stands for a point and all its mirror images.
	folded bool
}

// A Weighting is a measure on [0, 1]. It has the mass End at each end, where eigenfunctions are otherwise
// largest. Of the rest the share Arcsine follows the arcsine law. The zero value is the uniform measure.
type Weighting struct{ Arcsine, End float64 }

// below is the mass of [0, t], for t < 1.
func (w Weighting) below(t float64) float64 {
	return w.End + (1-2*w.End)*((1-w.Arcsine)*t+w.Arcsine*math.Asin(math.Sqrt(t))*2/math.Pi)
}

// line gives each point of a grid on [0, 1] the root of the mass of its cell.
func (w Weighting) line(level int) []float64 {
	steps := 1 << level
	line, below := make([]float64, steps+1), 0.0
	for i := range steps {
		above := w.below((float64(i) + 0.5) / float64(steps))
		line[i], below = math.Sqrt(above-below), above
	}
	line[steps] = line[0]
	return line
}

// RootMasses gives each point of the grid the root of the mass of its cell, under the product of w over the axes.
func (l Layout) RootMasses(w Weighting) []float64 { return outerPower(w.line(l.Level), l.Dim) }

func outerPower(line []float64, axes int) []float64 {
	products := []float64{1}
	for range axes {
		var wider []float64
		for _, r := range products {
			wider = append(wider, floats.ScaleTo(make([]float64, len(line)), r, line)...)
		}
		products = wider
	}
	return products
}

// Modes returns nil if the computation has ended.
func (b *Basis) Modes(ctx context.Context, w Weighting) *Modes {
	m := &Modes{Layout: b.Layout, Squares: linalg.NewMatrix(b.Values.Rows, b.Values.Cols), Residual: b.Residual}
	lambda, err := rotate(ctx, m.Squares, b.Values, b.RootMasses(w))
	if err != nil {
		return nil
	}
	m.Lambda = positive(lambda)
	return m
}

// rotate takes some functions to their principal axes, given the roots of the masses. It stores their squares, and returns the λᵢ.
func rotate(ctx context.Context, squares, values linalg.Matrix, roots []float64) ([]float64, error) {
	r := values.Rows
	for i := range r {
		linalg.Times(squares.Row(i), values.Row(i), roots)
	}
	gram := make([]float64, r*r)
	weighted := blas64.General{Rows: r, Cols: squares.Cols, Stride: squares.Stride, Data: squares.Data}
	blas64.Syrk(blas.NoTrans, 1, weighted, 0, blas64.Symmetric{Uplo: blas.Upper, N: r, Stride: r, Data: gram})
	lambda, vectors, err := linalg.Eigenvectors(ctx, gram, r)
	if err != nil {
		return nil, err
	}
	linalg.Multiply(squares, 1, linalg.Square(vectors, r), values, 0)
	for i := range r {
		linalg.Times(squares.Row(i), squares.Row(i), squares.Row(i))
	}
	return lambda, nil
}

// positive raises the least of some descending eigenvalues. Rounding leaves none so small, and any positive one is valid.
func positive(lambda []float64) []float64 {
	const leastShare = 1e-16 // of λ₁
	return numeric.Mapped(lambda, func(v float64) float64 { return max(v, lambda[0]*leastShare) })
}

// ModesOf has the modes of each of the class's bases, or is nil.
func ModesOf(c *bound.Class, w Weighting) []*Modes {
	var all []*Modes
	if c.OnCube() && c.Model.Factors == nil && folds(c.Kernel) {
		level, rank := Budget(c.Kernel, 1)
		all = []*Modes{FoldedModes(c.Ctx, c.Kernel, level, rank, w)}
	} else {
		bases := BasesOf(c)
		all = make([]*Modes, len(bases))
		linalg.Parallel(len(all), func(i int) { all[i] = bases[i].Modes(c.Ctx, w) })
	}
	if len(all) == 0 || slices.Contains(all, nil) {
		return nil
	}
	return all
}

// Levels lists the measure's semi-axes.
func (m *Modes) Levels() []spectrum.Level {
	return Levels(numeric.Tabulate(len(m.Lambda), func(i int) float64 { return m.LogD + math.Log(m.Lambda[i])/2 }))
}

// Peaks holds largest values on the grid, for n from 0 to the rank.
type Peaks struct {
	Heads     []float64 // of φ₁² + … + φₙ²
	Residuals []float64 // of C_n²
	Clipped   []float64 // of S(τ)² at τ² = λₙ₊₁, and at last at τ = 0
}

// Peaks sums positive terms only, so nothing cancels.
func (m *Modes) Peaks() (p Peaks) {
	r := len(m.Lambda)
	tails := linalg.NewMatrix(r+1, m.Squares.Cols)
	copy(tails.Row(r), m.Residual)
	for i := r - 1; i >= 0; i-- {
		floats.AddTo(tails.Row(i), tails.Row(i+1), m.Squares.Row(i))
	}
	head := make([]float64, m.Squares.Cols)
	for i := range r + 1 {
		p.Heads, p.Residuals = append(p.Heads, floats.Max(head)), append(p.Residuals, floats.Max(tails.Row(i)))
		if i < r {
			linalg.Axpy(m.Lambda[i], head, tails.Row(i))
			linalg.Axpy(1/m.Lambda[i], m.Squares.Row(i), head)
		}
		p.Clipped = append(p.Clipped, floats.Max(tails.Row(i)))
	}
	return p
}
