package spectrum

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A Level is Mult equal semi-axes.
type Level struct{ LogAxis, Mult float64 }

// A Tail continues the head of a staircase: a Law, a Remainder or Unresolved.
// It follows the head, so it is cut down to the head's last axis where it is
// larger. A nil Tail is all zeros.
type Tail interface {
	// Under returns the tail, cut down to logTop, as a staircase of its own.
	Under(logTop float64) Staircase
}

// Steps is the Staircase made of a head of levels and a tail. Queries on the
// head take O(log n) time.
type Steps struct {
	logAxis []float64 // strictly decreasing
	mult    []float64
	ends    []float64        // the number of axes down to each level, inclusive
	volume  []float64        // V at each level
	size    float64          // the number of axes in the head
	logTail func() []float64 // ln Σ λ from each level on, tail included
	crowds  func() []crowd
	tail    Staircase
	grade   graded.Grade
	deeper  []gradeStep
}

type gradeStep struct {
	logRho float64
	grade  graded.Grade
}

// NewSteps returns the staircase with the given head, in any order, and tail.
// Levels that are zero or empty are left out. The grade is that of the head.
func NewSteps(head []Level, tail Tail, grade graded.Grade) *Steps {
	descending := func(a, b Level) int { return cmp.Compare(b.LogAxis, a.LogAxis) }
	if !slices.IsSortedFunc(head, descending) {
		head = slices.SortedFunc(slices.Values(head), descending)
	}
	s := &Steps{grade: grade, tail: zeros{math.Inf(-1)}}
	for _, column := range []*[]float64{&s.logAxis, &s.mult, &s.ends, &s.volume} {
		*column = make([]float64, 0, len(head))
	}
	for _, level := range head {
		if level.Mult > 0 && level.LogAxis > math.Inf(-1) {
			s.push(level)
		}
	}
	if tail != nil {
		s.tail = tail.Under(s.lastAxis())
	}
	s.logTail, s.crowds = sync.OnceValue(s.sumTails), sync.OnceValue(s.findCrowds)
	return s
}

func (s *Steps) push(level Level) {
	last, volume := len(s.logAxis)-1, 0.0
	if last >= 0 && s.logAxis[last] == level.LogAxis {
		s.size += level.Mult
		s.mult[last] += level.Mult
		s.ends[last] = s.size
		return
	}
	if last >= 0 {
		volume = s.volume[last] + s.size*(s.logAxis[last]-level.LogAxis)
	}
	s.size += level.Mult
	s.logAxis, s.mult = append(s.logAxis, level.LogAxis), append(s.mult, level.Mult)
	s.ends, s.volume = append(s.ends, s.size), append(s.volume, volume)
}

func (s *Steps) lastAxis() float64 {
	if len(s.logAxis) == 0 {
		return math.Inf(1)
	}
	return s.logAxis[len(s.logAxis)-1]
}

func (s *Steps) sumTails() []float64 {
	n := len(s.logAxis)
	sums := make([]float64, n+1)
	sums[n] = s.tail.LogTail(0)
	// The sum is kept in a unit that seldom changes, so that no logarithm has to wait for the one before.
	sum, logUnit := 1.0, sums[n]
	for k := n - 1; k >= 0; k-- {
		logLambda := 2 * s.logAxis[k]
		if logLambda > logUnit+1 || math.IsInf(s.mult[k], 1) {
			sum, logUnit = math.Exp(sums[k+1]-logLambda), logLambda
		}
		sum += s.mult[k] * math.Exp(logLambda-logUnit)
		sums[k] = logUnit + math.Log(sum)
	}
	return sums
}

// Size is the number of axes in the head.
func (s *Steps) Size() float64 { return s.size }

// Ends lists the index at which each level of the head ends.
func (s *Steps) Ends() []float64 { return slices.Clone(s.ends) }

// GradedBelow returns s with at least the given grade wherever ln ρ < logRho.
func (s *Steps) GradedBelow(logRho float64, grade graded.Grade) *Steps {
	t := *s
	t.deeper = append(slices.Clip(s.deeper), gradeStep{logRho, grade})
	return &t
}

// above is the number of levels of the head that exceed ρ.
func (s *Steps) above(logRho float64) int {
	return sort.Search(len(s.logAxis), func(k int) bool { return s.logAxis[k] <= logRho })
}

// Count implements Staircase.
func (s *Steps) Count(logRho float64) float64 {
	switch k := s.above(logRho); k {
	case len(s.logAxis):
		return s.size + s.tail.Count(logRho)
	case 0:
		return 0
	default:
		return s.ends[k-1]
	}
}

// Volume implements Staircase.
func (s *Steps) Volume(logRho float64) float64 {
	k, volume := s.above(logRho), 0.0
	if k > 0 {
		volume = s.volume[k-1] + s.ends[k-1]*(s.logAxis[k-1]-logRho)
	}
	if k == len(s.logAxis) {
		volume += s.tail.Volume(logRho)
	}
	return volume
}

// LogAxis implements Staircase.
func (s *Steps) LogAxis(i float64) float64 {
	i = max(i, 1)
	if i > s.size {
		return s.tail.LogAxis(i - s.size)
	}
	return s.logAxis[sort.SearchFloat64s(s.ends, i)]
}

// LogTail implements Staircase.
func (s *Steps) LogTail(n float64) float64 {
	if n >= s.size {
		return s.tail.LogTail(n - s.size)
	}
	k := sort.Search(len(s.ends), func(k int) bool { return s.ends[k] > n })
	return numeric.LogAdd(s.logTail()[k+1], math.Log(s.ends[k]-n)+2*s.logAxis[k])
}

// Levels implements Staircase.
func (s *Steps) Levels(n float64) iter.Seq2[float64, float64] {
	return func(yield func(float64, float64) bool) {
		before, crowds := 0.0, s.crowds()
		for k := 0; k < len(s.logAxis); k++ {
			if before >= n {
				return
			}
			if len(crowds) > 0 && crowds[0].first == k && s.ends[crowds[0].end-1] <= n {
				for _, node := range crowds[0].nodes {
					if !yield(node.LogAxis, node.Mult) {
						return
					}
				}
				k, crowds = crowds[0].end-1, crowds[1:]
			} else if !yield(s.logAxis[k], min(s.mult[k], n-before)) {
				return
			}
			before = s.ends[k]
		}
		if n > before {
			s.tail.Levels(n - before)(yield)
		}
	}
}

// Grade implements Staircase.
func (s *Steps) Grade(logRho float64) graded.Grade {
	grade := s.grade
	if logRho < s.lastAxis() {
		grade = graded.Weakest(grade, s.tail.Grade(logRho))
	}
	for _, step := range s.deeper {
		if logRho < step.logRho {
			grade = graded.Weakest(grade, step.grade)
		}
	}
	return grade
}
