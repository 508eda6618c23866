package kernel

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/memory"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/landmark"
)

// Eigenfunctions are the leading ones of a kernel, orthonormal under its measure. Where an eigenvalue is multiple, they are any basis.
type Eigenfunctions struct {
	// Values are the eigenvalues, variance included.
	Values []float64
	// Residuals estimate ‖Kφ − λφ‖/λ in L², from above. Each λ is within that share of a true eigenvalue.
	Residuals []float64
	// At lists the values of each eigenfunction at the points.
	At func(ctx context.Context, points [][]float64) ([][]float64, error)
}

// Eigenfunctions finds that many, or as many as can be resolved, on a box, a disc or the normal measure in
// one or two dimensions, or on points. Any other domain is bad input.
func (k *Kernel) Eigenfunctions(ctx context.Context, count int) (*Eigenfunctions, error) {
	_, onProduct := k.Domain.(domain.Product)
	_, onDisc := k.Domain.(domain.Ball)
	switch {
	case k.On() != OnData && !onProduct && !onDisc:
		return nil, param.Errorf("on", "eigenfunctions are drawn on an interval, a rectangle, a disc, the normal measure or data, "+
			"and this kernel has none of those")
	case k.On() != OnData && k.Domain.Dim() > 2:
		return nil, param.Errorf("d", "eigenfunctions are drawn in one or two dimensions: use d=1 or d=2")
	}
	e, err := k.unitEigenfunctions(ctx, count)
	if err != nil {
		return nil, err
	}
	if len(e.Values) == 0 {
		return nil, param.Errorf("k", "the eigenfunctions of this kernel are not resolved: try a wider one")
	}
	e.Values = numeric.Mapped(e.Values, func(value float64) float64 { return k.Variance * value })
	return e, nil
}

func (k *Kernel) unitEigenfunctions(ctx context.Context, count int) (*Eigenfunctions, error) {
	if k.Model.ClosedForm != nil {
		return k.Model.ClosedForm(count), nil
	}
	if len(k.Model.Factors) == 2 {
		return k.eigenfunctionsOfProduct(ctx, count)
	}
	own := &Eigenfunctions{}
	if _, ok := domain.Interval(k.Domain); ok || k.Model.Grade != graded.Proved { // solving a formula also checks that it is a kernel
		s, err := k.Model.Solve(ctx, spectrum.Need{LogAxis: math.Inf(1), Index: float64(count)})
		if err != nil {
			return nil, err
		}
		if ok && s.Modes != nil {
			own = eigenfunctionsOf(s, count)
		}
		if n := len(own.Values); n == count || n > 0 && math.IsInf(s.Upper.LogAxis(float64(n+1)), -1) {
			return own, nil
		}
	}
	if k.Model.Eval == nil {
		return own, nil
	}
	general, err := k.eigenfunctionsByLandmarks(ctx, count)
	if err != nil || len(general.Values) > len(own.Values) {
		return general, err
	}
	return own, nil
}

// eigenfunctionsOf takes those that a solver on an interval has found. Their residuals are the widths of their eigenvalues' enclosures.
func eigenfunctionsOf(s *spectrum.Spectrum, count int) *Eigenfunctions {
	modes, e := s.Modes(), &Eigenfunctions{}
	if modes.Endless {
		modes.N = count
	}
	for i := 1.0; i <= float64(min(count, modes.N)); i++ {
		value := math.Exp(2 * s.Estimate.LogAxis(i))
		if !(value > 0) {
			break
		}
		e.Values, e.Residuals = append(e.Values, value), append(e.Residuals, math.Expm1(2*(s.Upper.LogAxis(i)-s.Lower.LogAxis(i))))
	}
	n := len(e.Values)
	e.At = func(ctx context.Context, points [][]float64) ([][]float64, error) {
		all, row := make([][]float64, n), make([]float64, modes.N)
		for _, point := range points {
			modes.At(row, point[0])
			for i := range all {
				all[i] = append(all[i], row[i])
			}
		}
		return all, ctx.Err()
	}
	return e
}

// eigenfunctionsOfProduct multiplies those of the two factors.
func (k *Kernel) eigenfunctionsOfProduct(ctx context.Context, count int) (*Eigenfunctions, error) {
	var factors [2]*Eigenfunctions
	for axis, factor := range k.Model.Factors {
		if axis == 1 && factor == k.Model.Factors[0] {
			factors[1] = factors[0]
			break
		}
		var err error
		factors[axis], err = factor.unitEigenfunctions(ctx, count)
		if err != nil {
			return nil, err
		}
	}
	first, second := factors[0].Values, factors[1].Values
	if len(first) == 0 || len(second) == 0 {
		return &Eigenfunctions{}, nil
	}
	// Below this floor, a product with an eigenfunction that was not resolved might come first.
	floor := 0.0
	for axis, factor := range factors {
		if n := len(factor.Values); n < count && float64(n) != k.Model.Factors[axis].Model.Rank {
			floor = max(floor, factor.Values[n-1]*factors[1-axis].Values[0])
		}
	}
	var pairs [][2]int
	for j := range second {
		for i := 0; i < len(first) && (i+1)*(j+1) <= count && first[i]*second[j] >= floor; i++ {
			pairs = append(pairs, [2]int{i, j})
		}
	}
	value := func(pair [2]int) float64 { return first[pair[0]] * second[pair[1]] }
	slices.SortStableFunc(pairs, func(a, b [2]int) int { return cmp.Compare(value(b), value(a)) })
	pairs = pairs[:min(count, len(pairs))]
	e := &Eigenfunctions{At: func(ctx context.Context, points [][]float64) ([][]float64, error) {
		return productsAt(ctx, factors, pairs, points)
	}}
	for _, pair := range pairs {
		a, b := factors[0].Residuals[pair[0]], factors[1].Residuals[pair[1]]
		e.Values, e.Residuals = append(e.Values, value(pair)), append(e.Residuals, a+b+a*b)
	}
	return e, nil
}

// productsAt evaluates each factor once at each distinct coordinate, of which a grid has few.
func productsAt(ctx context.Context, factors [2]*Eigenfunctions, pairs [][2]int, points [][]float64) ([][]float64, error) {
	all := numeric.Tabulate(len(pairs), func(int) []float64 { return slices.Repeat([]float64{1}, len(points)) })
	for axis, factor := range factors {
		coordinates := numeric.Tabulate(len(points), func(p int) float64 { return points[p][axis] })
		distinct := slices.Compact(slices.Sorted(slices.Values(coordinates)))
		values, err := factor.At(ctx, landmark.Extended([][]float64{nil}, distinct))
		if err != nil {
			return nil, err
		}
		for p, x := range coordinates {
			place, _ := slices.BinarySearch(distinct, x)
			for i, pair := range pairs {
				all[i][p] *= values[pair[axis]][place]
			}
		}
	}
	return all, nil
}

const (
	// A few eigenfunctions take usualLandmarks, and a few tenths of a second. Hundreds take up to mostLandmarks, and 150 MB.
	usualLandmarks, mostLandmarks = 450, 1300
	landmarksPerMode              = 8
	// A residual of goodResidual, relative to the eigenvalue, needs no finer mesh.
	goodResidual = 1e-4
)

// eigenfunctionsByLandmarks tries a coarse mesh, and then the finest that the count is worth.
func (k *Kernel) eigenfunctionsByLandmarks(ctx context.Context, count int) (*Eigenfunctions, error) {
	unit := k.Model.inUnitsOfD()
	var modes *landmark.Modes
	finest := min(mostLandmarks, max(usualLandmarks, landmarksPerMode*count))
	for _, landmarks := range []int{finest / 4, finest} {
		if landmarks < finest && landmarks < 2*count {
			continue
		}
		mesh, err := k.mesh(landmarks)
		if err != nil {
			return nil, err
		}
		modes, err = landmark.Eigenfunctions(ctx, unit.forLandmarks(), unit.Rounding, mesh, count)
		if err != nil {
			return nil, err
		}
		if len(modes.Values) == count && modes.Residual < goodResidual*modes.Values[count-1] {
			break
		}
	}
	e := &Eigenfunctions{At: modes.At, Values: slices.Clone(modes.Values)}
	e.Residuals = numeric.Mapped(e.Values, func(value float64) float64 { return modes.Residual / value })
	floats.Scale(math.Exp(2*k.Model.LogD), e.Values)
	return e, nil
}

// mesh makes the kernel's measure ready for about that many landmarks.
func (k *Kernel) mesh(landmarks int) (landmark.Mesh, error) {
	const nodesOnLine, nodesInPlane = 4, 3
	if k.On() == OnData {
		return k.meshOfData(landmarks)
	}
	if _, onDisc := k.Domain.(domain.Ball); onDisc {
		return landmark.Disc(int(math.Sqrt(float64(landmarks)/3)), nodesInPlane), nil
	}
	axes, err := AxisDensities(k.Domain)
	if err != nil {
		return landmark.Mesh{}, err
	}
	if len(axes) == 1 {
		return landmark.Grid(axes, []int{landmarks}, nodesOnLine, k.Model.Breaks), nil
	}
	// A radial kernel wants square cells, but a thin box still needs a few across.
	const mostStretch = 3
	stretch, side := 1.0, math.Sqrt(float64(landmarks))
	if k.Model.Radial != nil {
		stretch = min(mostStretch, max(1.0/mostStretch, math.Sqrt(axes[0].Side.Width()/axes[1].Side.Width())))
	}
	return landmark.Grid(axes, []int{int(side*stretch) - 1, int(side/stretch) - 1}, nodesInPlane, nil), nil
}

// mostDataBytes bounds the basis at all the rows.
const mostDataBytes = 120 << 20

// meshOfData has the rows for its nodes, and chooses its landmarks from an even sample of them.
func (k *Kernel) meshOfData(landmarks int) (landmark.Mesh, error) {
	const candidatesPerLandmark, fewest = 4, 64
	x := MatrixOf(k.Data)
	mesh := landmark.Mesh{Nodes: numeric.Tabulate(x.Rows, x.Row), Weights: k.Data.Weights}
	if mesh.Weights == nil {
		mesh.Weights = slices.Repeat([]float64{1 / float64(x.Rows)}, x.Rows)
	}
	mesh.MostLandmarks = min(landmarks, mostDataBytes/memory.FloatBytes/x.Rows)
	if mesh.MostLandmarks < fewest {
		return mesh, param.Errorf("data", "eigenfunctions are found for up to %d rows, and this data set has %d: use a sample of it",
			mostDataBytes/memory.FloatBytes/fewest, x.Rows)
	}
	n := min(x.Rows, candidatesPerLandmark*mesh.MostLandmarks)
	mesh.Landmarks = numeric.Tabulate(n, func(i int) []float64 { return x.Row(i * x.Rows / n) })
	return mesh, nil
}
