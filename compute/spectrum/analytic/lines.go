package analytic

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Line is one line of a discrete spectral measure: the term e^LogWeight · cos(Frequency·(x − y)) of a kernel on [−1, 1].
type Line struct{ Frequency, LogWeight float64 }

// A Passband is a stationary kernel of unit trace, cut off at some frequency.
type Passband struct {
	// Fine and Coarse are two discretisations of its spectral measure, by rising frequency.
	Fine, Coarse []Line
	// LogCutNorm and LogCutTrace bound the operator norm and the trace of what is cut off.
	LogCutNorm, LogCutTrace float64
}

const (
	// BandMargin is how far, in ln λ, what is neglected lies below the last eigenvalue
	// of interest. That leaves it a relative error of 10⁻¹¹.
	BandMargin = 26
	// roundingError is the least relative error claimed for an axis. The errors seen
	// against high-precision arithmetic are eight times smaller, or more.
	roundingError = 2e-11
	// shallowestAxis is the ln a that every solve reaches, as a shallower one would be no quicker.
	shallowestAxis = -9
)

// mostFrequency limits a solve to about half a second.
const mostFrequency = 2100

// parityHalf is the solution for the even or the odd functions.
type parityHalf struct {
	scaledFactor
	rows    *mat.Dense // Y of the scaled factor
	logAxes []float64
	logLeft float64 // bounds the error in each axis from stopping the elimination
}

func (b Passband) solveHalf(ctx context.Context, factor *cauchy, logSmall float64) (h parityHalf, err error) {
	e, err := factor.factorise(ctx, logSmall)
	h.logLeft = e.logLeft
	if err != nil || len(e.logPivots) == 0 {
		return h, err
	}
	h.scaledFactor, h.rows, err = newScaledFactor(e.columns, e.logPivots, e.rows)
	if err != nil {
		return h, err
	}
	// The frequencies that are cut off widen even the first axis by the share ‖cut‖/2λ₁, and the others by more.
	// So the singular values need be no more accurate than a hundredth of that.
	h.slack = min(1e-3, math.Exp(b.LogCutNorm-2*h.logD[0])/200)
	h.logAxes, err = h.logValues(ctx)
	return h, err
}

// Solve encloses the axes down to e^logFloor, and a little further. The two discretisations
// differ in their polynomial degree too, and the gap between them is the error estimate.
func (b Passband) Solve(ctx context.Context, logFloor float64) (*spectrum.Spectrum, error) {
	size := waveBasisSize(b.Fine, 2*logFloor-BandMargin)
	// The sizes differ by an odd number, so that the two bases share no pole.
	var bases [2]waveBasis
	linalg.Together(func() { bases[0] = newWaveBasis(size + 4) }, func() { bases[1] = newWaveBasis(size + 1) })
	var halves [2][2]parityHalf
	for level, lines := range [][]Line{b.Fine, b.Coarse} { // one level at a time, which halves the memory
		factors := bases[level].factors(lines)
		err := linalg.Each(len(factors), func(parity int) (err error) {
			halves[level][parity], err = b.solveHalf(ctx, factors[parity], logFloor-BandMargin)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	logNeglected := 2*logFloor - BandMargin
	b.LogCutNorm, b.LogCutTrace = numeric.LogAdd(b.LogCutNorm, logNeglected), numeric.LogAdd(b.LogCutTrace, logNeglected)
	var bars []spectrum.Bar
	logRest, logKept := b.LogCutTrace, b.LogCutNorm/2+2 // an axis e² above the cut is still known to 1%
	for parity, fine := range halves[0] {
		coarse := halves[1][parity].logAxes
		logRest = numeric.LogAdd(logRest, 2*fine.logLeft)
		for i, logAxis := range fine.logAxes {
			switch {
			case logAxis < logKept:
				logRest = numeric.LogAdd(logRest, 2*logAxis)
			case i < len(coarse):
				bars = append(bars, b.bar(logAxis, 2*math.Abs(logAxis-coarse[i])+roundingError+fine.slack, fine.logLeft))
			default:
				bars = append(bars, b.bar(logAxis, 1, fine.logLeft))
			}
		}
	}
	// The last values are only roughly right, so their sum is doubled. Each is below the last one kept.
	rest := spectrum.Remainder{LogAxis: logKept + 0.5, LogTrace: min(0, logRest+math.Ln2), Grade: graded.Numerical}
	s := spectrum.Enclose(bars, rest.Tails(), graded.Numerical)
	s.Modes = legendreModes(func() []series { return bandModes(bases[0], halves[0], spectrum.ResolvedCount(s)) })
	return s, nil
}

// bar widens an axis by its relative error, and by Weyl's inequality for what was left out.
func (b Passband) bar(logAxis, relative, logLeft float64) spectrum.Bar {
	relative += math.Exp(logLeft - logAxis)
	upper := min(0, numeric.LogAdd(2*(logAxis+relative), b.LogCutNorm)/2)
	return spectrum.BarBetween(min(logAxis, 0)+math.Log(max(0, 1-relative)), min(logAxis, 0), upper, 1)
}

// bandModes returns the n leading eigenfunctions, or none if they cannot be found.
func bandModes(basis waveBasis, halves [2]parityHalf, n float64) []series {
	return leadingOfBoth(n, func(parity int) ([]series, error) {
		half := halves[parity]
		if len(half.logAxes) == 0 {
			return nil, nil
		}
		return half.series(half.logAxes, parity, matrixProduct(half.rows, basis.toLegendre(parity)))
	})
}

// leadingOfBoth finds the even and the odd eigenfunctions at once. It returns the n leading ones, or none if either fails.
func leadingOfBoth(n float64, find func(parity int) ([]series, error)) []series {
	var found [2][]series
	var errs [2]error
	linalg.Parallel(2, func(parity int) { found[parity], errs[parity] = find(parity) })
	if cmp.Or(errs[:]...) != nil {
		return nil
	}
	return leadingSeries(slices.Concat(found[:]...), n)
}

// FloorAbove is the ln a down to which to solve when the frequencies are cut off at the given ln λ, and no higher one is affordable.
// It is a little deeper than BandMargin allows, where the bars are wider but still of use.
func FloorAbove(logCut float64) float64 { return (logCut+BandMargin)/2 - 2 }

// deepen calls solve with lower and lower floors on ln a, until the need is met or solve
// reports that it can go no deeper.
func deepen(need spectrum.Need, solve func(logFloor float64) (s *spectrum.Spectrum, atLimit bool, err error)) (*spectrum.Spectrum, error) {
	logFloor := min(need.LogAxis-math.Ln10, shallowestAxis)
	for {
		s, atLimit, err := solve(max(logFloor, spectrum.DeepestAxis))
		if err != nil || atLimit || logFloor <= spectrum.DeepestAxis {
			return s, err
		}
		count := s.Lower.Count(logFloor)
		if count >= need.Index {
			return s, nil
		}
		// The depth grows like a power of the index between 1 and 2. The cap keeps a bad guess from making one solve slow.
		ratio := need.Index / max(count, 1)
		logFloor *= min(1.2*ratio*math.Sqrt(ratio), 8)
	}
}
