package galerkin

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// Moments is what projections show of a radial kernel in many dimensions, where they cannot be refined until they converge.
type Moments struct {
	// Lower are lower bounds on the eigenvalues, descending.
	Lower []Repeated
	// Squares is at least Σ λ², and each of Tails is at least the sum of the λ after the first Count.
	Squares float64
	Tails   []Repeated
}

// Repeated is a value with a count.
type Repeated struct{ Value, Count float64 }

// The limits of the work, which keep a survey near a tenth of a second:
// classes of parity, entries of all their blocks, the order of one block, and the degree.
const mostClasses, mostEntries, largestBlock, mostDegree = 1500, 4e5, 340, 24

// A gaussianSum is a sum of Gaussian kernels on a box. Each is a product over the axes,
// so any entry of the projection is a short sum of products of entries on intervals.
type gaussianSum struct {
	groups []group
	axes   []*group // the group of each axis
	base   []float64
}

// A group is a run of axes of one width.
type group struct {
	first, size int
	// ratios holds the entries on the interval over that of the constants, with a row for each pairIndex and a column for each Gaussian.
	ratios []float64
}

// Survey projects a radial kernel on a box of any dimension, by way of a sum of Gaussians.
func (p Radial) Survey(ctx context.Context) (*Moments, error) {
	return spectrum.Recall(p.Memo, "survey", func() (*Moments, error) { return p.survey(ctx) })
}

func (p Radial) survey(ctx context.Context) (*Moments, error) {
	widths := slices.Sorted(slices.Values(p.Widths))
	slices.Reverse(widths)
	// Past this many polynomials, the error of the fit swamps the trace that they leave.
	const mostPolynomials = 1e18
	degree := 2
	for degree < mostDegree && choose(len(widths)+degree, degree) < mostPolynomials {
		degree++
	}
	g := newGaussians(widths)
	m := newGaussianSum(widths, g.rates, degree+1)
	weights, errorBound := g.fit(p.Profile)
	squared, squaredError := g.fit(func(r float64) float64 { v := p.Profile(r); return v * v })
	errorBound += p.Scan.Error
	squaredError += p.Scan.Error * (2*p.Profile(0) + p.Scan.Error)
	result := &Moments{Squares: floats.Dot(squared, m.base) + squaredError}
	floats.Mul(m.base, weights)

	trace := p.Profile(0)
	for n, captured := range m.traces(degree) {
		count := choose(len(widths)+n, n)
		result.Tails = append(result.Tails, Repeated{max(0, trace-captured) + errorBound*math.Sqrt(count) + rounding*trace, count})
	}
	classes := m.classes(errorBound)
	raisings := raisingsFor(len(widths), len(classes), (degree-1)/2)
	for _, c := range classes {
		values, err := linalg.Eigenvalues(ctx, m.block(c, raisings), len(raisings))
		if err != nil {
			return nil, err
		}
		noise := errorBound + rounding*floats.Norm(values, 2)
		for _, v := range values {
			if v > noise {
				result.Lower = append(result.Lower, Repeated{v - noise, c.copies})
			} else if v < -10*noise-1e3*rounding*trace { // far past any error, as a false refusal is worse than a missed one
				return nil, indefinite(slices.Min(values))
			}
		}
	}
	slices.SortFunc(result.Lower, func(a, b Repeated) int { return cmp.Compare(b.Value, a.Value) })
	return result, nil
}

func choose(n, k int) float64 {
	return math.Round(combin.GeneralizedBinomial(float64(n), float64(k)))
}

// newGaussianSum tabulates the degrees below n. Its base is the mean of each Gaussian.
func newGaussianSum(widths, rates []float64, n int) *gaussianSum {
	m := &gaussianSum{base: slices.Repeat([]float64{1}, len(rates))}
	for axis, width := range widths {
		if axis == 0 || width != widths[axis-1] {
			m.groups = append(m.groups, group{first: axis})
		}
		m.groups[len(m.groups)-1].size++
	}
	const depth = 4 // which resolves the narrowest Gaussian
	r := geometricRule(2*n, depth)
	linalg.Parallel(len(m.groups), func(i int) {
		values := make([]float64, len(rates)*len(r.Nodes))
		for q, u := range r.Nodes {
			step := u * widths[m.groups[i].first] / 2
			for j := 0; j < len(rates) && rates[j]*step*step < 50; j++ {
				values[j*len(r.Nodes)+q] = math.Exp(-rates[j] * step * step)
			}
		}
		m.groups[i].ratios = convolve(transpose(r.moments(values, 2*n), len(rates)), n)
	})
	for i, g := range m.groups {
		means := slices.Clone(g.ratios[:len(rates)])
		for row := range slices.Chunk(g.ratios, len(rates)) {
			floats.Div(row, means)
		}
		for range g.size {
			floats.Mul(m.base, means)
			m.axes = append(m.axes, &m.groups[i])
		}
	}
	return m
}

func transpose(matrix []float64, columns int) []float64 {
	out, rows := make([]float64, len(matrix)), len(matrix)/columns
	for i, v := range matrix {
		out[i%columns*rows+i/columns] = v
	}
	return out
}

func (m *gaussianSum) ratio(g *group, a, b int) []float64 {
	return g.ratios[pairIndex(a, b)*len(m.base):][:len(m.base)]
}

// traces returns the trace of the projection on the polynomials of each total degree up to n.
func (m *gaussianSum) traces(n int) []float64 {
	byDegree, term := make([][]float64, n+1), make([]float64, len(m.base))
	for k := range byDegree {
		byDegree[k] = make([]float64, len(m.base))
	}
	copy(byDegree[0], m.base)
	for _, g := range m.axes {
		for k := n; k > 0; k-- {
			for a := 1; a <= k; a++ {
				floats.Add(byDegree[k], linalg.Times(term, byDegree[k-a], m.ratio(g, a, a)))
			}
		}
	}
	traces := make([]float64, n+1)
	for k, terms := range byDegree {
		traces[k] = floats.Sum(terms)
	}
	return floats.CumSum(traces, traces)
}

// entry is the projection between two products of polynomials, which are constant off the given axes.
func (m *gaussianSum) entry(scratch []float64, axes []int, degrees func(axis int) (a, b int)) float64 {
	product, last := m.base, []float64(nil) // the last factor is left to the sum
	for _, axis := range axes {
		if a, b := degrees(axis); a+b > 0 {
			if last != nil {
				product = linalg.Times(scratch, product, last)
			}
			last = m.ratio(m.axes[axis], a, b)
		}
	}
	if last == nil {
		return floats.Sum(product)
	}
	return linalg.Dot(product, last)
}
