package linalg

// prepareUpdate turns V, T and the workers' shares of AV into the pending update. Each worker takes a run of the strips.
func (r *bandReduction) prepareUpdate(shares []share, rest int) {
	strips, workers := (r.padded-rest)/Strip, len(shares)
	Parallel(workers, func(worker int) {
		own := &shares[worker]
		clear(own.gram.Data)
		for i := strips * worker / workers; i < strips*(worker+1)/workers; i++ {
			r.prepareStrip(shares, rest+i*Strip, own)
		}
	})
	for _, s := range shares[1:] {
		Axpy(1, s.gram.Data, shares[0].gram.Data)
	}
	stripProduct(r.m, 1, shares[0].gram.plain(), r.t, 0)
	for i := range Strip { // M is symmetric but for its rounding
		for j := range i {
			mean := (r.m.Row(i)[j] + r.m.Row(j)[i]) / 2
			r.m.Row(i)[j], r.m.Row(j)[i] = mean, mean
		}
	}
	for i := range r.shares {
		r.shares[i].leftTop = -1 // no block row
	}
	r.pending = true
}

// prepareStrip sets the strip of [−X V]ᵀ from row top on, and adds its term of XᵀV to a worker's own.
func (r *bandReduction) prepareStrip(shares []share, top int, own *share) {
	v, av, turned := r.v.View(top, 0, Strip, Strip), own.room[0], own.room[1]
	clear(av.Data)
	for _, s := range shares {
		if len(s.run) > 0 && s.run[0].top <= top {
			Axpy(1, s.av.View(top, 0, Strip, Strip).Data, av.Data)
		}
	}
	av.transposed().copyTo(turned)
	for i := 0; i < Strip; i += tileRows { // T is triangular
		end := min(i+tileRows, Strip)
		stripProduct(r.strips.View(2*top+i, 0, end-i, Strip), -1, r.t.transposed().from(i, 0), turned.View(0, 0, end, Strip), 0)
	}
	v.transposed().copyTo(r.strips.View(2*top+Strip, 0, Strip, Strip))
	// Taken from X as it was rounded, M cancels more of that rounding.
	stripProduct(own.gram, -1, r.strips.plain().from(2*top, 0), v, 1)
}

// leftFactor returns [V  VM − X] of the pending update in a block's rows.
func (r *bandReduction) leftFactor(b passBlock, own *share) Matrix {
	if own.leftTop != b.top {
		own.leftTop = b.top
		for top := b.top; top < b.bottom; top += Strip {
			r.strips.transposed().from(0, 2*top+Strip).copyTo(own.left.View(top-b.top, 0, Strip, Strip))
			r.strips.transposed().from(0, 2*top).copyTo(own.left.View(top-b.top, Strip, Strip, Strip))
		}
		stripProduct(own.left.View(0, Strip, b.bottom-b.top, Strip), 1, own.left.plain(), r.m, 1)
	}
	return own.left
}

// update applies the pending update to a block. Below the diagonal it copies whole squares from above.
func (r *bandReduction) update(b passBlock, own *share) {
	if !r.pending {
		return
	}
	block, left := r.view(b), r.leftFactor(b, own)
	for j := 0; j < block.Cols; j += Strip {
		rows := min(block.Rows, b.left+j+Strip-b.top)
		stripProduct(block.View(0, j, rows, Strip), 1, left.plain(), r.strips.View(2*(b.left+j), 0, 2*Strip, Strip), 1)
		if b.left == b.top && j < block.Rows {
			block.View(j, 0, rows-j, j).CopyTransposed(block.View(0, j, j, rows-j))
		}
	}
}
