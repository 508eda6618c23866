package landmark

import (
	"math"
	"slices"

	"github.com/entroscope/entroscope/compute/domain"
	"github.com/entroscope/entroscope/compute/linalg"
	"github.com/entroscope/entroscope/compute/numeric"
)

// A Mesh is a measure made ready for a projection.
type Mesh struct {
	// Up to MostLandmarks of the Landmarks are used.
	Landmarks     [][]float64
	MostLandmarks int
	// Nodes and Weights are a rule for the measure. Nodes that are near in the list are near in space.
	Nodes   [][]float64
	Weights []float64
}

// Grid returns the mesh of a product of densities, with so many panels along each axis. The landmarks are their corners, and each
// has a Gauss rule of so many nodes. On an interval, the rule is also cut at the given breaks, which ascend.
func Grid(axes []*domain.Density, panels []int, nodes int, breaks []float64) Mesh {
	mesh := Mesh{Landmarks: [][]float64{nil}, Nodes: [][]float64{nil}, Weights: []float64{1}}
	for i, axis := range axes {
		knots := axis.Knots(panels[i])
		var rule numeric.Rule
		cuts := slices.Compact(slices.Sorted(slices.Values(slices.Concat(knots, breaks))))
		rules := make([]numeric.Rule, len(cuts)-1)
		linalg.Parallel(len(rules), func(j int) { rules[j] = axis.Gauss(nodes, cuts[j], cuts[j+1]) })
		for _, panel := range rules {
			rule.Nodes, rule.Weights = append(rule.Nodes, panel.Nodes...), append(rule.Weights, panel.Weights...)
		}
		weights := make([]float64, 0, len(mesh.Weights)*len(rule.Weights))
		for _, outer := range mesh.Weights {
			for _, inner := range rule.Weights {
				weights = append(weights, outer*inner)
			}
		}
		mesh.Landmarks, mesh.Nodes, mesh.Weights = Extended(mesh.Landmarks, knots), Extended(mesh.Nodes, rule.Nodes), weights
	}
	mesh.MostLandmarks = len(mesh.Landmarks)
	return mesh
}

// Extended gives each point one more coordinate, in every way. The new one runs fastest.
func Extended(points [][]float64, coordinates []float64) [][]float64 {
	longer := make([][]float64, 0, len(points)*len(coordinates))
	for _, point := range points {
		for _, x := range coordinates {
			longer = append(longer, append(slices.Clip(point), x))
		}
	}
	return longer
}

// Disc returns the mesh of the uniform measure on the unit disc. The landmarks are its centre and so many rings, of 6, 12, … points.
// It is its own mirror image in both axes, so the eigenfunctions that are not of one eigenvalue are even or odd.
func Disc(rings, nodes int) Mesh {
	circle := func(radius float64, n int, offset float64) [][]float64 {
		return numeric.Tabulate(n, func(i int) []float64 {
			sin, cos := math.Sincos(2 * math.Pi * (float64(i) + offset) / float64(n))
			return []float64{radius * cos, radius * sin}
		})
	}
	mesh := Mesh{Landmarks: [][]float64{{0, 0}}}
	for ring := 1; ring <= rings; ring++ {
		inner, outer := float64(ring-1)/float64(rings), float64(ring)/float64(rings)
		mesh.Landmarks = append(mesh.Landmarks, circle(outer, 6*ring, 0)...)
		radial, around := numeric.GaussLegendre(nodes, inner, outer), 6*ring*nodes
		for i, radius := range radial.Nodes {
			mesh.Nodes = append(mesh.Nodes, circle(radius, around, 0.5)...)
			mesh.Weights = append(mesh.Weights, slices.Repeat([]float64{2 * radius * radial.Weights[i] / float64(around)}, around)...)
		}
	}
	mesh.MostLandmarks = len(mesh.Landmarks)
	return mesh
}
