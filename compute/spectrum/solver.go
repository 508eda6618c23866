package spectrum

import (
	"context"
	"math"
	"sync"
)

// A Solver encloses the spectrum of one operator. The Need holds all its inputs, and the context only cancels it.
// It meets the need as far as its budget allows. Where it cannot, it returns a wider enclosure that is still valid,
// and marks it with StoppedShort. It is safe for concurrent use.
type Solver func(context.Context, Need) (*Spectrum, error)

// A Need tells a solver how much of the spectrum will be read, and what it may spend.
type Need struct {
	// LogAxis is the log of the smallest ε of interest, or +∞ if there is none.
	// Bounds read a little past ε, so solvers go 10 times deeper where that is cheap.
	LogAxis float64
	// Index is the largest index of interest, or 0.
	Index float64
	// Effort, if not 0, is the share of its usual limit on size that the solver may use. Read it through SizeLimit.
	Effort float64
	// OfTerm is set for a term of a sum whose own solve bounds the sums of its eigenvalues. The term may skip work that sharpens only those.
	OfTerm bool
	// Draft asks for a valid enclosure at once, however wide. Estimate asks for a VolumeEstimate
	// if the enclosure stays wide. Only the solver for data heeds them, and that for mixtures heeds Draft.
	Draft, Estimate bool
	// Progress, if not nil, receives valid but wider enclosures during a long solve.
	// The enclosure may be nil, and the fraction done is a guess.
	Progress func(fraction float64, partial *Spectrum)
}

// SizeLimit is the largest size of problem that the effort allows, given a solver's usual limit.
func (n Need) SizeLimit(usual float64) float64 {
	if n.Effort == 0 {
		return usual
	}
	return n.Effort * usual
}

// SharedBy is the need of one of that many solves that divide one budget.
func (n Need) SharedBy(solves int) Need {
	const timeExponent = 2.6 // the time of a solve grows like this power of its size, as measured
	n.Effort = min(math.Pow(float64(solves), -1/timeExponent), n.SizeLimit(1))
	return n
}

// Known is the solver of a spectrum that is quick to write down, whatever the need.
func Known(find func() *Spectrum) Solver {
	return func(context.Context, Need) (*Spectrum, error) { return find(), nil }
}

// Scaled solves for the operator whose semi-axes are e^logFactor times as long.
func (solve Solver) Scaled(logFactor float64) Solver {
	return func(ctx context.Context, need Need) (*Spectrum, error) {
		need.LogAxis -= logFactor
		if report := need.Progress; report != nil {
			need.Progress = func(fraction float64, partial *Spectrum) {
				if partial != nil {
					partial = partial.Scaled(logFactor)
				}
				report(fraction, partial)
			}
		}
		s, err := solve(ctx, need)
		if err != nil {
			return nil, err
		}
		return s.Scaled(logFactor), nil
	}
}

// Shared returns the solver as one of n that divide one budget, such as the factors of a product.
//
// A product asks its factors for many depths. So an answer that is AtLimit is remembered, and serves every deeper need of
// the same effort. It loses its Modes, which would keep the matrices of all n solvers in memory.
func (solve Solver) Shared(n int) Solver {
	type answer struct {
		need     Need
		spectrum *Spectrum
	}
	var byEffort sync.Map
	return func(ctx context.Context, need Need) (*Spectrum, error) {
		need = need.SharedBy(n)
		if stored, ok := byEffort.Load(need.Effort); ok {
			if kept := stored.(answer); need.LogAxis <= kept.need.LogAxis && need.Index >= kept.need.Index {
				return kept.spectrum, nil
			}
		}
		s, err := solve(ctx, need)
		if err != nil || !s.AtLimit || need.Draft {
			return s, err
		}
		light := *s
		light.Modes = nil
		byEffort.Store(need.Effort, answer{Need{LogAxis: need.LogAxis, Index: need.Index}, &light})
		return &light, nil
	}
}
