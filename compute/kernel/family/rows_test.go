package family

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/learning"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/table"
)

func TestRowsOfValuesAreTheSingleValues(t *testing.T) {
	for _, spec := range []string{
		"gaussian:length=0.3/2,d=2", "gaussian:d=3,on=normal,sd=2", "gaussian:d=2,on=sphere", "matern:nu=2.5,d=2,lo=0/1,hi=1/5",
		"matern:nu=0.8,d=3,on=ball", "laplace:d=2,on=sphere", "wendland:d=2,length=0.7", "periodic:d=2", "fbm:d=2", "ntk:d=3",
		"formula:d=2,k=exp(-r^1.5)", "combined:d=2,k=3*gaussian(length=0.5)+1e-3*matern(nu=1.5,length=1/2)+laplace",
		"combined:d=2,k=2*gaussian", "combined:d=2,k=gaussian*matern(nu=1.5)+laplace", "combined:d=3,k=gaussian(axes=1)+laplace",
		"combined:d=2,k=gaussian+constant", "combined:d=3,k=additive(laplace)", "sobolev:s=1.3,d=2,lo=0/0,hi=1/3", "sinc:c=3/8,d=2,on=normal",
		"periodic:d=3,length=0.5/1/2,period=0.7", "bridge:d=2,lo=0/1,hi=1/5", "combined:d=2,k=3*periodic(axes=2)*sinc(axes=1)",
		"combined:d=2,k=sinc(axes=1)*periodic(axes=2)", "combined:d=2,k=periodic*sinc", "combined:d=2,k=2*periodic+sinc",
		"rq:alpha=0.01,length=1e-9,d=2", "rq:alpha=1e6,length=0.3/2,d=2,on=normal", "rq:d=3,on=sphere", "combined:d=2,k=3*rq", "sinc:c=1e12,on=normal,sd=1e4",
		"sinc:c=1e-12,d=20", "periodic:on=normal,length=0.05,period=1e-12", "combined:d=3,k=rq(axes=3)", "combined:d=2,k=0.1*sinc(c=2/5)",
	} {
		k, err := Parse(spec)
		if err == nil {
			k, err = k.Analysed(t.Context())
		}
		if err != nil {
			t.Fatal(spec, err)
		}
		source, _ := learning.SourceOf(k)
		drawn := kernel.MatrixOf(learning.Points(source, 1100, rand.New(rand.NewPCG(1, 1)))) // more than one span, and no whole strips
		points := numeric.Tabulate(drawn.Rows, drawn.Row)
		for j := 0; k.On() == kernel.OnCube && j < len(points)/2; j++ { // as on a grid, points share coordinates
			points[j][j%2] = points[j%10][j%2]
		}
		checkRows(t, spec, &k.Model.Function, points)
	}
}

func checkRows(t *testing.T, spec string, f *kernel.Function, points [][]float64) {
	t.Helper()
	fill, row := f.Against(points)(), make([]float64, len(points))
	for _, x := range points[7:9] {
		fill(row, x)
		for j, y := range points {
			if want := f.Eval(x, y); !(math.Abs(row[j]-want) <= 2e-15*math.Exp(2*f.LogD)) {
				t.Fatalf("%s: value %d of a row is %v, and alone %v", spec, j, row[j], want)
			}
		}
	}
}

// In the supremum norm a kernel on a box is moved to a cube.
func TestRowsOfValuesSurviveTheMoveToACube(t *testing.T) {
	for _, spec := range []string{"fbm:d=2,lo=0/0,hi=1/3", "sobolev:s=2,d=2,lo=0/0,hi=1/3", "periodic:d=2,lo=-1/0,hi=1/5,period=0.7"} {
		k, err := Parse(spec)
		if err != nil {
			t.Fatal(spec, err)
		}
		s, err := k.Spectrum(t.Context(), spectrum.Need{LogAxis: -1})
		if err == nil {
			k, _, err = k.ForSupNorm(t.Context(), s, -1)
		}
		if err != nil {
			t.Fatal(spec, err)
		}
		points := numeric.Tabulate(25, func(i int) []float64 { return []float64{float64(i/5) / 5, float64(i%5) / 5} })
		checkRows(t, spec, &k.Model.Function, points)
	}
}

func TestAVectorisedSumOnDataHasTheSpectrumOfItsValues(t *testing.T) {
	const n = 70
	data := cloudOf(3, n, 2, (*rand.Rand).NormFloat64)
	k := kernelOnData(t, "combined:on=data,k=5*gaussian(length=2)+0.25*laplace(length=1)", data)
	if len(k.Model.Vectorised) != 2 {
		t.Fatal("the sum is not vectorised")
	}
	x, matrix := kernel.MatrixOf(data), make([]float64, n*n)
	for i := range n {
		for j := range n {
			r := math.Hypot(x.Row(i)[0]-x.Row(j)[0], x.Row(i)[1]-x.Row(j)[1])
			matrix[i*n+j] = (5*math.Exp(-r*r/8) + 0.25*math.Exp(-r)) / n
		}
	}
	want, err := linalg.Eigenvalues(t.Context(), matrix, n)
	if err != nil {
		t.Fatal(err)
	}
	s, err := k.Spectrum(t.Context(), spectrum.Need{LogAxis: math.Inf(1), Index: n})
	if err != nil {
		t.Fatal(err)
	}
	for i, value := range want {
		lower, upper := math.Exp(2*s.Lower.LogAxis(float64(i+1))), math.Exp(2*s.Upper.LogAxis(float64(i+1)))
		if !(lower <= value && value <= upper && upper-lower < 1e-12) {
			t.Fatalf("eigenvalue %d is %v, and is enclosed by [%v, %v]", i+1, value, lower, upper)
		}
	}
}

// At α = 0.01 the kernel is still 10⁻⁴ at a distance of 10²⁰⁰, whose square overflows.
func TestAHeavyTailIsKeptOrRefused(t *testing.T) {
	for spec, diagonal := range map[string]float64{"length=1e-12": 1e12 * math.Sqrt2, "length=1e-12/2e-12": 1e12 * math.Sqrt(1.25)} {
		at := func(far float64) *table.Dataset {
			data := cloudOf(1, 2, 2, (*rand.Rand).NormFloat64)
			copy(data.Values, []float64{0, 0, far, far})
			return data
		}
		k := kernelOnData(t, "rq:on=data,alpha=0.01,"+spec, at(1e129))
		s, err := k.Spectrum(t.Context(), spectrum.Need{LogAxis: math.Inf(1), Index: 2})
		if err != nil {
			t.Fatal(err)
		}
		want := (1 + math.Pow(1e129*diagonal/math.Sqrt(0.02), -0.02)) / 2
		if got := math.Exp(2 * s.Estimate.LogAxis(1)); !(math.Abs(got-want) < 1e-14) {
			t.Errorf("%s: the first eigenvalue is %v, and not %v", spec, got, want)
		}
		fresh, err := Parse("rq:on=data,data=far,alpha=0.01," + spec)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := fresh.Attach(at(1e200)); err == nil {
			t.Errorf("%s: distances that overflow were accepted", spec)
		}
	}
}

// At this length the kernel is above 0.9 everywhere, so a 0 in place of the overflow would be a wrong number.
func TestANumberOfPeriodsThatOverflowsIsRefused(t *testing.T) {
	k, err := Parse("periodic:on=data,data=far,length=5,period=1e-12")
	if err != nil {
		t.Fatal(err)
	}
	data := cloudOf(1, 2, 1, (*rand.Rand).NormFloat64)
	copy(data.Values, []float64{0, 1e300})
	if _, err := k.Attach(data); err == nil {
		t.Error("the points were accepted")
	}
}
