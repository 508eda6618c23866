package linalg

import "sync"

// A product goes by blocks. A block of B, cut into strips, stays in the second
// cache, and tileRows rows of A stay in the first while they meet every strip.
const (
	blockDepth = 256
	blockCols  = 8 * Strip
	blockRows  = 16 * tileRows // of a transposed A, copied at once
)

// scratch is one core's room for copies of blocks.
type scratch struct {
	strips []float64
	rows   Matrix
	edge   []float64
}

var scratches = sync.Pool{New: func() any {
	return &scratch{aligned(blockDepth * blockCols), NewMatrix(blockDepth, blockRows), aligned(tileRows * Strip)}
}}

// A part says which entries of a product are wanted.
type part int

const (
	whole part = iota
	upper
	lower
)

// columns is the range of the wanted entries in row i.
func (p part) columns(i, cols int) (from, to int) {
	switch p {
	case upper:
		return i, cols
	case lower:
		return 0, i + 1
	}
	return 0, cols
}

// A product is the task C = αAB + βC.
type product struct {
	alpha, beta float64
	a, b        operand
	depth       int
	c           Matrix
	part        part
}

// Multiply sets C = αAB + βC on one core. If β is 0 it does not read C.
func Multiply(c Matrix, alpha float64, a, b Matrix, beta float64) {
	product{alpha, beta, a.checked(c.Rows, b.Rows).plain(), b.checked(b.Rows, c.Cols).plain(), b.Rows, c, whole}.serial()
}

// MultiplyTransposed is Multiply with Bᵀ in the place of B.
func MultiplyTransposed(c Matrix, alpha float64, a, b Matrix, beta float64) {
	product{alpha, beta, a.checked(c.Rows, b.Cols).plain(), b.checked(c.Cols, b.Cols).transposed(), b.Cols, c, whole}.serial()
}

// AddOuter adds αXXᵀ to the upper triangle of C.
func AddOuter(c Matrix, alpha float64, x Matrix) {
	x.checked(c.Cols, x.Cols)
	product{alpha, 1, x.plain(), x.transposed(), x.Cols, c, upper}.parallel()
}

// AddGram adds XᵀX to the upper triangle of C, in the columns from first on, on one core.
func AddGram(c, x Matrix, first int) {
	x.checked(x.Rows, c.Cols)
	product{1, 1, x.transposed(), x.plain(), x.Rows, c, upper}.block(0, c.Cols, first, c.Cols)
}

// checked panics unless m holds a matrix of the given size. The inner loops check nothing.
func (m Matrix) checked(rows, cols int) Matrix {
	if m.Rows != rows || m.Cols != cols || rows > 0 && cols > 0 && (m.Stride < cols || len(m.Data) < (rows-1)*m.Stride+cols) {
		panic("linalg: a matrix has the wrong size")
	}
	return m
}

func (p product) serial() { p.block(0, p.c.Rows, 0, p.c.Cols) }

// parallel cuts the longer side of C into pieces for the cores.
func (p product) parallel() {
	rows, cols := p.c.Rows, p.c.Cols
	pieces := Workers(2 * float64(rows) * float64(cols) * float64(p.depth))
	if pieces == 1 {
		p.serial()
		return
	}
	if p.part != whole {
		pieces *= 4 // they are unequal
	}
	size := RoundUp((max(rows, cols) + pieces - 1) / pieces)
	Parallel((max(rows, cols)+size-1)/size, func(i int) {
		if rows > cols {
			p.block(i*size, min(rows, (i+1)*size), 0, cols)
		} else {
			p.block(0, rows, i*size, min(cols, (i+1)*size))
		}
	})
}

// block computes rows top to bottom and columns left to right of C, the ends excluded.
func (p product) block(top, bottom, left, right int) {
	p.c.checked(p.c.Rows, p.c.Cols)
	if p.depth == 0 {
		p.a, p.b, p.depth = operand{[]float64{0}, 0, 1}, operand{make([]float64, right), 0, 1}, 1 // leaves βC
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for j := left; j < right; j += blockCols {
		end, first, last := min(j+blockCols, right), top, bottom
		switch p.part {
		case upper:
			last = min(last, end)
		case lower:
			first = max(first, j)
		}
		step := p
		for k := 0; k < p.depth; k += blockDepth {
			step.depth = min(blockDepth, p.depth-k)
			s.pack(p.b.from(k, j), step.depth, end-j)
			for i := first; i < last; i += blockRows {
				rows := min(blockRows, last-i)
				step.a = s.gather(p.a.from(i, k), rows, step.depth)
				step.tiles(s, i, i+rows, j, end)
			}
			step.beta = 1
		}
	}
}

// pack copies a block of B, strip after strip.
func (s *scratch) pack(b operand, depth, cols int) {
	if cols%Strip != 0 {
		clear(s.strips[wholeStrips(cols)*depth:][:Strip*depth])
	}
	for j := 0; j < cols; j += Strip {
		b.from(0, j).copyTo(Matrix{depth, min(Strip, cols-j), Strip, s.strips[j*depth:]})
	}
}

// gather copies a block of a transposed A, whose columns lie far apart.
func (s *scratch) gather(a operand, rows, depth int) operand {
	if a.colStep == 1 {
		return a
	}
	s.rows.Copy(Matrix{depth, rows, a.colStep, a.data})
	return s.rows.transposed()
}

// tiles multiplies p.a, which starts at row top, by the packed strips.
func (p *product) tiles(s *scratch, top, bottom, left, right int) {
	for i := top; i < bottom; i += tileRows {
		rows, a := min(tileRows, bottom-i), p.a.from(i-top, 0)
		firstFrom, firstTo := p.part.columns(i, p.c.Cols)
		lastFrom, lastTo := p.part.columns(i+rows-1, p.c.Cols)
		for j := left; j < min(right, lastTo); j += Strip {
			b := s.strips[(j-left)*p.depth:]
			switch {
			case j >= lastFrom && j+Strip <= firstTo:
				inner.tile(rows, p.depth, p.alpha, a, b, Strip, p.beta, p.c.from(i, j), p.c.Stride)
			case j+Strip > firstFrom:
				inner.tile(rows, p.depth, 1, a, b, Strip, 0, s.edge, Strip)
				p.storeEdge(s.edge, i, rows, j)
			}
		}
	}
}

// storeEdge stores the wanted entries of a tile that crosses an edge or the diagonal.
func (p *product) storeEdge(tile []float64, top, rows, left int) {
	for r := range rows {
		from, to := p.part.columns(top+r, p.c.Cols)
		if from, to = max(from, left), min(to, left+Strip); from < to {
			c, values := p.c.Row(top + r)[from:to], tile[r*Strip+from-left:][:to-from]
			if p.beta == 0 {
				inner.scale(c, p.alpha, values)
				continue
			}
			if p.beta != 1 {
				Scale(p.beta, c)
			}
			inner.axpy(p.alpha, values, c)
		}
	}
}
