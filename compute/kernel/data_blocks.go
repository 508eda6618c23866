package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum/gram"
)

// formulaColumns computes blocks of a kernel that is not Vectorised, in the given unit.
func (k *Kernel) formulaColumns(x linalg.Matrix, entry func(i, j int) float64, unit float64) func([]int) gram.Block {
	const fewAxes = 8 // up to which an angle is as quickly found directly
	spans := k.Model.quickestSpans(x.Cols)
	switch {
	case k.Model.Angular && x.Cols > fewAxes:
		return angularColumns(x, k.Model.Eval)
	case spans != nil:
		return spanColumns(scaledPoints{Matrix: x}, scaledSpans(spans, 1/unit))
	}
	return EntryColumns(entry, unit)
}

// EntryCost is about the number of elementary functions in one entry of a matrix from GramOn.
func (k *Kernel) EntryCost() float64 {
	if k.Model.Vectorised != nil {
		return float64(len(k.Model.Vectorised))
	}
	return max(1, k.Model.Cost)
}

// scaledPoints are the rows of a matrix, each times its factor if there are any.
// They are scaled as they are read, since the matrix may be large and is shared by all kernels.
type scaledPoints struct {
	linalg.Matrix
	factors []float64
}

// point returns the i-th point, for which it may use the given room.
func (x scaledPoints) point(i int, room []float64) []float64 {
	if x.factors == nil {
		return x.Row(i)
	}
	return floats.ScaleTo(room, x.factors[i], x.Row(i))
}

// axesOf returns the given points with a row for each axis.
func axesOf(x scaledPoints, points []int) linalg.Matrix {
	axes, room := linalg.NewMatrix(x.Cols, len(points)), make([]float64, x.Cols)
	for j, i := range points {
		for axis, v := range x.point(i, room) {
			axes.Row(axis)[j] = v
		}
	}
	return axes
}

// spanColumns computes blocks a span of columns at a time, so that their
// coordinates stay in the cache while the rows go by. Each block gets a filler of its own.
func spanColumns(x scaledPoints, newFiller func() SpanFiller) func([]int) gram.Block {
	const cached = 32 << 10 // coordinates
	span := linalg.RoundUp(min(cached/x.Cols+1, MostSpan))
	return func(cols []int) gram.Block {
		axes := axesOf(x, cols)
		return func(dst linalg.Matrix, rows []int, first int) {
			fill, room := newFiller(), make([]float64, x.Cols)
			for j := 0; j < dst.Cols; j += span {
				y := axes.View(0, first+j, x.Cols, min(span, dst.Cols-j))
				for i, row := range rows {
					fill(dst.Row(i)[j:j+y.Cols], x.point(row, room), y)
				}
			}
		}
	}
}

// angularColumns serves a kernel that depends only on the angle θ. For unit vectors
// ‖u − v‖ = 2 sin(θ/2) and ‖u + v‖ = 2 cos(θ/2), and eval is then called in the plane.
func angularColumns(x linalg.Matrix, eval func(x, y []float64) float64) func([]int) gram.Block {
	ones := slices.Repeat([]float64{1}, x.Cols)
	directions := scaledPoints{x, make([]float64, x.Rows)}
	for i := range x.Rows {
		directions.factors[i] = 1 / floats.Norm(x.Row(i), 2)
	}
	return spanColumns(directions, func() SpanFiller {
		sums, opposite, east, turned := make([]float64, MostSpan), make([]float64, x.Cols), []float64{1, 0}, []float64{0, 0}
		return func(dst, u []float64, v linalg.Matrix) {
			linalg.SquaredDistances(dst, u, ones, v)
			linalg.SquaredDistances(sums[:len(dst)], floats.ScaleTo(opposite, -1, u), ones, v)
			for j, apart := range dst {
				turned[0], turned[1] = (sums[j]-apart)/4, math.Sqrt(apart*sums[j])/2
				dst[j] = eval(east, turned)
			}
		}
	})
}

// EntryColumns computes blocks an entry at a time, in the given unit.
func EntryColumns(entry func(i, j int) float64, unit float64) func([]int) gram.Block {
	return func(cols []int) gram.Block {
		return func(dst linalg.Matrix, rows []int, first int) {
			for i, row := range rows {
				values := dst.Row(i)
				for j := range values {
					values[j] = entry(row, cols[first+j]) / unit
				}
			}
		}
	}
}
