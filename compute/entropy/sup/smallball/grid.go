package smallball

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/search"
	"github.com/entroscope/entroscope/compute/entropy/sup/chain"
	"github.com/entroscope/entroscope/compute/entropy/sup/newton"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// The methods here take measures on grids, where nothing has to converge, so they are proved. They leave out
// Markov kernels, whose closed form is what they would tend to.

// gridMeasure tabulates the modes on one grid of the whole cube.
var gridMeasure = method{
	name:      "grid measure",
	pairsOnly: true,
	applies:   func(c *bound.Class) bool { return c.OnCube() && c.Model.Factors == nil && c.Model.Markov == nil },
	add: func(t *Table) {
		// Each point has its own variance, so the choice of the measure matters little.
		if all := newton.ModesOf(t.class, newton.Weighting{Arcsine: 0.5, End: 0.03}); all != nil {
			t.gridSuffices = t.addModes(all[0], 0)
		}
	},
}

// addModes tries uᵢ = τ²/(λᵢ + τ²) on some modes, with each point's own variance. The modes serve each of the
// blocks that come of halving the cube's sides so many times. It reports whether the last law was deep enough.
func (t *Table) addModes(m *newton.Modes, halvings int) (deep bool) {
	const (
		logTau2Step = -0.375 // τ² falls by 30% a step
		nearFloor   = 1.2    // once the variance is within this factor of the residual, a smaller τ only costs
	)
	variances, net := make([]float64, len(m.Residual)), search.Memo(m.Net)
	floor, copies := floats.Max(m.Residual), math.Ldexp(1, halvings*m.Dim)
	for tau2 := 4 * m.Lambda[0]; t.class.Ctx.Err() == nil; tau2 *= math.Exp(logTau2Step) {
		law := &Law{Grade: graded.Proved, LogTau: m.LogD + math.Log(tau2)/2}
		copy(variances, m.Residual)
		for i, lambda := range m.Lambda {
			u := tau2 / (lambda + tau2)
			law.modes += copies * (1 - u)
			linalg.Axpy(u, m.Squares.Row(i), variances)
		}
		law.Costs = costsBy(func(_ int, p float64) (sum float64) {
			for _, lambda := range m.Lambda {
				sum += shrinkCost(tau2/(lambda+tau2), p)
			}
			return copies * sum
		})
		peak := floats.Max(variances)
		best := min(m.Level, t.Chain.NetFor(m.LogD+math.Log(peak)/2)-halvings)
		for k := max(0, best-1); k <= min(m.Level, best+1); k++ {
			points := net(k)
			onNet := numeric.Tabulate(len(points), func(i int) float64 { return variances[points[i]] })
			deep = t.addOnNet(law, k+halvings, chain.GroupVariances(onNet, m.LogD, math.Log(copies)), t.class.LogLeast)
		}
		if peak < nearFloor*floor {
			break
		}
	}
	return deep || floor < 10*newton.Noise // at the noise, smaller blocks would resolve no more
}

// blocks cuts a square or a cube into ever smaller equal blocks, whose chances multiply by Royen's
// correlation inequality. For a stationary kernel one basis serves them all.
var blocks = method{
	name:      "blocks",
	last:      true,
	pairsOnly: true,
	applies: func(c *bound.Class) bool {
		const leastOrder = 0.55 // for rougher kernels a grid leaves too much to the chain, and other methods win
		hasGrid := c.OnCube() && c.Domain.Dim() > 1 && c.Domain.Dim() <= newton.MostGridAxes
		return hasGrid && c.Model.Stationary && c.Model.Factors == nil && chain.Of(c).Order >= leastOrder
	},
	add: func(t *Table) {
		const (
			logMostBlocks = 16   // to the base 2
			resolved      = 0.01 // of D², in the residual
		)
		c := t.class
		level, rank := newton.Budget(c.Kernel, 1)
		others := Envelopes(t.Pairs)
		if t.gridSuffices || others == nil {
			return
		}
		sizes := min(logMostBlocks/c.Domain.Dim(), t.Chain.Last()-level)
		for i, m := range linalg.Ahead(sizes, func(i int) *newton.Modes { return blockModes(c, i+1, level, rank) }) {
			halvings, before := i+1, len(t.Pairs)
			if m == nil || t.addModes(m, halvings) {
				return
			}
			// Each size takes a new basis. Once that resolves a block and still gains nothing, smaller blocks did not either.
			if floats.Max(m.Residual) < resolved && !improves(t.Pairs[before:], others[len(others)-1]) {
				return
			}
		}
	},
}

// improves reports whether any of the pairs is below an envelope, at the δ for which it was made.
func improves(pairs []Pair, e Envelope) bool {
	return slices.ContainsFunc(pairs, func(p Pair) bool {
		logDelta := p.LogT - math.Log(multipliers[1]*max(1, p.Law.modes))/2
		return p.Phi(logDelta) < e.Phi(logDelta)
	})
}

// blockWeighting was found by trial. The bound is flat in it.
var blockWeighting = newton.Weighting{Arcsine: 0.3, End: 0.04}

// blockModes tabulates K on the first block. It may be nil.
func blockModes(c *bound.Class, halvings, level, rank int) *newton.Modes {
	block := *c.Kernel
	block.Domain = domain.Cube{Hi: math.Ldexp(c.Width(), -halvings), D: c.Domain.Dim()}
	return newton.FoldedModes(c.Ctx, &block, level, rank, blockWeighting)
}
