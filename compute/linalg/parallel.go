package linalg

import (
	"context"
	"iter"
	"runtime"
	"sync/atomic"
)

// Each is Parallel for calls that can fail. It starts no more once one has, and returns the first error.
func Each(n int, do func(i int) error) error {
	var failure atomic.Pointer[error]
	Parallel(n, func(i int) {
		if failure.Load() != nil {
			return
		}
		if err := do(i); err != nil {
			failure.CompareAndSwap(nil, &err)
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Together is Parallel for a few different jobs.
func Together(jobs ...func()) { Parallel(len(jobs), func(i int) { jobs[i]() }) }

// Ahead yields work(0), …, work(n−1) in order. A spare core does the next one early, in vain if the loop then stops.
func Ahead[T any](n int, work func(i int) T) iter.Seq2[int, T] {
	const mostAtOnce = 2 // each holds its memory, and few loops go much further
	return func(yield func(int, T) bool) {
		for first := 0; first < n; {
			results := make([]T, min(n-first, mostAtOnce, runtime.GOMAXPROCS(0)))
			Parallel(len(results), func(i int) { results[i] = work(first + i) })
			for _, result := range results {
				if !yield(first, result) {
					return
				}
				first++
			}
		}
	}
}

// Blocks cuts n rows into blocks of the given size and deals them out to the
// workers in turn, so that a worker's sums are rounded alike in every run. It
// stops early if the context ends.
func Blocks(ctx context.Context, n, size, workers int, do func(worker, top, rows int)) error {
	Parallel(workers, func(worker int) {
		for top := worker * size; top < n && ctx.Err() == nil; top += workers * size {
			do(worker, top, min(size, n-top))
		}
	})
	return ctx.Err()
}

// flopsPerWorker is the least work, about 0.1 ms, that repays waking a core.
const flopsPerWorker = 8e6

// Workers is the number of cores worth using for so many operations.
func Workers(flops float64) int {
	return int(max(1, min(flops/flopsPerWorker, float64(runtime.GOMAXPROCS(0)))))
}
