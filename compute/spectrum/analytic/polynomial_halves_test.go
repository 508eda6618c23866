package analytic

import (
	"math"
	"slices"
	"testing"
)

// The reference is the whole block in high precision.
func TestTheHalvesOfABlockHaveItsAxes(t *testing.T) {
	for _, p := range []Polynomial{
		{Offset: 1, Lo: -1, Hi: 1, Degree: 15, Dim: 3}, {Offset: 1e-3, Lo: -2, Hi: 2, Degree: 9, Dim: 5},
		{Offset: 0, Lo: -1, Hi: 1, Degree: 10, Dim: 5}, {Offset: 0.3, Lo: 0, Hi: 1, Degree: 7, Dim: 3},
		{Offset: 5, Lo: -3, Hi: 1, Degree: 13, Dim: 2}, {Offset: 1e-9, Lo: 1, Hi: 2, Degree: 4, Dim: 5},
	} {
		blocks, _ := p.blocks()
		for _, whole := range blocks[:min(len(blocks), 2)] {
			if len(whole.monomials) < leastHalved {
				continue
			}
			precise := func(b *monomialBlock) (scaledFactor, float64) {
				g, _, err := b.preciseFactor(t.Context(), false)
				if err != nil {
					t.Fatal(err)
				}
				return g, roundingError
			}
			reference, _ := precise(whole)
			want, _ := reference.logValues(t.Context())
			slices.Sort(want)
			for name, factorise := range map[string]func(*monomialBlock) (scaledFactor, float64){
				"precise": precise, "plain": (*monomialBlock).plainFactor, "Legendre": (*monomialBlock).legendreFactor,
			} {
				if name == "Legendre" && p.Offset == 0 {
					continue
				}
				got, stated := axesOfHalves(t, whole, factorise)
				if got == nil && name == "plain" {
					continue
				}
				if len(got) != len(want) {
					t.Fatalf("%+v, %s: %d axes, want %d", p, name, len(got), len(want))
				}
				worst := 0.0
				for i := range want {
					worst = max(worst, math.Abs(got[i]-want[i]))
				}
				if t.Log(name, worst, stated); !(worst < stated/2) {
					t.Errorf("%+v, %s: an axis errs by %v, against a stated %v", p, name, worst, stated)
				}
			}
		}
	}
}

// axesOfHalves returns them ascending, or none if the factors are of no use.
func axesOfHalves(t *testing.T, whole *monomialBlock, factorise func(*monomialBlock) (scaledFactor, float64)) (logs []float64, stated float64) {
	halves := whole.halves()
	if len(halves) != 2 {
		t.Fatalf("%+v is not halved", whole.Polynomial)
	}
	for _, half := range halves {
		g, relative := factorise(half)
		if relative > 1e-3 {
			return nil, relative
		}
		some, _ := g.logValues(t.Context())
		logs, stated = append(logs, some...), max(stated, relative, roundingError)
	}
	slices.Sort(logs)
	return logs, stated
}
