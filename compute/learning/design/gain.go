package design

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// The curves of the largest information gain.
var (
	GreedyCurve = figure.Curve{
		ID: "greedy-design", Name: "Greedy design", Role: figure.Lower,
		Statement:  `\gamma_n \ge \tfrac12 \sum_{j \le n} \ln\bigl(1 + v_{j-1}(x_j)/\sigma^2\bigr)`,
		Hypotheses: "Any points $x_j$, where $v_j$ is the posterior variance after the first $j$. Past 1,000 points the design is repeated.",
		Reason:     "The sum is the gain of that design. Each point is the candidate with the largest variance.",
		Grading:    "Proved, with an allowance for rounding. For a formula, numerical.",
		Source:     "Classical.",
	}
	IndependentCurve = figure.Curve{
		ID: "independent", Name: "Independent points", Role: figure.Upper,
		Statement:  `\gamma_n \le \tfrac n2 \ln\bigl(1 + D^2/\sigma^2\bigr)`,
		Hypotheses: "$D^2$ is the largest $K(x,x)$.",
		Reason:     "No observation tells more than it would if it were the first. This is Hadamard's inequality.",
		Grading:    "That of $D$.",
		Source:     "Classical.",
	}
	VariationalCurve = figure.Curve{
		ID: "variational", Name: "Variational", Role: figure.Upper, Derived: true,
		Statement: `\gamma_n \le \min\Bigl\{\mathrm{KL}(Q \Vert P) + \frac{n s^2}{2\sigma^2},\ ` +
			`-\tfrac12\ln\det U + \tfrac n2 \ln\Bigl(1 + \frac{s^2}{\sigma^2}\Bigr)\Bigr\}`,
		Hypotheses: "$P$ is the kernel's Gaussian process. $Q$ is any centred Gaussian law whose covariance $U$, in an orthonormal basis " +
			"of the RKHS, is at most the identity, and whose variance is at most $s^2$ at every point.",
		Reason: "The first form is Gibbs' variational principle. The best $Q$ is the posterior under the measure that maximises the " +
			"information, which an iteration on a grid finds. The second form wins while the noise is small beside $s$.",
		Grading: "Proved for a measure on a grid or on data. Otherwise that of the upper enclosure of the spectrum.",
		Source:  "The measure is that of Kiefer and Wolfowitz.",
	}
)

// A Gain encloses γₙ for one kernel and one level of noise, up to some n.
type Gain struct {
	*Greedy
	laws  []law
	grade graded.Grade
}

// LogDepth is ln of the least semi-axis that matters to n observations with noise of the given standard deviation.
func LogDepth(n, noise float64) float64 { return math.Log(noise) - math.Log(n)/2 }

// NewGain takes a kernel on a compact or finite set, with its spectrum down to LogDepth.
func NewGain(ctx context.Context, k *kernel.Kernel, s *spectrum.Spectrum, mostN, noise float64) (*Gain, error) {
	const mostCandidates = 1500 // half as many again as the steps.
	g, logNoise := &Gain{grade: k.Model.Grade}, math.Log(noise)-k.LogD()
	err := linalg.Each(2, func(job int) (err error) {
		if job == 0 {
			g.Greedy, err = newGreedy(ctx, candidatesOf(k, affordable(k, mostCandidates)), mostN, math.Exp(2*logNoise))
			return err
		}
		logDepth := LogDepth(mostN, noise)
		twin, s, err := k.ForSupNorm(ctx, s, logDepth) // like that norm, γₙ does not depend on the measure
		if err != nil {
			return err
		}
		g.laws = lawsOf(bound.NewClass(ctx, twin, s.Scaled(-twin.LogScale()), logDepth-twin.LogScale()))
		for i := range g.laws {
			g.laws[i].variance *= math.Exp(2 * (twin.LogD() - k.LogD()))
		}
		return ctx.Err()
	})
	return g, err
}

func lawsOf(c *bound.Class) []law {
	if c.Model.ModeBound == 1 { // every point looks alike, so the kernel's own measure is the best
		return measureLaws(c)
	}
	const fineGrid = 2 // axes, past which a grid is too coarse to settle the matter
	basis := sync.OnceValue(func() *tabulated {
		if c.Kernel.IsFinite() {
			return onRows(c)
		}
		return onGrid(c)
	})
	var ofMeasures, optimal, ofSmallBalls []law
	linalg.Together(func() {
		if basis() != nil {
			optimal = basis().optimalLaws(c.Ctx, math.Exp(c.LogLeast-c.Model.LogD))
		}
	}, func() {
		ofMeasures = measureLaws(c)
		if !c.Kernel.IsFinite() && (c.Domain.Dim() > fineGrid || basis() == nil) {
			ofSmallBalls = smallBallLaws(c)
		}
	})
	return slices.Concat(ofMeasures, optimal, ofSmallBalls)
}

// Lower is the gain of the greedy design.
func (g *Gain) Lower(n float64) figure.Reading { return figure.Read(g.Gain(n), g.grade) }

// Independent is the gain of n points that tell nothing of each other.
func (g *Gain) Independent(n float64) figure.Reading {
	return figure.Read(n*math.Log1p(1/g.noise)/2, g.grade)
}

// Variational is the least bound over the laws.
func (g *Gain) Variational(n float64) figure.Reading {
	best := graded.Unbounded
	for _, l := range g.laws {
		best = best.Lesser(l.gain(n, g.noise))
	}
	return figure.Read(best.Number, best.Grade)
}
