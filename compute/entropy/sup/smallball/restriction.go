package smallball

import (
	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/kernel"
)

// restriction takes the pairs of the same kernel on the cube around a ball, as the process is no larger on a part of its domain.
var restriction = method{
	name:      "restriction",
	pairsOnly: true,
	applies:   (*bound.Class).OnBall,
	others: func(c *bound.Class) []*bound.Class {
		const logDeeper = 8 // the laws that serve ε read the spectrum about this far below it
		cube := domain.Cube{Lo: -1, Hi: 1, D: c.Domain.Dim()}
		if around := c.Moved(cube, map[string]string{"on": kernel.OnCube}, c.LogLeast-logDeeper); around != nil {
			return []*bound.Class{around}
		}
		return nil
	},
	join: func(t *Table, around []*Table) {
		for _, p := range around[0].Everywhere() {
			p.everywhere = true
			t.Pairs = append(t.Pairs, p)
		}
	},
}
