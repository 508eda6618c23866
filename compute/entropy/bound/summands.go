package bound

import (
	"math"

	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Summand is one term of a sum of kernels, which the sum holds so many times.
type Summand struct {
	// Class is the term at unit variance, on the axes that it sees. In the sum its lengths are e^LogScale times as long.
	Class            *Class
	LogScale, Copies float64
}

// mostSummands bounds the work, as each distinct term is solved and bounded on its own.
const mostSummands = 12

// SummandsOf returns the distinct terms of a sum, or nil if the kernel is none or they cannot be solved.
func SummandsOf(c *Class) []Summand { return Once(c, "summands", newSummands) }

func newSummands(c *Class) []Summand {
	distinct, copies := kernel.CountDistinct(c.Model.Summands)
	if len(distinct) == 0 || len(distinct) > mostSummands || c.Kernel.IsFinite() {
		return nil
	}
	all := make([]Summand, len(distinct))
	err := linalg.Each(len(distinct), func(i int) error {
		k := distinct[i]
		// A term takes a share of ε, which is small if the term is smooth and another is rough.
		const logLeastShare = -3
		logLeast := c.LogLeast - k.LogScale() - math.Log(float64(len(c.Model.Summands))) + logLeastShare
		// From three dimensions on, a term's own sums tighten its small balls by several per cent.
		need := spectrum.Need{LogAxis: logLeast, OfTerm: c.Model.Mixture != nil && k.Domain.Dim() < 3}
		s, err := k.Model.Solve(c.Ctx, k.Loosely(need).SharedBy(len(distinct)))
		if err != nil {
			return err
		}
		term := NewClass(c.Ctx, k, s, logLeast)
		term.IsTerm = true
		all[i] = Summand{term, k.LogScale(), float64(copies[i])}
		return nil
	})
	if err != nil {
		return nil
	}
	return all
}
