package views

import (
	"fmt"
	"runtime"
	"testing"
)

// The bounds of one class run at once. CI also runs this test with the race detector.
func TestConcurrentBoundsGiveTheSameFigureOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range [][2]string{
		{"entropy", "norm=sup&from=0.03&steps=6&k=gaussian:d=2"},
		{"entropy", "norm=sup&from=0.03&steps=6&k=combined:k=gaussian%2Blaplace"},
		{"entropy", "norm=sup&from=0.03&steps=6&k=laplace:on=data,data=demo"},
		{"smallball", "norm=sup&from=0.3&steps=6&k=brownian:d=2"},
		{"design", "to=50&steps=6&k=matern:nu=1.5"},
	} {
		var first string
		for _, cores := range []int{1, 4} {
			runtime.GOMAXPROCS(cores)
			points := fmt.Sprint(answer(t, c[0], c[1]).Kernels[0].Points)
			if cores == 1 {
				first = points
			} else if points != first {
				t.Errorf("%s?%s gives on %d cores\n%s\nand on one\n%s", c[0], c[1], cores, points, first)
			}
		}
	}
}
