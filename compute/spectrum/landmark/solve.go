package landmark

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// MostAxes is the largest dimension in which a grid of landmarks resolves anything.
const MostAxes = 3

// A ladder lists the numbers of panels along an axis, and the nodes of each.
type ladder struct {
	panels []int
	nodes  int
}

var ladders = [MostAxes + 1]ladder{1: {[]int{64, 128, 256, 512, 1024, 2048}, 4}, 2: {[]int{11, 21}, 3}, 3: {[]int{3, 6}, 3}}

// mostUsed landmarks take about 0.15 s. A kernel of lower rank may go on to finer meshes, from which it chooses.
const mostUsed = 520

// A kernel is slow if a value costs more than usualCost. No step spends more than mostWork on values, which is about 0.2 s.
const usualCost, mostWork = 8, 2e7

// An Operator is that of a kernel under a product of up to MostAxes densities.
type Operator struct {
	Kernel Kernel
	Axes   []*domain.Density
	// Rounding bounds the error of a value of the kernel, if that is more than a few roundings.
	Rounding float64
	// Cost is about the number of elementary functions in a value.
	Cost float64
	// Rank bounds the number of eigenvalues that are not zero, or is 0.
	Rank float64
	// Breaks, on an interval, are places between which the kernel has no narrow feature away from its diagonal.
	Breaks []float64

	// done holds the projections so far, by rung, as a product asks its factors many times.
	done spectrum.Memo
}

// A rung is one step of the ladder, with so many more nodes in each panel than the ladder's own.
type rung struct {
	step, moreNodes int
	effort          float64 // the share of the usual number of landmarks
}

// mesh is that of one rung. It is coarser for a kernel that is slow to evaluate, where that is most of the work.
func (o *Operator) mesh(r rung) Mesh {
	l, d := ladders[len(o.Axes)], len(o.Axes)
	panels := float64(l.panels[r.step])
	if d > 1 && o.Cost > usualCost {
		panels *= math.Pow(usualCost/o.Cost, 0.5/float64(d))
	}
	panels *= math.Pow(r.effort, 1/float64(d))
	mesh := Grid(o.Axes, slices.Repeat([]int{max(r.step+1, int(panels))}, d), l.nodes+r.moreNodes, o.Breaks)
	mesh.MostLandmarks = min(mesh.MostLandmarks, mostUsed)
	return mesh
}

// project projects the kernel at one rung, or recalls the result, which has only its numbers. The rungs of one step may share a basis.
func (o *Operator) project(ctx context.Context, r rung, shared *basis) (*Projection, error) {
	return spectrum.Recall(&o.done, r, func() (*Projection, error) {
		p, err := project(ctx, o.Kernel, o.Rounding, o.mesh(r), shared)
		if err != nil {
			return nil, err
		}
		values, err := p.eigenvalues(ctx)
		return &Projection{Values: values, Trace: p.Trace, Norm: p.Norm, Noise: p.Noise}, err
	})
}

// Solve is a spectrum.Solver. It gives no warnings: it is meant to be intersected with others.
func (o *Operator) Solve(ctx context.Context, need spectrum.Need) (*spectrum.Spectrum, error) {
	const accurate = 1e-6 // the relative error at which refinement has no more to gain
	panels := ladders[len(o.Axes)].panels
	effort := 1.0
	if len(o.Axes) > 1 { // on an interval, less effort ends the ladder sooner
		effort = need.SizeLimit(1)
	}
	coarse, err := o.project(ctx, rung{effort: effort}, new(basis))
	if err != nil {
		return nil, err
	}
	for step := 1; ; step++ {
		shared := new(basis)
		fine, err := o.project(ctx, rung{step, 0, effort}, shared)
		if err != nil {
			return nil, err
		}
		fault := ruleFault(coarse, fine)
		least := min(math.Exp(2*need.LogAxis), fine.value(int(min(max(1, need.Index), 1e6))-1))
		settled := fine.Norm+fault <= max(accurate*least, 2*fine.Noise)
		nextWork := o.Cost * float64(2*ladders[len(o.Axes)].nodes*panels[step]*len(fine.Values))
		if settled || step+1 == len(panels) || nextWork > mostWork || 2*float64(len(fine.Values)-1) > need.SizeLimit(mostUsed) {
			// The residual of the coarse projection may hide the error of the rule, so the last landmarks get a second, better one.
			final, err := o.project(ctx, rung{step, 1, effort}, shared)
			if err != nil {
				return nil, err
			}
			s := o.enclose(coarse, final, fault, ruleErrors(fine, final))
			if len(o.Axes) == 1 {
				s.Modes = sync.OnceValue(func() spectrum.Modes { return o.modes(step, int(spectrum.ResolvedCount(s))) })
			}
			return s, nil
		}
		coarse = fine
	}
}

// modes finds up to that many eigenfunctions on an interval, or none if that fails.
func (o *Operator) modes(step, count int) spectrum.Modes {
	ctx := context.Background()
	m, err := Eigenfunctions(ctx, o.Kernel, o.Rounding, o.mesh(rung{step, 0, 1}), count)
	if err != nil {
		return spectrum.Modes{At: func([]float64, float64) {}}
	}
	return spectrum.Modes{N: len(m.Values), At: func(dst []float64, x float64) {
		values, _ := m.At(ctx, [][]float64{{x}}) // its only error is the context's
		for i := range min(len(dst), len(values)) {
			dst[i] = values[i][0]
		}
	}}
}

// value is the eigenvalue with that index from 0.
func (p *Projection) value(i int) float64 {
	if i >= len(p.Values) {
		return 0
	}
	return max(0, p.Values[i])
}

// ruleFault estimates the error of the quadrature in a value. It is twice the change between two projections
// that their residuals do not explain, which shows when a kernel of low rank oscillates between the nodes.
func ruleFault(coarse, fine *Projection) (fault float64) {
	for i := range max(len(coarse.Values), len(fine.Values)) {
		change := fine.value(i) - coarse.value(i)
		fault = max(fault, change-coarse.Norm-coarse.Noise, -change-fine.Norm-fine.Noise)
	}
	return 2 * fault
}

// ruleErrors lists the relative change in each value from one rule to a better one, on the same landmarks.
// It is never taken to fall with the index, as it may pass through 0 by chance.
func ruleErrors(worse, better *Projection) []float64 {
	errors, most := make([]float64, len(better.Values)), 0.0
	for i, v := range better.Values {
		if v > better.Noise {
			most = max(most, (math.Abs(v-worse.value(i))-better.Noise)/v)
		}
		errors[i] = most
	}
	return errors
}

func (o *Operator) enclose(coarse, fine *Projection, fault float64, ruleErrors []float64) *spectrum.Spectrum {
	// What is rough in the kernel also disturbs the rule, by a small part of the residual.
	const ruleShare = 0.25
	below, above, relative := fine.Noise+fault+ruleShare*fine.Norm, fine.Noise+fault+fine.Norm, 0.0
	for _, axis := range o.Axes {
		relative += axis.Error
	}
	values := fine.Values
	if o.Rank > 0 && o.Rank < float64(len(values)) {
		values = values[:int(o.Rank)]
	}
	// Richardson's extrapolation: the error falls as the residual does.
	gain := max(2, coarse.Norm/max(fine.Norm, fine.Noise))
	var bars []spectrum.Bar
	for i, v := range values {
		own := (relative + ruleErrors[i]) * v
		if v <= below+own {
			break
		}
		bar := spectrum.NewBar(v, below+own, above+own)
		guess := v + min(max(0, v-coarse.value(i))/(gain-1), fine.Norm)
		bars = append(bars, spectrum.BarBetween(bar.Lower, math.Log(guess)/2, bar.Upper, 1))
	}
	n, tails := len(bars), spectrum.Tails{}
	if o.Rank == 0 || o.Rank > float64(n) {
		rest := fine.Trace + fine.Noise + fault*float64(len(fine.Values)+1)
		next := 0.0
		for i := n; i < len(fine.Values); i++ {
			most := fine.value(i) * (1 + ruleErrors[i])
			rest, next = rest+most, max(next, most)
		}
		tails = spectrum.Remainder{
			LogAxis: math.Log(next+above) / 2, LogTrace: math.Log(rest), Size: max(0, o.Rank-float64(n)), Grade: graded.Numerical,
		}.Tails()
	}
	return spectrum.Enclose(bars, tails, graded.Numerical)
}
