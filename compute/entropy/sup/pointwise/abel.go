package pointwise

import (
	"math"
	"sync"

	"github.com/entroscope/entroscope/compute/entropy/bound"
	"github.com/entroscope/entroscope/compute/entropy/search"
	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/numeric"
	"github.com/entroscope/entroscope/compute/spectrum"
	"github.com/entroscope/entroscope/compute/spectrum/tensor"
)

// A factor describes one kernel of a product for Abel's summation.
type factor struct {
	// levels holds upper bounds on its first N semi-axes, with the weights Mⱼ, where
	// M₁ + … + Mⱼ is at least the largest value of φ₁² + … + φⱼ².
	levels     []spectrum.Level
	logD, logC float64 // C is C_N
	power      int
}

// logLeft is ln of what the modes past the list add to S² of the product, on all the axes of this factor.
func (f factor) logLeft(c *bound.Class) float64 {
	return math.Log(float64(f.power)) + 2*(f.logC-f.logD+c.Model.LogD)
}

const (
	// leastWeight keeps a weight Mⱼ positive. A larger weight is always valid.
	leastWeight = 1e-3
	// MostAbelAxes is where Abel's bound stops being of use for a uniform measure, whose
	// eigenfunctions peak in the corners: it loses a constant factor along each axis.
	MostAbelAxes = 64
	// gridDepth is the depth, in ln τ, down to which measures on grids do as well as the own measure, and are proved.
	gridDepth = 10
)

// abel returns the bound S(τ)² ≤ Σ min(λ_i₁⋯λ_id, τ²)·M_i₁⋯M_id + D²·Σ (C/D)², the last sum being over
// the axes. Products of semi-axes below e^logFloor count in full. It returns nil if the computation has ended.
func abel(c *bound.Class, factors []factor, logFloor float64) func(logTau float64) float64 {
	terms, logLeft := make([]tensor.Term, len(factors)), math.Inf(-1)
	for i, f := range factors {
		terms[i] = tensor.Term{Levels: f.levels, Power: f.power}
		logLeft = numeric.LogAdd(logLeft, f.logLeft(c))
	}
	levels, logRest, err := tensor.Convolve(c.Ctx, terms, logFloor, tensor.RoundUp)
	if err != nil {
		return nil
	}
	weighted := spectrum.NewSteps(levels, nil, graded.Proved)
	logLeft = numeric.LogAdd(logLeft, logRest)
	return func(logTau float64) float64 { return numeric.LogAdd(LogClipped(weighted, logTau), logLeft) / 2 }
}

// byFactors is Abel's bound for a product under its own measure, which goes deeper than grids do.
// It is made on demand, for depths that double.
func byFactors(c *bound.Class) clippedBound {
	const (
		mostSolves            = 12      // each distinct factor is solved again
		firstDepth, lastDepth = 40, 320 // in ln τ. The last is past ε = 10⁻¹⁰⁰.
		margin                = 6       // products this far below τ add little when they count in full
	)
	distinct, _ := kernel.CountDistinct(c.Model.Factors)
	if !c.OnCube() || distinct == nil || len(distinct) > mostSolves || c.Domain.Dim() > MostAbelAxes || c.Model.ModeBound > 0 {
		return nil
	}
	logTop := c.Spectrum.Upper.LogAxis(1)
	down := search.Memo(func(depth float64) abelBound { return ownAbel(c, logTop-depth) })
	return func(logTau float64) graded.Value {
		if logTau > logTop-gridDepth {
			return graded.Unbounded
		}
		depth := float64(firstDepth)
		for depth < lastDepth && depth < logTop-logTau+margin && !down(depth).final {
			depth *= 2
		}
		if logS := down(depth).logS; logS != nil {
			return logS(logTau)
		}
		return graded.Unbounded
	}
}

// An abelBound is that of one floor. It is final if a lower floor would gain nothing.
type abelBound struct {
	logS  clippedBound // nil if a factor fails, or leaves too much
	final bool
}

// ownAbel solves the factors down to the floor.
func ownAbel(c *bound.Class, logFloor float64) abelBound {
	const leastGain = 0.01 // in ln S
	distinct, powers := kernel.CountDistinct(c.Model.Factors)
	factors, grade := make([]factor, len(distinct)), graded.Proved
	logStays := math.Inf(-1) // the part of S² that is left by the factors whose lists end above the floor
	for i, k := range distinct {
		logAxis := logFloor - c.Model.LogD + k.Model.LogD
		s, err := k.Model.Solve(c.Ctx, spectrum.Need{LogAxis: logAxis})
		if err != nil {
			return abelBound{}
		}
		axis := bound.NewClass(c.Ctx, k, s, k.Model.LogD)
		f, factorGrade := ownFactor(axis, Own(axis), logAxis)
		if len(f.levels) == 0 {
			return abelBound{}
		}
		f.power = powers[i]
		factors[i], grade = f, graded.Weakest(grade, factorGrade)
		if s.Upper.LogAxis(float64(len(f.levels)+1)) > logAxis {
			logStays = numeric.LogAdd(logStays, f.logLeft(c))
		}
	}
	if logStays/2 >= c.Model.LogD {
		return abelBound{final: true}
	}
	logS := abel(c, factors, logFloor)
	if logS == nil {
		return abelBound{}
	}
	return abelBound{func(logTau float64) graded.Value { return graded.Of(logS(logTau), grade) }, logS(logFloor) < logStays/2+leastGain}
}

// ownFactor describes a kernel by its axes above the floor, as far as they are known within a factor e.
// It uses φ₁² + … + φⱼ² ≤ S(aⱼ)²/λⱼ, unless the eigenfunctions are at hand.
func ownFactor(c *bound.Class, own *Measure, logFloor float64) (factor, graded.Grade) {
	const mostModes = 4096 // each costs a value of S
	f, grade := factor{logD: c.Model.LogD}, SumsOf(c).Grade
	heads, before := checkedHeads(c), 0.0
	for j := range mostModes {
		lower, upper := c.Spectrum.Lower.LogAxis(float64(j+1)), c.Spectrum.Upper.LogAxis(float64(j+1))
		if !(upper > logFloor && lower > upper-1) {
			break
		}
		logS := own.LogS(lower)
		head := math.Exp(2 * (logS.Number - lower))
		if j < len(heads) {
			head, logS.Grade = min(head, heads[j]), graded.Weakest(logS.Grade, graded.Numerical)
		}
		weight := max(leastWeight, head-before)
		f.levels = append(f.levels, spectrum.Level{LogAxis: upper, Mult: weight})
		before, grade = before+weight, graded.Weakest(grade, logS.Grade, c.Spectrum.Lower.Grade(lower))
	}
	logC := own.LogC(float64(len(f.levels)))
	f.logC = logC.Number
	return f, graded.Weakest(grade, logC.Grade)
}

// byEigenfunctions is Abel's bound on an interval, with the weights that the eigenfunctions give.
// The measure own bounds what lies past them.
func byEigenfunctions(c *bound.Class, own *Measure) clippedBound {
	if !hasEigenfunctions(c) || c.Model.ModeBound > 0 {
		return nil
	}
	deep := sync.OnceValue(func() clippedBound {
		f, grade := ownFactor(c, own, math.Inf(-1))
		weighted := spectrum.NewSteps(f.levels, nil, grade)
		return func(logTau float64) graded.Value {
			return graded.Of(numeric.LogAdd(LogClipped(weighted, logTau), 2*f.logC)/2, grade)
		}
	})
	return func(logTau float64) graded.Value {
		if logTau > c.Model.LogD-gridDepth {
			return graded.Unbounded
		}
		return deep()(logTau)
	}
}

// hasEigenfunctions reports whether the spectrum has eigenfunctions that are accurate at every point
// however deep, as those of the catalogue's analytic kernels on an interval are.
func hasEigenfunctions(c *bound.Class) bool {
	return c.OnUniformCube() && c.Domain.Dim() == 1 && c.Model.Stationary && c.Model.Analytic && c.Spectrum.Modes != nil
}

// checkedHeads lists the largest values of φ₁² + … + φⱼ² on a check grid, or nothing.
func checkedHeads(c *bound.Class) []float64 {
	const (
		mostModes = 250  // the cost grows like their cube
		margin    = 1.02 // for the gaps of the grid. The sums are smooth and peak at the ends, where the grid crowds.
	)
	if !hasEigenfunctions(c) || c.Spectrum.Lower.LogAxis(mostModes) > math.Inf(-1) {
		return nil
	}
	interval, _ := c.Cube()
	modes := c.Spectrum.Modes()
	heads, values := make([]float64, modes.N), make([]float64, modes.N)
	for i, steps := 0, 2*modes.N+16; i <= steps; i++ { // 4 points to a mode, on half the interval by symmetry
		modes.At(values, interval.Lo+interval.Width()*(1-math.Cos(math.Pi/2*float64(i)/float64(steps)))/2)
		sum := 0.0
		for j, v := range values {
			sum += v * v
			heads[j] = max(heads[j], margin*sum)
		}
	}
	return heads
}
