package sup

import (
	"math"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/sup/newton"
	"github.com/entroscope/entroscope/compute/entropy/sup/pointwise"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/tensor"
)

// The points here are chosen greedily, each where the Cholesky factor leaves the largest residual.

// finitePoints chooses among all the points of a finite Ω.
func finitePoints(c *bound.Class) []pointSearch {
	finite := pointwise.FiniteOf(c)
	if finite == nil {
		return nil
	}
	return bothForms(staircaseOf(finite.LogPivots))
}

// gridPoints chooses on an even grid of a cube.
func gridPoints(c *bound.Class) []pointSearch {
	bases := newton.BasesOf(c)
	if bases == nil || c.Model.Factors != nil {
		return nil
	}
	return bothForms(staircaseOf(bases[0].LogPivots))
}

// tensorPoints multiplies the pivots of the factors of a product. The m largest products belong to a set
// of indices that is closed downwards, so they are the pivots of m points of the tensor grid.
func tensorPoints(c *bound.Class) []pointSearch {
	bases := newton.BasesOf(c)
	if bases == nil || c.Model.Factors == nil {
		return nil
	}
	distinct, _ := kernel.CountDistinct(c.Model.Factors)
	terms := make([]tensor.Term, len(bases))
	for i, b := range bases {
		terms[i] = tensor.Term{Levels: newton.Levels(b.LogPivots), Power: b.Power}
		if process := distinct[i].Model.Markov; process != nil && process.D0 == 0 {
			terms[i].Levels = dyadicPivots(distinct[i])
		}
	}
	const floorStep = 16 // the floor moves in steps, so that the bins seldom depend on the smallest ε
	logFloor := c.Model.LogD - floorStep*math.Ceil((c.Model.LogD-c.LogLeast+1)/floorStep)
	levels, _, err := tensor.Convolve(c.Ctx, terms, logFloor, tensor.RoundDown)
	if err != nil {
		return nil
	}
	return bothForms(spectrum.NewSteps(levels, nil, graded.Proved))
}

// dyadicPivots lists the greedy pivots of Brownian motion or the bridge: the free end, if there
// is one, and then the middles of ever shorter steps h, each with the variance A²h/4.
func dyadicPivots(k *kernel.Kernel) []spectrum.Level {
	const halvings = 700 // to below 10⁻¹⁰⁰
	interval := k.Domain.Support().(domain.Cube)
	end := []float64{interval.Hi}
	levels := []spectrum.Level{{LogAxis: math.Log(k.Model.Eval(end, end)) / 2, Mult: 1}}
	for i := range halvings {
		logAxis := math.Log(k.Model.Markov.A) + (math.Log(interval.Width())-float64(i+2)*math.Ln2)/2
		levels = append(levels, spectrum.Level{LogAxis: logAxis, Mult: math.Ldexp(1, i)})
	}
	if !(levels[0].LogAxis > levels[1].LogAxis) { // the bridge's end is tied, and has only rounding for a variance
		return levels[1:]
	}
	return levels
}

// scatteredPoints chooses among seeded random points, where there is no grid or it would be too coarse.
func scatteredPoints(c *bound.Class) []pointSearch {
	hasGrid := newton.BasesOf(c) != nil && c.Domain.Dim() <= newton.MostGridAxes
	if hasGrid || c.Model.Rank == 1 {
		return nil
	}
	basis := newton.Scattered(c)
	if basis == nil {
		return nil
	}
	return bothForms(staircaseOf(basis.LogPivots))
}

func staircaseOf(logPivots []float64) spectrum.Staircase {
	return spectrum.NewSteps(newton.Levels(logPivots), nil, graded.Proved)
}
