package pointwise

import (
	"math"
	"slices"
	"sort"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/sup/chain"
	"github.com/entroscope/entroscope/compute/entropy/sup/newton"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/tensor"
)

// uniformGrid is the uniform measure on the grid of the Newton bases, or nil. The chain carries its bounds
// from the grid to all of Ω. It is not needed where the mode bound is sharp, and of no use in many dimensions.
func uniformGrid(c *bound.Class) *Measure {
	nets := chain.Of(c)
	if nets == nil || c.Model.ModeBound > 0 || c.Domain.Dim() > MostAbelAxes {
		return nil
	}
	all := newton.ModesOf(c, newton.Weighting{})
	if all == nil {
		return nil
	}
	var grid *Measure
	if c.Model.Factors == nil {
		grid = onGrid(all[0], c.Model.Grade)
	} else {
		grid = ProductOnGrid(c, all)
	}
	if grid == nil {
		return nil
	}
	extend := func(v graded.Value) graded.Value { return graded.Of(nets.Extend(all[0].Level, v.Number), v.Grade) }
	return &Measure{
		Axes: grid.Axes,
		LogS: func(logTau float64) graded.Value { return extend(grid.LogS(logTau)) },
		LogC: func(n float64) graded.Value { return extend(grid.LogC(n)) },
	}
}

// onGrid is the measure of the modes, with S and C_n taken over the grid only. Between two
// eigenvalues S² is a maximum of linear functions of τ², so it lies below its chord.
func onGrid(m *newton.Modes, grade graded.Grade) *Measure {
	peaks, rank, knots := m.Peaks(), len(m.Lambda), append(slices.Clone(m.Lambda), 0)
	root := func(square float64) graded.Value { return graded.Of(m.LogD+math.Log(square)/2, grade) }
	return &Measure{
		Axes: spectrum.NewSteps(m.Levels(), nil, grade),
		LogC: func(n float64) graded.Value { return root(peaks.Residuals[int(min(n, float64(rank)))]) },
		LogS: func(logTau float64) graded.Value {
			t, clipped := math.Exp(2*(logTau-m.LogD)), peaks.Clipped
			i := sort.Search(rank, func(i int) bool { return knots[i] <= t })
			if i == 0 {
				return root(clipped[0])
			}
			return root(clipped[i] + (clipped[i-1]-clipped[i])*(t-knots[i])/(knots[i-1]-knots[i]))
		},
	}
}

// ProductOnGrid is the product of the measures of the factors' modes, with S and C_n taken
// over their grid only. It is nil if the computation has ended.
func ProductOnGrid(c *bound.Class, all []*newton.Modes) *Measure {
	factors, terms := make([]factor, len(all)), make([]tensor.Term, len(all))
	for i, m := range all {
		factors[i] = gridFactor(m)
		terms[i] = tensor.Term{Levels: m.Levels(), Power: m.Power}
	}
	// S has a floor of √Noise·D. A τ that reaches it is lower by about e⁻⁵, and by e for each of the first 50 axes.
	logFloor := c.Model.LogD + math.Log(newton.Noise)/2 - 5 - min(float64(c.Domain.Dim()), 50)
	var logS func(float64) float64
	var levels []spectrum.Level
	var err error
	linalg.Together(
		func() { logS = abel(c, factors, logFloor) },
		func() { levels, _, err = tensor.Convolve(c.Ctx, terms, logFloor, tensor.RoundUp) },
	)
	if logS == nil || err != nil || len(levels) == 0 {
		return nil
	}
	m := &Measure{Axes: spectrum.NewSteps(levels, nil, c.Model.Grade)}
	m.LogS = func(logTau float64) graded.Value { return graded.Of(logS(max(logTau, logFloor)), c.Model.Grade) }
	m.LogC = func(n float64) graded.Value { return m.LogS(m.Axes.LogAxis(n + 1)) }
	return m
}

// gridFactor takes the weights from the largest values on the grid.
func gridFactor(m *newton.Modes) factor {
	f, peaks := factor{levels: m.Levels(), logD: m.LogD, power: m.Power}, m.Peaks()
	for i := range f.levels {
		f.levels[i].Mult = max(leastWeight, peaks.Heads[i+1]-peaks.Heads[i])
	}
	f.logC = m.LogD + math.Log(peaks.Residuals[len(f.levels)])/2
	return f
}
