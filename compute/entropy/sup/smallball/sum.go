package smallball

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
)

// summands takes the process of a sum of kernels as the sum of independent processes, one for each term.
var summands = method{
	name:    "summands",
	applies: func(c *bound.Class) bool { return bound.SummandsOf(c) != nil },
	others: func(c *bound.Class) []*bound.Class {
		return numeric.Mapped(bound.SummandsOf(c), func(s bound.Summand) *bound.Class { return s.Class })
	},
	join: joinSummands,
}

func joinSummands(t *Table, tables []*Table) {
	var ofPairs, ofLaws []summand
	for i, s := range bound.SummandsOf(t.class) {
		ofPairs, ofLaws = append(ofPairs, tables[i].pairsAsSummand(s)), append(ofLaws, tables[i].lawsAsSummand(s))
	}
	t.addSumsOfPairs(ofPairs)
	t.addSumsOfLaws(ofLaws)
}

// A summand offers choices that each have a cost and a size, both of which add over the terms. An envelope of pairs whose T² is
// the size picks the choice that minimises cost + size/2δ². So sweeping δ visits the best sums, as a Lagrange multiplier does.
type summand struct {
	bound.Summand
	envelopes []Envelope
}

// pairsAsSummand takes φ for the cost and T for the size.
func (t *Table) pairsAsSummand(s bound.Summand) summand {
	pairs := t.Everywhere()
	for i := range pairs {
		pairs[i].LogT = (pairs[i].LogT + s.LogScale) / 2
	}
	return summand{s, Envelopes(pairs)}
}

// lawsAsSummand takes the variance for the size, among the laws with one bound on it over all of Ω.
func (t *Table) lawsAsSummand(s bound.Summand) summand {
	return summand{s, Envelopes(numeric.Tabulate(len(t.uniform), func(i int) Pair {
		law := t.uniform[i]
		return Pair{Exponent: law.costAt(usualP), LogT: law.LogS + s.LogScale, Grade: graded.Weakest(law.Grade, t.class.Model.Grade), Law: law}
	}))}
}

// costAt bounds the cost at p by that at the next exponent up. It is +∞ if there is none.
func (l *Law) costAt(p float64) float64 {
	if i := slices.IndexFunc(l.Costs, func(c Cost) bool { return c.P >= p }); i >= 0 {
		return l.Costs[i].Nats
	}
	return math.Inf(1)
}

// sweep visits, for each grade, the best choices of the terms from large sizes to small, with ln of the sum of their sizes.
func sweep(terms []summand, visit func(choices []Pair, logSize float64, grade graded.Grade)) {
	const step = 0.1 // in ln δ. The choices of one term are about this far apart.
	for _, grade := range []graded.Grade{graded.Proved, graded.Numerical, graded.Extrapolated} {
		envelopes, top, bottom, attained := make([]Envelope, len(terms)), math.Inf(-1), math.Inf(1), false
		for i, term := range terms {
			for _, e := range term.envelopes {
				if !grade.StrongerThan(e.Grade) {
					envelopes[i], attained = e, attained || e.Grade == grade
				}
			}
			for _, from := range envelopes[i].from {
				if !math.IsInf(from, 0) {
					top, bottom = max(top, from), min(bottom, from)
				}
			}
		}
		if !attained || slices.ContainsFunc(envelopes, func(e Envelope) bool { return e.pairs == nil }) {
			continue
		}
		before := math.Inf(1)
		for logDelta := top + step; logDelta > bottom-step; logDelta -= step {
			choices, logSize := make([]Pair, len(terms)), math.Inf(-1)
			for i, e := range envelopes {
				choices[i] = e.At(logDelta)
				logSize = numeric.LogAdd(logSize, math.Log(terms[i].Copies)+2*choices[i].LogT)
			}
			if logSize < before {
				visit(choices, logSize, grade)
			}
			before = logSize
		}
	}
}

// addSumsOfPairs lets each term stay within its own T. This is the best if one term decides, or if the terms see different axes.
func (t *Table) addSumsOfPairs(terms []summand) {
	sweep(terms, func(choices []Pair, logT float64, grade graded.Grade) {
		sum := Pair{LogT: logT, Grade: grade, everywhere: true}
		for i, p := range choices {
			sum.Exponent += terms[i].Copies * p.Exponent
		}
		t.Pairs = append(t.Pairs, sum)
	})
}

// addSumsOfLaws shrinks each term's law, so that the costs and the variances add, and takes one event for the sum.
func (t *Table) addSumsOfLaws(terms []summand) {
	sweep(terms, func(choices []Pair, logVariance float64, grade graded.Grade) {
		law := &Law{Grade: grade, Costs: costsBy(func(_ int, p float64) (sum float64) {
			for i, choice := range choices {
				sum += terms[i].Copies * choice.Law.costAt(p)
			}
			return sum
		})}
		for i, choice := range choices {
			if choice.Law.usual().Nats > 0 { // a law that is not shrunk has no modes
				law.modes += terms[i].Copies * choice.Law.modes
			}
		}
		t.addUniform(law, logVariance/2, t.Chain.Last())
	})
}
