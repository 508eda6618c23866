package separable

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// An axis is the kernel exp(−(ξ − η)²) on [−radius, radius], with a basis of its RKHS. It stands for several equal axes.
//
// Functions are sampled at radius·cos φ, for even steps of φ from 0 to π/2 and one step beyond each end.
// They are all even or odd, so the other half is not needed.
type axis struct {
	radius, copies float64
	// waves are the cosines and the sines of the kernel's Fourier series, which are an orthonormal basis.
	waves [2]sampled
	// weights are the measure, on the samples, whose eigenfunctions are the basis eₖ.
	weights    []float64
	logLambdas []float64
	// products has a row for each eₖ, with the samples of eₖ², then of eₖ′², then of eₖeₖ′.
	products linalg.Matrix
	// productRoom and rotated are room that each solve uses again.
	productRoom linalg.Matrix
	rotated     sampled
	// powerRoom and sumRoom are room that each contour uses again.
	powerRoom, sumRoom linalg.Room
	// rest and restSlope bound Σ eₖ² and Σ eₖ′² over the functions that are left out.
	rest, restSlope float64
}

// sampled holds some functions and their derivatives, one in each row.
type sampled struct{ values, slopes linalg.Matrix }

const (
	// depth is where a Gaussian counts as 0, in space and in frequency. e⁻⁴⁰ is 4·10⁻¹⁸.
	depth = 40
	// leastLambda is a hundred times the rounding of the eigenvalues. Functions with less are left out.
	leastLambda = 1e-14
	// leastRest covers what depth leaves out, and rounding.
	leastRest = 1e-15
)

func newAxis(radius, copies float64) *axis {
	// Repeated with so long a period that the copies do not reach the interval, the kernel is a Fourier series.
	spacing, highest := 2*math.Pi/(2*radius+math.Sqrt(depth)), 2*math.Sqrt(depth)
	// To rounding, each term is a polynomial of this degree. peakMargin needs three steps to a period of a product of two.
	phase := highest * radius
	steps := int(1.5*(phase+4*math.Cbrt(phase)+6)) + 1
	angles := numeric.Tabulate(steps+3, func(j int) float64 { return float64(j-1) * math.Pi / 2 / float64(steps) })

	a, count := &axis{radius: radius, copies: copies}, int(highest/spacing)+1
	for odd := range a.waves {
		a.waves[odd] = sampled{linalg.NewMatrix(count-odd, len(angles)), linalg.NewMatrix(count-odd, len(angles))}
	}
	a.productRoom = linalg.NewMatrix(2*count-1, 3*len(angles))
	a.rotated = sampled{linalg.NewMatrix(count, len(angles)), linalg.NewMatrix(count, len(angles))}
	for j, angle := range angles {
		sinStep, cosStep := math.Sincos(spacing * radius * math.Cos(angle))
		a.waves[0].values.Row(0)[j] = math.Sqrt(spacing / (2 * math.SqrtPi))
		sin, cos := 0.0, math.Sqrt(spacing/math.SqrtPi)
		fall := math.Exp(-spacing * spacing / 8) // the amplitudes fall like exp(−ω²/8)
		for k, ratio := 1, fall; k < count; k, ratio = k+1, ratio*fall*fall {
			sin, cos = ratio*(sin*cosStep+cos*sinStep), ratio*(cos*cosStep-sin*sinStep)
			omega := float64(k) * spacing
			a.waves[0].values.Row(k)[j], a.waves[0].slopes.Row(k)[j] = cos, -omega*sin
			a.waves[1].values.Row(k - 1)[j], a.waves[1].slopes.Row(k - 1)[j] = sin, omega*cos
		}
	}

	// The first measure is uniform, but for a mass at the ends that was found by trial.
	a.weights = make([]float64, len(angles))
	for j := 2; j <= steps+1; j++ {
		a.weights[j] = math.Sin(angles[j])
	}
	a.weights[steps+1] /= 2
	ends := 0.8 / (1.2 + 2.2*radius)
	floats.Scale((1-ends)/floats.Sum(a.weights), a.weights)
	a.weights[1] = ends
	return a
}

// solve rotates the waves to the eigenfunctions of the measure. Any rotation gives true bounds, so nothing has to converge.
func (a *axis) solve(ctx context.Context) error {
	points := len(a.weights)
	a.logLambdas, a.products = nil, a.productRoom
	rest, restSlope, weighted := make([]float64, points), make([]float64, points), make([]float64, points)
	for _, waves := range a.waves {
		n := waves.values.Rows
		gram := make([]float64, n*n)
		for i := range n {
			linalg.Times(weighted, a.weights, waves.values.Row(i))
			for j := i; j < n; j++ {
				gram[i*n+j] = linalg.Dot(weighted, waves.values.Row(j))
			}
		}
		lambdas, rotation, err := linalg.Eigenvectors(ctx, gram, n)
		if err != nil {
			return err
		}
		values, slopes := a.rotated.values.View(0, 0, n, points), a.rotated.slopes.View(0, 0, n, points)
		linalg.Multiply(values, 1, linalg.Square(rotation, n), waves.values, 0)
		linalg.Multiply(slopes, 1, linalg.Square(rotation, n), waves.slopes, 0)
		for k, lambda := range lambdas {
			value, slope := values.Row(k), slopes.Row(k)
			if lambda < leastLambda {
				floats.Add(rest, linalg.Times(weighted, value, value))
				floats.Add(restSlope, linalg.Times(weighted, slope, slope))
				continue
			}
			row := a.products.Row(len(a.logLambdas))
			linalg.Times(row[:points], value, value)
			linalg.Times(row[points:2*points], slope, slope)
			linalg.Times(row[2*points:], value, slope)
			a.logLambdas = append(a.logLambdas, math.Log(lambda))
		}
	}
	a.products = a.products.View(0, 0, len(a.logLambdas), 3*points)
	clear(weighted)
	a.rest, a.restSlope = peak(rest, weighted)+leastRest, peak(restSlope, weighted)+4*depth*leastRest
	return nil
}

// flatten moves the measure towards the one for which Σ λₖ^−θ·eₖ(ξ)² is constant, which has the least maximum.
func (a *axis) flatten(ctx context.Context, theta float64) error {
	sum := make([]float64, len(a.weights))
	for k, logLambda := range a.logLambdas {
		linalg.Axpy(math.Exp(-theta*logLambda), a.products.Row(k)[:len(sum)], sum)
	}
	mean := floats.Dot(sum, a.weights)
	for j := range a.weights {
		a.weights[j] *= math.Pow(sum[j]/mean, 1/theta) // the sum falls like the density to the power θ
	}
	floats.Scale(1/floats.Sum(a.weights), a.weights)
	return a.solve(ctx)
}

// peakMargin is (x/sin x)²/(8 cos x) at x = π/3, rounded up. With three samples or more to its shortest period, a trigonometric
// polynomial exceeds its largest sample by at most that times its largest second difference.
const peakMargin = 0.366

// peak bounds the modulus of a function on the whole interval, from the real and the imaginary parts of its samples.
func peak(re, im []float64) float64 {
	var value, bend float64
	for j := 1; j+1 < len(re); j++ {
		x, y := re[j-1]-2*re[j]+re[j+1], im[j-1]-2*im[j]+im[j+1]
		if square := re[j]*re[j] + im[j]*im[j]; square > value { // the built-in max is slower, as it looks for NaN
			value = square
		}
		if square := x*x + y*y; square > bend {
			bend = square
		}
	}
	return math.Sqrt(value) + peakMargin*math.Sqrt(bend)
}

// powers has the real parts of λₖ^(θ + iy) in one row and the imaginary parts in the next, for each y of a contour.
// It lasts until the next call.
func (a *axis) powers(theta float64, c contour) linalg.Matrix {
	powers := a.powerRoom.Matrix(2*c.nodes, len(a.logLambdas))
	for k, logLambda := range a.logLambdas {
		sin, cos := math.Sincos(c.step * logLambda)
		power := complex(math.Exp(theta*logLambda), 0)
		for j := range c.nodes {
			powers.Data[2*j*powers.Stride+k], powers.Data[(2*j+1)*powers.Stride+k] = real(power), imag(power)
			power *= complex(cos, sin)
		}
	}
	return powers
}

// tilted returns ln Σ λₖ^θ, and the mean and the variance of ln λₖ with those terms as weights.
func (a *axis) tilted(theta float64) (logSum, mean, variance float64) {
	var sum, first, second float64
	for _, logLambda := range a.logLambdas {
		w := math.Exp(theta * logLambda)
		sum, first, second = sum+w, first+w*logLambda, second+w*logLambda*logLambda
	}
	mean = first / sum
	return math.Log(sum), mean, max(0, second/sum-mean*mean)
}
