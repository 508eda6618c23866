package learning

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
)

// partitions lists every dyadic partition of a cell, to the given depth.
func partitions(from, to float64, depth int) [][]Cell {
	all := [][]Cell{{{From: from, To: to}}}
	if depth == 0 {
		return all
	}
	for _, left := range partitions(from, (from+to)/2, depth-1) {
		for _, right := range partitions((from+to)/2, to, depth-1) {
			all = append(all, slices.Concat(left, right))
		}
	}
	return all
}

// The whole sum is a double series, as there are Catalan(m − 1) partitions into m cells.
func TestKraftSumIsAtMostOne(t *testing.T) {
	counts := map[int]float64{}
	for _, cells := range partitions(0, 1, 4) {
		counts[len(cells)]++
	}
	sum, cells := 0.0, make([]Cell, 20000)
	for m, logCatalan := 1, 0.0; m <= len(cells); m++ {
		if m <= 5 {
			near(t, "the number of partitions", math.Exp(logCatalan), counts[m], 1e-12)
		}
		for bits := 1; bits <= 40; bits++ {
			sum += math.Exp(logCatalan + math.Ln2*(float64(bits*m)-Histogram{bits, cells[:m]}.CodeLength()))
		}
		logCatalan += math.Log(float64(2*(2*m-1)) / float64(m+1))
	}
	if sum > 1 || sum < 0.99 { // the series has a tail of 1/√(πm)
		t.Errorf("the Kraft sum is %v", sum)
	}
}

// The reference tries every partition to depth 3, every number of bits to 7, and every value on each cell.
func TestMinimiseAgainstExhaustiveSearch(t *testing.T) {
	compared := 0
	for seed := range 12 {
		e := Experiment{Target: Targets()[seed%3], Noise: 0.3}
		o, class := NewObservations(60), Class{e.Range(), 0.003 * float64(1+seed/3)}
		e.Simulate(o, seed, 0)
		least := math.Inf(1)
		for _, cells := range partitions(0, 1, 3) {
			for bits := 1; bits <= 7; bits++ {
				cost := class.Price * Histogram{bits, cells}.CodeLength()
				for _, c := range cells {
					cost += leastLoss(o, c, class.Range, bits)
				}
				least = min(least, cost)
			}
		}
		fit, cost := class.Minimise(o.Moments)
		near(t, "the cost of the fit", Moments(o.Moments).Loss(fit)+class.Price*fit.CodeLength(), cost, 1e-12)
		if deep := slices.ContainsFunc(fit.Cells, func(c Cell) bool { return c.To-c.From < 0.125 }); !deep {
			compared++
			near(t, "the least cost", cost, least, 1e-12)
		} else if cost > least {
			t.Errorf("seed %d: %g is above the search's %g", seed, cost, least)
		}
	}
	if compared < 6 {
		t.Errorf("only %d fits were within the search", compared)
	}
}

func leastLoss(o *Observations, c Cell, b float64, bits int) float64 {
	least := math.Inf(1)
	for level := range 1 << bits {
		value, loss := b*((float64(level)+0.5)/float64(int(1)<<bits)-0.5), 0.0
		for i, x := range o.X {
			if c.From <= x && x < c.To {
				loss += (o.Y(i) - value) * (o.Y(i) - value) / float64(len(o.X))
			}
		}
		least = min(least, loss)
	}
	return least
}

func TestTargetsStayInRangeAndMatchQuadrature(t *testing.T) {
	for _, target := range Targets() {
		for x := 0.0; x <= 1; x += 1.0 / 1024 {
			if math.Abs(target.At(x)) > 1 {
				t.Errorf("%s is %g at %g", target.ID, target.At(x), x)
			}
		}
		integral := func(f func(float64) float64) float64 {
			return quad.Fixed(f, 0.125, kink, 400, nil, 0) + quad.Fixed(f, kink, 0.75, 400, nil, 0)
		}
		_, sum, squares := target.Moments(0.125, 0.75)
		near(t, target.ID, sum, integral(target.At), 1e-6)
		near(t, target.ID+" squared", squares, integral(func(x float64) float64 { return target.At(x) * target.At(x) }), 1e-6)
	}
}

func TestMeasuredRiskIsUnderItsBound(t *testing.T) {
	for _, target := range Targets() {
		for _, e := range []Experiment{{target, 0, 0.4}, {target, 0.25, 0.1}, {target, 1, 0.9}} {
			first := 0.0
			for _, n := range []int{10, 1000, 50000} {
				m, err := e.Measure(t.Context(), n, 8, 1)
				if err != nil || !(m.Risk < e.Bound(n)) {
					t.Errorf("%s, n = %d: the risk is %g and the bound %g (%v)", target.ID, n, m.Risk, e.Bound(n), err)
				}
				near(t, "its two parts", m.Approximation+m.Estimation, m.Risk, 1e-9)
				if n == 10 {
					first = m.Risk
				} else if n == 50000 && m.Risk > first/5 {
					t.Errorf("%s: the risk only fell from %g to %g", target.ID, first, m.Risk)
				}
			}
		}
	}
}

func TestObservationsAreCountedInCellsOfEveryWidth(t *testing.T) {
	for _, n := range []int{10, 3000} {
		o := NewObservations(n)
		for repeat := range 2 { // the second overwrites the first
			Experiment{Target: Targets()[0], Noise: 1, Alpha: 0.4}.Simulate(o, 1, repeat)
			for i := range 1025 {
				x := float64(i) / 1024
				if want, _ := slices.BinarySearch(o.X, x); o.before(x) != want {
					t.Fatalf("%d of %d pairs are before %v, want %d", o.before(x), n, x, want)
				}
			}
		}
	}
}
