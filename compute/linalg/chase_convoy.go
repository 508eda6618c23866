package linalg

import (
	"context"
	"math"
	"runtime"
	"sync/atomic"
	"time"
)

// A sweep's step needs only that the sweep before it is one step further on. So a convoy of sweeps goes down the
// band together, a step apart, and works in the cache. Each core takes a convoy, and follows the one ahead.
// A longer convoy has more use of each block that it fetches from another core, but fewer such convoys fit the band.
const (
	leastSweeps = 4
	mostSweeps  = 28 // whose blocks fit a second cache of 512 kB
	// convoysPerCore is how many convoys' lengths of band keep a core from waiting.
	convoysPerCore = 2
	// orderPerCore is the length of band that repays one more core.
	orderPerCore = 12 * Strip
)

// A convoy is the sweeps that clear the rows from first on. It counts the waves, of a step for each sweep, that it has done.
type convoy struct {
	first, sweeps int
	waves         atomic.Int64
	_             [lineValues]int64 // keeps the counts in different cache lines
}

func (b band) convoys(cores int) (convoys []convoy) {
	for first := 0; first < b.order; {
		left := b.order - first
		sweeps := min(left, mostSweeps, max(leastSweeps, left/Strip/(cores*convoysPerCore)))
		convoys, first = append(convoys, convoy{first: first, sweeps: sweeps}), first+sweeps
	}
	return convoys
}

// tridiagonalise destroys the band. It also reflects each row of vectors, which has a strip of room past the order.
// The result does not depend on the number of cores.
func (b band) tridiagonalise(ctx context.Context, vectors Matrix) (d, e []float64, err error) {
	d, e = make([]float64, b.order), make([]float64, b.order)
	cores := max(1, min(b.order/orderPerCore, runtime.GOMAXPROCS(0)))
	convoys := b.convoys(cores)
	var next atomic.Int64
	Parallel(cores, func(int) {
		chases := make([]chase, mostSweeps)
		for i := int(next.Add(1)) - 1; i < len(convoys); i = int(next.Add(1)) - 1 {
			first, sweeps := convoys[i].first, convoys[i].sweeps
			for wave, allowed := 0, 0; first+1+(wave-sweeps)*Strip < b.order && ctx.Err() == nil; wave++ {
				if i > 0 && wave >= allowed {
					allowed = convoys[i-1].awaitPassing(wave)
				}
				for j := range min(sweeps, wave+1) {
					c, row := &chases[j], first+j
					if j == wave {
						d[row], e[row] = c.start(b, row)
					}
					c.step(b, row, wave-j, vectors)
				}
				convoys[i].waves.Add(1)
			}
			convoys[i].waves.Store(math.MaxInt)
		}
	})
	return d, e, ctx.Err()
}

// awaitPassing waits until the convoy's last sweep is past a step, and returns the number of steps that the next sweep may take.
// A wave takes microseconds, so it sleeps only if the other core has stalled.
func (c *convoy) awaitPassing(step int) (allowed int) {
	const patience, nap = 200, 50 * time.Microsecond
	for tries := 0; ; tries++ {
		if allowed = int(c.waves.Load()) - c.sweeps; allowed > step {
			return allowed
		}
		if tries < patience {
			runtime.Gosched()
		} else {
			time.Sleep(nap)
		}
	}
}
