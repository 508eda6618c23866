package sup

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/sup/chain"
	"github.com/entroscope/entroscope/compute/entropy/sup/smallball"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// SmallBalls bounds −ln P(sup|X| ≤ T) for the kernel's Gaussian process, as a function of ln T, with the work that bounds the entropy.
// Anderson and Information are lower bounds, and Shrinking is an upper bound.
type SmallBalls struct{ Anderson, Information, Shrinking bound.Func }

// SmallBallsOf takes the least ln T that will be asked. The class's least ε should be about T/√φ there.
func SmallBallsOf(c *bound.Class, logLeastT float64) (s SmallBalls) {
	c = deepened(c)
	linalg.Together(
		func() { s.Shrinking = shrinkingBound(c) },
		func() { s.Information = informationBound(c, logLeastT) },
		func() { s.Anderson = andersonBound(c, logLeastT) },
	)
	return s
}

// A pivotMean says that some m points have pivots whose geometric mean is at least e^logPivot.
type pivotMean struct{ m, logPivot float64 }

// pivotMean undoes the form of the bound that a search has chosen at ε.
func (p packing) pivotMean(logEps float64) pivotMean {
	if p.k > 0 {
		return pivotMean{p.m, logEps + math.Ln2 + math.Log(p.k)/2}
	}
	return pivotMean{p.m, (p.h - byVolume(p.m, 0, logEps).h) / p.m}
}

// andersonBound is −m·ln erf(T/p√2). It gathers the points that the entropy's searches choose, at ever smaller ε.
func andersonBound(c *bound.Class, logLeastT float64) bound.Func {
	const (
		firstStep = 0.05 // in ln ε. The bound is flat in the number of points.
		growth    = 1.005
		// The best least pivot is near T. A search at ε takes the pivots down to about ε√m, or to 2ε√k.
		logLeastShare = -1
	)
	var sets []pivotMean
	for _, best := range pointSearches(c) {
		for logEps, step := c.Model.LogD, firstStep; logEps > c.LogLeast+2*logLeastShare && c.Ctx.Err() == nil; step *= growth {
			p := best(logEps)
			if p.m >= 1 && p.h > math.Inf(-1) && p.h < math.Inf(1) {
				sets = append(sets, p.pivotMean(logEps))
				if logEps+math.Log(cmp.Or(p.k, p.m))/2 < logLeastT+logLeastShare {
					break
				}
			}
			logEps -= step
		}
	}
	// Only sets with more points than all that have larger pivots can be the best.
	slices.SortFunc(sets, func(a, b pivotMean) int { return cmp.Compare(b.logPivot, a.logPivot) })
	most := 0.0
	sets = slices.DeleteFunc(sets, func(s pivotMean) bool {
		fewer := s.m <= most
		most = max(most, s.m)
		return fewer
	})
	return func(logT float64) graded.Value {
		best := 0.0
		for _, s := range sets {
			if phi := s.m * minusLogWithin(logT-s.logPivot); phi < math.Inf(1) {
				best = max(best, phi)
			}
		}
		return graded.Of(best*(1-bound.TieMargin), c.Model.Grade)
	}
}

// minusLogWithin is −ln P(|g| ≤ z) for a standard normal g.
func minusLogWithin(logZ float64) float64 {
	if z := math.Exp(logZ) / math.Sqrt2; z < 1 {
		return -math.Log(math.Erf(z))
	}
	return -math.Log1p(-math.Erfc(math.Exp(logZ) / math.Sqrt2))
}

// informationBound is I − T²/πt² − ½ ln(1 + √(2I)) − 1, with I = I(t) for any probability measure on Ω.
func informationBound(c *bound.Class, logLeastT float64) bound.Func {
	const step = 0.1 // in ln t. That loses under 1%.
	type tangent struct {
		logT        float64
		information graded.Value
	}
	axes := lowerAxes(c)
	byMeasure := make([][]tangent, len(axes))
	linalg.Parallel(len(axes), func(i int) {
		at := informationBelow(axes[i])
		// As t²·I falls with t, the bound stays negative once it is.
		for logT := step * math.Ceil(c.Model.LogD/step); logT > spectrum.DeepestAxis && c.Ctx.Err() == nil; logT -= step {
			information := at(logT)
			if math.Log(math.Pi*information.Number) < 2*(logLeastT-logT) && logT < logLeastT {
				break
			}
			byMeasure[i] = append(byMeasure[i], tangent{logT, information})
		}
	})
	tangents := slices.Concat(byMeasure...)
	return func(logT float64) graded.Value {
		value := graded.Of(0, graded.Proved)
		for _, grade := range allGrades {
			best := 0.0
			for _, t := range tangents {
				if i := t.information.Number; t.information.Grade == grade && i > best {
					if gross := i - math.Exp(2*(logT-t.logT))/math.Pi - 1; gross > best {
						best = max(best, gross-math.Log1p(math.Sqrt(2*i))/2)
					}
				}
			}
			value = value.Greater(graded.Of(best, graded.Weakest(grade, c.Model.Grade)))
		}
		return value
	}
}

var allGrades = []graded.Grade{graded.Proved, graded.Numerical, graded.Extrapolated}

// shrinkingBound reads the pairs that hold on all of Ω. By the B-theorem, φ is convex in ln T, so their hull is a bound too.
func shrinkingBound(c *bound.Class) bound.Func {
	var pairs []smallball.Pair
	if table := smallball.TableOf(c); table != nil {
		pairs = slices.DeleteFunc(table.Everywhere(), func(p smallball.Pair) bool {
			return !(p.Exponent < math.Inf(1)) || math.IsInf(p.LogT, 0) || math.IsNaN(p.LogT)
		})
	}
	order := numeric.Tabulate(len(pairs), func(i int) *smallball.Pair { return &pairs[i] })
	slices.SortFunc(order, func(a, b *smallball.Pair) int {
		return cmp.Or(cmp.Compare(a.LogT, b.LogT), cmp.Compare(a.Exponent, b.Exponent))
	})
	hulls := numeric.Tabulate(len(allGrades), func(i int) (hull []chain.Event) {
		for _, p := range order {
			if n := len(hull); allGrades[i].StrongerThan(p.Grade) || n > 0 && p.Exponent >= hull[n-1].Q {
				continue
			}
			next := chain.Event{Q: p.Exponent, LogT: p.LogT}
			for n := len(hull); n > 1 && hull[n-1].Q >= chord(hull[n-2], next, hull[n-1].LogT); n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, next)
		}
		return hull
	})
	return func(logT float64) graded.Value {
		best := graded.Unbounded
		for i, hull := range hulls {
			switch next := sort.Search(len(hull), func(j int) bool { return hull[j].LogT > logT }); {
			case next == 0:
			case next == len(hull):
				best = best.Lesser(graded.Of(hull[next-1].Q, allGrades[i]))
			default:
				best = best.Lesser(graded.Of(chord(hull[next-1], hull[next], logT), allGrades[i]))
			}
		}
		return best
	}
}

func chord(left, right chain.Event, logT float64) float64 {
	width := right.LogT - left.LogT
	return left.Q*((right.LogT-logT)/width) + right.Q*((logT-left.LogT)/width)
}
