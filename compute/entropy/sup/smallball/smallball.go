// Package smallball bounds from below the probability that the Gaussian process X of a kernel stays near zero.
//
// Write X = Σ gᵢeᵢ for an orthonormal basis of the RKHS, and call its law P. A method chooses factors 0 < uᵢ ≤ 1, which
// give the shrunk law Q of Σ √uᵢ·gᵢeᵢ. Under Q the process stays within some T with probability at least e^−q.
// Hölder's inequality carries that back to P, as a pair (φ, T) with −ln P(sup|X| ≤ T) ≤ φ.
//
// Pairs do not depend on ε, so they are tabulated once. To add a method, write it in a file of its own and list it below.
package smallball

import (
	"slices"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/sup/chain"
	"github.com/entroscope/entroscope/compute/entropy/sup/pointwise"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A method is one way to choose shrunk laws.
type method struct {
	name    string
	applies func(c *bound.Class) bool
	// add records its pairs, from large T down to where they are deep enough for the class's least ε.
	add func(t *Table)
	// A method that builds on the tables of other classes lists those, and has join in place of add.
	others func(c *bound.Class) []*bound.Class
	join   func(t *Table, others []*Table)
	// last is set if it must beat the pairs of all the rest.
	last bool
	// pairsOnly is set if it records no law with one bound on the deviation everywhere, and so gives no Divergence.
	pairsOnly bool
}

func allMethods() []method {
	return []method{
		unshrunk, ownMeasure, pivotBasis, taylorBasis, translation, peakRatio, filtered, sheet,
		evenGrid, gridMeasure, productMeasure, gaussians, summands, restriction, blocks,
	}
}

// A Table holds what all the methods find for one class.
type Table struct {
	class *bound.Class
	Chain *chain.Chain
	// Pairs hold on the last net of the chain.
	Pairs []Pair
	// uniform lists the laws whose deviation is at most e^LogS on all of Ω.
	uniform []*Law
	// gridSuffices is set once one grid of the whole cube has gone deep enough.
	gridSuffices bool
	// lawsOnly is set for a table that serves Divergences, and so leaves out some pairs.
	lawsOnly bool
}

// TableOf returns nil if Ω is neither finite nor has nets in the kernel's metric.
func TableOf(c *bound.Class) *Table {
	return bound.Once(c, "small balls", func(c *bound.Class) *Table { return newTable(c, allMethods()) })
}

func newTable(c *bound.Class, methods []method) *Table { return (&Table{class: c}).filledBy(methods) }

// filledBy returns nil where TableOf does.
func (t *Table) filledBy(methods []method) *Table {
	c := t.class
	t.Chain = chain.Of(c)
	if finite := pointwise.FiniteOf(c); finite != nil {
		t.Chain = chain.Single(finite.Points)
	}
	if t.Chain == nil {
		return nil
	}
	methods = slices.DeleteFunc(slices.Clone(methods), func(m method) bool { return t.lawsOnly && m.pairsOnly })
	applying := func(last bool) (jobs []func(*Table)) {
		for _, m := range methods {
			if m.add != nil && m.last == last && c.Ctx.Err() == nil && m.applies(c) {
				jobs = append(jobs, m.add)
			}
		}
		return jobs
	}
	others := make([][]*Table, len(methods))
	linalg.Together(func() { t.addAtOnce(applying(false)) }, func() {
		for i, m := range methods {
			if m.others != nil && m.applies(c) {
				others[i] = t.tablesOf(m.others(c))
			}
		}
	})
	for i, tables := range others {
		if len(tables) > 0 && !slices.Contains(tables, nil) && c.Ctx.Err() == nil {
			methods[i].join(t, tables)
		}
	}
	for _, add := range applying(true) {
		add(t)
	}
	return t
}

// addAtOnce gives each job an empty table of its own, and takes in their results in order, so that timing changes nothing.
func (t *Table) addAtOnce(jobs []func(*Table)) {
	parts := make([]Table, len(jobs))
	linalg.Parallel(len(jobs), func(i int) {
		parts[i] = Table{class: t.class, Chain: t.Chain, lawsOnly: t.lawsOnly}
		jobs[i](&parts[i])
	})
	pairs := [][]Pair{t.Pairs}
	for _, part := range parts {
		pairs, t.uniform, t.gridSuffices = append(pairs, part.Pairs), append(t.uniform, part.uniform...), t.gridSuffices || part.gridSuffices
	}
	t.Pairs = slices.Concat(pairs...)
}

// tablesOf fills a table like this one for each of some other classes.
func (t *Table) tablesOf(classes []*bound.Class) []*Table {
	tables := make([]*Table, len(classes))
	linalg.Parallel(len(classes), func(i int) { tables[i] = (&Table{class: classes[i], lawsOnly: t.lawsOnly}).filledBy(allMethods()) })
	return tables
}

// Everywhere returns pairs that hold on all of Ω, and so bound the small-ball probability itself.
// The table reaches down to where T/√φ is below the class's least ε.
func (t *Table) Everywhere() []Pair {
	beyond, pairs := t.Chain.Beyond(t.class), slices.Clone(t.Pairs)
	for i := range pairs {
		if p := &pairs[i]; !p.everywhere { // by Šidák's inequality, the chances multiply
			p.Exponent, p.LogT = p.Exponent+beyond.Q, numeric.LogAdd(p.LogT, beyond.LogT)
		}
	}
	return pairs
}

// LogLeastShare is the least ln(δ′/ε) that the covering lemma tries, and so how far below the least ε
// the pairs must reach. The best is near −ln H, and this one costs about 0.01%.
const LogLeastShare = -10

func isFinite(c *bound.Class) bool { return pointwise.FiniteOf(c) != nil }
