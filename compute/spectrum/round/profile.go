package round

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Profile is any kernel of the distance, under a measure. It is solved from its values, by Nyström's method in the radius.
type Profile struct {
	// Value is safe for concurrent use.
	Value func(r float64) float64
	// Eval takes the place of Value on a ball, for a kernel that rotations leave unchanged but that depends on more than the distance.
	Eval func(x, y []float64) float64
	// Rounding bounds the error of a value, and Cost is about the number of elementary functions in one.
	Rounding, Cost float64
	// Cusp is that of kernel.Function. If it is nil, no law continues the spectrum past what is resolved.
	Cusp func(reach float64) (power float64, ok bool)
	// CuspSize, if not nil, is the magnitude of the cusp's coefficient. It is needed if a smooth term may sway the head.
	CuspSize func(reach float64) float64
	On       Measure
}

// Solve is a spectrum.Solver. It returns a *spectrum.IndefiniteError if the operator has a negative eigenvalue.
func (p Profile) Solve(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	const usualCost = 3 // up to which the largest size takes a few tenths of a second. The values number size³.
	negative := 0.0
	h, err := p.On.refine(ctx, need, 125/math.Cbrt(max(1, p.Cost/usualCost)), func(ctx context.Context, size int) (*table, error) {
		t, least, err := p.table(ctx, size)
		// A coarse rule over the angle makes negative eigenvalues of its own, but those do not last from one size to the next.
		if err == nil && least < -noiseMargin*t.slack && math.Abs(negative/least-1) < 5*mostError {
			return nil, &spectrum.IndefiniteError{What: "an eigenvalue of its operator", Value: least}
		}
		negative = least
		return t, err
	})
	if err != nil {
		return nil, err
	}
	if tails, ok := h.powerTails(p); ok {
		return h.continued(need, tails), nil
	}
	return h.alone(need), nil
}

// radialRule is a Gauss rule for the law of |x|.
func (m Measure) radialRule(n int) numeric.Rule {
	lo, hi := m.radii()
	d, rule := float64(m.dim), numeric.GaussLegendre(n, lo, hi)
	if m.normal {
		// Eigenfunctions oscillate fastest where the density is high, so the nodes are drawn together there.
		const width = 1.5
		centre := math.Sqrt(d)
		rule = numeric.GaussLegendre(n, math.Asinh((lo-centre)/width), math.Asinh((hi-centre)/width))
		for i, u := range rule.Nodes {
			rule.Nodes[i], rule.Weights[i] = centre+width*math.Sinh(u), rule.Weights[i]*width*math.Cosh(u)
		}
	}
	for i, r := range rule.Nodes {
		logDensity := math.Log(d) + numeric.LogBall(d) + (d-1)*math.Log(r) + m.logPeak()
		if m.normal {
			logDensity -= r * r / 2
		}
		rule.Weights[i] *= math.Exp(logDensity)
	}
	return rule
}

// angularRule is a rule for the law of the angle between two points.
func (m Measure) angularRule(n int) numeric.Rule {
	if m.dim == 1 {
		return numeric.Rule{Nodes: []float64{0, math.Pi}, Weights: []float64{0.5, 0.5}}
	}
	// The law is within so many times 1/√d of a right angle, but for 10⁻¹⁸.
	const deviations = 9.2
	reach := min(math.Pi/2, deviations/math.Sqrt(float64(m.dim-1)))
	rule := numeric.GaussLegendre(n, math.Pi/2-reach, math.Pi/2+reach)
	for i, angle := range rule.Nodes {
		rule.Weights[i] *= math.Pow(math.Sin(angle), float64(m.dim-2))
	}
	floats.Scale(1/floats.Sum(rule.Weights), rule.Weights)
	return rule
}

// zonal has a row for each angle of the rule, with its weight times the Gegenbauer polynomial of each degree.
func (m Measure) zonal(angles numeric.Rule, degrees int) linalg.Matrix {
	z, d := linalg.NewMatrix(len(angles.Nodes), degrees), float64(m.dim)
	for i, angle := range angles.Nodes {
		t := math.Cos(angle)
		here, next := 1.0, t
		for degree := range degrees {
			z.Row(i)[degree] = angles.Weights[i] * here
			k := float64(degree + 1)
			here, next = next, ((2*k+d-2)*t*next-k*here)/(k+d-2)
		}
	}
	return z
}

// table is a discretisation. It also returns the least eigenvalue.
func (p Profile) table(ctx context.Context, size int) (t *table, least float64, err error) {
	m, nodes := p.On, size
	if m.dim == 1 {
		nodes *= 6 // a kink on the diagonal weighs most here, and there are only two degrees
	}
	degrees := m.lastDegree(size) + 1
	radii, angles := m.radialRule(nodes), m.angularRule(3*size)
	value, trace, peak := p.pairs(), 0.0, 0.0
	for i, r := range radii.Nodes {
		trace, peak = trace+radii.Weights[i]*value(r, r, 0), max(peak, value(r, r, 0))
	}
	matrices, err := p.matrices(ctx, radii, angles, degrees)
	if err != nil {
		return nil, 0, err
	}
	const noise = 8 * numeric.Epsilon // of the peak, from the values and from the eigenvalues
	if p.Value != nil {
		trace = peak
	}
	t = &table{
		trace: trace + p.Rounding, outside: math.Inf(1), ceiling: math.Log(peak+p.Rounding) / 2, relative: 1e-12,
		slack: noise*peak + p.Rounding + p.unseen(angles.Nodes[0]), unordered: p.Value == nil,
	}
	t.logAxes = make([][]float64, degrees)
	lowest := make([]float64, degrees)
	err = linalg.Each(degrees, func(k int) error {
		eigenvalues, err := linalg.Eigenvalues(ctx, matrices[k], nodes)
		if err != nil {
			return err
		}
		lowest[k] = eigenvalues[nodes-1]
		for _, value := range eigenvalues {
			t.logAxes[k] = append(t.logAxes[k], math.Log(max(value, t.slack))/2)
			if value <= t.slack {
				break
			}
		}
		return nil
	})
	return t, min(0, floats.Min(lowest)), err
}

// matrices has the upper triangle of Nyström's matrix for each of so many degrees.
func (p Profile) matrices(ctx context.Context, radii, angles numeric.Rule, degrees int) ([][]float64, error) {
	const flopsPerValue = 1000 // at the speed of a product
	n, zonal := len(radii.Nodes), p.On.zonal(angles, degrees)
	squares := numeric.Mapped(angles.Nodes, func(angle float64) float64 { return 4 * math.Pow(math.Sin(angle/2), 2) })
	all := linalg.NewMatrix(degrees, n*n)
	workers := linalg.Workers(flopsPerValue * float64(n*n*len(squares)) / 2)
	linalg.Parallel(workers, func(worker int) {
		value, values, sums := p.pairs(), linalg.NewMatrix(n, len(squares)), linalg.NewMatrix(n, degrees)
		for i := worker; i < n && ctx.Err() == nil; i += workers {
			for j, s := range radii.Nodes[i:] {
				row := values.Row(j)
				for a, square := range squares {
					row[a] = value(radii.Nodes[i], s, square)
				}
			}
			linalg.Multiply(sums.View(0, 0, n-i, degrees), 1, values.View(0, 0, n-i, len(squares)), zonal, 0)
			for j := i; j < n; j++ {
				linalg.Scale(math.Sqrt(radii.Weights[i]*radii.Weights[j]), sums.Row(j-i))
			}
			all.View(0, i*n+i, degrees, n-i).CopyTransposed(sums.View(0, 0, n-i, degrees))
		}
	})
	return numeric.Tabulate(degrees, all.Row), ctx.Err()
}

// pairs returns the kernel as a function of two radii, and of the squared chord between the directions. It is for one goroutine.
func (p Profile) pairs() func(r, s, square float64) float64 {
	if p.Value != nil {
		return func(r, s, square float64) float64 { return p.Value(p.On.unit * math.Sqrt((r-s)*(r-s)+r*s*square)) }
	}
	x, y := make([]float64, p.On.dim), make([]float64, p.On.dim)
	return func(r, s, square float64) float64 {
		x[0], y[0], y[1] = r, s*(1-square/2), s*math.Sqrt(square*max(0, 1-square/4))
		return p.Eval(x, y)
	}
}

// unseen estimates the norm of a spike at r = 0 that is narrower than the least angle of the rule, and so escapes every size.
// It is the spike's height, times the chance of so short a distance. A kernel is nowhere narrower than it is at 0.
func (p Profile) unseen(leastAngle float64) float64 {
	m, d := p.On, float64(p.On.dim)
	if m.dim == 1 {
		return 0 // the matrices hold K(0) itself
	}
	radius, chord := 1.0, 2*math.Sin(leastAngle/2)
	if m.normal {
		radius = math.Sqrt(d)
	}
	value, r := p.pairs(), radius*min(chord, 1)
	at := func(distance float64) float64 { return value(radius, radius, distance*distance/(radius*radius)) }
	height := math.Abs(at(0) - (4*at(r)-at(2*r))/3)
	// Two points are that close only if the angle is about that small, which in many dimensions is rare.
	return height * min(math.Exp(m.logPeak()+numeric.LogBall(d)+d*math.Log(r)), math.Pow(math.Sin(leastAngle), d-1))
}
