package family

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/gram"
	"github.com/entroscope/entroscope/compute/spectrum/spectrumtest"
	"github.com/entroscope/entroscope/compute/table"
)

func datasetOf(kind table.Kind, cols int, values ...float64) *table.Dataset {
	return &table.Dataset{Kind: kind, Rows: len(values) / cols, Cols: cols, Values: values}
}

// cloudOf is a seeded set of n points in d dimensions.
func cloudOf(seed uint64, n, d int, draw func(*rand.Rand) float64) *table.Dataset {
	random, values := rand.New(rand.NewPCG(seed, 7)), make([]float64, n*d)
	for i := range values {
		values[i] = draw(random)
	}
	return datasetOf(table.Points, d, values...)
}

func attachTo(spec string, data *table.Dataset) (*kernel.Kernel, error) {
	k, err := Parse(spec)
	if err != nil {
		return nil, err
	}
	return k.Attach(data)
}

func kernelOnData(t testing.TB, spec string, data *table.Dataset) *kernel.Kernel {
	t.Helper()
	k, err := attachTo(spec, data)
	if err == nil {
		k, err = k.Analysed(t.Context())
	}
	if err != nil {
		t.Fatal(spec, err)
	}
	return k
}

func solveGram(t testing.TB, g *gram.Matrix, need spectrum.Need) *spectrum.Spectrum {
	t.Helper()
	s, err := g.Solve(t.Context(), need)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// wantEigenvalues checks that the leading brackets hold the values, and are no wider than width.
func wantEigenvalues(t *testing.T, s *spectrum.Spectrum, width float64, values ...float64) {
	t.Helper()
	for i, v := range values {
		lo, hi := math.Exp(2*s.Lower.LogAxis(float64(i+1))), math.Exp(2*s.Upper.LogAxis(float64(i+1)))
		if !(lo <= v && v <= hi && hi-lo <= width) || v == 0 && width == 0 && hi > 0 {
			t.Fatalf("eigenvalue %d is %v, but its bracket is [%v, %v]", i+1, v, lo, hi)
		}
	}
}

var wholeSpectrum = spectrum.Need{LogAxis: math.Inf(1), Index: 1e15}

func TestBlocksAgreeWithEval(t *testing.T) {
	data := cloudOf(1, 2*linalg.Strip, 9, (*rand.Rand).Float64)
	specs := []string{
		"gaussian:on=data,gamma=3", "gaussian:on=data,sigma=2", "gaussian:on=data,length=.5/1/2/3/4/5/6/7/8", "laplace:on=data,length=.5/1/2/3/4/5/6/7/8",
		"matern:on=data,nu=2.5,length=0.3", "matern:on=data,nu=10.5", "matern:on=data,nu=0.8,length=.5/1/2/3/4/5/6/7/8",
	}
	for _, f := range All() {
		if slices.Contains(f.On, kernel.OnData) {
			specs = append(specs, f.Name+":on=data"+map[string]string{"wendland": ",upto=9"}[f.Name])
		}
	}
	x, rows := kernel.MatrixOf(data), rand.New(rand.NewPCG(1, 1)).Perm(data.Rows)
	for _, spec := range specs {
		k := kernelOnData(t, spec, data)
		g, block := k.Gram(), linalg.NewMatrix(data.Rows, linalg.Strip)
		g.Columns(rows)(block, rows, linalg.Strip)
		for i, row := range rows {
			for j, got := range block.Row(i) {
				if want := k.Model.Eval(x.Row(row), x.Row(rows[linalg.Strip+j])) * math.Exp(-2*g.LogD); !(math.Abs(got-want) <= g.Rounding) {
					t.Fatalf("%s: an entry is %v, want %v", spec, got, want)
				}
			}
		}
		s := solveGram(t, g, wholeSpectrum)
		spectrumtest.Check(t, s, -30, math.NaN())
	}
}

// Two points with weights ¾ and ¼ give the roots of λ² − λ + (3/16)(1 − K₁₂²).
func TestRepeatsAndOffsetsCostNoAccuracy(t *testing.T) {
	const now = 1.7e12
	k := kernelOnData(t, "laplace:on=data,length=3", datasetOf(table.Points, 1, now, now, now+1, now))
	gap := math.Sqrt(1-0.75*(1-math.Exp(-2.0/3))) / 2
	s := solveGram(t, k.Gram(), wholeSpectrum)
	wantEigenvalues(t, s, 1e-14, 0.5+gap, 0.5-gap)
	if k.Model.Rank != 2 || !math.IsInf(s.Upper.LogAxis(3), -1) || len(s.Warnings) > 0 {
		t.Errorf("rank %v, ln a₃ ≤ %v, warnings %q", k.Model.Rank, s.Upper.LogAxis(3), s.Warnings)
	}
}

// roundedGram is a matrix of rank two, with the eigenvalues scale·(¾, ¼), in single precision.
func roundedGram(n int, scale float64) *table.Dataset {
	data := datasetOf(table.Gram, n, make([]float64, n*n)...)
	data.Precision = 0x1p-24
	for i := range data.Values {
		a, b := 2*math.Pi*float64(i/n)/float64(n), 2*math.Pi*float64(i%n)/float64(n)
		data.Values[i] = scale * float64(float32(1.5*(math.Cos(a)*math.Cos(b))+0.5*(math.Sin(a)*math.Sin(b))))
	}
	return data
}

func TestRoundingInAGramMatrixWidensTheBracket(t *testing.T) {
	for _, scale := range []float64{1, 1e-250, 1e250} {
		k := kernelOnData(t, "gram", roundedGram(150, scale))
		s := solveGram(t, k.Gram(), wholeSpectrum)
		wantEigenvalues(t, s, 1e-6*scale, 0.75*scale, 0.25*scale, 0, 0)
		if !math.IsNaN(s.Estimate.LogAxis(3)) {
			t.Error("noise is given as an estimate")
		}
		if s = solveGram(t, k.Gram(), spectrum.Need{LogAxis: math.Log(scale)/2 - 12}); len(s.Warnings) != 1 {
			t.Errorf("warnings below the noise: %q", s.Warnings)
		}
	}
}

// The roundings of equal entries add up. With ones on the diagonal and a elsewhere, K/n has the eigenvalues a + (1 − a)/n, and (1 − a)/n.
func TestEqualCorrelationsAreEnclosed(t *testing.T) {
	for n := 60; n < 300; n += 3 {
		for _, a := range []float64{0.5, 0.7, 1} {
			data := datasetOf(table.Gram, n, slices.Repeat([]float64{a}, n*n)...)
			for i := range n {
				data.Values[i*n+i] = 1
			}
			want := slices.Repeat([]float64{(1 - a) / float64(n)}, n)
			want[0] += a
			wantEigenvalues(t, solveGram(t, kernelOnData(t, "gram", data).Gram(), wholeSpectrum), 5e-14, want...)
		}
	}
}

func TestBadDataIsRefused(t *testing.T) {
	many := cloudOf(1, gram.MaxDense+1, 1, (*rand.Rand).NormFloat64)
	for _, c := range []struct {
		spec string
		data *table.Dataset
		word string
	}{
		{"gram", datasetOf(table.Gram, 2, 1, 2, 2, 1), "positive semidefinite: the least eigenvalue of its Gram matrix is −1"},
		{"gram", datasetOf(table.Gram, 2, 1, 0, 0, -1), "positive"},
		{"gram", datasetOf(table.Gram, 2, 0, 1, 1, 0), "distances"},
		{"gram", datasetOf(table.Points, 1, 1), "on=data"},
		{"eigenvalues", datasetOf(table.Gram, 1, 1), "gram"},
		{"eigenvalues", datasetOf(table.Eigenvalues, 2, 0, 3), "positive"},
		{"polynomial:on=data,degree=100", datasetOf(table.Points, 1, 1e10), "overflows"},
		{"formula:on=data,k=1+r", datasetOf(table.Points, 1, 0, 1), "positive"},
		{"formula:on=data,k=1/(1+r^4)", many, "positive"},
		{"formula:on=data,k=sqrt(1-r)", many, "undefined"},
		{"formula:on=data,k=sqrt(1-r)", datasetOf(table.Points, 1, 0, 2), "undefined"},
		{"formula:on=data,k=1+x", datasetOf(table.Points, 1, 0, 1), "symmetric"},
	} {
		k, err := attachTo(c.spec, c.data)
		if err == nil {
			_, err = k.Spectrum(t.Context(), spectrum.Need{LogAxis: -5})
		}
		if !param.IsBadInput(err) || !strings.Contains(err.Error(), c.word) {
			t.Errorf("%s: got %v, want bad input with %q", c.spec, err, c.word)
		}
	}
}

func TestListOfEigenvalues(t *testing.T) {
	k := kernelOnData(t, "eigenvalues:variance=4", datasetOf(table.Eigenvalues, 2, 0.25, 3, 0, 7, 1, 1))
	s, err := k.Spectrum(t.Context(), wholeSpectrum)
	if err != nil {
		t.Fatal(err)
	}
	wantEigenvalues(t, s, 0, 4, 1, 1, 1, 0)
	if k.Model.Rank != 4 || math.Abs(k.LogD()-math.Log(7)/2) > 1e-15 {
		t.Errorf("rank %v, ln D %v", k.Model.Rank, k.LogD())
	}
}

func TestSolvesOnDataCanBeCancelled(t *testing.T) {
	for _, n := range []int{2600, 50000} {
		ctx, cancel := context.WithCancel(t.Context())
		need := wholeSpectrum
		need.Progress = func(float64, *spectrum.Spectrum) { cancel() }
		k := kernelOnData(t, "laplace:on=data", cloudOf(1, n, 3, (*rand.Rand).NormFloat64))
		if _, err := k.Spectrum(ctx, need); !errors.Is(err, context.Canceled) {
			t.Errorf("n = %d: got %v", n, err)
		}
		cancel()
	}
}

func TestSubsampleOfPointsAndOfTheirMatrixAgree(t *testing.T) {
	const n = 50
	points := cloudOf(1, n, 2, (*rand.Rand).NormFloat64)
	k, matrix := kernelOnData(t, "laplace:on=data", points), datasetOf(table.Gram, n, make([]float64, n*n)...)
	for i := range matrix.Values {
		matrix.Values[i] = k.Model.Eval(kernel.MatrixOf(points).Row(i/n), kernel.MatrixOf(points).Row(i%n))
	}
	var spectra []*spectrum.Spectrum
	for _, whole := range []*kernel.Kernel{k, kernelOnData(t, "gram", matrix)} {
		part, err := whole.Subsample(20)
		if err != nil || part.Gram().Size != 20 {
			t.Fatal(part, err)
		}
		spectra = append(spectra, solveGram(t, part.Gram(), wholeSpectrum))
	}
	spectrumtest.CheckAgree(t, spectra[0], spectra[1], -20)
}
