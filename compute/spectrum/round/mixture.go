package round

import (
	"context"
	"math"
	"sync"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/sphere"
)

// A Mixture is a positive mixture of Gaussian kernels of the distance, under a measure.
//
// Such a kernel is a positive mixture of plane waves, so the matrix of each degree is BᵀB, where a row of B holds
// the coefficients of one wave. The singular values of B keep their relative accuracy far below the rounding of λ₁.
type Mixture struct {
	Kernel mixture.Mixture
	On     Measure
}

const (
	// leastAxis is the smallest singular value, relative to the root of the trace, that is well within the range of linalg.
	leastAxis = 1e-100
	// omittedWeight is asked of a rule, so that it serves down to leastAxis.
	omittedWeight = 1e-280
	// fixedError covers the errors that do not fall with the size: rounding, and the merging of the lowest frequencies.
	fixedError = 2e-8
)

// Serves reports whether the kernel depends on the distance alone, and its rules leave out nothing that matters.
func (m Mixture) Serves() bool {
	const mostOmitted = 1e-18 // past which the kernel's values tell more
	rule := m.Kernel.Rule(mixture.Accuracy{Relative: 0.5, Omitted: mostOmitted / 1e3})
	return rule.Isotropic() && rule.Omitted <= mostOmitted*m.On.densityOf(rule).trace()
}

// Solver keeps its tables from one need to the next.
func (m Mixture) Solver() spectrum.Solver {
	memo, lawOf := new(spectrum.Memo), sync.OnceValues(m.weyl)
	tabulate := func(ctx context.Context, size int) (*table, error) {
		return spectrum.Recall(memo, size, func() (*table, error) { return m.table(ctx, size) })
	}
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		return m.solve(ctx, need, tabulate, lawOf)
	}
}

func (m Mixture) solve(ctx context.Context, need spectrum.Need, tabulate discretisation, lawOf func() (weyl, bool)) (*spectrum.Spectrum, error) {
	law, hasLaw := lawOf()
	// These sizes take about a third of a second. The rule over the frequency lengthens like √d, and there small ones go deep.
	largest := 220.0
	if hasLaw || m.On.normal {
		largest = 183
	}
	h, err := m.On.refine(ctx, need, largest/max(1, math.Cbrt(float64(m.On.dim)/25)), tabulate)
	if err != nil {
		return nil, err
	}
	if !hasLaw {
		return h.alone(need), nil
	}
	if tails, ok := law.tails(h); ok {
		return h.continued(need, tails), nil
	}
	return h.alone(need), nil
}

// table is a discretisation. The rule over the mixture sharpens with the size, so that a comparison sees its error too.
func (m Mixture) table(ctx context.Context, size int) (*table, error) {
	rule := m.Kernel.Rule(mixture.Accuracy{Relative: math.Pow(10, -1.5*math.Sqrt(float64(size))), Omitted: omittedWeight})
	f, b := m.On.densityOf(rule), m.On.basis(size)
	trace := f.trace()
	t := &table{
		trace: rule.Above * (trace + rule.Omitted), outside: rule.Omitted, noisy: true,
		slack: rule.Omitted + leastAxis*leastAxis*trace, relative: rule.Above - rule.Below + fixedError,
	}
	logTop := numeric.LogAdd(math.Log(f.constant+rule.Omitted), f.log(0)+m.On.logPeak())
	t.ceiling = min(math.Log(t.trace), logTop+math.Log(rule.Above)) / 2
	// In ln ω, the coefficients of the nth polynomial of a wide kernel swing about 2n times to the radian, and f has the width 1/√d.
	waves, above := f.waves(min(1.5/float64(size), 1.2/math.Sqrt(f.dim*math.Sqrt(float64(size)))), b.step, b.highest)
	factor, beyond := newFactor(b, waves, trace)
	t.outside += above + beyond
	last := m.On.lastDegree(int(b.totals[len(b.totals)-8])) // which leaves a degree four polynomials
	err := t.sampleDegrees(size, last, func(k int) ([]float64, error) { return factor.logAxes(ctx, k) })
	if err != nil {
		return nil, err
	}
	t.outside += factor.traceFrom(m.On.dim, len(t.logAxes))
	return t, nil
}

// A factor holds, for each parity, the lower triangular L with LᵀL = BᵀB, in units of the kernel's trace.
// The polynomials of degree k are those from the total degree k on, and the trailing block of L is their factor.
type factor struct {
	basis
	lower    [2]linalg.Matrix
	shares   []float64 // the squared length of each column
	logTrace float64
}

// newFactor takes in the waves one by one, by Givens's rotations. It also returns their trace outside the basis.
func newFactor(b basis, waves []wave, trace float64) (f factor, beyond float64) {
	const negligible = 1e-145 // far below leastAxis. Products of smaller numbers are subnormal, and slow.
	size := len(b.totals) / 2
	f = factor{b, [2]linalg.Matrix{linalg.NewMatrix(size, size), linalg.NewMatrix(size, size)}, make([]float64, 2*size), math.Log(trace)}
	roots := linalg.NewMatrix(len(waves), 2*size)
	for j, w := range waves {
		beyond += w.weight * b.roots(roots.Row(j), w.omega)
	}
	linalg.Parallel(len(f.lower), func(parity int) {
		lower, row, shares := f.lower[parity], make([]float64, size), make([]float64, size)
		for j, w := range waves {
			scale := math.Sqrt(w.weight / trace)
			for i := range row {
				row[i] = scale * roots.Row(j)[2*i+parity]
				if math.Abs(row[i]) < negligible {
					row[i] = 0
				}
				shares[i] += row[i] * row[i]
			}
			for i := size - 1; i >= 0; i-- {
				if pivot := lower.Row(i)[:i+1]; math.Abs(row[i]) >= negligible {
					length := math.Sqrt(pivot[i]*pivot[i] + row[i]*row[i])
					linalg.Rotate(pivot, row[:i+1], pivot[i]/length, row[i]/length)
				}
			}
		}
		for i, share := range shares {
			f.shares[2*i+parity] = share
		}
	})
	return f, beyond
}

// first is the place of the first total degree that has harmonics of degree k, among those of its parity.
func (f factor) first(k int) int {
	i := k % 2
	for i < len(f.totals) && f.totals[i] < float64(k-1) {
		i += 2
	}
	return i
}

// logAxes lists those of one degree. The last stands for all that are below leastAxis, if there are any.
func (f factor) logAxes(ctx context.Context, k int) ([]float64, error) {
	const belowLeast = 1e-10 // columns this far below leastAxis change nothing above it
	var scales []float64
	first, n := f.first(k), 0
	for i := first; i < len(f.totals); i += 2 {
		scales = append(scales, math.Exp(f.logPart(float64(k), i)/2))
		if scales[len(scales)-1]*math.Sqrt(f.shares[i]) > belowLeast*leastAxis {
			n = len(scales)
		}
	}
	var values []float64
	if n > 0 {
		// The rows past n matter too, so the block is as large as ever, with zeros in the columns that are dropped.
		block := linalg.NewMatrix(len(scales), len(scales))
		for i := range scales {
			from := f.lower[k%2].Row(first/2 + i)[first/2:]
			for j := range min(i+1, n) {
				block.Row(i)[j] = from[j] * scales[j]
			}
		}
		var err error
		values, err = linalg.SingularValues(ctx, block)
		if err != nil {
			return nil, err
		}
	}
	var logs []float64
	for _, value := range values {
		if !(value > leastAxis) {
			break
		}
		logs = append(logs, math.Log(value)+f.logTrace/2)
	}
	if len(logs) < len(scales) {
		logs = append(logs, math.Log(leastAxis)+f.logTrace/2)
	}
	return logs, nil
}

// traceFrom is the trace, within the basis, of the degrees from the given one on.
func (f factor) traceFrom(dim, degree int) float64 {
	const negligible = -12 // ln of the share of a degree that ends the sum, which the head then doubles
	logSum, logShares := math.Inf(-1), numeric.Mapped(f.shares, math.Log)
	for k := degree; dim > 1 && f.first(k) < len(f.totals); k++ {
		logPart := math.Inf(-1)
		for i := f.first(k); i < len(f.totals); i += 2 {
			logPart = numeric.LogAdd(logPart, logShares[i]+f.logPart(float64(k), i))
		}
		logPart += sphere.LogHarmonics(dim-1, float64(k))
		if !(logPart > logSum+negligible) {
			break
		}
		logSum = numeric.LogAdd(logSum, logPart)
	}
	return math.Exp(logSum + f.logTrace)
}
