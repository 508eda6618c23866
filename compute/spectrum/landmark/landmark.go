// Package landmark solves any kernel under any measure in a few dimensions, from its values alone.
//
// Let K_Z(x,y) = k(x)ᵀG⁻¹k(y), where G is the Gram matrix of some points Z, the landmarks, and k(x) holds K(x,z) for
// each. Then K_Z and the residual R = K − K_Z are both kernels. So each eigenvalue of K is at least that of K_Z, and
// exceeds it by at most the norm of R's operator. K_Z is smooth away from the landmarks, even if K has a kink on its
// diagonal, so Gauss rules between them integrate it well. docs/measures.md has the details.
package landmark

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/memory"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A Kernel is K(x,y), scaled so that K(x,x) ≤ 1. It is safe for concurrent use.
type Kernel struct {
	At func(x, y []float64) float64
	// Against is that of kernel.Function, which finds whole rows of values.
	Against func(points [][]float64) func() func(dst, x []float64)
}

// A Projection is the operator of K_Z on a Mesh.
type Projection struct {
	// Values are its eigenvalues, descending.
	Values []float64
	// Trace is that of the residual. Norm is at least its largest eigenvalue, as far as a sample of its rows shows.
	Trace, Norm float64
	// Noise is the error of a value from rounding.
	Noise float64

	basis basis
	gram  linalg.Matrix // of the basis under the measure, in the upper triangle
}

// leastPivot ends the factorisation: the residual of a kernel of size 1 is then rounding.
const leastPivot = 4e-15

// A basis is orthonormal in the RKHS, and spans the functions K(·,z). It is L⁻¹k(x), where LLᵀ = G.
type basis struct {
	kernel    Kernel
	landmarks [][]float64
	factor    *linalg.Triangle // L, filled up to whole strips with the identity
}

// newBasis takes up to that many of the candidates, by Cholesky's method, each time the one with the largest residual.
func newBasis(ctx context.Context, k Kernel, candidates [][]float64, most int, noise float64) (basis, error) {
	n := len(candidates)
	factor, against := linalg.NewMatrix(min(most, n), n), k.Against(candidates)()
	residuals := numeric.Mapped(candidates, func(x []float64) float64 { return k.At(x, x) })
	var pivots []int
	for len(pivots) < factor.Rows && ctx.Err() == nil {
		best, row := floats.MaxIdx(residuals), factor.Row(len(pivots))
		if !(residuals[best] > noise) {
			break
		}
		against(row, candidates[best])
		linalg.Eliminate(row, factor.View(0, 0, len(pivots), n), best)
		root := math.Sqrt(residuals[best])
		for i := range row {
			row[i] /= root
			residuals[i] -= row[i] * row[i]
		}
		row[best], residuals[best], pivots = root, math.Inf(-1), append(pivots, best)
	}
	b := basis{kernel: k, landmarks: numeric.Mapped(pivots, func(i int) []float64 { return candidates[i] }), factor: &linalg.Triangle{}}
	for top := 0; top < max(len(pivots), 1); top += linalg.Strip {
		strip := linalg.NewMatrix(linalg.Strip, top+linalg.Strip)
		for i := range linalg.Strip {
			strip.Row(i)[top+i] = 1
			for j := 0; j <= top+i && top+i < len(pivots); j++ {
				strip.Row(i)[j] = factor.Row(j)[pivots[top+i]]
			}
		}
		b.factor.Append(strip)
	}
	return b, ctx.Err()
}

// blockRows is the number of points that a core takes at a time.
const blockRows = 96

// at returns the values of the basis, with a row for each point. Columns past the number of landmarks are zero.
func (b basis) at(ctx context.Context, points [][]float64) (linalg.Matrix, error) {
	order := b.factor.Order()
	values := linalg.NewMatrix(len(points), order)
	const flopsPerValue = 1000 // of a usual kernel, at the speed of a product
	workers := linalg.Workers(float64(len(points)) * float64(order) * float64(order+flopsPerValue))
	newRow := b.kernel.Against(b.landmarks)
	return values, linalg.Blocks(ctx, len(points), blockRows, workers, func(_, top, rows int) {
		fill := newRow()
		for i := top; i < top+rows; i++ {
			fill(values.Row(i), points[i])
		}
		b.factor.Solve(values.View(top, 0, rows, order), 0)
	})
}

// eigenvalues are those of K_Z.
func (p *Projection) eigenvalues(ctx context.Context) ([]float64, error) {
	if rank := len(p.basis.landmarks); rank > 0 {
		return linalg.Eigenvalues(ctx, p.matrix(), rank)
	}
	return nil, nil
}

// project leaves out the eigenvalues. The rounding is the error of a value of the kernel, if that is more than a few roundings.
// The basis is that of the mesh's landmarks, or is empty and is then filled in.
func project(ctx context.Context, k Kernel, rounding float64, mesh Mesh, b *basis) (*Projection, error) {
	most := min(len(mesh.Landmarks), mesh.MostLandmarks)
	const squares = 5 // the factor, two halves of the Gram matrix and the work on its eigenvalues
	bytes := memory.FloatBytes * most * (len(mesh.Landmarks) + len(mesh.Nodes) + squares*most)
	return memory.Use(ctx, bytes, func(ctx context.Context) (*Projection, error) {
		noise := leastPivot + 4*rounding
		if b.factor == nil {
			whole, err := newBasis(ctx, k, mesh.Landmarks, most, noise)
			if err != nil {
				return nil, err
			}
			*b = whole
		}
		values, err := b.at(ctx, mesh.Nodes)
		if err != nil {
			return nil, err
		}
		p := &Projection{basis: *b, Noise: 2 * noise, gram: linalg.NewMatrix(values.Cols, values.Cols)}
		p.measureResidual(mesh, values)
		for i, weight := range mesh.Weights {
			floats.Scale(math.Sqrt(weight), values.Row(i))
		}
		return p, addGram(ctx, p.gram, values)
	})
}

// addGram adds XᵀX to the upper triangle of the sum.
func addGram(ctx context.Context, sum, x linalg.Matrix) error {
	const halves = 2 // each with a matrix of its own, on any number of cores
	parts := [halves]linalg.Matrix{sum, linalg.NewMatrix(sum.Rows, sum.Cols)}
	err := linalg.Blocks(ctx, x.Rows, 4*blockRows, halves, func(half, top, rows int) { // short sums keep rounding low
		linalg.AddGram(parts[half], x.View(top, 0, rows, x.Cols), 0)
	})
	floats.Add(sum.Data, parts[1].Data)
	return err
}

// matrix is a copy of the Gram matrix, without the rows that fill up the strips.
func (p *Projection) matrix() []float64 {
	rank := len(p.basis.landmarks)
	matrix := make([]float64, rank*rank)
	linalg.Square(matrix, rank).Copy(p.gram.View(0, 0, rank, rank))
	return matrix
}

// measureResidual sets the trace and the norm of the residual, given the basis at the nodes. By Schur's test the norm is
// at most the largest ∫|R(x,y)|dμ(y). That is taken at one node in each of some runs, the one with most of the trace.
func (p *Projection) measureResidual(mesh Mesh, values linalg.Matrix) {
	const runs, safety = 32, 2
	k, n := p.basis.kernel, len(mesh.Nodes)
	shares := make([]float64, n)
	for i, x := range mesh.Nodes {
		shares[i] = mesh.Weights[i] * (k.At(x, x) - linalg.Dot(values.Row(i), values.Row(i)))
		p.Trace += math.Abs(shares[i])
		p.Noise += 2 * max(0, -shares[i]) // only rounding makes it negative
	}
	var probes []int
	for length, first := (n+runs-1)/runs, 0; first < n; first += length {
		probes = append(probes, first+floats.MaxIdx(shares[first:min(n, first+length)]))
	}
	residuals, atProbes := linalg.NewMatrix(len(probes), n), linalg.NewMatrix(len(probes), values.Cols)
	newRow := k.Against(mesh.Nodes)
	linalg.Parallel(len(probes), func(j int) {
		newRow()(residuals.Row(j), mesh.Nodes[probes[j]])
		copy(atProbes.Row(j), values.Row(probes[j]))
	})
	linalg.MultiplyTransposed(residuals, -1, atProbes, values, 1)
	sums := make([]float64, len(probes))
	for j := range sums {
		for i, residual := range residuals.Row(j) {
			sums[j] += mesh.Weights[i] * math.Abs(residual)
		}
	}
	// The rule sees the residual's diagonal only roughly, as that falls to 0 at each landmark.
	p.Trace *= traceSafety
	p.Norm = min(p.Trace, safety*slices.Max(sums))
}

const traceSafety = 1.25
