package smallball

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/sup/chain"
	"github.com/entroscope/entroscope/compute/entropy/sup/newton"
	"github.com/entroscope/entroscope/compute/entropy/sup/pointwise"
	"github.com/entroscope/entroscope/compute/entropy/sup/suptest"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
)

// sample returns up to n of the pairs that are kept, evenly spaced. It fails if there are none.
func sample(t *testing.T, pairs []Pair, n int, keep func(Pair) bool) []Pair {
	t.Helper()
	kept := slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return !keep(p) })
	if len(kept) == 0 {
		t.Fatal("there are no pairs to check")
	}
	n = min(n, len(kept))
	return numeric.Tabulate(n, func(i int) Pair { return kept[(i+1)*len(kept)/n-1] })
}

// checkPair rebuilds a pair from the law's cost and the variances on its first net, each of which stands for so many
// copies. The package chain tests the later steps. The pair may be worse than the plain one by the given factor.
func checkPair(t *testing.T, what string, table *Table, p Pair, cost float64, variances []float64, copies, loss float64) {
	t.Helper()
	start := p.Event.Start
	e := chain.Event{LogT: start.LogT}
	for _, v := range variances {
		e.Q += copies * suptest.Within(math.Exp(start.LogT)/math.Sqrt(v))
	}
	e = table.Chain.Refine(e, start.Net, start.LogMu)
	suptest.Between(t, what+": cost", p.Cost.Nats, cost, 1-1e-6, loss)
	suptest.Between(t, what+": q", p.Event.Q, e.Q, 1-1e-6, 3)
	suptest.Between(t, what+": φ", p.Exponent, p.Cost.Nats+(1+1/p.Cost.P)*p.Event.Q, 1, 1)
	suptest.Between(t, what+": T", math.Exp(p.LogT), math.Exp(e.LogT), 1, 1)
}

// checkUniform is checkPair for a law with one bound on the variance, which it checks too.
func checkUniform(t *testing.T, what string, table *Table, p Pair, cost, variance, loss float64) {
	t.Helper()
	suptest.Between(t, what+": variance", math.Exp(2*p.Law.LogS), variance, 1-1e-4, loss)
	size := math.Exp(table.Chain.Levels[p.Event.Start.Net].LogSize)
	checkPair(t, what, table, p, cost, []float64{math.Exp(2 * p.Law.LogS)}, size, loss)
}

func plainCost(u, p float64) float64 {
	if math.IsInf(p, 1) {
		return math.Log(1/u) / 2
	}
	return math.Log(1/u)/2 - math.Log(1+p*(1-u))/(2*p)
}

func tauWithin(lo, hi float64) func(Pair) bool {
	return func(p Pair) bool {
		return p.Law.LogTau > math.Log(lo) && p.Law.LogTau < math.Log(hi) && p.Event.Start != chain.Start{}
	}
}

func TestUnshrunkAgainstItsStatement(t *testing.T) {
	table := newTable(suptest.Class(t, "fbm:hurst=0.25,hi=16", -3), []method{unshrunk})
	for _, p := range sample(t, table.Pairs, 40, func(p Pair) bool { return p.Event.Start != chain.Start{} }) {
		checkUniform(t, "unshrunk", table, p, 0, 4, 1)
	}
}

func TestOwnMeasureAgainstBrownianSums(t *testing.T) {
	table := newTable(suptest.Class(t, "brownian", -5), []method{ownMeasure})
	for _, p := range sample(t, table.Pairs, 23, tauWithin(2e-3, 0.1)) {
		tau2 := math.Exp(2 * p.Law.LogTau)
		u := func(lambda float64) float64 { return tau2 / (lambda + tau2) }
		if p.Law.Clipped {
			u = func(lambda float64) float64 { return min(1, tau2/lambda) }
		}
		cost := suptest.BrownianSum(func(lambda float64) float64 { return plainCost(u(lambda), p.Cost.P) }, 0)
		variance := suptest.BrownianSum(func(lambda float64) float64 { return 2 * lambda * u(lambda) }, 2)
		checkUniform(t, fmt.Sprintf("%+v", *p.Law), table, p, cost, variance, 1.06)
	}
}

func TestTranslationAgainstItsStatement(t *testing.T) {
	for spec, nodes := range map[string]int{"gaussian:sigma=3": 40, "gaussian:d=2": 12} {
		c := suptest.Class(t, spec, -5)
		c.Model.Extends = c.Domain.Dim() > 1 // so that each case takes one of the two forms
		lambda, _ := suptest.Nystrom(c, nodes)
		table := newTable(c, []method{translation})
		for _, p := range sample(t, table.Pairs, 8, tauWithin(1e-3, 0.1)) {
			tau2, information, mean := math.Exp(2*p.Law.LogTau), 0.0, 0.0
			for _, l := range lambda {
				information, mean = information+math.Log1p(l/tau2)/2, mean+l*tau2/(l+tau2)
			}
			if !c.Model.Extends {
				checkUniform(t, spec, table, p, information, 4*tau2*information, 1.01)
				continue
			}
			theta := math.Sqrt(p.Cost.Nats/information) - 1 // at least the one that was chosen
			checkUniform(t, spec, table, p, p.Cost.Nats, mean/(theta*theta), 1.12)
		}
	}
}

func TestModesOnBlocksAgainstDensePosteriors(t *testing.T) {
	const halvings, level = 2, 3
	for _, spec := range []string{"matern:nu=1.5,d=2", "rq:d=2,length=0.1"} {
		c := suptest.Class(t, spec, -1)
		c.LogLeast = -8
		d := c.Domain.Dim()
		table, modes := newTable(c, nil), blockModes(c, halvings, level, 100)
		table.addModes(modes, halvings)
		gram, roots := suptest.Gram(c.Model.Eval, suptest.Grid(domain.Cube{Hi: 0.5, D: d}, 1<<level)), modes.RootMasses(blockWeighting)
		for _, p := range sample(t, table.Pairs, 12, tauWithin(1e-3, 1)) {
			all, cost := suptest.Posterior(gram, func(i int) float64 { return math.Exp(2*p.Law.LogTau) / (roots[i] * roots[i]) }, p.Cost.P)
			var onNet []float64
			for i, x := range suptest.Grid(domain.Cube{Hi: 1, D: d}, 1<<level) {
				if !slices.ContainsFunc(x, func(x float64) bool { return math.Mod(math.Ldexp(x, p.Event.Start.Net-halvings), 1) != 0 }) {
					onNet = append(onNet, all[i])
				}
			}
			copies := math.Pow(4, float64(d))
			checkPair(t, spec, table, p, copies*cost, onNet, copies, 1+1e-6)
		}
	}
}

func TestEvenGridsAgainstDensePosteriors(t *testing.T) {
	c := suptest.Class(t, "matern:nu=1.5,length=0.2", -5)
	table := newTable(c, []method{evenGrid})
	for _, net := range []int{5, 7, 10} {
		p := sample(t, table.Pairs, 1, func(p Pair) bool { return p.Event.Start.Net == net })[0]
		copies := math.Exp2(float64(max(0, net-9)))
		gram := suptest.Gram(c.Model.Eval, suptest.Grid(domain.Cube{Hi: 2 / copies, D: 1}, 1<<min(net, 9)))
		variances, cost := suptest.Posterior(gram, func(int) float64 { return math.Exp(2 * p.Law.LogTau) }, p.Cost.P)
		checkPair(t, fmt.Sprint("net ", net), table, p, copies*cost, variances, copies, 1.003)
	}
}

// The product of two measures on grids, summed mode by mode at the points of the diagonal.
func TestProductMeasureAgainstDirectSums(t *testing.T) {
	c := suptest.Class(t, "gaussian:d=2", -6)
	table, m := newTable(c, nil), newton.ModesOf(c, newton.Weighting{Arcsine: 0.5, End: 0.11})[0]
	product := pointwise.ProductOnGrid(c, []*newton.Modes{m})
	table.addMeasure(product, pointwise.NewSums(product.Axes), m.Level)
	for _, p := range sample(t, table.Pairs, 5, tauWithin(1e-4, 0.1)) {
		tau2, cost, variances := math.Exp(2*p.Law.LogTau), 0.0, make([]float64, 65)
		for i, a := range m.Lambda {
			for j, b := range m.Lambda {
				u := tau2 / (a*b + tau2)
				cost += plainCost(u, p.Cost.P)
				for x := range variances {
					variances[x] += u * m.Squares.Row(i)[32*x] * m.Squares.Row(j)[32*x]
				}
			}
		}
		checkUniform(t, "product", table, p, cost, floats.Max(variances), 1.5)
	}
}

// With its closed forms hidden, Brownian motion takes the local mean, whose variance √2·t is 2√2 times the mean t/2.
func TestPeakRatioAgainstBrownianMotion(t *testing.T) {
	c := suptest.Class(t, "brownian:d=2", -7)
	c.Model.ModeBound, c.Model.Factors[0].Model.ModeBound = 0, 0
	table := newTable(c, []method{peakRatio})
	for _, p := range sample(t, table.Pairs, 3, tauWithin(1e-3, 2e-2)) {
		tau, mean := math.Exp(p.Law.LogTau), 0.0
		for i := range 20000 { // along the other axis the sum is b·tanh(1/b)/2
			b := tau / math.Sqrt(suptest.BrownianLambda(i))
			mean += suptest.BrownianLambda(i) * b * math.Tanh(1/b) / 2
		}
		// Each ratio is taken across a step, over which the variance grows by e^⅛.
		suptest.Between(t, "variance", math.Exp(2*p.Law.LogS), 8*math.Exp(0.25)*mean, 1, 1.2)
	}
}

// A bound on a grid holds on all of the domain once the chain is added to it, and only then may cells use it.
func TestCellsExtendABoundOnAGrid(t *testing.T) {
	table := newTable(suptest.Class(t, "brownian", -3), nil)
	table.addUniform(&Law{Costs: []Cost{{usualP, 5}}, modes: 10}, math.Log(0.1), 7)
	for _, p := range sample(t, table.Pairs, 3, byCells) {
		suptest.Between(t, "deviation", math.Exp(p.Law.LogS), 0.1+math.Sqrt(1.0/256), 1, 1)
	}
}

func TestChainedPairsAreCarriedToAllOfTheDomain(t *testing.T) {
	table := newTable(suptest.Class(t, "matern:nu=1.5", -3), []method{evenGrid})
	beyond := table.Chain.Beyond(table.class)
	for i, p := range table.Everywhere() {
		suptest.Between(t, "what φ gains", p.Exponent-table.Pairs[i].Exponent, beyond.Q, 0.999, 1.001)
		suptest.Between(t, "what T gains", math.Exp(p.LogT)-math.Exp(table.Pairs[i].LogT), math.Exp(beyond.LogT), 0.999, 1.001)
	}
}

func TestSumsAgainstTheirTerms(t *testing.T) {
	c := suptest.Class(t, "combined:d=2,k=9*additive(laplace())+0.25*laplace()", -1)
	table, terms := newTable(c, []method{summands}), bound.SummandsOf(c)
	line, square := TableOf(terms[0].Class), TableOf(terms[1].Class)
	// Each sum must be no better than the best that its terms can do together, for some multiplier.
	least := func(pairs []Pair, value func(Pair) float64) float64 {
		return floats.Min(numeric.Tabulate(len(pairs), func(i int) float64 { return value(pairs[i]) }))
	}
	for _, mu := range []float64{30, 1000} {
		of := func(scale float64) func(Pair) float64 {
			return func(p Pair) float64 { return p.Exponent + mu*scale*math.Exp(p.LogT) }
		}
		sums := slices.DeleteFunc(slices.Clone(table.Pairs), func(p Pair) bool { return p.Law != nil })
		want := 2*least(line.Everywhere(), of(math.Sqrt(4.5))) + least(square.Everywhere(), of(0.5))
		suptest.Between(t, "pairs", least(sums, of(1)), want, 1, 1.001)
		best := func(table *Table, variance float64) float64 {
			return floats.Min(numeric.Tabulate(len(table.uniform), func(i int) float64 {
				return table.uniform[i].costAt(usualP) + mu*variance*math.Exp(2*table.uniform[i].LogS)
			}))
		}
		suptest.Between(t, "laws", best(table, 1), 2*best(line, 4.5)+best(square, 0.25), 1, 1.001)
	}
}

// For Brownian motion on [0, 1], −ln P(sup |X| ≤ T) is at least π²/8T² − ln(4/π), from the first term of its series.
// For the Ornstein–Uhlenbeck process with K = e^−r it is at least w(π²/4T² − ½),
// from the first Dirichlet eigenvalue of its generator.
func TestPairsAgainstExactProbabilities(t *testing.T) {
	brownian := func(T float64) float64 { return math.Pi*math.Pi/(8*T*T) - math.Log(4/math.Pi) }
	uhlenbeck := func(T float64) float64 { return 2 * (math.Pi*math.Pi/(4*T*T) - 0.5) }
	for spec, exact := range map[string]func(float64) float64{"brownian": brownian, "laplace": uhlenbeck} {
		for _, hidden := range []bool{false, true} { // without its closed forms, a kernel takes every other route
			c := suptest.Class(t, spec, -8)
			if hidden {
				c.Model.Markov, c.Model.ModeBound = nil, 0
			}
			least := math.Inf(1)
			for _, p := range TableOf(c).Everywhere() {
				if truth := exact(math.Exp(p.LogT)); truth > 1 {
					least = min(least, p.Exponent/truth)
				}
			}
			suptest.Between(t, spec+": the best pair", least, 1, 1, map[bool]float64{false: 1.56, true: 7}[hidden])
		}
	}
}

func TestEnvelopeIsTheLeastOfItsPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	pairs := []Pair{{LogT: 3}, {LogT: 2}, {Exponent: math.Inf(1), LogT: -99}}
	for range 400 {
		logT := -60 * random.Float64()
		pairs = append(pairs, Pair{Exponent: math.Exp(-logT + random.NormFloat64()), LogT: logT})
	}
	for i := range pairs {
		pairs[i].Grade = []graded.Grade{graded.Proved, graded.Numerical}[i%2]
	}
	envelopes := Envelopes(pairs)
	for logDelta := 5.0; logDelta > -100; logDelta -= 0.37 {
		for i, grade := range []graded.Grade{graded.Proved, graded.Numerical} {
			least := math.Inf(1)
			for _, p := range pairs {
				if !grade.StrongerThan(p.Grade) {
					least = min(least, p.Exponent+math.Exp(2*p.LogT)/(2*math.Exp(2*logDelta)))
				}
			}
			suptest.Between(t, fmt.Sprint(grade, " at ", logDelta), envelopes[i].Phi(logDelta), least, 1, 1)
		}
	}
}
