package views

import (
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/kernel/family"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A testRule is a quadrature that shares nothing with the solver's meshes.
type testRule struct {
	points  [][]float64
	weights []float64
}

// midpointRule has n even nodes on an interval, weighted by a density of any mass.
func midpointRule(n int, lo, hi float64, density func(float64) float64) (r testRule) {
	total := 0.0
	for i := range n {
		x := lo + (hi-lo)*(float64(i)+0.5)/float64(n)
		r.points, r.weights, total = append(r.points, []float64{x}), append(r.weights, density(x)), total+density(x)
	}
	r.weights = numeric.Mapped(r.weights, func(w float64) float64 { return w / total })
	return r
}

func gaussRule(n int, hi float64) testRule {
	rule := numeric.GaussLegendre(n, 0, hi)
	return testRule{slices.Collect(slices.Chunk(rule.Nodes, 1)), numeric.Mapped(rule.Weights, func(w float64) float64 { return w / hi })}
}

func (r testRule) times(s testRule) (product testRule) {
	for i, x := range r.points {
		for j, y := range s.points {
			product.points, product.weights = append(product.points, slices.Concat(x, y)), append(product.weights, r.weights[i]*s.weights[j])
		}
	}
	return product
}

func discRule() testRule {
	r := gaussRule(24, 1).times(midpointRule(50, 0, 2*math.Pi, func(float64) float64 { return 1 }))
	for i, p := range r.points {
		r.points[i], r.weights[i] = []float64{p[0] * math.Cos(p[1]), p[0] * math.Sin(p[1])}, 2*p[0]*r.weights[i]
	}
	return r
}

func TestEigenfunctionsAreOrthonormalAndSolveTheirEquation(t *testing.T) {
	bell := func(x float64) float64 { return math.Exp(-x * x / 2) }
	flat := func(float64) float64 { return 1 }
	beta := func(x float64) float64 { return x * x * math.Pow(1-x, 4) }
	for _, c := range []struct {
		spec      string
		count     int
		rule      testRule
		tolerance float64 // for the test's own rule
	}{
		{"matern:nu=1.5,length=0.3,lo=0,hi=1,density=x^2*(1-x)^4,variance=3", 20, midpointRule(1000, 0, 1, beta), 1e-5},
		{"matern:nu=2.5,on=normal", 12, midpointRule(600, -9, 9, bell), 1e-6},
		{"brownian", 100, gaussRule(1500, 1), 2e-2},
		{"gaussian:sigma=1/2,d=2,on=normal", 30, midpointRule(70, -7, 7, bell).times(midpointRule(70, -7, 7, bell)), 1e-5},
		{"matern:nu=2.5,length=0.5,d=2,lo=0/0,hi=2/1", 12, gaussRule(44, 2).times(gaussRule(26, 1)), 1e-4},
		{"matern:nu=3.5,length=2,d=2,on=normal", 6, midpointRule(36, -6, 6, bell).times(midpointRule(36, -6, 6, bell)), 1e-4},
		{"matern:nu=2.5,length=0.7,d=2,on=ball", 12, discRule(), 3e-4},
		{"sobolev:s=3,lo=1,hi=4,variance=2", 9, midpointRule(100, 1, 4, flat), 1e-6},
		{"sobolev:s=4,d=2,lo=0/-1,hi=2/0", 22, midpointRule(24, 0, 2, flat).times(midpointRule(24, -1, 0, flat)), 1e-6},
		{"sobolev:s=3,density=1+x^2", 6, midpointRule(3000, -1, 1, func(x float64) float64 { return 1 + x*x }), 1e-4},
	} {
		k, err := family.Parse(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		e, err := k.Eigenfunctions(t.Context(), c.count)
		if err != nil || len(e.Values) != c.count {
			t.Fatalf("%s: %v, %v", c.spec, e, err)
		}
		phi, _ := e.At(t.Context(), c.rule.points)
		for _, i := range []int{0, c.count / 2, c.count - 1} {
			for j := range phi {
				product := 0.0
				for p, w := range c.rule.weights {
					product += w * phi[i][p] * phi[j][p]
				}
				if i == j {
					product--
				}
				if !(math.Abs(product) < c.tolerance) {
					t.Errorf("%s: ⟨φ%d, φ%d⟩ is off by %g", c.spec, i+1, j+1, product)
				}
			}
		}
		// The equation is checked for the last, in the mean square over one node in seven.
		last, square, mass := c.count-1, 0.0, 0.0
		for p := 0; p < len(c.rule.points); p += 7 {
			image := 0.0
			for q, w := range c.rule.weights {
				image += w * k.Variance * k.Model.Eval(c.rule.points[p], c.rule.points[q]) * phi[last][q]
			}
			miss := image/e.Values[last] - phi[last][p]
			square, mass = square+c.rule.weights[p]*miss*miss, mass+c.rule.weights[p]
		}
		if got := math.Sqrt(square / mass); !(got < e.Residuals[last]+c.tolerance && e.Residuals[last] < 0.05) {
			t.Errorf("%s: the residual is %g, and is stated as %g", c.spec, got, e.Residuals[last])
		}
	}
}

// The waves are listed point by point, and the spectrum is counted shell by shell.
func TestSobolevWavesMissNoEigenvalue(t *testing.T) {
	const spec = "k=sobolev:s=1.5,d=2"
	waves := answer(t, "eigenfunctions", spec+"&export=1000&grid=2").Samples[0].Eigenvalues
	for _, p := range answer(t, "spectrum", spec+"&index=1,5,6,9,10,13,14,21,22,500,999,1000").Kernels[0].Points {
		if got := waves[int(p.X)-1]; math.Abs(got/float64(p.Upper.Number)-1) > 1e-9 {
			t.Errorf("wave %v has the eigenvalue %v, want %v", p.X, got, p.Upper)
		}
	}
}

// Brownian motion has φₖ = √2·sin((k − ½)πx).
func TestHundredsAreExportedAndChosenOnesDrawn(t *testing.T) {
	fig := answer(t, "eigenfunctions", "k=brownian&which=200,3&export=300&grid=101")
	if series := fig.Panels[0].Series; len(series) != 2 || series[1].Label != "φ₂₀₀" {
		t.Errorf("drawn: %d series", len(series))
	}
	s := fig.Samples[0]
	if len(s.Values) != 300 || len(s.Points[0]) != 101 {
		t.Fatalf("%d functions at %d points", len(s.Values), len(s.Points[0]))
	}
	for _, k := range []int{1, 300} {
		for p, x := range s.Points[0] {
			if want := math.Sqrt2 * math.Sin((float64(k)-0.5)*math.Pi*x); math.Abs(s.Values[k-1][p]-want) > 1e-9 {
				t.Fatalf("φ%d(%v) = %v, want %v", k, x, s.Values[k-1][p], want)
			}
		}
	}
}

func TestAPairOnADiscIsEvenAndOdd(t *testing.T) {
	fig := answer(t, "eigenfunctions", "k=gaussian:on=ball,d=2&which=2,3")
	for i, sign := range []float64{1, -1} {
		f := fig.Panels[i].Field
		n := len(f.X)
		if above, below := f.Values[(n/2+9)*n+n/2+14], f.Values[(n/2-9)*n+n/2+14]; math.Abs(above-sign*below) > 1e-3 || math.Abs(above) < 0.1 {
			t.Errorf("φ%d is %v above the axis and %v below", i+2, above, below)
		}
	}
}

func TestEigenfunctionsOnDataNameOnlyRows(t *testing.T) {
	coordinates, weights := []float64{0.123, 7.5, 1.25, 7.75, 0.5, 8.125, 2.5, 9.5}, []float64{0.1, 0.2, 0.3, 0.4}
	fig, err := attempt(t, "eigenfunctions", "k=laplace:on=data&export=6", envOfNodes(coordinates, weights))
	if err != nil {
		t.Fatal(err)
	}
	s := fig.Samples[0]
	if !slices.Equal(s.Coordinates, []string{"row"}) || !slices.Equal(s.Points[0], []float64{1, 2, 3, 4}) || len(s.Values) != 4 {
		t.Fatalf("samples: %+v", s)
	}
	if fig.Panels[0].Field != nil || fig.Panels[0].Series[0].X[3] != 4 {
		t.Errorf("the panel is not drawn against rows: %+v", fig.Panels[0])
	}
	for i, phi := range s.Values {
		image := 0.0
		for q, w := range weights {
			image += w * math.Exp(-math.Hypot(coordinates[0]-coordinates[2*q], coordinates[1]-coordinates[2*q+1])) * phi[q]
		}
		if math.Abs(image-s.Eigenvalues[i]*phi[0]) > 1e-12 {
			t.Errorf("Kφ%d is %v at the first row, and λφ is %v", i+1, image, s.Eigenvalues[i]*phi[0])
		}
	}
}

func TestEigenfunctionsOutOfReachAreRefused(t *testing.T) {
	for query, want := range map[string]string{
		"k=gaussian:d=3":                                 "use d=1 or d=2",
		"k=gaussian:on=sphere":                           "none of those",
		"k=polynomial&which=5":                           "only the first 2",
		"k=gaussian:d=2&export=900&grid=200":             "too many to export",
		"k=" + url.QueryEscape("formula:d=2,k=cos(5*r)"): "not positive",
	} {
		if _, err := attempt(t, "eigenfunctions", query, compute.Env{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
}
