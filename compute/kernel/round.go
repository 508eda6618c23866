package kernel

import (
	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/round"
)

// onRoundMeasure is the route for a kernel of the distance on a ball or under the normal measure, in any dimension.
func onRoundMeasure(k *Kernel) error {
	on, ok := round.MeasureOf(k.Domain)
	if !ok {
		return nil
	}
	f := k.Model.Function
	if _, isBall := k.Domain.(domain.Ball); f.Radial == nil {
		switch {
		case isBall && f.Stationary:
			return param.Errorf("on", "on a ball a kernel must depend on the distance alone: give all the axes one length, or use on=cube")
		case !isBall || f.Eval == nil:
			return nil
		}
		// What is left is a combination with a polynomial. Each of its terms reads all the coordinates.
		const coordinatesPerCall = 10
		unit := round.Profile{Eval: f.inUnitsOfD().Eval, Cost: f.Cost * (1 + float64(k.Domain.Dim())/coordinatesPerCall), On: on}
		k.Model.Solve = spectrum.Solver(unit.Solve).Scaled(f.LogD)
		return nil
	}
	if mixed := (round.Mixture{Kernel: f.Mixture, On: on}); f.Mixture != nil && mixed.Serves() {
		k.Model.Solve = mixed.Solver()
	} else {
		unit := round.Profile{Value: f.inUnitsOfD().Radial, Cost: f.Cost, Cusp: f.Cusp, On: on}
		k.Model.Solve = spectrum.Solver(unit.Solve).Scaled(f.LogD)
	}
	k.Model.UseMixture(k.Domain)
	return nil
}
