package galerkin

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
)

// Triangle is a symmetric kernel on the unit interval. It is integrated over the
// triangle t < s, so that a kink on the diagonal lies on the edge.
type Triangle func(s, t float64) float64

// edgeDepth is how often the panels at the triangle's edges are split. It leaves an error near 10⁻¹² for |s − t|^0.2.
const edgeDepth = 2

// checkDegree gives a rule with a node in every 5,000th part of the interval, or closer.
const checkDegree = 3200

// Projector returns the kernel's Projector. A feature between the nodes of a projection would leave it
// looking converged. So the kernel's sides are integrated once on a far finer rule, and whatever
// a projection's own rule misses of those integrals, or of the scan's cells, counts as its error.
func (k Triangle) Projector(scan Scan) Projector {
	sides := k.sides(ruleOf(scan.cut(geometricPanels(checkDegree, edgeDepth), 1.0/checkDegree)...))
	return func(ctx context.Context, step int) (*Ritz, error) {
		r, err := k.project(ctx, step)
		if err != nil {
			return nil, err
		}
		missed := floats.Distance(sides, k.sides(geometricRule(2*degreeAt(step), edgeDepth)), 1)
		r.Trace, r.QuadratureError = sides[0], max(r.QuadratureError, missed-roundingFloor*floats.Norm(sides, 1))
		r.QuadratureError, r.Rounding = max(r.QuadratureError, scan.missedOnSquare(k, geometricPanels(degreeAt(step), edgeDepth))), scan.Error
		return r, nil
	}
}

// sides returns the means of the kernel along the diagonal and the other two sides of the triangle.
func (k Triangle) sides(r rule) []float64 {
	terms := [3][]float64{}
	for i, u := range r.Nodes {
		for side, v := range [...]float64{k(u/2, u/2), k(u/2, 0), k(1, u/2)} {
			terms[side] = append(terms[side], v*r.Weights[i]/2)
		}
	}
	return []float64{floats.SumCompensated(terms[0]), floats.SumCompensated(terms[1]), floats.SumCompensated(terms[2])}
}

// project leaves the trace to its caller.
func (k Triangle) project(ctx context.Context, step int) (*Ritz, error) {
	n := degreeAt(step)
	outer, inner := geometricRule(2*n, edgeDepth), geometricRule(n, edgeDepth)
	size := len(outer.Nodes)
	// below holds ∫ K(s,t) Pⱼ(t) dt over t < s, with a row for each j and a column for each s.
	below := make([]float64, n*size)
	squares, errorBounds := make([]float64, size), make([]float64, size)
	linalg.Parallel(size, func(i int) {
		if ctx.Err() != nil {
			return
		}
		s := outer.Nodes[i] / 2
		nodes, terms := make([]float64, len(inner.Nodes)), make([]float64, len(inner.Nodes))
		for q, u := range inner.Nodes {
			v := k(s, s*u/2)
			nodes[q], terms[q] = s*u, v*s*inner.Weights[q]/2
			squares[i] += v * terms[q]
		}
		for j, row := range legendre(nodes, terms, n) {
			below[j*size+i] = floats.Sum(row)
		}
		errorBounds[i] = errorOf(terms)
	})
	half := outer.moments(below, n)
	matrix := make([]float64, n*n)
	for a := range n {
		for b := range n {
			matrix[a*n+b] = (half[a*n+b] + half[b*n+a]) * norm(a) * norm(b) / 2
		}
	}
	r := &Ritz{Squares: linalg.Dot(squares, outer.Weights), MostEigenvalue: math.Inf(1)}
	r.QuadratureError = max(0, linalg.Dot(errorBounds, outer.Weights)-roundingFloor*math.Sqrt(r.Squares))
	return r.onInterval(ctx, matrix, n)
}

// Increments is the kernel (v(s) + v(t) − v(|s − t|))/2 on the unit interval: that of a process
// that starts at 0 and has stationary increments, of variance v. It is a radial kernel plus
// a part of rank two, so it needs no integral over a triangle.
type Increments func(r float64) float64

// Project is a Projector.
func (v Increments) Project(ctx context.Context, step int) (*Ritz, error) {
	n := degreeAt(step)
	r, _ := adaptedRule(func(u float64) float64 { return v(u / 2) }, nil, 2*n, 1, mostSplits[1])
	_, moments := Radial{Profile: v, Widths: []float64{1}}.sample([]rule{r}, 2*n)
	matrix := unpack(convolve(moments, n), n)
	floats.Scale(-0.5, matrix)
	for j := range n {
		matrix[j] += moments[j] * norm(j) / 4
		matrix[j*n] += moments[j] * norm(j) / 4
	}
	return (&Ritz{Trace: moments[0] / 2, Squares: math.Inf(1), MostEigenvalue: math.Inf(1)}).onInterval(ctx, matrix, n)
}
