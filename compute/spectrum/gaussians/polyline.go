package gaussians

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A point is a value at a rank.
type point struct{ rank, value float64 }

// A polyline is a convex, piecewise linear function of the rank, from 0 on. It is constant past its last corner.
type polyline struct {
	corners []point
	falls   []float64 // minus the slope after each corner but the last
}

// lowerHull is the largest convex function that is below all the points, one of which is at the rank 0.
// If the points are above some convex function, so is the hull, as far as it goes.
func lowerHull(points []point) polyline {
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.value, b.value)) })
	points = slices.CompactFunc(points, func(a, b point) bool { return a.rank == b.rank })
	hull := polyline{corners: []point{points[0]}}
	for _, p := range points[1:] {
		for {
			last := len(hull.falls)
			fall := (hull.corners[last].value - p.value) / (p.rank - hull.corners[last].rank)
			if last == 0 || fall < hull.falls[last-1] {
				hull.corners, hull.falls = append(hull.corners, p), append(hull.falls, fall)
				break
			}
			hull.corners, hull.falls = hull.corners[:last], hull.falls[:last-1]
		}
	}
	return hull
}

// toLeast ends the line at its least value. It stays above any function that it was above, and that never rises.
func (p polyline) toLeast() polyline {
	n := sort.Search(len(p.falls), func(i int) bool { return p.falls[i] < 0 })
	return polyline{p.corners[:n+1], p.falls[:n]}
}

// after is the place of the first corner past the rank.
func (p polyline) after(rank float64) int {
	return sort.Search(len(p.corners), func(i int) bool { return p.corners[i].rank > rank })
}

func (p polyline) at(rank float64) float64 {
	i := p.after(rank)
	if i == len(p.corners) {
		return p.corners[i-1].value
	}
	left, right := p.corners[i-1], p.corners[i]
	width := right.rank - left.rank
	return left.value*((right.rank-rank)/width) + right.value*((rank-left.rank)/width)
}

// conjugate is the least of N·level + p(N) over all ranks N. For the tail sums of a sequence, that is Σ min(λᵢ, level).
func (p polyline) conjugate(level float64) float64 {
	best := p.corners[sort.Search(len(p.falls), func(i int) bool { return p.falls[i] <= level })]
	return best.rank*level + best.value
}

// steps is the staircase whose log axes are the given function of the falls.
func (p polyline) steps(logAxis func(fall float64) float64, tail spectrum.Tail, grade graded.Grade) *spectrum.Steps {
	levels := make([]spectrum.Level, len(p.falls))
	for i, fall := range p.falls {
		levels[i] = spectrum.Level{LogAxis: logAxis(fall), Mult: p.corners[i+1].rank - p.corners[i].rank}
	}
	return spectrum.NewSteps(levels, tail, grade)
}

// logRoot is the log axis of an eigenvalue.
func logRoot(lambda float64) float64 { return math.Log(max(lambda, 0)) / 2 }

// tailSums encloses R(N) + c, where R(N) is the sum of the eigenvalues past the first N, and the constant c need not be known.
type tailSums struct{ lower, upper polyline }

// leastEigenvalue bounds λᵢ from below by the mean of the eigenvalues from it up to some corner of the upper side.
func (t tailSums) leastEigenvalue(i float64) float64 {
	from := t.lower.at(i - 1)
	return peakOf(t.upper.corners[t.upper.after(i-1):], func(p point) float64 { return (from - p.value) / (p.rank - (i - 1)) })
}

// mostEigenvalue bounds λᵢ from above by the mean of the eigenvalues from some corner of the upper side up to it.
func (t tailSums) mostEigenvalue(i float64) float64 {
	to, before := t.lower.at(i), min(i-1, math.Nextafter(i, 0))
	return -peakOf(t.upper.corners[:t.upper.after(before)], func(p point) float64 { return (to - p.value) / (i - p.rank) })
}

// peakOf is the largest value on the points of a function that rises and then falls, or −∞ if there are no points.
func peakOf(points []point, f func(point) float64) float64 {
	if len(points) == 0 {
		return math.Inf(-1)
	}
	return f(points[sort.Search(len(points)-1, func(i int) bool { return f(points[i+1]) <= f(points[i]) })])
}

// mostVolume returns an upper bound on V as a function of ln ρ.
//
// Let τ = ρ², τ ≤ b ≤ eτ and a = b·(1 − ln(b/τ)). Then ln₊(λ/τ) ≤ h(λ) − min(λ, a)/b,
// where h(λ) is λ/b up to b and 1 + ln(λ/b) beyond. Both parts are concave,
// so the sum of the first is bounded by the upper side, and that of the second by the lower.
func (t tailSums) mostVolume() func(logRho float64) float64 {
	const trials = 8 // values of b; the bound is flat near the best
	slopes := t.upper.steps(logRoot, nil, graded.None)
	return func(logRho float64) float64 {
		least := math.Inf(1)
		for trial := range trials {
			logRatio := float64(trial) / trials
			b := math.Exp(2*logRho + logRatio)
			least = min(least, slopes.Volume(logRho+logRatio/2)+(t.upper.conjugate(b)-t.lower.conjugate(b*(1-logRatio)))/(2*b))
		}
		return least
	}
}
