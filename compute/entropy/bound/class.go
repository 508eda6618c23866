package bound

import (
	"context"
	"sync"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Class is the unit ball of a kernel at unit variance, as the bounds see it
// during one computation. Several work on it at once, so whatever they share through it must be safe for concurrent use.
type Class struct {
	// Ctx ends the computation. A bound that sees it done may return anything.
	Ctx context.Context
	// Kernel is there for its methods. Bounds never read its variance.
	Kernel   *kernel.Kernel
	Model    *kernel.Model
	Domain   domain.Domain
	Spectrum *spectrum.Spectrum
	// LogLeast is ln of the smallest ε that will be asked, and at most ln D.
	LogLeast float64
	// IsTerm is set for a term of a sum, whose Kernel cannot be built again from its notation.
	IsTerm bool

	shared *sync.Map
}

// NewClass takes the spectrum and the smallest ε at unit variance.
func NewClass(ctx context.Context, k *kernel.Kernel, s *spectrum.Spectrum, logLeast float64) *Class {
	return &Class{
		Ctx: ctx, Kernel: k, Model: &k.Model, Domain: k.Domain, Spectrum: s,
		LogLeast: min(logLeast, k.Model.LogD), shared: new(sync.Map),
	}
}

// Once does some named work on a class the first time that a bound asks for it, and keeps the result for the others.
func Once[T any](c *Class, name string, work func(*Class) T) T {
	result, started := c.shared.Load(name)
	if !started {
		result, _ = c.shared.LoadOrStore(name, sync.OnceValue(func() T { return work(c) }))
	}
	return result.(func() T)()
}

// Cube returns Ω if it is a cube, whatever the measure.
func (c *Class) Cube() (domain.Cube, bool) {
	cube, ok := c.Domain.Support().(domain.Cube)
	return cube, ok
}

// OnCube reports whether Ω is a cube, whatever the measure.
func (c *Class) OnCube() bool {
	_, ok := c.Cube()
	return ok
}

// OnInterval reports whether Ω is an interval, whatever the measure.
func (c *Class) OnInterval() bool { return c.OnCube() && c.Domain.Dim() == 1 }

// OnUniformCube reports whether Ω is a cube and the spectrum is that of its uniform measure.
func (c *Class) OnUniformCube() bool {
	_, ok := c.Domain.(domain.Cube)
	return ok
}

// Solid returns Ω if it is a convex body in ℝᵈ, whatever the measure.
func (c *Class) Solid() (domain.Solid, bool) {
	solid, ok := c.Domain.Support().(domain.Solid)
	return solid, ok
}

// Width is the side of Ω, which must be a cube.
func (c *Class) Width() float64 { return c.Domain.Support().(domain.Cube).Width() }
