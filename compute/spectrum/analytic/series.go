package analytic

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A series is an eigenfunction on [−1, 1], by its coefficients in one of a few lists of functions.
type series struct {
	logAxis      float64
	basis        int
	coefficients []float64
}

// The lists of functions. Even and odd ones are numbered by their parity.
const evenBasis, oddBasis, wholeBasis = 0, 1, 2

// leadingSeries returns the n series with the largest axes, in order.
func leadingSeries(all []series, n float64) []series {
	slices.SortStableFunc(all, func(a, b series) int { return cmp.Compare(b.logAxis, a.logAxis) })
	return all[:min(len(all), int(n))]
}

// legendreModes returns a Spectrum.Modes that finds, on first use, its series in the orthonormal Legendre polynomials.
func legendreModes(find func() []series) func() spectrum.Modes {
	return sync.OnceValue(func() spectrum.Modes {
		all, size := find(), 2
		for _, s := range all {
			size = max(size, 2*len(s.coefficients))
		}
		coupling := make([]float64, size)
		for n := 1; n < size; n++ {
			coupling[n] = float64(n) / math.Sqrt(float64(4*n*n-1))
		}
		return seriesModes(all, func(x float64) [][]float64 {
			values := make([]float64, 2*size)
			bases := [][]float64{evenBasis: values[size:], oddBasis: values[size+size/2:], wholeBasis: values}
			values[0], values[1] = 1, x/coupling[1]
			for n := 2; n < size; n++ {
				values[n] = (x*values[n-1] - coupling[n-1]*values[n-2]) / coupling[n]
			}
			for n, value := range values[:size] {
				bases[n%2][n/2] = value
			}
			return bases
		})
	})
}

// seriesModes evaluates the series on [0, 1], each with the sign that makes it positive at 1.
func seriesModes(all []series, bases func(x float64) [][]float64) spectrum.Modes {
	at := func(dst []float64, x float64) {
		values := bases(2*x - 1)
		for i, s := range all[:min(len(all), len(dst))] {
			dst[i] = linalg.Dot(s.coefficients, values[s.basis])
		}
	}
	ends := make([]float64, len(all))
	at(ends, 1)
	for i, end := range ends {
		floats.Scale(math.Copysign(1, end), all[i].coefficients)
	}
	return spectrum.Modes{N: len(all), At: at}
}
