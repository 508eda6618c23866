package views

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/family"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/param/paramtest"
	"github.com/entroscope/entroscope/compute/table"
)

var (
	draws     = flag.Int("draws", 1, "random kernels for each family and domain in the property tests")
	firstSeed = flag.Uint64("seed", 1, "seed of the property tests")
	wholeBox  = flag.Bool("extreme", false, "draw parameters from their whole ranges, and not only their sliders'")
)

// randomKernel draws a kernel of the family on one of its domains, with ordinary parameters. Where it
// needs data it gets some of the kind that it accepts.
func randomKernel(t *testing.T, family *kernel.Family, on string, random *rand.Rand) *kernel.Kernel {
	var refusal error
	for range 100 {
		given := paramtest.Draw(family.Own, paramtest.Spread{Extreme: *wholeBox}, random)
		if on != "" {
			given["on"] = on
		}
		if d, ok := param.Find(family.Params(), "d"); ok && (d.On == nil || slices.Contains(d.On, on)) {
			given["d"] = []string{"1", "1", "1", "2", "3", "7"}[random.IntN(6)]
			if *wholeBox && random.IntN(3) == 0 {
				given["d"] = []string{"4", "20", "100", "1000"}[random.IntN(4)]
			}
		}
		if on == kernel.OnCube {
			switch random.IntN(6) {
			case 0:
				given["d"], given["lo"], given["hi"] = "2", "0/0", fmt.Sprintf("1/%.2f", 0.3+3*random.Float64())
			case 1:
				given["density"] = fmt.Sprintf("exp(-%.2f*x^2)", 4*random.Float64())
			}
		}
		if data, ok := param.Find(family.Params(), "data"); ok && (data.On == nil || slices.Contains(data.On, on)) {
			kind := []table.Kind{table.Points, table.Gram, table.Eigenvalues}[random.IntN(3)]
			given["data"] = fmt.Sprint(kind, "-", random.IntN(1000))
		}
		k, err := family.New(given)
		if err == nil && k.NeedsData() {
			data, _ := randomData(t.Context(), k.DataID())
			k, err = k.Attach(data)
		}
		if err == nil {
			k, err = k.Analysed(t.Context())
		}
		if err == nil {
			return k
		}
		refusal = err
	}
	t.Fatalf("no kernel of the family %s could be drawn with on=%s: %v", family.Name, on, refusal)
	return nil
}

// randomData makes the data set with an id such as gram-17, which holds its kind and its seed. One row is repeated.
func randomData(_ context.Context, id string) (*table.Dataset, error) {
	kind, digits, _ := strings.Cut(id, "-")
	seed, err := strconv.ParseUint(digits, 10, 64)
	random := rand.New(rand.NewPCG(seed, 0))
	rows, cols := 3+random.IntN(30), 1+random.IntN(4)
	points := mat.NewDense(rows, cols, numeric.Tabulate(rows*cols, func(int) float64 { return random.NormFloat64() }))
	points.SetRow(1, points.RawRowView(0))
	data := &table.Dataset{Kind: table.Kind(kind), Rows: rows, Cols: cols, Values: points.RawMatrix().Data}
	switch data.Kind {
	case table.Gram:
		var product mat.Dense
		product.Mul(points, points.T())
		data.Cols, data.Values, data.Precision = rows, product.RawMatrix().Data, numeric.Epsilon
	case table.Eigenvalues:
		data.Cols, data.Values = 2, nil
		for range rows {
			data.Values = append(data.Values, math.Exp(-10*random.Float64()), float64(1+random.IntN(3)))
		}
	}
	data.Names = make([]string, data.Cols)
	return data, err
}

// forRandomKernels runs a check on some kernels of each family of the catalogue, on each of its domains.
func forRandomKernels(t *testing.T, check func(t *testing.T, k *kernel.Kernel, random *rand.Rand)) {
	for i, family := range family.All() {
		domains := family.On
		if domains == nil {
			domains = []string{""}
		}
		for j, on := range domains {
			for draw := range *draws {
				random := rand.New(rand.NewPCG(*firstSeed+uint64(draw), uint64(i<<8+j)))
				k := randomKernel(t, family, on, random)
				t.Run(k.String(), func(t *testing.T) {
					t.Parallel()
					check(t, k, random)
				})
			}
		}
	}
}

// entropyPoints brackets a kernel, or returns nil if the norm does not suit it.
func entropyPoints(t *testing.T, k *kernel.Kernel, query string) []figure.Point {
	fig, err := attempt(t, "entropy", "k="+url.QueryEscape(k.String())+"&"+query, compute.Env{Data: randomData})
	if err != nil && strings.Contains(err.Error(), "norm=sup needs") {
		return nil
	} else if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return fig.Kernels[0].Points
}

// slack is the relative room for rounding between two bounds that are equal in theory.
const slack = 1 + 1e-9

func TestBracketsAreConsistent(t *testing.T) {
	view, _ := compute.FindView("entropy")
	forRandomKernels(t, func(t *testing.T, k *kernel.Kernel, random *rand.Rand) {
		decades := []int{2, 4, 8, 20}[random.IntN(4)]
		if *wholeBox && random.IntN(2) == 0 {
			decades = 100
		}
		query := fmt.Sprintf("from=1e-%d&to=2&steps=12", decades)
		l2, sup := entropyPoints(t, k, query), entropyPoints(t, k, query+"&norm=sup")
		for _, points := range [][]figure.Point{l2, sup} {
			for i, p := range points {
				checkPoint(t, view, p)
				if i > 0 && (p.Lower.Number > points[i-1].Lower.Number*slack || p.Upper.Number > points[i-1].Upper.Number*slack) {
					t.Errorf("the bracket rises at ε = %v", p.X)
				}
			}
		}
		for i, p := range l2 {
			if !p.Upper.Number.Finite() {
				t.Errorf("there is no upper bound in L² at ε = %v", p.X)
			}
			if sup != nil && p.Lower.Number > sup[i].Upper.Number*slack {
				t.Errorf("at ε = %v, H in L² is at least %v, and in sup at most %v", p.X, p.Lower.Number, sup[i].Upper.Number)
			}
		}
	})
}

// checkPoint checks that every lower curve is below every upper one.
func checkPoint(t *testing.T, view *compute.View, p figure.Point) {
	if !(p.Lower.Number >= 0) || p.Lower.Number > p.Upper.Number || p.Grade() == graded.None {
		t.Errorf("at ε = %v the bracket is %+v to %+v", p.X, p.Lower, p.Upper)
	}
	for _, c := range view.Curves {
		reading := figure.CurveOf(c.ID)(p)
		h := float64(reading.Number)
		// A slightly tighter curve may stay out of the bracket, if its grade is weaker.
		beatsLower := graded.Displaces(graded.Gain(h, float64(p.Lower.Number)*slack+1e-11), reading.Grade, p.Lower.Grade) &&
			h > float64(p.Lower.Number)*slack+1e-11
		beatsUpper := graded.Displaces(graded.Gain(float64(p.Upper.Number), h*slack), reading.Grade, p.Upper.Grade) &&
			h*slack < float64(p.Upper.Number)
		if c.Role == figure.Lower && beatsLower || c.Role == figure.Upper && beatsUpper {
			t.Errorf("at ε = %v, %s is %v, inside the bracket %v to %v", p.X, c.ID, h, p.Lower.Number, p.Upper.Number)
		}
	}
}

// A deeper solve may tighten a bracket, but both hold the one true value.
func TestBracketsOfDifferentDepthsOverlap(t *testing.T) {
	forRandomKernels(t, func(t *testing.T, k *kernel.Kernel, random *rand.Rand) {
		eps := param.Round(math.Pow(10, -1-4*random.Float64()), 3)
		alone, deep := entropyPoints(t, k, fmt.Sprint("eps=", eps))[0], entropyPoints(t, k, fmt.Sprint("eps=", eps, ",", eps*1e-6))[0]
		if max(alone.Lower.Number, deep.Lower.Number) > min(alone.Upper.Number, deep.Upper.Number)*slack {
			t.Errorf("at ε = %v: %v to %v, and %v to %v", eps, alone.Lower.Number, alone.Upper.Number, deep.Lower.Number, deep.Upper.Number)
		}
	})
}

func TestScalingAndTranslationChangeNothing(t *testing.T) {
	forRandomKernels(t, func(t *testing.T, k *kernel.Kernel, random *rand.Rand) {
		changes := map[string]string{"variance": "1e-20"}
		if cube, ok := k.Domain.(domain.Cube); ok && k.On() == kernel.OnCube && k.Model.FlatDiagonal && k.Family.Name != "formula" {
			changes["lo"], changes["hi"] = param.Format(cube.Lo+1024), param.Format(cube.Hi+1024)
		}
		moved, err := k.With(changes)
		if err != nil {
			t.Fatal(err)
		}
		norm := []string{"&norm=l2", "&norm=sup"}[random.IntN(2)]
		after := entropyPoints(t, moved, "eps=3.7e-12,3.7e-13"+norm)
		for i, p := range entropyPoints(t, k, "eps=0.037,0.0037"+norm) {
			near(t, norm+" lower", after[i].Lower.Number, float64(p.Lower.Number), 1e-5)
			if p.Upper.Number.Finite() {
				near(t, norm+" upper", after[i].Upper.Number, float64(p.Upper.Number), 1e-3)
			}
		}
	})
}

// Every other view of brackets gives ordered sides with a grade, or refuses the kernel as bad input.
func TestEveryTabulationGivesOrderedBrackets(t *testing.T) {
	var views []*compute.View
	for _, view := range compute.Views() {
		if _, ok := param.Find(view.Params, "sweep"); ok && view.Name != "entropy" {
			views = append(views, view)
		}
	}
	forRandomKernels(t, func(t *testing.T, k *kernel.Kernel, random *rand.Rand) {
		view := views[random.IntN(len(views))]
		query := "steps=3&k=" + url.QueryEscape(k.String())
		if _, ok := param.Find(view.Params, "n"); ok {
			query += "&n=1,2,3"
		}
		fig, err := attempt(t, view.Name, query, compute.Env{Data: randomData})
		if fig == nil {
			t.Fatalf("%s: %v", view.Name, err)
		}
		for _, p := range fig.Kernels[0].Points {
			if p.Lower.Ln() > p.Upper.Ln()+1e-9 || p.Upper.Number.Finite() && p.Grade() == graded.None {
				t.Errorf("%s at %v: the bracket is %+v to %+v", view.Name, p.X, p.Lower, p.Upper)
			}
		}
	})
}

func TestIndependentRoutesAgree(t *testing.T) {
	for _, twins := range [][2]string{
		{"brownian", "formula:lo=0,hi=1,k=min(x,y)"},
		{"brownian:hi=3", "fbm:hurst=0.5,hi=3"},
		{"bridge", "formula:lo=0,hi=1,k=min(x,y)-x*y"},
		{"laplace:length=0.7", "formula:k=exp(-abs(x-y)/0.7)"},
		{"gaussian:sigma=2", "formula:k=exp(-4*(x-y)^2)"},
		{"gaussian:sigma=1.3,d=2", "formula:d=2,k=exp(-1.69*r^2)"},
		{"gaussian:sigma=1.3,on=sphere,d=3", "formula:on=sphere,d=3,k=exp(-1.69*r^2)"},
		{"laplace:on=sphere,d=2", "formula:on=sphere,d=2,k=exp(-r)"},
		{"matern:nu=1.5", "formula:k=(1+sqrt(3)*r)*exp(-sqrt(3)*r)"},
		{"rq:alpha=2,length=0.5", "formula:k=(1+r^2)^-2"},
		{"periodic:length=0.8,period=1.3", "formula:k=exp(-2*sin(pi*(x-y)/1.3)^2/0.64)"},
		{"periodic:length=1", "gaussian:length=1,on=sphere,d=1"},
		{"polynomial:degree=12,offset=0.5", "formula:k=(0.5+x*y)^12"},
	} {
		t.Run(twins[1], func(t *testing.T) {
			t.Parallel()
			fig := answer(t, "spectrum", "index=1,2,3,5,8,30,200,10000&k="+url.QueryEscape(twins[0])+"&k="+url.QueryEscape(twins[1]))
			for i, p := range fig.Kernels[0].Points {
				q := fig.Kernels[1].Points[i]
				if max(p.Lower.Ln(), q.Lower.Ln()) > min(p.Upper.Ln(), q.Upper.Ln())+1e-12 {
					t.Errorf("λ_%v is in [%v, %v] and in [%v, %v]", p.X, p.Lower.Number, p.Upper.Number, q.Lower.Number, q.Upper.Number)
				}
				if p.X <= 8 {
					near(t, fmt.Sprint("λ_", p.X), q.Value.Number, float64(p.Value.Number), 1e-6)
				}
			}
		})
	}
}
