package family

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/gram"
	"github.com/entroscope/entroscope/compute/spectrum/spectrumtest"
	"github.com/entroscope/entroscope/compute/table"
)

var (
	lowRankCases = flag.Int("lowrank.cases", 24, "the number of random cases for the low-rank route")
	lowRankSize  = flag.Int("lowrank.size", 600, "their largest number of points")
)

// cloudShapes have outliers, clusters, repeats and a large offset.
var cloudShapes = []func(*rand.Rand) float64{
	(*rand.Rand).NormFloat64,
	func(r *rand.Rand) float64 { return 1e6 + 3*r.Float64() },
	func(r *rand.Rand) float64 { return math.Exp(1.5 * r.NormFloat64()) },
	func(r *rand.Rand) float64 { return float64(r.IntN(4)) + 1e-5*r.NormFloat64() },
	func(r *rand.Rand) float64 { return float64(1 + r.IntN(5)) },
}

func randomDataKernel(t *testing.T, random *rand.Rand, most int) (k *kernel.Kernel, name string) {
	n, d, shape := most/2+random.IntN(most/2), 1+random.IntN(4), random.IntN(len(cloudShapes))
	length := math.Pow(10, 2*random.Float64()-0.5)
	spec := fmt.Sprintf([]string{
		"gaussian:length=%g", "gaussian:length=%g", "matern:nu=3.5,length=%g", "laplace:length=%g", "rq:length=%g", "polynomial:degree=3,offset=%g",
	}[random.IntN(6)], length) + ",on=data"
	return kernelOnData(t, spec, cloudOf(random.Uint64(), n, d, cloudShapes[shape])), fmt.Sprintf("%s, n = %d, d = %d, shape %d", spec, n, d, shape)
}

// streamed is the kernel's matrix, made to take the route of large data.
func streamed(k *kernel.Kernel) *gram.Matrix {
	g := k.Gram()
	g.Distinct = nil
	return g
}

func TestLowRankEnclosesDense(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 9))
	for range *lowRankCases {
		k, name := randomDataKernel(t, random, *lowRankSize)
		need := spectrum.Need{LogAxis: k.LogD() - 3 - 14*random.Float64()}
		t.Run(name, func(t *testing.T) { checkLowRank(t, k, need) })
	}
}

// Heavy tails under a polynomial kernel spread the diagonal over many orders of
// magnitude, which makes the corners of the factor ill conditioned.
func TestLowRankSurvivesAGradedDiagonal(t *testing.T) {
	for seed := range uint64(40) {
		k := kernelOnData(t, "polynomial:degree=4,on=data", cloudOf(seed, 200, 2, cloudShapes[2]))
		checkLowRank(t, k, spectrum.Need{LogAxis: k.LogD() - 20})
	}
}

func TestLowRankWidensForEntriesWorseThanStated(t *testing.T) {
	k := kernelOnData(t, "gaussian:on=data", cloudOf(1, 500, 1, (*rand.Rand).NormFloat64))
	noisy, x := streamed(k), kernel.MatrixOf(k.Data)
	noisy.Columns = kernel.EntryColumns(func(i, j int) float64 { return k.Model.Eval(x.Row(i), x.Row(j)) + 1e-12*math.Sin(float64(i*j)) }, 1)
	s := solveGram(t, noisy, spectrum.Need{LogAxis: -20})
	spectrumtest.CheckAgree(t, s, solveGram(t, k.Gram(), wholeSpectrum), -20)
}

// Two tight clusters make FᵀF a long sum of equal terms, whose roundings add up. The eigenvalues are (1 ± K₁₂)/2.
func TestLowRankSurvivesLongSumsOfEqualTerms(t *testing.T) {
	const n = 1 << 20
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // one core makes the sums longest
	clusters := datasetOf(table.Points, 2, make([]float64, 2*n)...)
	for i := range n {
		clusters.Values[2*i], clusters.Values[2*i+1] = float64(2*i/n), 1e-10*float64(i)/n
	}
	for _, length := range []float64{1.2, 2.2} {
		k := kernelOnData(t, fmt.Sprintf("gaussian:on=data,length=%g", length), clusters)
		between := math.Exp(-1 / (2 * length * length))
		wantEigenvalues(t, solveGram(t, k.Gram(), spectrum.Need{LogAxis: math.Inf(1), Index: 2}), 3e-12, (1+between)/2, (1-between)/2)
	}
}

func TestIndexPastTheRankStillResolvesTheRest(t *testing.T) {
	k := kernelOnData(t, "polynomial:degree=4,on=data", cloudOf(1, 60000, 6, (*rand.Rand).NormFloat64))
	s := solveGram(t, k.Gram(), wholeSpectrum)
	const rank = 210 // the monomials of degree at most 4 in 6 variables
	if gap := s.Upper.LogAxis(rank) - s.Lower.LogAxis(rank); !(gap < 0.005) || !math.IsInf(s.Upper.LogAxis(rank+1), -1) {
		t.Errorf("the last axis is known to %v, and the next is at most e^%v", gap, s.Upper.LogAxis(rank+1))
	}
}

// checkLowRank compares every partial and final enclosure with the dense one.
func checkLowRank(t *testing.T, k *kernel.Kernel, need spectrum.Need) {
	dense, done := solveGram(t, k.Gram(), wholeSpectrum), 0.0
	encloses := func(s *spectrum.Spectrum) {
		spectrumtest.Check(t, s, k.LogD()-20, math.NaN())
		spectrumtest.CheckAgree(t, s, dense, k.LogD()-20)
		for i := 1.0; i <= float64(k.Data.Rows); i++ {
			if s.Lower.LogAxis(i) > dense.Upper.LogAxis(i) || s.Upper.LogAxis(i) < dense.Lower.LogAxis(i) {
				t.Fatalf("eigenvalue %v is not enclosed", i)
			}
		}
	}
	need.Progress = func(fraction float64, partial *spectrum.Spectrum) {
		if !(done <= fraction && fraction <= 1) {
			t.Errorf("progress went from %v to %v", done, fraction)
		}
		if done = fraction; partial != nil {
			encloses(partial)
		}
	}
	s := solveGram(t, streamed(k), need)
	encloses(s)
	if lo, hi := s.Lower.Volume(need.LogAxis), s.Upper.Volume(need.LogAxis); hi > 1.01*lo+1e-3 && len(s.Warnings) == 0 {
		t.Errorf("V is in [%v, %v], with no warning", lo, hi)
	}
}

// On an even grid of a circle K is circulant, and its eigenvalues are the Fourier
// transform of a row. At this size pivots come from a sample.
func TestLowRankEnclosesCirculant(t *testing.T) {
	const n = 1 << 15
	circle := datasetOf(table.Points, 2, make([]float64, 2*n)...)
	for i := range n {
		circle.Values[2*i], circle.Values[2*i+1] = math.Sincos(2 * math.Pi * float64(i) / n)
	}
	k, row := kernelOnData(t, "matern:nu=2.5,length=0.4,on=data", circle), make([]complex128, n)
	for i := range row {
		row[i] = complex(k.Model.Eval(kernel.MatrixOf(circle).Row(0), kernel.MatrixOf(circle).Row(i))/n, 0)
	}
	var values []float64
	for _, c := range fourier.NewCmplxFFT(n).Coefficients(nil, row) {
		values = append(values, real(c))
	}
	slices.Sort(values)
	slices.Reverse(values)
	s := solveGram(t, k.Gram(), spectrum.Need{LogAxis: math.Inf(1), Index: 80})
	wantEigenvalues(t, s, 0.01*values[79], values[:400]...)
}

// The references come from gonum's eigenvectors of the whole matrix.
func TestPointwiseBoundsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	for range 12 {
		k, name := randomDataKernel(t, random, 120)
		n, x, unit := k.Data.Rows, kernel.MatrixOf(k.Data), math.Exp(2*k.LogD())
		full := mat.NewSymDense(n, nil)
		for i := range n {
			for j := range i + 1 {
				full.SetSym(i, j, k.Model.Eval(x.Row(i), x.Row(j))/unit)
			}
		}
		var eigen mat.EigenSym
		var vectors mat.Dense
		eigen.Factorize(full, true)
		eigen.VectorsTo(&vectors)
		values := eigen.Values(nil) // of K, ascending
		for _, g := range []*gram.Matrix{k.Gram(), streamed(k)} {
			p, err := g.Pointwise(t.Context(), k.LogD()-12)
			if err != nil {
				t.Fatal(name, err)
			}
			square := func(log float64) float64 { return math.Exp(2*log) / unit }
			const rounding = 1e-13
			for _, tau := range []float64{1, 0.1, 1e-3, 1e-5} {
				want := 0.0
				for point := range n {
					sum := 0.0
					for i, v := range vectors.RawRowView(point) {
						sum += min(values[i], float64(n)*tau*tau) * v * v
					}
					want = max(want, sum)
				}
				if got := square(p.LogS(k.LogD() + math.Log(tau))); got < want-rounding || g.Distinct != nil && got > 1.01*want {
					t.Errorf("%s: S(%v)² is %v, want %v", name, tau, got, want)
				}
			}
			for rank, logC := range p.LogResiduals { // no subspace leaves less on average than the best
				if square(logC) < floats.Sum(values[:max(0, n-rank)])/float64(n)-rounding {
					t.Errorf("%s: the residual at rank %d is too small", name, rank)
				}
			}
			logRatio := 0.0 // by interlacing, no minor exceeds the product of the largest eigenvalues
			for m, logPivot := range p.LogPivots {
				if logRatio += math.Log(square(logPivot) / (values[n-1-m] + rounding)); !(logRatio <= 0) {
					t.Errorf("%s: the first %d pivots are too large", name, m+1)
				}
			}
			// Shrinking the axes to τ divides a determinant by at most e^2V, and leaves a diagonal below S².
			for logTau := k.LogD() + 0.5; logTau > k.LogD()-20; logTau -= 0.7 {
				bound := p.PivotAxes.Volume(logTau)
				for m, logPivot := range p.LogPivots {
					if bound += p.PivotLogS(logTau) - logPivot; !(bound >= -1e-9) {
						t.Fatalf("%s: S(e^%v) in the pivots' basis is too small for %d points", name, logTau, m+1)
					}
				}
			}
			if last := square(p.LogResiduals[len(p.LogResiduals)-1]); last > math.Exp(-24) {
				t.Errorf("%s: the last residual is %v", name, last)
			}
		}
	}
}

// For random signs σᵀKσ/n has the mean tr K/n and the variance 2 Σ Kᵢⱼ²/n², over i ≠ j.
func TestSignFormsHaveTheRightMoments(t *testing.T) {
	const draws = 1000
	for _, n := range []int{1, 601, 17000} {
		g := kernelOnData(t, "gaussian:sigma=2,on=data", cloudOf(1, n, 2, (*rand.Rand).NormFloat64)).Gram()
		forms, exact, err := g.SignForms(t.Context(), draws)
		if err != nil || exact != (n < 1000) {
			t.Fatal(n, exact, err)
		}
		// E K² = 1/(1 + 8σ²) for two standard normal points of the plane.
		want := math.Sqrt(2.0 / 33 * (1 - 1/float64(n)))
		if mean, sd := stat.MeanStdDev(forms, nil); math.Abs(mean-1) > 4*want/math.Sqrt(draws) || math.Abs(sd-want) > 0.12*want {
			t.Errorf("n = %d: mean %v and deviation %v, want 1 and %v", n, mean, sd, want)
		}
	}
}

func BenchmarkData(b *testing.B) {
	for _, c := range []struct {
		spec string
		n, d int
	}{{"laplace:length=3", 4000, 8}, {"gaussian:sigma=0.3", 100_000, 5}, {"gaussian:sigma=0.4", 1_000_000, 3}} {
		b.Run(fmt.Sprint(c.spec, ",n=", c.n), func(b *testing.B) {
			g := kernelOnData(b, c.spec+",on=data", cloudOf(1, c.n, c.d, (*rand.Rand).NormFloat64)).Gram()
			for b.Loop() {
				solveGram(b, g, spectrum.Need{LogAxis: math.Log(1e-3)})
			}
		})
	}
}
