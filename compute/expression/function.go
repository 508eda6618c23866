package expression

import (
	"math"

	"github.com/entroscope/entroscope/compute/expression/interval"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A function of one argument comes with what its enclosures need.
type function struct {
	value  func(x float64) float64
	domain Interval
	parity parity
	// enclose gives the range over a part of the domain.
	enclose func(f *function, a Interval) Interval
	// derivatives encloses f⁽ᵏ⁾/k! over a for k = 1, …, order, given the range in c[0]. It leaves an infinite
	// enclosure where there is no such derivative.
	derivatives func(c *taylor, a Interval, order int)
	// holder, if its exponent is not 0, holds even where the derivative is unbounded.
	holder holder
	// The library's value errs by at most ulps·2⁻⁵² of itself. If it oscillates, that error stays near its zeros.
	ulps       float64
	oscillates bool
	// expand, if not nil, gives the series of f(u) where the derivatives fail.
	expand func(u series) (series, bool)

	// The function is x^exponent if isPower is set, and ±|x|^exponent whenever that is not 0.
	isPower  bool
	exponent float64
	// inner is set if the function stands for a formula in one variable: see withLimit.
	inner *limited
}

// A holder says that |f(x) − f(y)| ≤ constant·|x − y|^exponent.
type holder struct{ constant, exponent float64 }

// A parity says how a function, or a part of a formula, changes with the sign of its argument.
type parity uint8

const (
	neither parity = iota
	even
	odd
)

// over encloses the range over the part of a that lies in the domain.
func (f *function) over(a Interval) Interval { return f.enclose(f, a.Clamp(f.domain)) }

// at encloses the value at a point.
func (f *function) at(x float64) Interval {
	v := f.value(x)
	if f.ulps == 0 || x == 0 && (v == 0 || v == 1) || x == 1 && v == 0 {
		return interval.Of(v)
	}
	return interval.Around(v, f.errorAt(math.Abs(x), math.Abs(v)))
}

func (f *function) errorAt(argument, value float64) float64 {
	if f.oscillates {
		value += min(1, argument)
	}
	return 2 * numeric.Roundoff * f.ulps * value
}

// ownError bounds the error of the computed value, for exact arguments in a.
func (f *function) ownError(a Interval) float64 {
	if f.isPower && f.ulps == 0 {
		size := f.over(a).Mag()
		if size == 0 || f.exponent == math.Trunc(f.exponent) {
			return size * interval.PowError(1, f.exponent)
		}
		// The relative error grows like |ln x|, but x^p·|ln x| ≤ 1/(e·p) below 1.
		growth := min(math.Log(a.Mag()/a.Abs().Lo), 1/max(0, f.exponent))
		return orInfinite(size * (interval.PowError(a.Mag(), f.exponent) + 2*numeric.Roundoff*growth))
	}
	return orInfinite(f.errorAt(a.Mag(), f.over(a).Mag()))
}

// taylorOver encloses f⁽ᵏ⁾/k! over a, for k up to the order.
func (f *function) taylorOver(a Interval, order int) (c taylor) {
	a = a.Clamp(f.domain)
	c[0] = f.enclose(f, a)
	if order > 0 {
		f.derivatives(&c, a, order)
	}
	for k := 1; k <= order; k++ {
		if !c[k].IsFinite() { // past a pole, even its sign says nothing
			c[k] = interval.Entire
		}
	}
	return c
}

// change bounds |f(x) − f(y)| for x and y in a that are at most step apart.
func (f *function) change(a Interval, step float64) float64 {
	if step == 0 {
		return 0
	}
	c := f.taylorOver(a, 1)
	change := min(c[0].Width(), orInfinite(c[1].Mag()*step))
	if f.holder.exponent > 0 {
		change = min(change, f.holder.constant*math.Pow(step, f.holder.exponent))
	}
	return change
}

func monotone(f *function, a Interval) Interval { return f.at(a.Lo).Hull(f.at(a.Hi)) }

// risingWithSize is the range of an even function that rises with |x|.
func risingWithSize(f *function, a Interval) Interval { return monotone(f, a.Abs()) }

// within keeps an enclosure inside the function's whole range.
func within(lo, hi float64, enclose func(*function, Interval) Interval) func(*function, Interval) Interval {
	return func(f *function, a Interval) Interval { return enclose(f, a).Clamp(Interval{Lo: lo, Hi: hi}) }
}

// mayHold reports whether a may hold a point (offset + period·n)·π, for a whole n.
func mayHold(a Interval, offset, period float64) bool {
	turns := a.Div(interval.Around(math.Pi, 4*numeric.Roundoff)).Sub(interval.Of(offset)).Scale(1 / period)
	return math.Ceil(turns.Lo) <= turns.Hi
}

// wave is the range of a sinusoid with a crest at the given multiple of π.
func wave(crest float64) func(*function, Interval) Interval {
	return within(-1, 1, func(f *function, a Interval) Interval {
		ends := monotone(f, a)
		if mayHold(a, crest, 2) {
			ends.Hi = 1
		}
		if mayHold(a, crest+1, 2) {
			ends.Lo = -1
		}
		return ends
	})
}

// powerOf is math.Pow for one exponent, and takes the same steps, so that interval.PowError holds. Where nothing can
// overflow it skips the scaling by powers of 2, which is half of the time.
func powerOf(p float64) func(x float64) float64 {
	const mostExponent, mostBase = 10, 1e28
	whole := math.Round(math.Abs(p))
	rest := math.Abs(p) - whole
	if math.Abs(rest) == 0.5 {
		whole, rest = math.Floor(math.Abs(p)), 0.5
	}
	return func(x float64) float64 {
		if !(whole <= mostExponent && 1/mostBase < x && x < mostBase) {
			return math.Pow(x, p)
		}
		power := 1.0
		if rest == 0.5 {
			power = math.Sqrt(x)
		} else if rest != 0 {
			power = math.Exp(rest * math.Log(x))
		}
		for bits := int(whole); bits > 0; bits, x = bits/2, x*x {
			if bits%2 == 1 {
				power *= x
			}
		}
		if p < 0 {
			return 1 / power
		}
		return power
	}
}

// powerFunction is x^p.
func powerFunction(p float64) *function {
	f := &function{
		isPower: true, exponent: p, domain: interval.Entire,
		value:   powerOf(p),
		enclose: func(_ *function, a Interval) Interval { return a.Pow(p) },
		expand:  func(u series) (series, bool) { return u.singularPower(p) },
		derivatives: func(c *taylor, a Interval, order int) {
			binomial := interval.Of(1)
			for k := 1; k <= order; k++ {
				binomial = binomial.Mul(interval.Of(p).Sub(interval.Of(float64(k - 1)))).Div(interval.Of(float64(k)))
				if binomial.IsZero() {
					return
				}
				c[k] = binomial.Mul(a.Pow(p - float64(k)))
			}
		},
	}
	switch {
	case p != math.Trunc(p):
		f.domain.Lo = 0
	case math.Mod(p, 2) == 0:
		f.parity = even
	default:
		f.parity = odd
	}
	switch p {
	case 2:
		f.value, f.ulps = func(x float64) float64 { return x * x }, 0.5
	case 0.5:
		f.value, f.ulps = math.Sqrt, 0.5
	}
	if 0 < p && p < 1 {
		f.holder = holder{1, p}
	}
	return f
}
