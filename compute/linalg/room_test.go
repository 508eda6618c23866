package linalg

import (
	"slices"
	"testing"
)

func TestARoomGivesZerosWithoutGarbage(t *testing.T) {
	var room Room
	for _, size := range [][2]int{{3, 40}, {2, 5}, {50, 50}, {7, 33}} {
		m := room.Matrix(size[0], size[1])
		if want := NewMatrix(size[0], size[1]); m.Stride != want.Stride || !slices.Equal(m.Data, want.Data) {
			t.Fatalf("a matrix of size %v differs from a new one", size)
		}
		for i := range m.Data {
			m.Data[i] = 1
		}
	}
	if n := testing.AllocsPerRun(5, func() { room.Matrix(40, 40) }); n > 0 {
		t.Errorf("a matrix that fits took %v allocations", n)
	}
}
