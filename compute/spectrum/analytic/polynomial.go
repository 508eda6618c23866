package analytic

import (
	"context"
	"math"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/memory"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// Polynomial is the kernel (Offset + x·y)^Degree = Σ c_α x^α y^α on the cube [Lo, Hi]^Dim, with Offset ≥ 0.
// Its eigenvalues are those of the Gram matrix of the functions √c_α·x^α.
type Polynomial struct {
	Offset, Lo, Hi float64
	Degree, Dim    int
}

// mostMonomials is the order of the largest block, which takes a few tenths of a second.
const mostMonomials = 1400

// Rank is the number of monomials in the kernel.
func (p Polynomial) Rank() float64 { return p.monomialsUpTo(p.Degree) }

// monomialsUpTo counts the kernel's monomials of at most the given degree.
func (p Polynomial) monomialsUpTo(degree int) float64 {
	switch {
	case degree < 0 || p.Offset == 0 && degree < p.Degree:
		return 0
	case p.Offset == 0:
		return numeric.Monomials(float64(degree), p.Dim-1)
	}
	return numeric.Monomials(float64(p.Dim), degree)
}

// reach is the largest size of a coordinate.
func (p Polynomial) reach() float64 { return max(math.Abs(p.Lo), math.Abs(p.Hi)) }

// logCoefficient is ln(c_α·α!) for a monomial of the given degree, with the coordinates divided by their reach.
func (p Polynomial) logCoefficient(degree int) float64 {
	log := logFactorial(p.Degree) - logFactorial(p.Degree-degree) + 2*float64(degree)*math.Log(p.reach())
	if degree < p.Degree {
		log += float64(p.Degree-degree) * math.Log(p.Offset)
	}
	return log
}

func logFactorial(n int) float64 { return numeric.LogGamma(float64(n + 1)) }

// Solve encloses the whole spectrum, or bounds it if the monomials are too many.
func (p Polynomial) Solve(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	whole, ok := p.blocks()
	var blocks []*monomialBlock
	for _, b := range whole {
		blocks = append(blocks, b.halves()...)
	}
	var bars []spectrum.Bar
	obstacle := "too many to solve for"
	if ok {
		obstacle = "too many to solve for in the high precision that this cube needs"
		found := make([][]spectrum.Bar, len(blocks))
		err := linalg.Each(len(blocks), func(i int) (err error) {
			const matrices = 6 // the block, its factors, and the work of finding their singular values
			order := len(blocks[i].monomials)
			found[i], err = memory.Use(ctx, matrices*memory.FloatBytes*order*order, blocks[i].solve)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, some := range found {
			bars, ok = append(bars, some...), ok && some != nil
		}
	}
	if !ok {
		reason := "the kernel has " + figure.Format(p.Rank(), 6) + " monomials, " + obstacle + ", and a lower degree or d would have fewer"
		return p.provedBounds().Warned(need, reason), nil
	}
	s := spectrum.Enclose(bars, spectrum.Tails{}, graded.Numerical)
	if p.Dim == 1 {
		s.Modes = legendreModes(func() []series { return blockModes(blocks) })
	}
	return s, nil
}

// A monomial lists the axes on which its power is not zero, in order.
type monomial []axisPower

type axisPower struct{ axis, power int }

// A monomialBlock is a set of monomials that is orthogonal to all the others, of which there are mult copies.
type monomialBlock struct {
	Polynomial
	monomials []monomial
	logScale  []float64 // ln √c_α
	mult      float64
	odd       int // the number of axes, from the first on, with odd powers
	// images is set in half of a block, whose functions are each a monomial plus sign times its image, over √2.
	images []monomial
	sign   float64
	// seconds is about what all the blocks would take in high precision, if none were halved.
	seconds float64
}

// blocks splits the monomials of a centred cube by the axes on which they are odd. Only the number of those
// axes matters. It reports false if the blocks are too large.
func (p Polynomial) blocks() ([]*monomialBlock, bool) {
	step, mostOdd := 1, 0
	if p.Lo == -p.Hi {
		step, mostOdd = 2, min(p.Dim, p.Degree)
	}
	var blocks []*monomialBlock
	cubes := 0.0
	for odd := 0; odd <= mostOdd; odd++ {
		b := &monomialBlock{Polynomial: p, odd: odd, mult: numeric.Monomials(float64(p.Dim-odd), odd)}
		if p.Offset == 0 && (p.Degree-odd)%step != 0 {
			continue
		}
		b.list(nil, 0, (p.Degree-odd)/step, odd, step)
		blocks, cubes = append(blocks, b), cubes+math.Pow(float64(len(b.monomials)), 3)
		if cubes > 2*mostMonomials*mostMonomials*mostMonomials || len(b.monomials) > mostMonomials {
			return nil, false
		}
	}
	for _, b := range blocks {
		b.seconds = p.preciseSeconds(cubes)
	}
	return blocks, true
}

// list adds every monomial that starts with the given one and has at most steps more steps of
// degree, on the axes from axis on. The first odd axes start at the power 1.
func (b *monomialBlock) list(start monomial, axis, steps, odd, step int) {
	switch {
	case len(b.monomials) > mostMonomials:
	case axis < b.Dim && (steps > 0 || axis < odd):
		for n := steps; n >= 0; n-- {
			longer := start
			if power := n*step + min(1, max(0, odd-axis)); power > 0 {
				longer = append(start[:len(start):len(start)], axisPower{axis, power})
			}
			b.list(longer, axis+1, steps-n, odd, step)
		}
	case steps == 0 || b.Offset > 0:
		degree, log := 0, 0.0
		for _, factor := range start {
			degree, log = degree+factor.power, log-logFactorial(factor.power)
		}
		b.monomials, b.logScale = append(b.monomials, start), append(b.logScale, (log+b.logCoefficient(degree))/2)
	}
}

// eachPower calls do with the powers of two monomials, on each axis where either has one.
func eachPower(a, b monomial, do func(inA, inB int)) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].axis < b[0].axis:
			do(a[0].power, 0)
			a = a[1:]
		case len(a) == 0 || b[0].axis < a[0].axis:
			do(0, b[0].power)
			b = b[1:]
		default:
			do(a[0].power, b[0].power)
			a, b = a[1:], b[1:]
		}
	}
}

// solve returns the block's axes, or nil if it is too ill conditioned for its size.
func (b *monomialBlock) solve(ctx context.Context) ([]spectrum.Bar, error) {
	// High precision is used if it is quick, or if float64 is not good and there is time.
	const good, usable = 1e-6, 1e-3   // relative errors: one that no table shows, and one that no plot shows
	const quick, affordable = 0.05, 1 // seconds
	const mostPlainDegree = 11        // past which the plain factor of the largest block is not good, even on a centred cube
	cheap := b.Dim == 1 || b.seconds < quick
	byLegendre := !cheap && b.Offset > 0
	g, relative := scaledFactor{}, math.Inf(1)
	if !byLegendre || b.Degree <= mostPlainDegree {
		g, relative = b.plainFactor()
	}
	if relative > good && byLegendre && ctx.Err() == nil {
		g, relative = b.legendreFactor()
	}
	if relative > roundingError && cheap || relative > good && b.seconds < affordable {
		var err error
		g, _, err = b.preciseFactor(ctx, false)
		if err != nil {
			return nil, err
		}
		relative = roundingError
	}
	if relative > usable {
		return nil, nil
	}
	g.clustered = b.Dim > 1
	logAxes, doubts, err := g.logValuesWithDoubts(ctx)
	bars := make([]spectrum.Bar, len(logAxes))
	for i, logAxis := range logAxes {
		width := logError(logAxis, relative) + doubts[i]
		bars[i] = spectrum.Bar{Lower: logAxis - width, Estimate: logAxis, Upper: logAxis + width, Mult: b.mult}
	}
	return bars, err
}

// logError bounds the error in the logarithm of an axis that has the given relative error, or at least that of rounding.
func logError(logAxis, relative float64) float64 {
	return max(relative, roundingError/2) + 1e-15*math.Abs(logAxis) // a logarithm in the thousands has lost digits of its own
}

// blockModes returns the eigenfunctions on an interval, or none if they cannot be found.
func blockModes(blocks []*monomialBlock) []series {
	var all []series
	for _, b := range blocks {
		g, rows, err := b.preciseFactor(context.Background(), true)
		if err != nil {
			return nil
		}
		logAxes, err := g.logValues(context.Background())
		if err != nil {
			return nil
		}
		some, err := g.series(logAxes, wholeBasis, rows)
		if err != nil {
			return nil
		}
		all = append(all, some...)
	}
	return leadingSeries(all, float64(len(all)))
}
