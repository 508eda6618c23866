package family

import (
	"math"

	"github.com/entroscope/entroscope/compute/numeric"
)

// harmonics is the number of cosines along an axis of a planeSeries. It is a multiple of 4.
const harmonics = thetaTerms + 1

// A planeSeries is a latticeSeries in two dimensions, where whole grids of values are wanted, and is quicker. It tabulates
// the Gaussians by distance, and gathers the other nodes into one polynomial in the two cosines.
type planeSeries struct {
	constant     float64
	coefficients [harmonics][harmonics]float64 // of cos(2πjx)·cos(2πky), in row j
	widths       []int                         // of each four rows, past which the coefficients are negligible
	gaussians    func(square float64) float64
}

func (l *latticeSeries) inPlane() *planeSeries {
	var coefficients [harmonics][harmonics]float64
	for j, across := range l.terms {
		for i, term := range across {
			coefficients[j+1][0] += l.weights[i] * term
			for k := 0; k < thetaTerms && i < len(l.terms[k]); k++ {
				coefficients[j+1][k+1] += l.weights[i] * term * l.q[i] * l.terms[k][i]
			}
		}
		coefficients[0][j+1] = coefficients[j+1][0]
	}
	// A coefficient is negligible outside the disc j² + k² ≤ reach.
	const reach = 1 - thetaNegligible/thetaSwitch
	return &planeSeries{
		constant: l.constant, coefficients: coefficients,
		widths:    numeric.Tabulate(harmonics/4, func(i int) int { return 1 + int(math.Sqrt(reach-float64(16*i*i))) }),
		gaussians: numeric.ByOctaves(func(square float64) float64 { return l.gaussians(square, nil) }, math.Inf(1)),
	}
}

// axisTerms is what a planeSeries needs of one coordinate: a factor for each harmonic, and then the coordinate itself.
type axisTerms = [harmonics + 1]float64

// along sets the terms of a coordinate from 0 to ½. On the first axis the factors are cosines, and on the second their coefficients.
func (p *planeSeries) along(terms *axisTerms, axis int, x float64) {
	cosines := axisTerms{1, math.Cos(2 * math.Pi * x), harmonics: x}
	for k := 2; k < harmonics; k++ {
		cosines[k] = 2*cosines[1]*cosines[k-1] - cosines[k-2]
	}
	*terms = cosines
	for j := 0; axis == 1 && j < harmonics; j += 4 { // four rows at once, so that no sum waits for the last
		var a, b, c, d float64
		rows := (*[4][harmonics]float64)(p.coefficients[j:])
		for k, cos := range cosines[:p.widths[j/4]] {
			a, b, c, d = a+rows[0][k]*cos, b+rows[1][k]*cos, c+rows[2][k]*cos, d+rows[3][k]*cos
		}
		terms[j], terms[j+1], terms[j+2], terms[j+3] = a, b, c, d
	}
}

// join sums the series from the terms of its two axes.
func (p *planeSeries) join(across, up *axisTerms) float64 {
	x, y := across[harmonics], up[harmonics]
	sum := p.constant + p.gaussians(x*x+y*y) + p.gaussians(x*x+(1-y)*(1-y)) + p.gaussians((1-x)*(1-x)+y*y) + p.gaussians((1-x)*(1-x)+(1-y)*(1-y))
	for j := 0; j < harmonics; j += 4 {
		sum += up[j]*across[j] + up[j+1]*across[j+1] + (up[j+2]*across[j+2] + up[j+3]*across[j+3])
	}
	return sum
}

// at is latticeSeries.at.
func (p *planeSeries) at(x, y float64) float64 {
	var across, up axisTerms
	p.along(&across, 0, x)
	p.along(&up, 1, y)
	return p.join(&across, &up)
}
