package print

import (
	"bytes"
	"math"
	"slices"

	"github.com/golang/freetype/raster"
	"golang.org/x/image/math/fixed"

	"github.com/entroscope/entroscope/server/render/scene"
	"github.com/entroscope/entroscope/server/render/typeset"
)

// A canvas paints on the rows of a PNG. Its rasteriser visits only the pixels that a
// shape touches, so a thin curve across the page costs little.
type canvas struct {
	width, height int
	scale         float64 // pixels to a point
	rows          []byte  // each is a 0, for no filter, and then red, green and blue
	pending       *raster.Rasterizer
}

// mostPixels bounds the memory of a PNG. Only a stack of many panels is coarsened by it.
const mostPixels = 16e6

func newCanvas(p medium) *canvas {
	c := &canvas{scale: min(float64(p.pixels)/p.width, math.Sqrt(mostPixels/(p.width*p.height)))}
	c.width, c.height = int(math.Round(c.scale*p.width)), int(math.Round(c.scale*p.height))
	c.rows = bytes.Repeat(append([]byte{0}, bytes.Repeat([]byte{255}, 3*c.width)...), c.height)
	c.pending = raster.NewRasterizer(c.width, c.height)
	c.pending.UseNonZeroWinding = true
	return c
}

func (c *canvas) point(p scene.XY) fixed.Point26_6 {
	return fixed.Point26_6{X: fixed.Int26_6(math.Round(64 * c.scale * p[0])), Y: fixed.Int26_6(math.Round(64 * c.scale * p[1]))}
}

// paint fills the pending outlines.
func (c *canvas) paint(colour string, opacity float64) {
	ink, stride := channels(colour), 1+3*c.width
	c.pending.Rasterize(raster.PainterFunc(func(spans []raster.Span, _ bool) {
		for _, s := range spans {
			alpha := uint32(opacity*float64(s.Alpha) + 1)
			keep, r, g, b := 1<<16-alpha, alpha*uint32(ink[0])+1<<15, alpha*uint32(ink[1])+1<<15, alpha*uint32(ink[2])+1<<15
			for p := c.rows[s.Y*stride+1:][3*s.X0 : 3*s.X1]; len(p) >= 3; p = p[3:] {
				p[0], p[1], p[2] = byte((keep*uint32(p[0])+r)>>16), byte((keep*uint32(p[1])+g)>>16), byte((keep*uint32(p[2])+b)>>16)
			}
		}
	}))
	c.pending.Clear()
}

func (c *canvas) polygon(corners []scene.XY) {
	c.pending.Start(c.point(corners[len(corners)-1]))
	for _, p := range corners {
		c.pending.Add1(c.point(p))
	}
}

func (c *canvas) shape(s shape) {
	if s.fill != "" {
		for _, path := range s.paths {
			c.polygon(path)
		}
		c.paint(s.fill, s.Opacity)
	}
	if s.stroke == "" {
		return
	}
	// The rasteriser searches each row from its left end. Hatching runs from left to right, and in that order would take quadratic time.
	for _, path := range slices.Backward(s.paths) {
		if s.fill != "" {
			path = append(path[:len(path):len(path)], path[0], scene.Between(path[0], path[1], 0.5))
		}
		for _, dash := range dashes(path, s.Dash) {
			c.line(dash, s.Width/2)
		}
	}
	c.paint(s.stroke, s.Opacity)
}

// line adds the outline of a line of the given half-width: a rectangle for each step,
// and at each corner a fan that rounds its outer side. All wind the same way.
func (c *canvas) line(points []scene.XY, half float64) {
	const finest = 0.4 // the angle of one blade of a fan, in radians
	before, first := 0.0, true
	for i := 1; i < len(points); i++ {
		from, to := points[i-1], points[i]
		if from == to {
			continue
		}
		heading := math.Atan2(to[1]-from[1], to[0]-from[0])
		off := func(p scene.XY, angle float64) scene.XY {
			sin, cos := math.Sincos(angle)
			return scene.XY{p[0] + half*cos, p[1] + half*sin}
		}
		c.polygon([]scene.XY{off(from, heading-math.Pi/2), off(to, heading-math.Pi/2), off(to, heading+math.Pi/2), off(from, heading+math.Pi/2)})
		if turn := math.Remainder(heading-before, 2*math.Pi); !first && turn != 0 {
			start, blades := before-math.Pi/2, math.Ceil(math.Abs(turn)/finest)
			if turn < 0 {
				start = heading + math.Pi/2
			}
			fan := []scene.XY{from}
			for blade := 0.0; blade <= blades; blade++ {
				fan = append(fan, off(from, start+math.Abs(turn)*blade/blades))
			}
			c.polygon(fan)
		}
		before, first = heading, false
	}
}

// dashes cuts a line into the pieces that a pattern leaves on.
func dashes(line []scene.XY, pattern []float64) [][]scene.XY {
	if len(pattern) == 0 {
		return [][]scene.XY{line}
	}
	var pieces [][]scene.XY
	here, piece, turn, left := line[0], []scene.XY{line[0]}, 0, pattern[0]
	for _, next := range line[1:] {
		for distance(here, next) > left {
			here = scene.Between(here, next, left/distance(here, next))
			if turn%2 == 0 {
				pieces = append(pieces, append(piece, here))
			}
			turn++
			piece, left = []scene.XY{here}, pattern[turn%len(pattern)]
		}
		left -= distance(here, next)
		here, piece = next, append(piece, next)
	}
	if turn%2 == 0 {
		pieces = append(pieces, piece)
	}
	return pieces
}

func (c *canvas) glyph(g *typeset.Glyph, m matrix) {
	for _, move := range g.Outline {
		at := func(i int) fixed.Point26_6 {
			x, y := move.XY[2*i], move.XY[2*i+1]
			return c.point(scene.XY{m[0]*x + m[2]*y + m[4], m[1]*x + m[3]*y + m[5]})
		}
		switch move.Op {
		case 'M':
			c.pending.Start(at(0))
		case 'L':
			c.pending.Add1(at(0))
		default:
			c.pending.Add3(at(0), at(1), at(2))
		}
	}
	c.paint("#000000", 1)
}
