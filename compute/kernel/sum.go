package kernel

import (
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/sphere"
)

// Sum is the sum of some parts of k. Equal parts on different axes should share their Kernel, which is then solved once.
func (k *Kernel) Sum(parts ...Part) Part {
	if len(parts) == 1 {
		return parts[0]
	}
	axes := axesSeenBy(parts)
	sum := k.newPart(sumOfFunctions(parts, axes), axes)
	if k.Data != nil {
		sum.Model.parts = parts
		return sum
	}
	for _, p := range parts {
		sum.Model.Summands = append(sum.Model.Summands, p.expanded(p.Model.Summands)...)
	}
	sum.Model.Asymptote = lawOfSum(parts, len(axes))
	if on, homogeneous := k.Domain.(domain.Sphere); homogeneous {
		sum.Model.ModeBound = 1
		sum.Model.Solve = bestOf(degreeSolver(on, parts), weylSolver(parts))
		return sum
	}
	// Only a product measure has marginals with solvers, so groups on different axes are independent.
	groups := separate(parts)
	if len(groups) == 1 {
		byTerms := func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
			need.OfTerm = need.OfTerm || sum.Model.Mixture != nil
			return weylSolver(parts)(ctx, need)
		}
		sum.Model.Solve = bestOf(append(sum.generalSolvers(), byTerms)...)
		return sum
	}
	var terms []*Kernel
	for _, group := range groups {
		part := k.Sum(group...)
		terms = append(terms, part.expanded(part.Model.independent)...)
	}
	sum.Model.independent = terms
	solvers := []spectrum.Solver{disjointSolver(terms)}
	if len(axes) <= mostProjected || len(groups) <= 2 { // the groups' eigenfunctions may not be at hand
		solvers = append(solvers, sum.generalSolvers()...)
	}
	sum.Model.Solve = bestOf(solvers...)
	return sum
}

// sumOfFunctions adds the parts, with their weights, as functions on the given axes. The squares of their differences add.
func sumOfFunctions(parts []Part, axes []int) Function {
	sum := Function{Grade: graded.Proved, LogD: math.Inf(-1), AttainsD: true, FlatDiagonal: true, Stationary: true, Extends: true}
	terms, weights := make([]Function, len(parts)), make([]float64, len(parts))
	var mixed mixture.Sum
	var peaked []Part
	finiteRank := true
	for i, p := range parts {
		f := p.functionOn(axes)
		terms[i], weights[i] = f, p.Variance
		sum.Grade, sum.LogD = graded.Weakest(sum.Grade, f.Grade), numeric.LogAdd(2*sum.LogD, 2*p.LogD())/2
		sum.AttainsD, sum.FlatDiagonal = sum.AttainsD && f.AttainsD, sum.FlatDiagonal && f.FlatDiagonal
		sum.Stationary, sum.Extends = sum.Stationary && f.Stationary, sum.Extends && f.Extends
		sum.Cost, sum.Unimodular = sum.Cost+max(1, f.Cost), max(sum.Unimodular, p.Variance*f.Unimodular)
		sum.RoundingsPerAxis = max(sum.RoundingsPerAxis, f.RoundingsPerAxis)
		sum.Rank, finiteRank = sum.Rank+f.Rank, finiteRank && f.Rank > 0
		if f.Mixture != nil {
			mixed = append(mixed, mixture.Times(p.Variance, f.Mixture))
		}
		if !f.FlatDiagonal {
			peaked = append(peaked, p)
		}
	}
	// Terms whose diagonals peak on a shared axis may peak at different points.
	sum.AttainsD = sum.AttainsD && len(separate(peaked)) == len(peaked)
	if !finiteRank {
		sum.Rank = 0
	}
	if len(mixed) == len(parts) {
		sum.Mixture = mixed
	}
	if evals := fromEach(terms, func(f Function) (func(x, y []float64) float64, bool) { return f.Eval, f.Eval != nil }); evals != nil {
		sum.Eval = func(x, y []float64) (total float64) {
			for i, eval := range evals {
				total += weights[i] * eval(x, y)
			}
			return total
		}
	}
	if radials := fromEach(terms, radialOf); radials != nil {
		sum.Radial = func(r float64) (total float64) {
			for i, radial := range radials {
				total += weights[i] * radial(r)
			}
			return total
		}
	}
	for i, terms := range fromEach(terms, vectorisedOf) {
		sum.Vectorised = append(sum.Vectorised, terms.times(weights[i])...)
	}
	sum.Ripple, sum.Holder = shortestRipple(parts), addHolder(parts, func(p Part) float64 { return math.Log(p.Variance) })
	sum.LogModulus, sum.LogBend = addSquares(parts, modulusOf), addSquares(parts, bendOf)
	return sum
}

// fromEach lists one ability of each function, or returns nil if any lacks it.
func fromEach[T any](functions []Function, ability func(Function) (T, bool)) []T {
	all := make([]T, len(functions))
	for i, f := range functions {
		var ok bool
		all[i], ok = ability(f)
		if !ok {
			return nil
		}
	}
	return all
}

func radialOf(f Function) (func(float64) float64, bool)  { return f.Radial, f.Radial != nil }
func vectorisedOf(f Function) (Vectorised, bool)         { return f.Vectorised, f.Vectorised != nil }
func modulusOf(f Function) (func(float64) float64, bool) { return f.LogModulus, f.LogModulus != nil }
func bendOf(f Function) (func(float64) float64, bool)    { return f.LogBend, f.LogBend != nil }

// addSquares is the log of the root of the weighted sum of the squares of one bound of each part, or nil if any lacks it.
func addSquares(parts []Part, ability func(Function) (func(float64) float64, bool)) func(float64) float64 {
	var kernels []*Kernel
	for _, p := range parts {
		kernels = append(kernels, p.Kernel)
	}
	kernels, copies := CountDistinct(kernels)
	bounds, logWeights := make([]func(float64) float64, len(kernels)), make([]float64, len(kernels))
	for i, k := range kernels {
		bound, ok := ability(k.Model.Function)
		if !ok {
			return nil
		}
		bounds[i], logWeights[i] = bound, math.Log(float64(copies[i])*k.Variance)
	}
	return func(logH float64) float64 {
		sum := math.Inf(-1)
		for i, bound := range bounds {
			sum = numeric.LogAdd(sum, logWeights[i]+2*bound(logH))
		}
		return sum / 2
	}
}

// CountDistinct lists each kernel once, with the number of times that it occurs.
func CountDistinct(kernels []*Kernel) (distinct []*Kernel, copies []int) {
	for _, k := range kernels {
		i := slices.Index(distinct, k)
		if i < 0 {
			i, distinct, copies = len(distinct), append(distinct, k), append(copies, 0)
		}
		copies[i]++
	}
	return distinct, copies
}

// lawOfSum is that of the terms that decay the most slowly, if they decay like a power. Terms on different
// axes add their counts. Several on shared axes leave only the rate, and a term with no known law leaves nothing.
func lawOfSum(parts []Part, d int) *asymptote.Law {
	var slowest []Part
	for _, p := range parts {
		law := p.Model.Asymptote
		switch {
		case p.Model.Rank > 0 || p.Model.Analytic: // it decays faster than any power
		case law == nil || law.Power == 0:
			return nil
		case slowest == nil || law.Power < slowest[0].Model.Asymptote.Power:
			slowest = []Part{p}
		case law.Power == slowest[0].Model.Asymptote.Power:
			slowest = append(slowest, p)
		}
	}
	if slowest == nil {
		return nil
	}
	b, logCount := slowest[0].Model.Asymptote.Power, math.Inf(-1)
	for _, p := range slowest {
		if p.Model.Asymptote.RateOnly || len(separate(slowest)) < len(slowest) {
			return asymptote.PowerRate(b)
		}
		logCount = numeric.LogAdd(logCount, (p.Model.Asymptote.LogAxis(1)+p.LogScale())/b)
	}
	return asymptote.Power(b*logCount, b, d)
}

// solveEach solves the kernels, with their weights, on a budget that they share.
func solveEach(ctx context.Context, kernels []*Kernel, need spectrum.Need) ([]*spectrum.Spectrum, error) {
	need.Progress = nil
	spectra := make([]*spectrum.Spectrum, len(kernels))
	for i, k := range kernels {
		var err error
		spectra[i], err = k.Spectrum(ctx, need.SharedBy(len(kernels)))
		if err != nil {
			return nil, err
		}
	}
	return spectra, nil
}

// termDepth is how much deeper than their sum, in ln a, terms are solved. Weyl's bound gives a smooth term a share of
// the sum's eigenvalue that is as small as its share of the indices.
const termDepth = 3

// weylSolver encloses a sum from the spectra of its parts.
func weylSolver(parts []Part) spectrum.Solver {
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		spectra, err := solveParts(ctx, parts, need)
		if err != nil {
			return nil, err
		}
		return spectrum.Sum(need, spectra...), nil
	}
}

// degreeSolver adds the parts' eigenvalues on a sphere, degree by degree.
func degreeSolver(on domain.Sphere, parts []Part) spectrum.Solver {
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		spectra, err := solveParts(ctx, parts, need)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(spectra, func(s *spectrum.Spectrum) bool { return s.Degrees == nil }) {
			return spectrum.Sum(need, spectra...), nil
		}
		return sphere.Sum(on.D, spectra...), nil
	}
}

// solveParts solves the terms of a sum as deep as the sum needs.
func solveParts(ctx context.Context, parts []Part, need spectrum.Need) ([]*spectrum.Spectrum, error) {
	var kernels []*Kernel
	for _, p := range parts {
		kernels = append(kernels, p.Kernel)
	}
	need.LogAxis -= termDepth
	return solveEach(ctx, kernels, need)
}

// disjointSolver encloses a sum of kernels on independent variables.
func disjointSolver(all []*Kernel) spectrum.Solver {
	// The head takes the eigenvalues of a matrix with a row for each mode of each term.
	const modesInAll, mostModes = 600, 150
	kernels, copies := CountDistinct(all)
	modes := min(mostModes, modesInAll/len(kernels))
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		deeper := need
		deeper.Index = max(need.Index, float64(modes))
		spectra, err := solveEach(ctx, kernels, deeper)
		if err != nil {
			return nil, err
		}
		terms := make([]spectrum.DisjointTerm, len(kernels))
		for i, k := range kernels {
			terms[i] = spectrum.DisjointTerm{Spectrum: spectra[i], Copies: float64(copies[i]), Means: k.meansOfModes(spectra[i], modes)}
		}
		return spectrum.DisjointSum(ctx, need, terms...)
	}
}

// meansOfModes lists the means of up to that many eigenfunctions, or none if they are not at hand.
func (k *Kernel) meansOfModes(s *spectrum.Spectrum, most int) []float64 {
	if k.Model.Rank == 1 && k.Model.Stationary { // the constant kernel
		return []float64{1}
	}
	interval, ok := domain.Interval(k.Domain)
	if !ok || s.Modes == nil {
		return nil
	}
	modes := s.Modes()
	// The nth eigenfunction has about n zeros, and may be that of a kernel that oscillates.
	const nodesPerMode, leastNodes = 6, 1000
	n := min(modes.N, most)
	rule := numeric.GaussLegendre(max(leastNodes, nodesPerMode*n), interval.Lo, interval.Hi)
	means, squares, values := make([]float64, n), make([]float64, n), make([]float64, modes.N)
	for q, x := range rule.Nodes {
		modes.At(values, x)
		for i, v := range values[:n] {
			means[i] += rule.Weights[q] / interval.Width() * v
			squares[i] += rule.Weights[q] / interval.Width() * v * v
		}
	}
	// Where the rule misses the norm of an eigenfunction, it cannot be trusted with the mean.
	const normError = 1e-8
	if bad := slices.IndexFunc(squares, func(square float64) bool { return !(math.Abs(square-1) < normError) }); bad >= 0 {
		return means[:bad]
	}
	return means
}
