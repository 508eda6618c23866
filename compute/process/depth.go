package process

import (
	"math"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/learning"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// solveFor deepens the spectrum until it resolves the level of a ball, which is far below its radius.
func solveFor(k *kernel.Kernel, solve Solver, logEps float64) (ridgeSums, error) {
	const (
		mostSolves = 4
		margin     = 1.5  // in ln τ. The modes just below the level count as well.
		resolved   = 1.05 // the ratio of the two sides of N
		unknown    = 100  // that ratio, where the level is a poor guide
	)
	depth := logEps - margin
	if law := Law(k, entropy.L2); law != nil && !k.Model.Asymptote.RateOnly && law(logEps-k.LogScale()) > 0 {
		// The ball's ε² is shared among about d·φ modes.
		depth -= (law(logEps-k.LogScale()) + math.Log(float64(max(1, k.Domain.Dim())))) / 2
	}
	_, onProduct := k.Domain.(domain.Product)
	hasDrafts, draft := onProduct && k.Model.Mixture != nil && k.Model.Factors == nil, false
	for solves := 1; ; {
		depth = max(depth, spectrum.DeepestAxis)
		s, err := solve(spectrum.Need{LogAxis: depth, Draft: draft})
		if err != nil {
			return ridgeSums{}, err
		}
		sums := newRidgeSums(s, learning.Trace(k, s), bothSides)
		logTau, modes := sums.level(logEps)
		settled := modes.Upper.Number <= resolved*modes.Lower.Number || logTau-margin/2 > depth
		// Sums may still sharpen where single eigenvalues no longer do, but hardly if the level is as near as the modes that they count.
		stuck := s.AtLimit && (s.Concave == nil || logTau+margin/2 > depth)
		switch last := settled || stuck || solves == mostSolves || depth == spectrum.DeepestAxis; {
		case last && !draft:
			return sums, nil
		case last:
			draft = false
		default:
			solves++
			depth = logTau - margin*float64(solves)
			// After so poor a guide the next depth is seldom the last, and a draft finds its level as well as a full solve.
			draft = hasDrafts && solves < mostSolves && s.Concave == nil && modes.Upper.Number > unknown*modes.Lower.Number
		}
	}
}
