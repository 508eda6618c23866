package linalg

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
