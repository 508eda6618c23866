package galerkin

import (
	"math"

	"github.com/entroscope/entroscope/compute/linalg"
)

// A node is a point of a product of rules, for the difference x − y. That has the density 1 − u/2 on each axis.
type node struct {
	square, weight, density float64
	lags                    [len(index{})]float64
}

// along extends each node by every node of the rule for one more axis.
func (p Radial) along(axis int, r rule, from []node) []node {
	to := make([]node, 0, len(from)*len(r.Nodes))
	for _, l := range from {
		for q, u := range r.Nodes {
			step, weight := u*p.Widths[axis]/2, r.Weights[q]
			l.lags[axis] = step
			to = append(to, node{l.square + step*step, l.weight * weight, l.density * weight * (1 - u/2), l.lags})
		}
	}
	return to
}

// sample evaluates the profile on the product of the rules, a line along the last axis at a time. It integrates the profile's
// square and its size, and returns the first n moments of each line, as rule.moments lays them out.
func (p Radial) sample(rules []rule, n int) (*Ritz, []float64) {
	last, lines := len(rules)-1, []node{{weight: 1, density: 1}}
	points := p.along(last, rules[last], lines)
	for axis := range last {
		lines = p.along(axis, rules[axis], lines)
	}
	alike := p.alike(lines)
	// A batch stays in the cache. There are enough for the cores, and each repays tabulating the polynomials.
	linesAtOnce := min(256, max(32, len(alike)/8))
	moments, sums := make([]float64, n*len(lines)), make([][2]float64, len(lines))
	linalg.Parallel((len(alike)+linesAtOnce-1)/linesAtOnce, func(batch int) {
		groups := alike[batch*linesAtOnce : min(len(alike), (batch+1)*linesAtOnce)]
		values := make([]float64, len(groups)*len(points))
		for g, group := range groups {
			row, squares, size := values[g*len(points):][:len(points)], 0.0, 0.0
			p.fillLine(row, lines[group[0]], points)
			for q, v := range row {
				squares, size = squares+v*v*points[q].density, size+math.Abs(v)*points[q].weight
			}
			for _, i := range group {
				sums[i] = [2]float64{squares * lines[i].density, size * lines[i].weight}
			}
		}
		for at, moment := range rules[last].moments(values, n) {
			for _, i := range groups[at%len(groups)] {
				moments[at/len(groups)*len(lines)+i] = moment
			}
		}
	})
	r := &Ritz{Trace: p.OnAxis(0, 0)}
	for _, s := range sums {
		r.Squares, r.MostEigenvalue = r.Squares+s[0], r.MostEigenvalue+s[1] // the latter by Schur's test
	}
	return r, moments
}

// alike groups the lines that have the same values. With equal sides, each has a mirror image at the same distance.
func (p Radial) alike(lines []node) (groups [][]int) {
	places := make(map[float64]int, len(lines))
	for i, l := range lines {
		place, known := places[l.square]
		if !known || p.Lag != nil {
			place, groups = len(groups), append(groups, nil)
		}
		places[l.square], groups[place] = place, append(groups[place], i)
	}
	return groups
}

func (p Radial) fillLine(row []float64, line node, points []node) {
	if p.Lag == nil {
		for q := range points {
			row[q] = p.Profile(math.Sqrt(line.square + points[q].square))
		}
		return
	}
	last, lags := len(p.Widths)-1, line.lags
	for q := range points {
		lags[last] = points[q].lags[last]
		row[q] = p.Lag(lags[:last+1])
	}
}
