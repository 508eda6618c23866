package kernel

import "github.com/entroscope/entroscope/compute/linalg"

// ByAxes is Eval in two steps, of which the first sees one axis at a time. On a grid, many points share each first step.
type ByAxes struct {
	// Width is the number of values that the first step gives.
	Width int
	// Along stores the values of an axis. Of the two points it uses that coordinate alone.
	Along func(dst []float64, axis int, x, y []float64)
	// Join is K(x,y), given the values of every axis.
	Join func(values [][]float64) float64
}

// productByAxes is for a product whose i-th factor uses the i-th coordinate alone.
func productByAxes(factors []func(x, y []float64) float64) *ByAxes {
	return &ByAxes{
		Width: 1,
		Along: func(dst []float64, axis int, x, y []float64) { dst[0] = factors[axis](x, y) },
		Join: func(values [][]float64) float64 {
			product := 1.0
			for _, v := range values {
				product *= v[0]
			}
			return product
		},
	}
}

// against is Function.Against. It takes the first step once for each distinct coordinate of the points.
func (b *ByAxes) against(points [][]float64) func() func(dst, x []float64) {
	type place struct {
		axis       int
		coordinate float64
	}
	type example struct {
		axis  int
		point []float64
	}
	dim, known := len(points[0]), map[place]int{}
	var examples []example
	exampleOf := make([]int, 0, dim*len(points)) // of each point on each axis
	for _, y := range points {
		for axis, coordinate := range y {
			i, ok := known[place{axis, coordinate}]
			if !ok {
				i, known[place{axis, coordinate}] = len(examples), len(examples)
				examples = append(examples, example{axis, y})
			}
			exampleOf = append(exampleOf, i)
		}
	}
	return func() func(dst, x []float64) {
		steps := linalg.Matrix{Rows: len(examples), Cols: b.Width, Stride: b.Width, Data: make([]float64, len(examples)*b.Width)}
		values := make([][]float64, len(exampleOf))
		for i, e := range exampleOf {
			values[i] = steps.Row(e)
		}
		return func(dst, x []float64) {
			for i, e := range examples {
				b.Along(steps.Row(i), e.axis, x, e.point)
			}
			for j := range points {
				dst[j] = b.Join(values[j*dim : (j+1)*dim])
			}
		}
	}
}
