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
const (
	convoySweeps = 16
	// orderPerCore is the length of band, several convoys long, that keeps one more core busy.
	orderPerCore = 24 * Strip
)

// tridiagonalise destroys the band. It also reflects each row of vectors, which has a strip of room past the order.
// The result does not depend on the number of cores.
func (b band) tridiagonalise(ctx context.Context, vectors Matrix) (d, e []float64, err error) {
	d, e = make([]float64, b.order), make([]float64, b.order)
	convoys := make([]convoy, (b.order+convoySweeps-1)/convoySweeps)
	var next atomic.Int64
	Parallel(max(1, b.order/orderPerCore), func(int) {
		sweeps := make([]chase, convoySweeps)
		for i := int(next.Add(1)) - 1; i < len(convoys); i = int(next.Add(1)) - 1 {
			first := i * convoySweeps
			for wave := 0; first+1+(wave-convoySweeps)*Strip < b.order && ctx.Err() == nil; wave++ {
				if i > 0 {
					convoys[i-1].await(wave + convoySweeps + 1)
				}
				for j := range min(convoySweeps, wave+1, b.order-first) {
					c, row := &sweeps[j], first+j
					if j == wave {
						d[row], e[row] = c.start(b, row)
					}
					c.step(wave-j, vectors)
				}
				convoys[i].waves.Add(1)
			}
			convoys[i].waves.Store(math.MaxInt64)
		}
	})
	return d, e, ctx.Err()
}

// A convoy counts the waves, of a step for each sweep, that it has done.
type convoy struct {
	waves atomic.Int64
	_     [lineValues]int64 // keeps the counts in different cache lines
}

// await returns once so many waves are done. A wave takes microseconds, so it sleeps only if the other core has stalled.
func (c *convoy) await(waves int) {
	const patience, nap = 200, 50 * time.Microsecond
	for tries := 0; c.waves.Load() < int64(waves); tries++ {
		if tries < patience {
			runtime.Gosched()
		} else {
			time.Sleep(nap)
		}
	}
}

// A chase is a sweep's current reflector I − τvvᵀ, and its room for work.
type chase struct {
	v, tauV, u, p, q strip
	band
	// first is the index after the row that the sweep clears. Every group has its first index in the same slot.
	first, slot int
}

// start finds the reflector that clears a row, and returns the entries that it leaves on and beside the diagonal.
func (c *chase) start(b band, row int) (diagonal, beside float64) {
	c.band, c.first, c.slot = b, row+1, (row+1)%Strip
	c.v = *b.groups[0].bulge.row(row % Strip)
	beta, tau := reflector(c.v[:], c.slot)
	inner.scale(c.tauV[:], tau, c.v[:])
	return b.groups[0].diagonal.row(row % Strip)[row%Strip], beta
}

// step applies the reflector to the k-th group after the cleared row, if there is one, and finds the next reflector.
func (c *chase) step(k int, vectors Matrix) {
	top := c.first + k*Strip
	if top >= c.order {
		return
	}
	if vectors.Rows > 0 {
		c.reflectVectors(vectors, top)
	}
	g := &c.groups[k+1]
	c.reflectDiagonal(&g.diagonal)
	c.reflectBulge(&g.bulge)
	g.handOver(c.slot, &c.groups[k])
}

// reflectVectors applies the reflector to each vector's entries from top on, which are in the order of their indices.
func (c *chase) reflectVectors(vectors Matrix, top int) {
	v, tauV := c.p[:], c.q[:]
	copy(v[copy(v, c.v[c.slot:]):], c.v[:])
	copy(tauV[copy(tauV, c.tauV[c.slot:]):], c.tauV[:])
	for j := range vectors.Rows {
		x := vectors.from(j, top)
		inner.axpy(-inner.dot(tauV, x), v, x)
	}
}

// reflectDiagonal applies the reflector to both sides of a block on the diagonal.
func (c *chase) reflectDiagonal(block *square) {
	inner.combineRows(&c.q, block[:], Strip, &c.tauV)
	inner.axpy(-inner.dot(c.q[:], c.tauV[:])/2, c.v[:], c.q[:])
	inner.rankTwo(block, &c.v, &c.q, &c.q, &c.v)
}

// reflectBulge applies the reflector to the rows of the block right of the
// diagonal, and to its columns the next one, which it finds from the first row.
func (c *chase) reflectBulge(block *square) {
	first := block.row(c.slot)
	inner.combineRows(&c.q, block[:], Strip, &c.tauV)
	c.u = *first
	inner.axpy(-1, c.q[:], c.u[:])
	beta, tau := reflector(c.u[:], c.slot)
	inner.scale(c.tauV[:], tau, c.u[:])
	inner.dotRows(&c.p, block, &c.tauV)
	inner.axpy(-inner.dot(c.q[:], c.tauV[:]), c.v[:], c.p[:])
	inner.rankTwo(block, &c.v, &c.q, &c.p, &c.u)
	first[c.slot] = beta // handOver knows that the rest of this row is 0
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
