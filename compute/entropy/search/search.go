// Package search looks for good values of a bound's whole-number parameters.
//
// The bounds in the supremum norm search over fixed grids of counts and radii. The work at one grid
// point is then shared by all ε, and a value does not depend on which other ε were asked.
package search

import (
	"math"
	"sort"
	"sync"

	"github.com/entroscope/entroscope/compute/numeric"
)

const (
	// PerE is the number of counts to a factor e. A bound is flat near its best count, so steps of 1.6% cost nothing that shows.
	PerE = 64
	// Last is the index of the last count, which is near 10³⁰⁰.
	Last = PerE * 687
)

// Count is the j-th of the counts 0, 1, 2, …, PerE, after which they grow geometrically.
func Count(j int) float64 {
	if j <= PerE {
		return float64(j)
	}
	return math.Round(PerE * math.Exp(float64(j-PerE)/PerE))
}

// Memo returns f with its results kept. It is safe for concurrent use, and makes one call of f at a time, so f must not call it.
func Memo[K comparable, V any](f func(K) V) func(K) V {
	kept := map[K]V{}
	var turn sync.Mutex
	return func(key K) V {
		turn.Lock()
		defer turn.Unlock()
		value, ok := kept[key]
		if !ok {
			value = f(key)
			kept[key] = value
		}
		return value
	}
}

// First is the least j in [lo, hi] at which a condition that stays true holds, or hi + 1.
// It doubles its stride from lo, as large j can be costly.
func First(lo, hi int, holds func(int) bool) int {
	stride := 1
	for lo+stride <= hi && !holds(lo+stride-1) {
		lo, stride = lo+stride, 2*stride
	}
	return lo + sort.Search(min(stride, hi+1-lo), func(i int) bool { return holds(lo + i) })
}

// Least is numeric.Minimise over the integers from lo to hi.
func Least(f func(int) float64, lo, hi int) (j int, least float64) {
	const steps, sections = 4, 9 // enough to single out one of a hundred integers
	x, least := numeric.Minimise(func(x float64) float64 { return f(int(math.Round(x))) }, float64(lo), float64(hi), steps, sections)
	return int(math.Round(x)), least
}

// Downhill walks from lo towards hi for as long as f falls, in strides that grow after the first few.
func Downhill(lo, hi int, f func(int) float64) int {
	at := lo
	for least := f(at); at < hi; {
		next := min(hi, at+1+(at-lo)/3)
		value := f(next)
		if !(value < least) {
			break
		}
		at, least = next, value
	}
	return at
}
