package gaussians

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// bounds are all that the majorant and the projections say of the kernel.
type bounds struct {
	// tails encloses R(N) itself, and heads R(N) less the trace. Each has a small relative error,
	// so the first is sharp where most of the trace is among the first N, and the second where little is.
	tails, heads tailSums
	// pivots is a staircase whose first N axes have a product no larger than the true one, for every N.
	pivots *spectrum.Steps
	grade  graded.Grade
}

// sumsOf turns a majorant of the rule into the lower sides of the kernel's tail sums, with and without the trace.
func (s *solver) sumsOf(m majorant) (tails, heads polyline) {
	n := len(m.values)
	tails, heads = polyline{make([]point, n+1), make([]float64, n)}, polyline{make([]point, n+1), make([]float64, n)}
	heads.corners[0].value = -s.above * s.omitted
	for i, value := range m.values {
		tails.falls[i], heads.falls[i] = s.below*value, s.above*value
		before := heads.corners[i]
		heads.corners[i+1] = point{m.ends[i], before.value - heads.falls[i]*(m.ends[i]-before.rank)}
		tails.corners[i+1].rank = m.ends[i]
	}
	for i, fall := range slices.Backward(tails.falls) {
		tails.corners[i].value = tails.corners[i+1].value + fall*(tails.corners[i+1].rank-tails.corners[i].rank)
	}
	return tails, heads
}

func (s *solver) boundsOf(sum majorant, projections []projection) bounds {
	trace := s.omitted + s.faintWeight
	for _, g := range s.terms {
		trace += g.Weight
	}
	tails, heads, determinants := []point{{0, s.above * trace}}, []point{{}}, []point{{}}
	for _, p := range projections {
		left := make([]float64, len(p.traces)+1)
		left[len(p.traces)] = p.beyond + s.omitted
		for bin, trace := range slices.Backward(p.traces) {
			left[bin] = left[bin+1] + trace
		}
		var rank, held, logProduct float64
		for bin, size := range p.sizes {
			if size == 0 {
				continue
			}
			rank, held, logProduct = rank+size, held+p.traces[bin], logProduct+size*(p.logPivots[bin]+math.Log(s.below))/2
			if !(rank < mostRank) {
				break
			}
			tails, heads = append(tails, point{rank, s.above * left[bin+1]}), append(heads, point{rank, -s.below * held})
			if !math.IsInf(logProduct, -1) {
				determinants = append(determinants, point{rank, -logProduct})
			}
		}
	}
	b := bounds{grade: s.grade}
	b.tails.lower, b.heads.lower = s.sumsOf(sum)
	b.tails.upper, b.heads.upper = lowerHull(tails).toLeast(), lowerHull(heads)
	b.pivots = lowerHull(determinants).steps(func(fall float64) float64 { return fall }, nil, s.grade)
	return b
}

// bars encloses single eigenvalues: the first few one by one, and the rest in groups. It also returns their number.
func (b bounds) bars(sum majorant, last float64) ([]spectrum.Bar, float64) {
	const growth = 0.01 // the size of a group relative to its index, which is well within the width of its bar
	var bars []spectrum.Bar
	count, most := 0.0, math.Inf(1)
	for count < last {
		size := max(1, math.Floor(growth*count))
		most = min(most, b.tails.mostEigenvalue(count+1), b.heads.mostEigenvalue(count+1))
		count += size
		least := max(b.tails.leastEigenvalue(count), b.heads.leastEigenvalue(count))
		bars = append(bars, spectrum.Bar{Lower: logRoot(least), Estimate: logRoot(sum.at(count - size/2)), Upper: logRoot(most), Mult: size})
	}
	lower := math.Inf(-1)
	for i, bar := range slices.Backward(bars) {
		lower = max(lower, bar.Lower)
		bars[i] = spectrum.BarBetween(lower, max(lower, min(bar.Upper, bar.Estimate)), bar.Upper, bar.Mult)
	}
	return bars, count
}

// enclose returns the spectrum. Its volumes are sharp down to the axis whose log is given.
func (b bounds) enclose(sum majorant, logLeast float64) *spectrum.Spectrum {
	lastCorner := func(p polyline) point { return p.corners[len(p.corners)-1] }
	bars, count := b.bars(sum, max(1, lastCorner(b.heads.upper).rank))
	rest := spectrum.Remainder{LogAxis: math.Inf(1), LogTrace: math.Log(b.tails.upper.at(count)), Grade: b.grade}
	s := spectrum.Enclose(bars, rest.Tails(), b.grade)
	s.Lower = lowerSteps{s.Lower, b.pivots, b.tails.lower}
	s.Upper = upperSteps{s.Upper, b.volumeTable(bars[0].Upper, logLeast), b.tails.upper}
	// The trace that the projections leave counts as eigenvalues so small that any h is linear there.
	const linearDepth = 20
	left := spectrum.Remainder{LogAxis: logLeast - linearDepth, LogTrace: math.Log(b.tails.upper.conjugate(0)), Grade: b.grade}
	s.Concave = &spectrum.ConcaveSums{Lower: b.tails.lower.steps(logRoot, nil, b.grade), Upper: b.tails.upper.steps(logRoot, left, b.grade)}
	return s
}

// lowerSteps is a lower staircase whose sums are known better than its single axes.
type lowerSteps struct {
	spectrum.Staircase
	pivots *spectrum.Steps
	tails  polyline
}

func (s lowerSteps) Volume(logRho float64) float64 {
	return max(s.Staircase.Volume(logRho), s.pivots.Volume(logRho))
}

func (s lowerSteps) LogTail(n float64) float64 {
	return max(s.Staircase.LogTail(n), math.Log(s.tails.at(n)))
}

// upperSteps is the same from above.
type upperSteps struct {
	spectrum.Staircase
	volumes volumeTable
	tails   polyline
}

func (s upperSteps) Volume(logRho float64) float64 {
	return min(s.Staircase.Volume(logRho), s.volumes.at(logRho))
}

func (s upperSteps) LogTail(n float64) float64 {
	return min(s.Staircase.LogTail(n), math.Log(s.tails.at(n)))
}

// A volumeTable holds upper bounds on V at even steps of ln ρ, from the largest axis down.
// As V is convex in ln ρ, its chords are bounds too.
type volumeTable struct {
	logTop  float64
	volumes []float64
}

// volumeStep makes a chord exceed V by under 0.1%, unless it spans a cluster.
const volumeStep = 0.02

func (b bounds) volumeTable(logTop, logLeast float64) volumeTable {
	const further = 3 // in ln ρ. The bound soon widens there, but less than the sum over the bars.
	table, byTails, byHeads := volumeTable{logTop, []float64{0}}, b.tails.mostVolume(), b.heads.mostVolume()
	for i := 1.0; logTop-i*volumeStep > logLeast-further; i++ {
		logRho := logTop - i*volumeStep
		table.volumes = append(table.volumes, min(byTails(logRho), byHeads(logRho)))
	}
	for i := len(table.volumes) - 2; i >= 0; i-- {
		table.volumes[i] = min(table.volumes[i], table.volumes[i+1])
	}
	return table
}

func (t volumeTable) at(logRho float64) float64 {
	i, share := math.Modf(max(0, t.logTop-logRho) / volumeStep)
	if !(i+1 < float64(len(t.volumes))) {
		return math.Inf(1)
	}
	return (1-share)*t.volumes[int(i)] + share*t.volumes[int(i)+1]
}
