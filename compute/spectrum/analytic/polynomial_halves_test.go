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
			want := byJacobi(t, reference)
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
				if t.Log(name, worst, stated); !(worst < stated/4) {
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
		logs, stated = append(logs, byJacobi(t, g)...), max(stated, relative, roundingError)
	}
	slices.Sort(logs)
	return logs, stated
}

// byJacobi lists the logs of the singular values by the one method that always keeps them.
func byJacobi(t *testing.T, g scaledFactor) (logs []float64) {
	for _, p := range g.parts() {
		core, _ := g.core(p)
		values, err := jacobi{rows: alignedCopy(core)}.values(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range values[p.first-p.lo : p.last-p.lo] {
			logs = append(logs, math.Log(value)+g.logD[p.lo])
		}
	}
	return logs
}

// On these, Householder's values have the right product, and yet err by up to 10⁻⁵.
func TestClusteredAxesAreWithinTheirBars(t *testing.T) {
	for _, p := range []Polynomial{
		{Offset: 4.309126032254547e-09, Lo: -1, Hi: 1, Degree: 13, Dim: 3}, {Offset: 1e-3, Lo: -2, Hi: 2, Degree: 9, Dim: 5},
		{Offset: 1e12, Lo: 1000, Hi: 1001, Degree: 3, Dim: 10}, {Offset: 1e12, Lo: 0, Hi: 1, Degree: 3, Dim: 10},
		{Offset: 1e6, Lo: -1, Hi: 1, Degree: 6, Dim: 8}, {Offset: 1, Lo: -100, Hi: 100, Degree: 6, Dim: 11},
		{Offset: 1e10, Lo: 0, Hi: 0.01, Degree: 5, Dim: 5},
	} {
		blocks, _ := p.blocks()
		for _, b := range append(blocks[0].halves(), blocks[0]) {
			bars, err := b.solve(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			g, _, _ := b.preciseFactor(t.Context(), false)
			for i, logAxis := range byJacobi(t, g)[:len(bars)] {
				if logAxis < bars[i].Lower || logAxis > bars[i].Upper || bars[i].Upper-bars[i].Lower > 1e-3 {
					t.Fatalf("%+v: axis %d is %v, against %+v", p, i, logAxis, bars[i])
				}
			}
		}
	}
}
