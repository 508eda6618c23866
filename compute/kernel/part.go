package kernel

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/mixture"
	"github.com/entroscope/entroscope/compute/param"
)

// A Part is a kernel inside another. It sees only some axes, and lives on their marginal domain. Its weight is its Variance.
// On data a part has no solver, as only the matrix of the whole is solved.
type Part struct {
	*Kernel
	// Axes are those of the whole kernel's domain, from 0 and ascending. A constant sees none, and keeps the whole domain.
	Axes []int
}

// AllAxes lists the axes of the kernel's domain.
func (k *Kernel) AllAxes() []int {
	axes := make([]int, k.Domain.Dim())
	for i := range axes {
		axes[i] = i
	}
	return axes
}

// marginal is the domain of a part that sees the given axes. They are all or none, unless the domain has Axes.
func (k *Kernel) marginal(axes []int) domain.Domain {
	if len(axes) == 0 || len(axes) == k.Domain.Dim() {
		return k.Domain
	}
	return k.Domain.(domain.Axes).Along(axes)
}

// TermParams are the parameters that a family takes as a term, where the domain is the whole kernel's.
func (f *Family) TermParams() []param.Param {
	return slices.DeleteFunc(f.Params(), describesDomain)
}

// Term returns the kernel of a family, with the given TermParams, on some axes of k's domain.
func (k *Kernel) Term(f *Family, given map[string]string, axes []int) (Part, error) {
	if _, err := f.domainNamed(k.On()); err != nil {
		return Part{}, err
	}
	values, errs := param.Bind(f.TermParams(), given)
	if len(errs) > 0 {
		return Part{}, errs[0]
	}
	values["on"] = k.On()
	term := &Kernel{Family: f, Values: values, Domain: k.marginal(axes), Variance: varianceParam.Number(values), Data: k.Data}
	var err error
	term.Model, err = term.describe()
	if err != nil {
		return Part{}, err
	}
	term.Model.Complete()
	if term.Data != nil {
		return Part{term, axes}, nil
	}
	return Part{term, axes}, term.findSolver()
}

// newPart makes a part of unit weight from a function. It has no solver yet.
func (k *Kernel) newPart(f Function, axes []int) Part {
	values := maps.Clone(k.Values)
	values[dimParam.Key] = strconv.Itoa(len(axes))
	f.Complete()
	part := &Kernel{Family: k.Family, Values: values, Domain: k.marginal(axes), Variance: 1, Data: k.Data, Model: Model{Function: f}}
	return Part{part, axes}
}

// Times is the part with its weight multiplied by a positive number.
func (p Part) Times(factor float64) Part {
	if factor == 1 {
		return p
	}
	scaled := *p.Kernel
	scaled.Variance *= factor
	return Part{&scaled, p.Axes}
}

// unit is the part with a weight of 1.
func (p Part) unit() Part {
	if p.Variance == 1 {
		return p
	}
	k := *p.Kernel
	k.Variance = 1
	return Part{&k, p.Axes}
}

// functionOn is the part's function, at unit weight, of points that have the given axes, among which are its own.
// Distances along fewer axes are no longer, so the bounds on its differences stand.
func (p Part) functionOn(axes []int) Function {
	f := p.Model.Function
	if len(p.Axes) == len(axes) {
		return f
	}
	places := make([]int, len(p.Axes))
	for i, axis := range p.Axes {
		places[i], _ = slices.BinarySearch(axes, axis)
	}
	wider := Function{
		Grade: f.Grade, LogD: f.LogD, AttainsD: f.AttainsD, FlatDiagonal: f.FlatDiagonal, Rank: f.Rank, Cost: f.Cost,
		Stationary: f.Stationary, Extends: f.Extends, Unimodular: f.Unimodular, Ripple: f.Ripple,
		LogModulus: f.LogModulus, LogBend: f.LogBend, RoundingsPerAxis: f.RoundingsPerAxis,
	}
	if len(places) == 0 {
		wider.Eval, wider.Radial = f.Eval, f.Radial
		if len(axes) == p.Domain.Dim() {
			wider.Mixture = f.Mixture
		} else {
			wider.Mixture = mixture.Gaussian{Weight: math.Exp(2 * f.LogD), Rates: make([]float64, len(axes))}
		}
		return wider
	}
	if f.Eval != nil {
		wider.Eval = onCoordinates(f.Eval, places)
	}
	if f.Mixture != nil {
		wider.Mixture = mixture.OnAxes(f.Mixture, places, len(axes))
	}
	return wider
}

// onCoordinates gives a kernel only the coordinates in the given places.
func onCoordinates(eval func(x, y []float64) float64, places []int) func(x, y []float64) float64 {
	n, first := len(places), places[0]
	if places[n-1] == first+n-1 {
		return func(x, y []float64) float64 { return eval(x[first:first+n], y[first:first+n]) }
	}
	return func(x, y []float64) float64 {
		both := make([]float64, 2*n)
		for i, place := range places {
			both[i], both[n+i] = x[place], y[place]
		}
		return eval(both[:n], both[n:])
	}
}

// axesSeenBy lists the axes that any of the parts sees.
func axesSeenBy(parts []Part) []int {
	var axes []int
	for _, p := range parts {
		axes = append(axes, p.Axes...)
	}
	slices.Sort(axes)
	return slices.Compact(axes)
}

// separate groups the parts so that no two groups share an axis, into as many groups as that allows.
func separate(parts []Part) (groups [][]Part) {
	groupOf := map[int]int{} // by axis
	for _, p := range parts {
		group, members := len(groups), []Part{}
		for _, axis := range p.Axes {
			if other, taken := groupOf[axis]; taken {
				members, groups[other] = append(members, groups[other]...), nil
			}
		}
		groups = append(groups, append(members, p))
		for _, axis := range axesSeenBy(groups[group]) {
			groupOf[axis] = group
		}
	}
	return slices.DeleteFunc(groups, func(group []Part) bool { return group == nil })
}

// Whole is the model of k when it is the part, at the part's weight.
func (k *Kernel) Whole(p Part) (Model, error) {
	if k.Data != nil {
		return k.wholeOnData(p)
	}
	all := k.AllAxes()
	m := Model{Function: p.weightedOn(all), Operator: p.Model.Operator, Summands: p.Model.Summands}
	if len(p.Axes) < len(all) || p.Variance != 1 {
		m.Summands = p.expanded(p.Model.Summands)
		m.Solve, m.ClosedForm, m.Asymptote = p.Spectrum, nil, lawOfSum([]Part{p}, len(all))
	}
	return m, nil
}

// weightedOn is functionOn at the part's weight.
func (p Part) weightedOn(axes []int) Function {
	f := p.functionOn(axes)
	if p.Variance != 1 {
		f = sumOfFunctions([]Part{p}, axes)
	}
	f.Complete()
	return f
}

// shortestRipple is the least Ripple of the parts that have one.
func shortestRipple(parts []Part) (ripple float64) {
	for _, p := range parts {
		if own := p.Model.Ripple; own > 0 && (ripple == 0 || own < ripple) {
			ripple = own
		}
	}
	return ripple
}

// expanded gives the part's weight to some kernels whose sum it is. If there are none, it lists the part alone.
func (p Part) expanded(terms []*Kernel) []*Kernel {
	if terms == nil {
		return []*Kernel{p.Kernel}
	}
	scaled, all := map[*Kernel]*Kernel{}, []*Kernel{}
	for _, s := range terms {
		if scaled[s] == nil {
			scaled[s] = Part{Kernel: s}.Times(p.Variance).Kernel
		}
		all = append(all, scaled[s])
	}
	return all
}
