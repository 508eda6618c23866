package spectrum

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A crowd is a run of levels that lie so close together that sums over them take Gauss's rule of m nodes in λ.
// If the run's λ are within a share h of their middle, the rule errs by at most 4(h/2)²ᵐ·max|λ²ᵐf⁽²ᵐ⁾|/(2m)! for each axis.
type crowd struct {
	first, end int // the indices of its levels
	nodes      []Level
}

const (
	// crowdWidth, in ln a, is also h. The error is then under 5·10⁻¹⁰ of the sum for 1/λ, and 10⁻¹⁰ for ln(1 + λ/t) and λ/(λ + t).
	crowdNodes, crowdWidth = 4, 0.1
	// leastCrowd is the number of levels from which the nodes save enough to be worth any error.
	leastCrowd = 2 * crowdNodes
)

func (s *Steps) findCrowds() (crowds []crowd) {
	for first, end := 0, 0; first < len(s.logAxis); first = end {
		for end = first + 1; end < len(s.logAxis) && s.logAxis[end] > s.logAxis[first]-crowdWidth; {
			end++
		}
		if end-first >= leastCrowd {
			if nodes := gaussNodes(s.logAxis[first:end], s.mult[first:end]); nodes != nil {
				crowds = append(crowds, crowd{first, end, nodes})
			}
		}
	}
	return crowds
}

// gaussNodes returns the rule for some levels, the largest first, or nil if float64 cannot hold their number.
// It is found for the depths 1 − λᵢ/λ₀, which keep their digits however close the levels are.
func gaussNodes(logAxes, mults []float64) (nodes []Level) {
	if math.IsInf(floats.Sum(mults), 1) {
		return nil
	}
	depths := numeric.Mapped(logAxes, func(logAxis float64) float64 { return -math.Expm1(2 * (logAxis - logAxes[0])) })
	rule := linalg.DiscreteGaussRule(numeric.Rule{Nodes: depths, Weights: mults}, crowdNodes)
	for i, depth := range rule.Nodes {
		nodes = append(nodes, Level{logAxes[0] + math.Log1p(-depth)/2, rule.Weights[i]})
	}
	return nodes
}
