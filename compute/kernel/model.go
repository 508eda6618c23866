package kernel

import (
	"context"

	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel/algebra"
	"github.com/entroscope/entroscope/compute/kernel/asymptote"
	"github.com/entroscope/entroscope/compute/spectrum"
)

// A Model is what is known of a kernel at unit variance. All its functions are safe for concurrent use.
type Model struct {
	Function
	Operator
	// Formula, if not empty, takes the place of the family's on the kernel's card. It is TeX.
	Formula string
	// Details are further lines for the card.
	Details []figure.Detail
	// Notes are warnings on how the kernel's notation was read.
	Notes []string

	// Summands is set if K is the sum of these kernels, each with its own Variance, on the marginal domain of the axes that it
	// sees. One may be repeated. A single one is K itself without its weight, or without the axes that it ignores.
	Summands []*Kernel
	// Expression is set for a kernel that is written as a combination. Terms has the kernel of each of its terms.
	Expression *algebra.Node
	Terms      []Part
	// uniform is the same kernel under the uniform measure, if this model was made from it for a density.
	uniform *Kernel
	// parts are those of a sum on data, which have no solvers and so are no Summands.
	parts []Part
	// independent is set for a sum of these kernels, no two of which see the same axis.
	independent []*Kernel

	// Analyse is set, in place of the Function and the Operator, if those take work to establish. Kernel.Analysed calls it.
	Analyse func(context.Context) (Model, error)
}

// An Operator is what is known of the integral operator of a Function under the domain's measure.
// A field that is left at zero claims nothing.
type Operator struct {
	// Solve encloses the spectrum. Bad input that shows only now is a *param.Error.
	// A family that leaves it nil gets the first of the general routes that applies.
	Solve spectrum.Solver
	// ClosedForm lists up to that many eigenfunctions in one or two dimensions, where they have formulas.
	ClosedForm func(count int) *Eigenfunctions
	// ModeBound is at least the mean of φᵢ(x)² over each eigenspace, at every x.
	ModeBound float64
	// ModeSum bounds Σ φᵢ(x)² everywhere, for a finite rank.
	ModeSum float64
	// Asymptote is the known behaviour for small ε.
	Asymptote *asymptote.Law
}
