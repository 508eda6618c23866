package kernel

import (
	"context"
	"math"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// SolverWith solves a function on k's domain by the general routes, and where they leave it open by one more solver.
func (k *Kernel) SolverWith(f Function, last spectrum.Solver) spectrum.Solver {
	return bestOf(append(k.newPart(f, k.AllAxes()).generalSolvers(), last)...)
}

// Loosely is the need of a reader whose own bounds are a factor apart, and so would not show a longer resolved head. It spares
// nothing on an interval or in a product, where solves are quick and only the narrowest kernels reach their limits.
func (k *Kernel) Loosely(need spectrum.Need) spectrum.Need {
	const effort = 0.6 // takes about a quarter of the time
	if k.Domain.Dim() > 1 && k.Model.Factors == nil {
		need.Effort = min(effort, need.SizeLimit(1))
	}
	return need
}

// bestOf intersects the enclosures of some solvers, and
// stops at the first after which the enclosure is narrow as far as the need goes.
func bestOf(solvers ...spectrum.Solver) spectrum.Solver {
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		need.Progress = nil
		var spectra []*spectrum.Spectrum
		var best *spectrum.Spectrum
		for _, solve := range solvers {
			s, err := solve(ctx, need)
			if err != nil {
				return nil, err
			}
			spectra = append(spectra, s)
			if len(spectra) == 1 { // there is nothing to intersect yet
				narrow := isNarrow(s, need)
				if narrow && !s.AtLimit {
					return s, nil
				}
				if !narrow && len(solvers) > 1 {
					continue
				}
			}
			best = spectrum.Intersect(need, spectra...)
			if isNarrow(best, need) {
				return best, nil
			}
		}
		if axis, volume := best.Gaps(need); max(axis, volume) < wideGap {
			return best, nil
		}
		return best.StoppedShort(openWarning(best)), nil
	}
}

// An enclosure within narrowGap needs no further solver, as no plot shows it. One past wideGap gets a warning.
const narrowGap, wideGap = 0.005, 0.2

func isNarrow(s *spectrum.Spectrum, need spectrum.Need) bool {
	axis, volume := s.Gaps(need)
	resolved := spectrum.ResolvedCount(s)
	return max(axis, volume) < narrowGap && (resolved >= need.Index || math.IsInf(s.Upper.LogAxis(resolved+1), -1))
}

func openWarning(s *spectrum.Spectrum) string {
	const reason = " bounded but not resolved, which widens the bracket there."
	if n := spectrum.ResolvedCount(s); n > 0 {
		return "The eigenvalues past the first " + figure.Format(n, 6) + " are" + reason
	}
	return "The eigenvalues are" + reason
}

// Past mostProjected axes a projection resolves nothing that a mixture does not.
const mostProjected = 3

// generalSolvers lists the solvers that take the kernel's function as a whole, the one with the sharpest head first.
func (k *Kernel) generalSolvers() (solvers []spectrum.Solver) {
	if solve := k.projection(); solve != nil && (k.Domain.Dim() <= mostProjected || k.Model.Mixture == nil || k.On() == OnSphere) {
		solvers = append(solvers, solve)
	}
	for _, try := range routes() {
		trial := *k
		if err := try(&trial); err == nil && trial.Model.Solve != nil {
			return append(solvers, trial.Model.Solve)
		}
	}
	return solvers
}
