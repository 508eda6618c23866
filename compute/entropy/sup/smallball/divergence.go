package smallball

import (
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/graded"
)

// A Divergence describes a shrunk law Q whose deviation is at most e^LogS on all of Ω.
type Divergence struct {
	// Nats is at least the Kullback–Leibler divergence of Q from P, to which the cost falls as p → 0.
	Nats, LogS float64
	Grade      graded.Grade
}

// Divergences lists the class's laws that have one bound on their deviation everywhere.
func Divergences(c *bound.Class) []Divergence {
	t := (&Table{class: c, lawsOnly: true}).filledBy(allMethods())
	if t == nil {
		return nil
	}
	all := make([]Divergence, len(t.uniform))
	for i, law := range t.uniform {
		all[i] = Divergence{Nats: law.Costs[0].Nats, LogS: law.LogS, Grade: graded.Weakest(law.Grade, t.class.Model.Grade)}
	}
	return all
}
