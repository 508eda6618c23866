package sphere

import (
	"context"
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// The two rules share no node, so their difference estimates the error.
var coarseRule, fineRule = numeric.GaussLegendre(16, 0, 1), numeric.GaussLegendre(21, 0, 1)

// A sample is a node of a rule over the angles from 0 to π/2.
type sample struct {
	cos, weight float64
	part        [2]float64 // K(t) + K(−t) and K(t) − K(−t)
}

// A zonal kernel is a function of the chord.
type zonal struct {
	sphere sphere
	radial func(r float64) float64
	scan   Scan
}

func (z zonal) sample(rule numeric.Rule, lo, hi float64) []sample {
	d := float64(z.sphere)
	scale := math.Exp(logGammaRatio(d/2, 0.5)) / math.SqrtPi * (hi - lo)
	samples := make([]sample, len(rule.Nodes))
	for i, x := range rule.Nodes {
		theta := lo + x*(hi-lo)
		sin, cos := math.Sincos(theta / 2)
		near, far := z.radial(2*sin), z.radial(2*cos)
		weight := scale * rule.Weights[i] * math.Pow(math.Sin(theta), d-1)
		samples[i] = sample{math.Cos(theta), weight, [2]float64{near + far, near - far}}
	}
	return samples
}

// A grid is the samples of both rules on the same panels.
type grid struct {
	coarse, fine []sample
	splits       int     // how many more panels may be halved
	misfit       float64 // the total by which the rules differ, panel by panel
}

// gridFor lays panels that resolve the given degree. They shrink towards the angles
// 0 and π, where kernels are singular, and are halved around any other kink.
func (z zonal) gridFor(degree int) *grid {
	const (
		phase      = 14    // the radians across a panel that the coarse rule integrates to rounding
		ratio      = 4     // between the ends of a panel near a singularity, which is then far enough away
		smallest   = 1e-15 // an angle below which nothing adds more than rounding
		mostSplits = 300   // enough to close in on a few kinks
	)
	g := &grid{splits: mostSplits}
	width := min(0.1, phase/(float64(degree)+float64(z.sphere)))
	tolerance := numeric.Epsilon * math.Abs(z.radial(0))
	for hi := math.Pi / 2; hi > 0; {
		lo := max(hi-width, hi/ratio)
		if lo < smallest {
			lo = 0
		}
		for _, cut := range z.cutsIn(lo, hi) {
			g.add(z, cut, hi, tolerance)
			hi = cut
		}
	}
	return g
}

// cutsIn lists lo, and the ends of the scan's cells between lo and hi that are too narrow for a panel from lo to hi, descending.
func (z zonal) cutsIn(lo, hi float64) []float64 {
	const fewest = 4 // cells to a panel, past which the two rules may both miss one
	cuts := []float64{lo}
	for _, cell := range z.scan.Cells {
		from, to := 2*math.Asin(cell[0]/2), 2*math.Asin(cell[1]/2)
		for _, angle := range []float64{from, to, math.Pi - from, math.Pi - to} { // a sample holds an angle and its antipode
			if lo < angle && angle < hi && fewest*(to-from) < hi-lo {
				cuts = append(cuts, angle)
			}
		}
	}
	slices.Sort(cuts)
	slices.Reverse(cuts)
	return slices.Compact(cuts)
}

func (g *grid) add(z zonal, lo, hi, tolerance float64) {
	coarse, fine := z.sample(coarseRule, lo, hi), z.sample(fineRule, lo, hi)
	var sum [2]float64
	size := 0.0
	for sign, samples := range [][]sample{coarse, fine} {
		for _, s := range samples {
			for parity, part := range s.part {
				sum[parity] += float64(2*sign-1) * s.weight * part
				size += s.weight * math.Abs(part)
			}
		}
	}
	misfit := math.Abs(sum[0]) + math.Abs(sum[1]) - numeric.Epsilon*size*float64(4+z.sphere)
	if misfit > tolerance && g.splits > 0 {
		g.splits--
		g.add(z, lo, (lo+hi)/2, tolerance)
		g.add(z, (lo+hi)/2, hi, tolerance)
		return
	}
	g.coarse, g.fine, g.misfit = append(g.coarse, coarse...), append(g.fine, fine...), g.misfit+max(0, misfit)
}

// project returns λ₀, …, λ_degree by the rule with the given samples.
func (d sphere) project(ctx context.Context, samples []sample, degree int) ([]float64, error) {
	values := make([]float64, degree+1)
	columns := linalg.NewMatrix(6, len(samples))
	here, before, turned := columns.Row(0), columns.Row(1), columns.Row(2) // weight·Pₖ, weight·Pₖ₋₁ and weight·cos·Pₖ
	cosines, parts := columns.Row(3), [2][]float64{columns.Row(4), columns.Row(5)}
	for i, s := range samples {
		here[i], cosines[i], parts[0][i], parts[1][i] = s.weight, s.cos, s.part[0], s.part[1]
	}
	for k := range values {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		back := 0.0
		if k > 0 {
			back = float64(k) / (float64(k) + float64(d) - 1)
		}
		linalg.Scale(-back, before)
		linalg.Axpy(1+back, linalg.Times(turned, cosines, here), before)
		values[k], here, before = linalg.Dot(parts[k&1], here), before, here
	}
	return values, nil
}

// A measured eigenvalue comes with a bound on its error.
type measured struct{ value, err float64 }

// measure returns λ₀, …, λ_degree.
func (z zonal) measure(ctx context.Context, degree int) ([]measured, error) {
	g := z.gridFor(degree)
	coarse, err := z.sphere.project(ctx, g.coarse, degree)
	if err != nil {
		return nil, err
	}
	fine, err := z.sphere.project(ctx, g.fine, degree)
	if err != nil {
		return nil, err
	}
	norm := 0.0
	for _, s := range g.fine {
		norm = math.Hypot(norm, math.Sqrt(s.weight)*math.Hypot(s.part[0], s.part[1]))
	}
	values := make([]measured, len(fine))
	for k, value := range fine {
		// Relative errors of e in the terms add up to at most e‖K‖‖Pₖ‖, and ‖Pₖ‖² = 1/Nₖ.
		noise := (numeric.Epsilon*(32+float64(k)/4+float64(z.sphere))*norm + z.scan.Error) / math.Sqrt(z.sphere.mult(float64(k)))
		values[k] = measured{value, noise + 4*(math.Abs(value-coarse[k])+g.misfit)}
	}
	return values, nil
}
