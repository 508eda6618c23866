package round

import (
	"cmp"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/sphere"
)

// A head is the part of a spectrum on which two discretisations agree.
type head struct {
	Measure
	// resolved[k][n] encloses the nth axis of degree k, and caps[k] bounds the later ones of that degree.
	resolved [][]spectrum.Bar
	caps     []float64
	ceiling  float64 // bounds every ln a
	// If the degrees are unordered, what is not resolved is bounded by the trace that is missing.
	unordered  bool
	logMissing float64
	// bars are those above every axis that is not resolved, largest first. There are count axes in them.
	bars  []spectrum.Bar
	count float64
	rest  spectrum.Remainder
}

const (
	// mostError is the largest half-width, in ln a, of a bar that counts as resolved. It is 0.4% of λ.
	mostError = 2e-3
	// From roundingDepth below ln a₁, rounding may pass fixedError. Against the closed forms of 600,000 axes it was up to three
	// times what the differences suggest. So those bars get a further multiple of that, which does not decide how far the head goes.
	roundingDepth, roundingMargin = 12, 6
	// safety is the factor on quantities that are estimated only roughly.
	safety = 2
	// traceError is the relative rounding of the trace, in a sum of thousands of terms.
	traceError = 1e-13
)

// compare encloses what two tables agree on. The error of the finer is taken to be their difference times the factor.
func (m Measure) compare(coarse, fine *table, factor float64) *head {
	h := &head{Measure: m, ceiling: fine.ceiling, unordered: fine.unordered, logMissing: math.Log(fine.trace)}
	for k := range min(len(coarse.logAxes), len(fine.logAxes)) {
		var row []spectrum.Bar
		most, mult, difference := h.bound(k, 0), m.harmonics(k), 0.0
		for n := range min(len(coarse.logAxes[k]), len(fine.logAxes[k])) {
			value := fine.logAxes[k][n]
			// Errors grow with n, so a difference that falls has done so by chance.
			difference = max(difference, differenceOf(coarse, fine, k, n))
			doubt := factor*difference + fine.relative + fine.slack*math.Exp(-2*value)
			if k < len(fine.doubts) && fine.doubts[k] != nil {
				doubt += fine.doubts[k][n]
			}
			if !(doubt <= mostError) {
				break
			}
			if fine.noisy && value < fine.logAxes[0][0]-roundingDepth {
				doubt += roundingMargin * factor * difference
			}
			row = append(row, spectrum.Bar{Lower: value - doubt, Estimate: value, Upper: value + doubt, Mult: mult})
			most = min(row[n].Upper, h.bound(k, n+1))
		}
		if n := len(row); fine.reachesNoise(k, n) && coarse.reachesNoise(k, n) {
			most = min(most, math.Log(2*noiseMargin*fine.slack)/2)
		}
		h.resolved, h.caps = append(h.resolved, row), append(h.caps, most)
	}
	if h.unordered {
		h.capByTrace(fine.trace)
	}
	h.gather(fine)
	return h
}

// differenceOf is that of two tables in the nth axis of degree k. Rounding errors are random, and one pair often agrees
// by chance. So for noisy tables it is a multiple of the largest difference in a few degrees.
func differenceOf(coarse, fine *table, k, n int) (most float64) {
	const others, margin = 4, 3 // the largest of five is seldom short of the error by more
	if !fine.noisy {
		return math.Abs(fine.logAxes[k][n] - coarse.logAxes[k][n])
	}
	for j := max(0, k-others); j <= max(k, others) && j < min(len(coarse.logAxes), len(fine.logAxes)); j++ {
		if n < min(len(coarse.logAxes[j]), len(fine.logAxes[j])) {
			most = max(most, math.Abs(fine.logAxes[j][n]-coarse.logAxes[j][n]))
		}
	}
	return margin * most
}

// bound bounds ln a(k,n) by the last lower degree of the same parity in the head, or by the missing trace if they are unordered.
func (h *head) bound(k, n int) float64 {
	if h.unordered {
		return min(h.ceiling, (h.logMissing-sphere.LogHarmonics(h.dim-1, float64(k)))/2)
	}
	before := k - 2
	if last := len(h.resolved) - 1; before > last {
		before = last - (before-last)%2
	}
	switch {
	case before < 0:
		return h.ceiling
	case n < len(h.resolved[before]):
		return h.resolved[before][n].Upper
	}
	return h.caps[before]
}

// capByTrace lowers each degree's cap to its share of the trace that the resolved axes leave.
func (h *head) capByTrace(trace float64) {
	missing := trace * (1 + traceError)
	for _, bar := range slices.Concat(h.resolved...) {
		missing -= bar.Mult * math.Exp(2*bar.Lower)
	}
	h.logMissing = math.Log(max(missing, trace*traceError))
	for k := range h.caps {
		h.caps[k] = min(h.caps[k], h.bound(k, 0))
	}
}

// gather lists the bars above all that is not resolved, and bounds the rest.
func (h *head) gather(fine *table) {
	floor, next := slices.Max(h.caps), len(h.caps)
	if h.dim > 1 {
		floor = max(floor, h.bound(next, 0), h.bound(next+1, 0))
	}
	held, left := 0.0, fine.outside
	for k, row := range fine.logAxes {
		mult := h.harmonics(k)
		for n, logAxis := range row {
			if k < next && n < len(h.resolved[k]) && h.resolved[k][n].Upper >= floor {
				bar := h.resolved[k][n]
				h.bars, h.count, held = append(h.bars, bar), h.count+mult, held+mult*math.Exp(2*bar.Lower)
			} else {
				left += mult * math.Exp(2*logAxis)
			}
		}
	}
	slices.SortFunc(h.bars, func(a, b spectrum.Bar) int { return cmp.Compare(b.Estimate, a.Estimate) })
	// By Ky Fan's principle, the rest is at most the trace that the table's leading vectors leave. Some of
	// the values in that sum are interpolated, and are not checked.
	left = min(safety*left, fine.trace*(1+traceError)-held)
	h.rest = spectrum.Remainder{LogAxis: floor, LogTrace: math.Log(max(left, 0)), Grade: graded.Numerical}
}

// meets reports whether the head goes comfortably past the need.
func (h *head) meets(need spectrum.Need) bool {
	// Bounds on the entropy read a little below ε, and the last bars of a head are its widest.
	const axisMargin, indexMargin = 1.5, 3
	return h.count > indexMargin*need.Index && h.rest.LogAxis < need.LogAxis-axisMargin
}

// enclose returns the spectrum with the given tails.
func (h *head) enclose(tails spectrum.Tails) *spectrum.Spectrum {
	s := spectrum.Enclose(h.bars, tails, graded.Numerical)
	s.Degrees = h.degree
	return s
}

// alone returns the spectrum with only bounds past the head.
func (h *head) alone(need spectrum.Need) *spectrum.Spectrum {
	const reason = "their eigenfunctions oscillate faster than the solver's polynomials can follow, or they sink into rounding"
	return h.enclose(h.rest.Tails()).Warned(need, reason)
}

// continued returns the spectrum with an extrapolated law past the head.
func (h *head) continued(need spectrum.Need, tails spectrum.Tails) *spectrum.Spectrum {
	const wideAxis, wideVolume = 0.1, 0.1
	s := h.enclose(tails)
	s.Unextrapolated = h.enclose(h.rest.Tails())
	s.Upper = withinTrace{s.Upper, s.Unextrapolated.Upper}
	if axis, volume := s.Gaps(need); axis > wideAxis || volume > wideVolume {
		return s.StoppedShort("Past the computed eigenvalues, the law that continues them has not settled, which widens the bracket.")
	}
	return s
}

// withinTrace is an upper staircase whose sums are no larger than those of another. In many dimensions a wide law can exceed the trace.
type withinTrace struct {
	spectrum.Staircase
	other spectrum.Staircase
}

func (s withinTrace) Volume(logRho float64) float64 {
	return min(s.Staircase.Volume(logRho), s.other.Volume(logRho))
}

func (s withinTrace) LogTail(n float64) float64 {
	return min(s.Staircase.LogTail(n), s.other.LogTail(n))
}

// degree implements spectrum.Degrees.
func (h *head) degree(k float64, parity, order int) (spectrum.Bar, graded.Grade) {
	const far = 1 << 20 // past every head, where only the parity of a degree matters
	degree := int(min(k, float64(far+parity)))
	bar := spectrum.Bar{Lower: math.Inf(-1), Estimate: math.NaN(), Mult: sphere.Harmonics(h.dim-1, k)}
	switch {
	case bar.Mult == 0:
		return spectrum.ZeroBar(0), graded.Proved
	case degree >= len(h.caps):
		bar.Upper = h.bound(degree, order)
	case order >= len(h.resolved[degree]):
		bar.Upper = h.caps[degree]
	default:
		bar = h.resolved[degree][order]
	}
	return bar, graded.Numerical
}
