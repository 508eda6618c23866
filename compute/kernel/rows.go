package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// Vectorised says that K is a sum of terms whose values vector instructions can find.
type Vectorised []Decaying

// A Decaying term is the Decay of the distance between x and y, once each coordinate is multiplied by its scale.
type Decaying struct {
	linalg.Decay
	Scales []float64
}

// times is the kernel multiplied by a weight.
func (v Vectorised) times(weight float64) (scaled Vectorised) {
	for _, term := range v {
		term.Polynomial = numeric.Mapped(term.Polynomial, func(c float64) float64 { return weight * c })
		scaled = append(scaled, term)
	}
	return scaled
}

// stretched is the kernel of points whose coordinates are first multiplied by the scales.
func (v Vectorised) stretched(scales []float64) (moved Vectorised) {
	for _, term := range v {
		moved = append(moved, Decaying{term.Decay, floats.MulTo(make([]float64, len(scales)), term.Scales, scales)})
	}
	return moved
}

// diagonal is K(x,x).
func (v Vectorised) diagonal() (sum float64) {
	for _, term := range v {
		sum += term.Polynomial[len(term.Polynomial)-1]
	}
	return sum
}

// MostSpan is the most values that a SpanFiller is asked for at once.
const MostSpan = 1024

// A SpanFiller stores the kernel's values between x and the points y, which have a row for each axis and fill whole strips.
// It is for one goroutine.
type SpanFiller func(dst, x []float64, y linalg.Matrix)

func (v Vectorised) newFiller() SpanFiller {
	var room []float64
	if len(v) > 1 {
		room = make([]float64, MostSpan)
	}
	return func(dst, x []float64, y linalg.Matrix) {
		linalg.SquaredDistances(dst, x, v[0].Scales, y)
		v[0].Apply(dst)
		for _, term := range v[1:] {
			values := room[:len(dst)]
			linalg.SquaredDistances(values, x, term.Scales, y)
			term.Apply(values)
			linalg.Axpy(1, values, dst)
		}
	}
}

// radialFiller vectorises only the distances.
func radialFiller(radial func(float64) float64, dim int) SpanFiller {
	ones := slices.Repeat([]float64{1}, dim)
	return func(dst, x []float64, y linalg.Matrix) {
		linalg.SquaredDistances(dst, x, ones, y)
		for j, square := range dst {
			dst[j] = radial(math.Sqrt(min(square, math.MaxFloat64)))
		}
	}
}

// quickestSpans makes fillers for points with so many coordinates. It is nil if the values can only be found one by one.
func (f *Function) quickestSpans(dim int) func() SpanFiller {
	switch {
	case f.Vectorised != nil:
		return f.Vectorised.newFiller
	case f.Spans == nil && f.Radial != nil:
		return func() SpanFiller { return radialFiller(f.Radial, dim) }
	}
	return f.Spans
}

// scaledSpans multiplies the values of some fillers, which may be nil.
func scaledSpans(spans func() SpanFiller, factor float64) func() SpanFiller {
	if spans == nil || factor == 1 {
		return spans
	}
	return func() SpanFiller {
		fill := spans()
		return func(dst, x []float64, y linalg.Matrix) {
			fill(dst, x, y)
			linalg.Scale(factor, dst)
		}
	}
}

// Against prepares the points for whole rows of values, which are several times quicker than single ones. Each call of
// its result gives a function, for one goroutine, that stores K(x,y) for every point y.
func (f *Function) Against(points [][]float64) func() func(dst, x []float64) {
	const (
		mostAxes     = 100 // past which the copy of the points would be large, and a single distance is a long loop already
		mostGridAxes = 8   // past which points are scattered, and share no coordinates
	)
	hasAtMost := func(axes int) bool { return len(points) > 0 && len(points[0]) <= axes }
	if hasAtMost(mostAxes) {
		if spans := f.quickestSpans(len(points[0])); spans != nil {
			return bySpans(spans, points)
		}
	}
	if f.ByAxes != nil && hasAtMost(mostGridAxes) {
		return f.ByAxes.against(points)
	}
	row := func(dst, x []float64) {
		for j, y := range points {
			dst[j] = f.Eval(x, y)
		}
	}
	return func() func(dst, x []float64) { return row }
}

// bySpans is Against for a kernel that has fillers.
func bySpans(newFiller func() SpanFiller, points [][]float64) func() func(dst, x []float64) {
	n := len(points)
	axes := linalg.NewMatrix(len(points[0]), linalg.RoundUp(n))
	for j := range axes.Cols {
		for axis, v := range points[min(j, n-1)] { // the last point fills up the last strip
			axes.Row(axis)[j] = v
		}
	}
	return func() func(dst, x []float64) {
		fill, room := newFiller(), make([]float64, min(MostSpan, axes.Cols))
		return func(dst, x []float64) {
			for j := 0; j < n; j += MostSpan {
				span := min(MostSpan, axes.Cols-j)
				fill(room[:span], x, axes.View(0, j, axes.Rows, span))
				copy(dst[j:n], room[:span])
			}
		}
	}
}

// distance is the Euclidean one. gonum's guards every term against overflow, which takes several times as long.
func distance(x, y []float64) float64 {
	const safe = 1e280 // within which no square that matters has overflowed, or lost digits to underflow
	square := 0.0
	for i, v := range x {
		square += (v - y[i]) * (v - y[i])
	}
	if 1/safe < square && square < safe {
		return math.Sqrt(square)
	}
	return floats.Distance(x, y, 2)
}
