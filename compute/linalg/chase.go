package linalg

import (
	"context"
	"math"
	"runtime"
	"sync/atomic"
	"time"
)

// The second stage takes the band to tridiagonal form. Each sweep clears one
// row with a reflector, which fills the block to the right of the next diagonal
// block. A further reflector clears the first row of that bulge, and so on down
// the band. The bulge's other rows are left for the following sweeps.

// A band is stored as the blocks that the next sweep meets. The sweep that clears row r cuts the indices from r + 1 on
// into groups of Strip, so from one sweep to the next each group hands its first index to the group before it.
// Index i always has the slot i mod Strip in its group. Then only one row and one column of a block move,
// and the inner loops never straddle a cache line, which would halve their speed.
type band struct {
	order int
	// groups starts with one whose last index is the row to clear. Zeros past the order let every block be whole.
	groups []group
}

// A group holds its indices' block on the diagonal, and the block to the right of that.
type group struct{ diagonal, bulge square }

func bandOf(s Symmetric) band {
	groupOf := func(i int) int { return (i + Strip - 1) / Strip }
	b := band{s.Order, make([]group, groupOf(s.Order)+1)}
	Parallel(len(b.groups), func(k int) {
		g := &b.groups[k]
		for i := max(0, (k-1)*Strip+1); i <= min(k*Strip, s.Order-1); i++ {
			for offset, v := range s.Row(i)[:min(Strip+1, s.Order-i)] {
				if row, column := i%Strip, (i+offset)%Strip; groupOf(i+offset) == k {
					g.diagonal.row(row)[column], g.diagonal.row(column)[row] = v, v
				} else {
					g.bulge.row(row)[column] = v
				}
			}
		}
	})
	return b
}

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

// A chase is a sweep's current reflector I − τvvᵀ, and its room for work. It holds nothing but strips, so that they are aligned.
type chase struct{ v, tauV, u, p, q, w strip }

// start finds the reflector that clears a row, and returns the entries that it leaves on and beside the diagonal.
func (c *chase) start(b band, row int) (diagonal, beside float64) {
	g, slot := &b.groups[0], row%Strip
	c.v = *g.bulge.row(slot)
	beta, tau := reflector(c.v[:], (row+1)%Strip)
	inner.scale(c.tauV[:], tau, c.v[:])
	return g.diagonal.row(slot)[slot], beta
}

// step applies the reflector to the k-th group after the cleared row, if there is one, and finds the next reflector.
func (c *chase) step(b band, row, k int, vectors Matrix) {
	top := row + 1 + k*Strip
	if top >= b.order {
		return
	}
	if vectors.Rows > 0 {
		c.reflectVectors(vectors, top)
	}
	g, slot := &b.groups[k+1], top%Strip
	c.reflect(g, slot)
	g.handOver(slot, &b.groups[k])
}

// reflectVectors applies the reflector to each vector's entries from top on, which are in the order of their indices.
func (c *chase) reflectVectors(vectors Matrix, top int) {
	v, tauV, slot := c.p[:], c.q[:], top%Strip
	copy(v[copy(v, c.v[slot:]):], c.v[:])
	copy(tauV[copy(tauV, c.tauV[slot:]):], c.tauV[:])
	for j := range vectors.Rows {
		x := vectors.from(j, top)
		inner.axpy(-inner.dot(tauV, x), v, x)
	}
}

// reflect applies the reflector to both sides of the diagonal block, D −= vwᵀ + wvᵀ, and to the rows of the bulge. To the
// bulge's columns it applies the next reflector I − σuuᵀ, which clears its first row. Together that is B −= vqᵀ + puᵀ.
// The two blocks take turns, so that the processor has a long loop to run during each chain of short sums.
func (c *chase) reflect(g *group, slot int) {
	inner.combineRows(&c.q, g.bulge[:], Strip, &c.tauV)
	c.u = *g.bulge.row(slot)
	inner.axpy(-1, c.q[:], c.u[:])
	beta, sigma := reflector(c.u[:], slot)

	inner.combineRows(&c.w, g.diagonal[:], Strip, &c.tauV)
	inner.axpy(-inner.dot(c.w[:], c.tauV[:])/2, c.v[:], c.w[:])

	inner.scale(c.tauV[:], sigma, c.u[:])
	inner.dotRows(&c.p, &g.bulge, &c.tauV)
	inner.axpy(-inner.dot(c.q[:], c.tauV[:]), c.v[:], c.p[:])

	inner.rankTwo(&g.diagonal, &c.v, &c.w, &c.w, &c.v)
	inner.rankTwo(&g.bulge, &c.v, &c.q, &c.p, &c.u)
	g.bulge.row(slot)[slot] = beta // handOver knows that the rest of this row is 0
	c.v = c.u
}

// handOver gives the index in a slot to the group before, and takes in the next group's first index, whose column
// is in the bulge. That group supplies the rest, its entry on the diagonal and its row of the bulge, in its own turn.
func (g *group) handOver(slot int, before *group) {
	before.diagonal.row(slot)[slot] = g.diagonal.row(slot)[slot]
	*before.bulge.row(slot) = *g.diagonal.row(slot)
	before.bulge.row(slot)[slot] = g.bulge.row(slot)[slot]
	for i := range Strip {
		v := g.bulge.row(i)[slot]
		g.diagonal.row(i)[slot], g.diagonal.row(slot)[i], g.bulge.row(i)[slot] = v, v, 0
	}
}
