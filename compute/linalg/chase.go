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

// A band stores Strip entries to the left of the diagonal and twice as many
// from it on, in a view whose rows overlap. Rows of zeros below the matrix
// let every block be whole.
type band struct {
	order int
	Matrix
}

func bandOf(s Symmetric) band {
	const width = 3*Strip + 1
	n := s.Order
	b := band{n, Matrix{Stride: width - 1, Data: aligned((n + 2*Strip) * width)[Strip:]}}
	for i := range n {
		for j := i; j < min(n, i+Strip+1); j++ {
			v := s.Row(i)[j-i]
			b.from(i, j)[0], b.from(j, i)[0] = v, v
		}
	}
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
						d[row], e[row] = b.from(row, row)[0], c.start(b, row)
					}
					c.step(row+1+(wave-j)*Strip, vectors)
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
}

// start finds the reflector that clears a row, and returns the entry that it leaves beside the diagonal.
func (c *chase) start(b band, row int) float64 {
	c.band, c.v = b, strip(b.from(row, row+1))
	beta, tau := reflector(c.v[:])
	inner.scale(c.tauV[:], tau, c.v[:])
	return beta
}

// step applies the reflector to the rows from top on, if there are any, and finds the next one.
func (c *chase) step(top int, vectors Matrix) {
	if top >= c.order {
		return
	}
	for j := range vectors.Rows {
		x := vectors.from(j, top)
		inner.axpy(-inner.dot(c.tauV[:], x), c.v[:], x)
	}
	c.reflectDiagonal(top)
	c.reflectBulge(top)
}

// reflectDiagonal applies the reflector to both sides of the diagonal block at top.
func (c *chase) reflectDiagonal(top int) {
	block := c.from(top, top)
	// The block has moved on by one since the last sweep, and its new row is stale.
	last := (*strip)(block[(Strip-1)*c.Stride:])
	for i := range last {
		last[i] = block[i*c.Stride+Strip-1]
	}
	inner.combineRows(&c.q, block, c.Stride, &c.tauV)
	inner.axpy(-inner.dot(c.q[:], c.tauV[:])/2, c.v[:], c.q[:])
	inner.rankTwo(block, c.Stride, &c.v, &c.q, &c.q, &c.v)
}

// reflectBulge applies the reflector to the rows of the block right of the
// diagonal, and to its columns the next one, which it finds from the first row.
func (c *chase) reflectBulge(top int) {
	block := c.from(top, top+Strip)
	first := (*strip)(block)
	inner.combineRows(&c.q, block, c.Stride, &c.tauV)
	inner.scale(c.u[:], -1, c.q[:])
	inner.axpy(1, first[:], c.u[:])
	beta, tau := reflector(c.u[:])
	inner.scale(c.tauV[:], tau, c.u[:])
	inner.dotRows(&c.p, block, c.Stride, &c.tauV)
	inner.axpy(-inner.dot(c.q[:], c.tauV[:]), c.v[:], c.p[:])
	inner.rankTwo(block, c.Stride, &c.v, &c.q, &c.p, &c.u)
	*first = strip{beta}
	c.v = c.u
}
