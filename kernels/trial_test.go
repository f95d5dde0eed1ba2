package kernels

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
)

// A trial makes random operands of odd sizes. Each sits among guard values, and
// ends where the next page is unreadable, so stray writes and reads both show.
type trial struct {
	*rand.Rand
	t      *testing.T
	seed   uint64
	checks []func()
}

const guardBits = 0x7fc0beef // a NaN: reading it spoils a result too

func runTrial(t *testing.T, seed uint64, body func(*trial)) {
	r := &trial{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, seed: seed}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS([]int{2, 1, 5}[seed%3]))
	body(r)
	for _, check := range r.checks {
		check()
	}
}

func usePath(t testing.TB, name string) {
	before := active
	t.Cleanup(func() { active = before })
	if err := Use(name); err != nil {
		t.Fatal(err)
	}
}

// onEveryPath runs a number of trials, or a fifth of them in a short test.
func onEveryPath(t *testing.T, trials uint64, body func(*trial)) {
	if testing.Short() {
		trials /= 5
	}
	for _, name := range Paths() {
		t.Run(name, func(t *testing.T) {
			usePath(t, name)
			for seed := range trials {
				runTrial(t, seed, body)
			}
		})
	}
}

// size is usually small and sometimes near limit.
func (r *trial) size(limit int) int {
	return 1 + r.IntN(min(limit, []int{4, 20, 70, limit}[r.IntN(4)]))
}

func (r *trial) coin() bool { return r.IntN(2) == 0 }

func (r *trial) vector(n int) []float32 { return r.strided(1, n, n).Data }

func (r *trial) matrix(rows, cols int) Matrix {
	return r.strided(rows, cols, cols+r.IntN(2)*r.IntN(20))
}

func (r *trial) stack(count, rows, cols int) Stack {
	all := r.matrix(count*rows, cols)
	return Stack{all.rowRange(0, rows), rows * all.Stride}
}

func (r *trial) strided(rows, cols, stride int) Matrix {
	const before = 32
	memory, free := fenced(r.t, before+(rows-1)*stride+cols)
	isGuard := func(i int) bool { return i < before || (i-before)%stride >= cols }
	for i := range memory {
		memory[i] = 4*r.Float32() - 2
		if isGuard(i) {
			memory[i] = math.Float32frombits(guardBits)
		}
	}
	r.checks = append(r.checks, func() {
		defer free()
		for i, v := range memory {
			if math.Float32bits(v) != guardBits && isGuard(i) {
				r.t.Fatalf("seed %d: stray write at element %d of a %d×%d matrix with stride %d", r.seed, i-before, rows, cols, stride)
			}
		}
	})
	return Matrix{memory[before:], rows, cols, stride}
}

// expect compares got with want(i, j), relative to 1 + |want|.
func (r *trial) expect(what string, got Matrix, tolerance float64, want func(i, j int) float64) {
	r.t.Helper()
	for i := range got.Rows {
		for j, v := range got.Row(i) {
			if w := want(i, j); !(math.Abs(float64(v)-w) <= tolerance*(1+math.Abs(w))) {
				r.t.Fatalf("seed %d: %s: element (%d, %d) of %d×%d is %g, want %g", r.seed, what, i, j, got.Rows, got.Cols, v, w)
			}
		}
	}
}

func (m Matrix) at(i, j int) float64 { return float64(m.Data[i*m.Stride+j]) }

func (m Matrix) clone() Matrix { return m.over(append([]float32(nil), m.Data...)) }
