package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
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
// Lanczos's recurrence gives the Jacobi matrix of the offsets λᵢ/λ₀ − 1.
func gaussNodes(logAxes, mults []float64) (nodes []Level) {
	// Where a few levels hold nearly all the axes, the recurrence ends early. The rule then errs by the square of this.
	const leastBeside = 1e-8
	n, total := len(mults), floats.Sum(mults)
	if math.IsInf(total, 1) {
		return nil
	}
	offsets, vector, previous := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, mult := range mults {
		offsets[i], vector[i] = math.Expm1(2*(logAxes[i]-logAxes[0])), math.Sqrt(mult/total)
	}
	var diagonal, besides []float64
	for beside := 0.0; ; vector, previous = previous, vector {
		for i, v := range vector {
			previous[i] = offsets[i]*v - beside*previous[i]
		}
		mean := linalg.Dot(previous, vector)
		linalg.Axpy(-mean, vector, previous)
		diagonal, beside = append(diagonal, mean), math.Sqrt(linalg.Dot(previous, previous))
		if len(diagonal) == crowdNodes || beside < leastBeside {
			break
		}
		besides = append(besides, beside)
		linalg.Scale(1/beside, previous)
	}
	rule, err := linalg.GaussRule(diagonal, besides)
	if err != nil {
		return nil
	}
	for i, offset := range slices.Backward(rule.Nodes) {
		if weight := total * rule.Weights[i]; weight > 0 {
			nodes = append(nodes, Level{logAxes[0] + math.Log1p(min(0, max(offset, offsets[n-1])))/2, weight})
		}
	}
	return nodes
}
