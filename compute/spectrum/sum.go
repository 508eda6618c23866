package spectrum

import (
	"math"
	"sort"

	"github.com/entroscope/entroscope/compute/graded"
	"github.com/entroscope/entroscope/compute/numeric"
)

// Sum encloses the spectrum of a sum of positive operators from the spectra of its terms alone, by Weyl's inequalities
//
//	maxⱼ λᵢ(Aⱼ) ≤ λᵢ(ΣAⱼ)   and   λ(1 + Σnⱼ)(ΣAⱼ) ≤ Σⱼ λ(1 + nⱼ)(Aⱼ).
//
// The terms are never added in float64, so a faint one is not lost. It is tight wherever one term dominates.
func Sum(need Need, terms ...*Spectrum) *Spectrum {
	sides := candidates{upper: []envelope{weylUpper(need, terms)}}
	for _, term := range terms {
		sides.lower = append(sides.lower, term.Lower)
	}
	s := sides.enclose(need)
	s.Lower = summedTails{s.Lower, terms}
	return s
}

// weylUpper walks through the choices of nⱼ. Each step raises the nⱼ whose next eigenvalue is the largest for each index
// that the term has used, which is the best choice among terms that decay like one power.
func weylUpper(need Need, terms []*Spectrum) Staircase {
	const (
		leastGrowth = 0.001 // of the index at each step, which is the share of it that the bound gives away
		usualDigits = 15    // in ln of the index, past which steps grow, to keep their number in the thousands
	)
	var levels gradedLevels
	tails := tailTable{terms: terms}
	used, next := make([]float64, len(terms)), make([]float64, len(terms))
	grades, tailGrade := make([]graded.Grade, len(terms)), graded.Proved
	read := func(j int) {
		upper := terms[j].Upper
		next[j] = 2 * upper.LogAxis(used[j]+1)
		grades[j] = upper.Grade(next[j] / 2)
	}
	for j, term := range terms {
		read(j)
		tailGrade = graded.Weakest(tailGrade, term.Upper.Grade(math.Inf(-1)))
	}
	for index, logTop := 0.0, logSum(next)/2; ; {
		logAxis := logSum(next) / 2
		tails.counts, tails.used = append(tails.counts, index), append(tails.used, used...)
		// It goes twice as far as is needed, as the table that reads it ends at a power of two.
		if need.isPast(index/2, logAxis, logTop) {
			tails.Staircase = levels.steps(Remainder{LogAxis: logAxis, LogTrace: tails.byTerms(index), Grade: tailGrade})
			return tails
		}
		best := 0
		for j := range terms {
			if next[j]-math.Log1p(used[j]) > next[best]-math.Log1p(used[best]) {
				best = j
			}
		}
		step := math.Floor(max(1, index*leastGrowth*max(1, math.Pow(math.Log1p(index)/usualDigits, 2))))
		levels.add(Level{logAxis, step}, graded.Weakest(grades[0], grades...))
		index, used[best] = index+step, used[best]+step
		read(best)
	}
}

func logSum(logs []float64) float64 {
	sum := math.Inf(-1)
	for _, log := range logs {
		sum = numeric.LogAdd(sum, log)
	}
	return sum
}

// A tailTable is an upper staircase that also knows bounds on some sums of its tail. By Ky Fan's principle, what
// ΣAⱼ leaves past Σnⱼ eigenvalues is at most the sum of what each Aⱼ leaves past nⱼ.
type tailTable struct {
	Staircase
	terms []*Spectrum
	// counts lists some sums Σnⱼ, ascending, and used the nⱼ of one after the other.
	counts, used []float64
}

func (t tailTable) LogTail(n float64) float64 { return min(t.Staircase.LogTail(n), t.byTerms(n)) }

func (t tailTable) byTerms(n float64) float64 {
	before, sum := sort.Search(len(t.counts), func(i int) bool { return t.counts[i] > n })-1, math.Inf(-1)
	for j, term := range t.terms {
		sum = numeric.LogAdd(sum, term.Upper.LogTail(t.used[before*len(t.terms)+j]))
	}
	return sum
}

// summedTails is a lower staircase of a sum. By the same principle, what the sum leaves past n eigenvalues is at least
// the sum of what each term leaves past n.
type summedTails struct {
	Staircase
	terms []*Spectrum
}

func (s summedTails) LogTail(n float64) float64 {
	sum, grade := math.Inf(-1), s.Grade(math.Inf(-1))
	for _, term := range s.terms {
		if !grade.StrongerThan(term.Lower.Grade(math.Inf(-1))) {
			sum = numeric.LogAdd(sum, term.Lower.LogTail(n))
		}
	}
	return max(s.Staircase.LogTail(n), sum)
}
