package newton

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/entropy/sup/suptest"
	"github.com/entroscope/entroscope/compute/numeric"
)

// The reference is the basis of the whole grid. At full rank both have the modes of one measure, and otherwise about one residual.
func TestFoldedModesAgainstTheWholeGrid(t *testing.T) {
	w := Weighting{Arcsine: 0.3, End: 0.04}
	for spec, level := range map[string]int{
		"matern:nu=1.5,d=2": 3, "laplace:d=3,length=0.4,lo=2,hi=5": 2, "wendland:d=2": 1, "sinc:c=5,d=2": 4, "rq:d=3,length=4": 3,
		"combined:d=2,k=matern(nu=2.5,length=0.2/3)+gaussian(axes=2)": 4, "constant:d=2": 2,
	} {
		c := suptest.Class(t, spec, -1)
		const full = 1000
		whole, folded := NewGrid(c.Kernel, level).Basis(c.Ctx, full).Modes(c.Ctx, w), FoldedModes(c.Ctx, c.Kernel, level, full, w)
		if !slices.IsSorted(numeric.Mapped(folded.Lambda, func(v float64) float64 { return -v })) {
			t.Errorf("%s: the eigenvalues do not descend", spec)
		}
		for _, tau2 := range []float64{math.Inf(1), 0.1, 1e-3, 1e-6} {
			want, got := variancesOn(whole, level, tau2), variancesOn(folded, level, tau2)
			if gap := floats.Distance(got, want, math.Inf(1)); !(gap < 1e-4*floats.Max(want)) {
				t.Errorf("%s, τ² = %v: the variances differ by %v of %v", spec, tau2, gap, floats.Max(want))
			}
		}
		// With few modes, the squares and the residual must still add up to the diagonal and the margin.
		few := FoldedModes(c.Ctx, c.Kernel, level, 7, w)
		for _, sum := range variancesOn(few, level-1, math.Inf(1)) {
			suptest.Between(t, spec+": margin of the residual", sum-1, Noise, 0.9, 1.5)
		}
	}
}

// variancesOn is Σ bᵢ²·τ²/(λᵢ + τ²) and the residual, on a net.
func variancesOn(m *Modes, level int, tau2 float64) []float64 {
	return numeric.Mapped(m.Net(level), func(column int) float64 {
		sum := m.Residual[column]
		for i, lambda := range m.Lambda {
			sum += m.Squares.Row(i)[column] / (1 + lambda/tau2)
		}
		return sum
	})
}
