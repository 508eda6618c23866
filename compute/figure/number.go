package figure

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/entroscope/entroscope/compute/numeric"
)

// A Number is a float64 that survives JSON. NaN, which means "no such number",
// is written null, and the infinities "+Inf" and "-Inf".
type Number float64

// NaN returns the number that does not exist.
func NaN() Number { return Number(math.NaN()) }

// Exp returns e^log, or NaN if that does not fit a float64: never a false 0.
func Exp(log float64) Number {
	v := math.Exp(log)
	if !math.IsInf(log, 0) && (v < numeric.SmallestNormal || math.IsInf(v, 1)) {
		return NaN()
	}
	return Number(v)
}

// Finite reports whether n is neither NaN nor infinite.
func (n Number) Finite() bool { return math.Abs(float64(n)) <= math.MaxFloat64 }

func (n Number) ln() float64 { return math.Log(float64(n)) }

// Numbers converts a slice of floats.
func Numbers(values []float64) []Number {
	numbers := make([]Number, len(values))
	for i, v := range values {
		numbers[i] = Number(v)
	}
	return numbers
}

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	text := strconv.AppendFloat(nil, float64(n), 'g', -1, 64)
	switch {
	case n.Finite():
		return text, nil
	case math.IsNaN(float64(n)):
		return []byte("null"), nil
	}
	return json.Marshal(string(text))
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "null":
		*n = NaN()
	case `"+Inf"`:
		*n = Number(math.Inf(1))
	case `"-Inf"`:
		*n = Number(math.Inf(-1))
	default:
		v, err := strconv.ParseFloat(string(data), 64)
		*n = Number(v)
		return err
	}
	return nil
}
