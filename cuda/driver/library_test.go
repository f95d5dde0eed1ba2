//go:build !nocuda && linux && (amd64 || arm64)

package driver

import (
	"encoding/binary"
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/internal/testenv"
)

// fake returns testdata/libcuda.c, as .ci/cuda has built it.
func fake(t *testing.T) string { return testenv.Path(t, "GESTALT_FAKE_LIBCUDA") }

func check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}

func TestBindings(t *testing.T) {
	gpu := must.Have(open(fake(t)))
	if got, want := gpu.Info(), (Info{"Fake 7", 12_040, 8_050, 132, 70 << 30}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	check(gpu.Load("{ .entry add( }\n and what follows in memory"[:16]))
	add, counters, pinned := must.Have(gpu.Kernel("add")), must.Have(gpu.Alloc(8)), must.Have(gpu.Pin(8))
	copy(pinned, []byte{1, 0, 0, 0, 2, 0, 0, 0})
	check(gpu.Upload(counters, pinned))
	launches := []Launch{{add, counters, 3, 5, 32, Set{}}, {add, counters + 4, 1, 1, 64, Set{1}}}

	// Each turn is on a thread that has never seen the context.
	const turns = 50
	for range turns {
		var turn sync.WaitGroup
		turn.Go(func() {
			runtime.LockOSThread()
			graph := must.Have(gpu.Capture(launches))
			check(gpu.Launch(launches), gpu.Replay(graph), gpu.Replay(graph), gpu.Discard(graph))
		})
		turn.Wait()
	}
	if _, err := gpu.Capture([]Launch{{add, counters, 0, 1, 32, Set{}}}); err == nil || err.Error() != "cuGraphAddKernelNode_v2: the fake objects (CUDA error 1)" {
		t.Errorf("an empty grid gave %v", err)
	}
	check(gpu.Download(pinned, counters), gpu.Wait())
	if a, b := binary.LittleEndian.Uint32(pinned), binary.LittleEndian.Uint32(pinned[4:]); a != 1+3*turns*3*5*32 || b != 2+3*turns*64+2*turns {
		t.Errorf("the counters are %d and %d", a, b)
	}
	if _, err := gpu.Alloc(71 << 30); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("too much memory gave %v", err)
	}
	check(gpu.Free(counters), gpu.Close(), gpu.Close())
}

func TestUnusableDrivers(t *testing.T) {
	for _, c := range [][3]string{
		{"FAKE_VERSION", "12020", "it has CUDA 12.2, and the kernels need 12.4"},
		{"FAKE_GPUS", "0", "finds no GPU"},
		{"FAKE_MAJOR", "7", "compute capability 7.5, and the kernels need 8.0"},
	} {
		t.Run(c[0], func(t *testing.T) {
			t.Setenv(c[0], c[1])
			if _, err := open(fake(t)); err == nil || !strings.Contains(err.Error(), c[2]) || errors.Is(err, ErrUnavailable) {
				t.Errorf("got %v, want %q", err, c[2])
			}
		})
	}
}

func TestNoDriver(t *testing.T) {
	if _, err := open(t.TempDir() + "/libcuda.so.1"); !errors.Is(err, ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}
