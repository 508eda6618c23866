package learning

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/spectrum/gram"
)

// A Sampler draws numbered samples from a kernel's measure. A sample keeps its points as
// n grows, so its matrix is evaluated once, for the largest n. It is not safe for concurrent use.
type Sampler struct {
	kernel *kernel.Kernel
	source domain.Sampler
	seed   uint64
	sizes  []float64
	stored map[int]*gram.Stored
}

// MostSizes is the most values of n at which one figure samples a kernel.
const MostSizes = 16

// NewSampler returns the sampler that will be asked for the given sizes. Of more than
// MostSizes that are small enough, it serves an evenly spread few. It serves none if the measure cannot be sampled.
func NewSampler(k *kernel.Kernel, seed int, sizes []float64) *Sampler {
	source, ok := SourceOf(k)
	var served []float64
	if ok {
		served = SpreadSizes(sizes, Largest(k))
	}
	return &Sampler{k, source, uint64(seed), served, map[int]*gram.Stored{}}
}

// SpreadSizes returns, in order, at most MostSizes of the sizes up to the largest, evenly spread among them.
func SpreadSizes(sizes []float64, largest float64) []float64 {
	small := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(sizes))), func(n float64) bool { return n > largest })
	spread := make([]float64, min(len(small), MostSizes))
	for i := range spread {
		spread[i] = small[i*(len(small)-1)/max(len(spread)-1, 1)]
	}
	return spread
}

// MostSampled is the largest n at which any kernel is sampled.
const MostSampled = 1000

// Largest is the largest n at which the kernel is sampled, a round number. It is less
// than MostSampled if the kernel's values are costly.
func Largest(k *kernel.Kernel) float64 {
	const budget = 1.5e7 // elementary functions, a few tenths of a second's worth
	n := math.Sqrt(2 * budget / (fewestSamples(k) * k.EntryCost()))
	return min(MostSampled, 10*math.Ceil(n/10))
}

// fewestSamples is less for a flat diagonal, as large samples then hardly differ.
func fewestSamples(k *kernel.Kernel) float64 {
	if k.Model.FlatDiagonal {
		return 2
	}
	return 4
}

// Count is the number of samples of n points to average, which is 0 if n is not served.
func (s *Sampler) Count(n float64) int {
	const (
		most         = 32  // past that, the error from the signs outweighs that from the samples
		entriesShare = 0.2 // of the largest sample's entries, in all the samples of one small n
	)
	largest := Largest(s.kernel)
	if !slices.Contains(s.sizes, n) {
		return 0
	}
	return int(min(max(entriesShare*largest*largest/(n*n), fewestSamples(s.kernel)), most))
}

// Sample returns the i-th sample of n points, for i below Count(n) and n among the sizes.
func (s *Sampler) Sample(ctx context.Context, i int, n float64) (Sample, error) {
	g, err := s.gram(i, n)
	if err != nil {
		return Sample{}, err
	}
	if s.stored[i] == nil {
		largest := n
		for _, size := range s.sizes {
			if size > largest && i < s.Count(size) {
				largest = size
			}
		}
		whole, err := s.gram(i, largest)
		if err != nil { // a later point is at fault, and will be refused in its turn
			return Sample{s.kernel, g}, nil //nolint:nilerr
		}
		s.stored[i], err = whole.Store(ctx)
		if err != nil {
			return Sample{}, err
		}
	}
	s.stored[i].Serve(g)
	return Sample{s.kernel, g}, nil
}

func (s *Sampler) gram(i int, n float64) (*gram.Matrix, error) {
	return s.kernel.GramOn(Points(s.source, int(n), rand.New(rand.NewPCG(s.seed, uint64(i)))))
}
