package family

import (
	"context"
	"math"
	"sync"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Wendland function's spectral density lies between two multiples of a Matérn kernel's. Then so does each of its
// eigenvalues, on any subset of the space and under any measure.

// comparedWithMatern encloses the spectrum of a function that is made for 1 or 3 coordinates.
func (w wendland) comparedWithMatern(k *kernel.Kernel, coordinates int, length float64) spectrum.Solver {
	var logLeast, logMost float64
	nearest := sync.OnceValues(func() (kernel.Part, error) { // its solver keeps its work from one need to the next
		nu, kappa := float64(w.order)+0.5, 0.0
		kappa, logLeast, logMost = w.maternBetween(coordinates)
		given := map[string]string{"nu": param.Format(nu), "length": param.Format(length * math.Sqrt(2*nu) / kappa)}
		return k.Term(maternFamily, given, k.AllAxes())
	})
	return func(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
		matern, err := nearest()
		if err != nil { // its length is out of range, and nothing is known
			return spectrum.Enclose(nil, spectrum.Remainder{Grade: graded.Proved}.Tails(), graded.Proved), nil //nolint:nilerr
		}
		need.LogAxis -= logMost / 2
		s, err := matern.Spectrum(ctx, matern.Loosely(need))
		if err != nil {
			return nil, err
		}
		between := s.Between(logLeast/2, logMost/2, graded.Numerical)
		if w.order == 0 && coordinates == 1 { // the density of a tent has zeros, which fall between the samples
			between.Lower = spectrum.NewSteps(nil, nil, graded.Proved)
		}
		return between, nil
	}
}

// maternBetween returns the κ of the nearest Matérn kernel of unit variance, and the logs of the least and the largest ratio of the
// function's spectral density to that kernel's, in d = 1 or 3 dimensions.
func (w wendland) maternBetween(d int) (kappa, logLeast, logMost float64) {
	const (
		// Past the last frequency the ratio is a constant plus a wave, up to terms in 1/ξ, which the margin covers. The
		// transform there is still 10⁻¹¹ of its peak, and so well above the rounding of the quadrature.
		lastFrequency, step, margin = 150, 0.05, 0.05
		nodes                       = 80 // for a polynomial of degree 12 times 24 waves
	)
	rule, half := numeric.GaussLegendre(nodes, 0, 1), float64(d)/2
	for q, r := range rule.Nodes {
		rule.Weights[q] *= w.at(r)
	}
	var frequencies, logDensities []float64
	for xi := step / 2; xi < lastFrequency; xi += step {
		density := 0.0
		for q, r := range rule.Nodes {
			if d == 1 {
				density += 2 * rule.Weights[q] * math.Cos(xi*r)
			} else {
				density += 4 * math.Pi * rule.Weights[q] * r * math.Sin(xi*r) / xi
			}
		}
		frequencies, logDensities = append(frequencies, xi), append(logDensities, math.Log(max(density, 0)))
	}
	nu := float64(w.order) + 0.5
	ratios := func(kappa float64) (least, most float64) {
		logFactor := half*math.Log(4*math.Pi) + numeric.LogGamma(nu+half) - numeric.LogGamma(nu) + 2*nu*math.Log(kappa)
		least, most = math.Inf(1), math.Inf(-1)
		for i, xi := range frequencies {
			ratio := logDensities[i] - logFactor + (nu+half)*math.Log(kappa*kappa+xi*xi)
			least, most = min(least, ratio), max(most, ratio)
		}
		return least - margin, most + margin
	}
	kappa, _ = numeric.Minimise(func(kappa float64) float64 {
		least, most := ratios(kappa)
		return most - least
	}, 1, 20, 6, 6)
	logLeast, logMost = ratios(kappa)
	return kappa, logLeast, logMost
}
