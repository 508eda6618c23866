package round

import (
	"iter"
	"math"
	"runtime"
	"slices"
	"sort"

	"github.com/entroscope/entroscope/compute/linalg"
)

// samples are the log axes of some degrees, in ascending order of degree. Each ln a(k,n) is smooth in k, except where
// two terms of a sum change places, so the other degrees are interpolated.
type samples struct {
	degrees []int
	rows    [][]float64
}

// stencil is the number of samples that an interpolated value rests on.
const stencil = 6

// sampleDegrees fills in the table's degrees from 0, and solves only some. Those differ from one size to the next,
// so that the comparison of two tables is a second check on the interpolation.
func (t *table) sampleDegrees(size, last int, solve func(k int) ([]float64, error)) error {
	var s samples
	solved := map[int][]float64{}
	// add samples the first of the degrees. Any spare cores solve those that follow, which will probably be wanted next.
	add := func(degrees iter.Seq[int]) error {
		var batch []int
		for k := range degrees {
			if _, done := solved[k]; done && batch == nil {
				s.insert(k, solved[k])
				return nil
			} else if !done {
				batch = append(batch, k)
			}
			if len(batch) == runtime.GOMAXPROCS(0) {
				break
			}
		}
		rows := make([][]float64, len(batch))
		err := linalg.Each(len(batch), func(i int) (err error) {
			rows[i], err = solve(batch[i])
			return err
		})
		for i, k := range batch {
			solved[k] = rows[i]
		}
		s.insert(batch[0], rows[0])
		return err
	}
	// Small matrices are so quick that more of their degrees are solved before the gaps start to grow.
	var planned []int
	growth, dense := 1/math.Sqrt(float64(size)/3), 1500/size
	for k := 0; k <= last; k += max(1, int(growth*float64(k-dense))) {
		planned = append(planned, k)
	}
	for i, k := range planned {
		if err := add(slices.Values(planned[i:])); err != nil {
			return err
		}
		// A degree that starts below the last axes of degree 0 is as far from resolved as they are.
		if first := s.rows[0]; k > size && s.rows[len(s.rows)-1][0] < first[len(first)*7/8] {
			break
		}
	}
	// Gaps in which interpolation is in doubt are halved, the lowest first, until the number of samples has doubled.
	most, deepest := 2*len(s.degrees), s.rows[0][len(s.rows[0])/3]
	for i := 1; i < len(s.degrees) && len(s.degrees) < most; i++ {
		if !s.needsHalving(i, deepest) {
			continue
		}
		if err := add(s.middlesFrom(i, deepest)); err != nil {
			return err
		}
		i--
	}
	for k := range s.degrees[len(s.degrees)-1] + 1 {
		row, doubts := s.withDoubts(k)
		t.logAxes, t.doubts = append(t.logAxes, row), append(t.doubts, doubts)
	}
	return nil
}

// withDoubts returns the row of a degree and, unless it was solved, the error of each entry. That is read from two
// smaller stencils, as one may agree by chance.
func (s samples) withDoubts(k int) (row, doubts []float64) {
	row = s.at(k, stencil)
	if _, sampled := slices.BinarySearch(s.degrees, k); sampled {
		return row, nil
	}
	const gain = 10 // about what a further point gains
	rough, rougher := s.at(k, stencil-1), s.at(k, stencil-2)
	for n, value := range row[:min(len(row), len(rough), len(rougher))] {
		doubts = append(doubts, math.Abs(value-rough[n])+math.Abs(value-rougher[n])/gain)
	}
	return row[:len(doubts)], doubts
}

func (s *samples) insert(k int, row []float64) {
	at, _ := slices.BinarySearch(s.degrees, k)
	s.degrees, s.rows = slices.Insert(s.degrees, at, k), slices.Insert(s.rows, at, row)
}

// middle is the degree halfway across the gap before the i-th sample.
func (s samples) middle(i int) int { return (s.degrees[i-1] + s.degrees[i]) / 2 }

// needsHalving reports whether the gap before the i-th sample is interpolated badly, above the deepest axis of interest.
func (s samples) needsHalving(i int, deepest float64) bool {
	row, doubts := s.withDoubts(s.middle(i))
	for n, doubt := range doubts {
		if row[n] > deepest && doubt > mostError/5 {
			return true
		}
	}
	return false
}

// middlesFrom lists the middles of the gaps that need halving, from the one before the i-th sample on.
func (s samples) middlesFrom(i int, deepest float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for j := i; j < len(s.degrees); j++ {
			if s.needsHalving(j, deepest) && !yield(s.middle(j)) {
				return
			}
		}
	}
}

// at interpolates the row of a degree from so many samples.
func (s samples) at(k, points int) []float64 {
	after, sampled := slices.BinarySearch(s.degrees, k)
	if sampled {
		return s.rows[after]
	}
	var weights []float64
	row, end := make([]float64, 0, len(s.rows[after])), 0
	for n := range s.rows[after] {
		// The stencil moves to the left where the rows to its right have ended.
		reach := after + sort.Search(min(points/2, len(s.rows)-after), func(i int) bool { return len(s.rows[after+i]) <= n })
		first := max(0, reach-points)
		if slices.ContainsFunc(s.rows[first:reach], func(row []float64) bool { return len(row) <= n }) {
			break
		}
		if reach != end {
			end, weights = reach, lagrange(s.degrees[first:reach], k)
		}
		value := 0.0
		for i, weight := range weights {
			value += weight * s.rows[first+i][n]
		}
		row = append(row, value)
	}
	return row
}

// lagrange returns the weights that interpolate at x from values at the nodes.
func lagrange(nodes []int, x int) []float64 {
	weights := make([]float64, len(nodes))
	for i, node := range nodes {
		weights[i] = 1
		for _, other := range nodes {
			if other != node {
				weights[i] *= float64(x-other) / float64(node-other)
			}
		}
	}
	return weights
}
