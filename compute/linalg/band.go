package linalg

import (
	"context"
	"math"
)

// The first stage of the reduction to tridiagonal form leaves a band of Strip
// entries on each side of the diagonal. For each panel of Strip rows it finds
// reflectors Q = I − VTVᵀ that clear the panel beyond the band. The rest of the
// matrix becomes QᵀAQ = A − VXᵀ − (X − VM)Vᵀ, with X = AVT and M = XᵀVT.
// All of that is matrix products. One pass over A applies one panel's update
// and forms the next panel's AV, so A crosses the memory bus once a panel.

// A bandReduction holds the factors of two updates.
type bandReduction struct {
	a      Symmetric
	padded int // its order, rounded up to whole strips

	pending bool   // whether there is an update to apply
	strips  Matrix // its [−X V]ᵀ, strip after strip
	m       Matrix // its M

	v, t   Matrix  // of the next update
	shares []share // one for each worker
}

// A share is one worker's part of a pass, and its room. What a core makes for itself it need not fetch from another's cache.
type share struct {
	run  []passTask
	av   Matrix    // its terms of AV, from the first row of its run on
	gram Matrix    // its terms of XᵀV
	room [2]Matrix // two squares
	// left is [V  VM − X] of the pending update, in the block row from leftTop on.
	left    Matrix
	leftTop int
}

// newBandReduction cuts the factors from one array, which is then large enough for huge pages.
func newBandReduction(a Symmetric) *bandReduction {
	padded, workers := RoundUp(a.Order), Workers(passFlops(a.Order))
	room := aligned((3 + workers) * padded * Strip)
	cut := func(rows, cols int) (m Matrix) {
		m, room = Matrix{rows, cols, cols, room[:rows*cols]}, room[rows*cols:]
		return m
	}
	small := func() Matrix { return packed(Strip, Strip) }
	r := &bandReduction{a: a, padded: padded, strips: cut(2*padded, Strip), v: cut(padded, Strip), t: small(), m: small()}
	for range workers {
		r.shares = append(r.shares, share{av: cut(padded, Strip), gram: small(), room: [2]Matrix{small(), small()}, left: packed(passRows, 2*Strip)})
	}
	return r
}

// reduceToBand works in place. Row i keeps its reflector's vector beyond the band, but for the
// leading 1, which belongs in column i + Strip. The reflectors' factors τ are returned.
func (s Symmetric) reduceToBand(ctx context.Context, progress func(float64)) ([]float64, error) {
	n, padded := s.Order, RoundUp(s.Order)
	tau := make([]float64, padded)
	r := newBandReduction(s)
	for _, block := range s.blocks {
		block.View(0, 0, block.Rows, block.Rows).MirrorUpper()
	}
	for top := 0; top < n; top += Strip {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if progress != nil {
			progress(1 - math.Pow(float64(n-top)/float64(n), 3))
		}
		r.clearPanel(top, tau[top:])
	}
	return tau, nil
}

// clearPanel brings the panel at row top up to date, clears it beyond the band, and makes that the pending update.
func (r *bandReduction) clearPanel(top int, tau []float64) {
	n, rest := r.a.Order, top+Strip
	panel := passBlock{top: top, bottom: min(rest, n), left: top, right: r.padded}
	if rest >= n {
		r.update(panel, &r.shares[0])
		return
	}
	shares := r.shares[:min(len(r.shares), Workers(passFlops(n-rest)))]
	r.dealBlocks(shares, rest)
	r.updateDuring(shares, func() {
		r.update(panel, &r.shares[0])
		r.factorPanel(top, tau)
	})
	r.pass(shares)
	r.prepareUpdate(shares, rest)
}

// factorPanel clears the panel that starts at row top, and sets V, T and the first Strip of tau.
func (r *bandReduction) factorPanel(top int, tau []float64) {
	rest := top + Strip
	panel := r.a.View(top, rest, Strip, r.padded-rest)
	var diagonal strip
	for i := range Strip {
		v := panel.Row(i)[i:]
		diagonal[i], tau[i] = reflector(v, 0)
		for j := i + 1; j < Strip; j++ {
			// The first strip is taken apart, so that the long loops are aligned.
			row, head := panel.Row(j), Strip-i
			along := Dot(v[:head], row[i:]) + Dot(v[head:], row[Strip:])
			Axpy(-tau[i]*along, v[:head], row[i:])
			Axpy(-tau[i]*along, v[head:], row[Strip:])
		}
	}
	v := r.v.View(rest, 0, panel.Cols, Strip)
	for j := 0; j < v.Rows; j += Strip { // by squares, which stay in the first cache
		panel.transposed().from(j, 0).copyTo(v.View(j, 0, Strip, Strip))
	}
	for i := range Strip {
		clear(v.Row(i)[i+1:])
		panel.Row(i)[i] = diagonal[i]
	}
	gram := r.shares[0].room[0]
	clear(gram.Data)
	for i := 0; i < v.Rows; i += passRows {
		rows := v.View(i, 0, min(passRows, v.Rows-i), Strip)
		stripProduct(gram, 1, rows.transposed(), rows, 1)
	}
	formT(r.t, gram, tau)
}

// reflector finds H = I − τvvᵀ that takes x to β at the pivot and 0 elsewhere. It stores v, which is 1 at the pivot, in x.
func reflector(x []float64, pivot int) (beta, tau float64) {
	first := x[pivot]
	x[pivot] = 0
	squares := Dot(x, x)
	if squares < lost*lost {
		clear(x)
		x[pivot] = 1
		return first, 0
	}
	beta = -math.Copysign(math.Sqrt(first*first+squares), first)
	Scale(1/(first-beta), x)
	x[pivot] = 1
	return beta, (beta - first) / beta
}

// formT sets the upper triangular T for which the product of the reflectors is I − VTVᵀ, given VᵀV.
func formT(t, gram Matrix, tau []float64) {
	clear(t.Data)
	for j := range t.Rows {
		for i := range j {
			t.Row(i)[j] = -tau[j] * Dot(t.Row(i)[i:j], gram.Row(j)[i:])
		}
		t.Row(j)[j] = tau[j]
	}
}

// stripProduct sets C = αAB + βC where B and C are one strip wide.
func stripProduct(c Matrix, alpha float64, a operand, b Matrix, beta float64) {
	if c.Rows > 0 {
		inner.tile(c.Rows, b.Rows, alpha, a, b.Data, b.Stride, beta, c.Data, c.Stride)
	}
}
