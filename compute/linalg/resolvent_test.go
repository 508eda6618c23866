package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// laplaceMatrix is exp(−|x − y|/3) on normal points in 8 dimensions: rough, and of full rank.
func laplaceMatrix(rng *rand.Rand, n int) Matrix {
	x, k := Matrix{n, 8, 8, normals(rng, 8*n)}, packed(n, n)
	for i := range n {
		for j := range n {
			var square float64
			for axis, v := range x.Row(i) {
				square += (v - x.Row(j)[axis]) * (v - x.Row(j)[axis])
			}
			k.Row(i)[j] = math.Exp(-math.Sqrt(square) / 3)
		}
	}
	return k
}

func TestResolventAgreesWithTheInverse(t *testing.T) {
	shifts := []float64{0, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1e3}
	onEverySet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{1, 2, 31, 32, 33, 65, 128, 129, 301} {
			k, y := laplaceMatrix(rng, n), normals(rng, n)
			r, err := k.Upper().Resolvent(t.Context(), y, nil)
			if err != nil {
				t.Fatal(err)
			}
			visits := 0
			err = r.At(t.Context(), shifts, func(i int, diagonal, solution []float64) {
				if visits++; i%6 != 1 {
					return
				}
				shifted := mat.DenseCopyOf(mat.NewDense(n, n, k.Data))
				for j := range n {
					shifted.Set(j, j, 1+shifts[i])
				}
				var inverse mat.Dense
				if err := inverse.Inverse(shifted); err != nil {
					t.Fatal(err)
				}
				wantDiagonal, wantSolution, form := make([]float64, n), make([]float64, n), 0.0
				for j := range n {
					wantDiagonal[j], wantSolution[j] = inverse.At(j, j), portable{}.dot(inverse.RawRowView(j), y)
					form += r.Coordinates[j] * r.Coordinates[j] / (r.Values[j] + shifts[i])
				}
				what := fmt.Sprintf("order %d, shift %g", n, shifts[i])
				assertClose(t, what+", diagonal", diagonal, wantDiagonal, 1e-11)
				assertClose(t, what+", solution", solution, wantSolution, 1e-10)
				assertClose(t, what+", form", []float64{form}, []float64{Dot(y, wantSolution)}, 1e-8)
			})
			if err != nil || visits != len(shifts) {
				t.Fatalf("order %d: %d visits, %v", n, visits, err)
			}
			if r.At(t.Context(), []float64{-2}, func(int, []float64, []float64) {}) == nil {
				t.Errorf("order %d: an indefinite matrix passed", n)
			}
		}
	})
}

func TestInterpolatedAnswersAgreeWithComputedOnes(t *testing.T) {
	const n = 150
	rng := rand.New(rand.NewPCG(3, 4))
	shifts := []float64{1e100, 1, 1}
	for i := range 200 {
		shifts = append(shifts, math.Pow(10, 0.07*float64(i)-9))
	}
	for name, entry := range map[string]func(float64) float64{
		"rough":    func(k float64) float64 { return k },
		"smooth":   func(k float64) float64 { return math.Exp(-math.Log(k) * math.Log(k) / 100) },
		"rank one": func(float64) float64 { return 1 },
		"identity": math.Floor,
	} {
		k := laplaceMatrix(rng, n)
		for i, v := range k.Data {
			k.Data[i] = entry(v)
		}
		r, _ := k.Upper().Resolvent(t.Context(), normals(rng, n), nil)
		want, err := r.solve(t.Context(), shifts)
		if err != nil {
			t.Fatal(err)
		}
		var worst float64
		err = r.At(t.Context(), shifts, func(i int, diagonal, solution []float64) {
			worst = max(worst, floats.Distance(solution, want.solutions.Row(i), 2)/floats.Norm(solution, 2))
			for j, v := range diagonal {
				worst = max(worst, math.Abs(v/want.diagonals.Row(i)[j]-1))
			}
		})
		if t.Log(name, worst); err != nil || !(worst < 1e-9) {
			t.Errorf("%s: the relative error is %g, %v", name, worst, err)
		}
		if used := len(newSkeleton(shifts, r.Values).shifts); name == "rough" && used > 40 {
			t.Errorf("the skeleton has %d shifts", used)
		}
	}
}

func BenchmarkResolvent(b *testing.B) {
	const n = 4000
	rng := rand.New(rand.NewPCG(1, 2))
	k, y, shifts := laplaceMatrix(rng, n), normals(rng, n), make([]float64, 100)
	for b.Loop() {
		for i := range shifts {
			shifts[i] = math.Pow(10, 0.08*float64(i)-6)
		}
		r, err := k.Upper().Resolvent(b.Context(), y, nil)
		if err == nil {
			err = r.At(b.Context(), shifts, func(int, []float64, []float64) {})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
