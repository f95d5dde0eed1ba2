package mpi

import (
	"os"
	"strings"
	"testing"
)

func TestEachLocalRankTakesItsOwnGPU(t *testing.T) {
	for _, c := range []struct{ environment, want string }{
		{"PMI_SIZE=8 MPI_LOCALRANKID=3", "3"},
		{"PMI_SIZE=8", "0"},
		{"OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_RANK=1 CUDA_VISIBLE_DEVICES=4,6", "6"},
		{"PMI_SIZE=8 MPI_LOCALRANKID=3 CUDA_VISIBLE_DEVICES=GPU-7f", "GPU-7f"}, // a scheduler has chosen already
		{"PMI_SIZE=8 MPI_LOCALRANKID=1 CUDA_VISIBLE_DEVICES=", ""},
	} {
		lookup := func(name string) (string, bool) {
			for setting := range strings.FieldsSeq(c.environment) {
				if value, ok := strings.CutPrefix(setting, name+"="); ok {
					return value, true
				}
			}
			return "", false
		}
		l, ranks := findLauncher(func(name string) string { value, _ := lookup(name); return value })
		if got := l.gpu(lookup); ranks != 8 || got != c.want {
			t.Errorf("%s: %d ranks and GPU %q, want 8 and %q", c.environment, ranks, got, c.want)
		}
	}
}

func TestJoinNeedsALibraryOnlyForSeveralRanks(t *testing.T) {
	t.Setenv(visibleGPUs, os.Getenv(visibleGPUs)) // Join changes it
	t.Setenv(libraryVariable, "libmissing.so")
	t.Setenv("PMI_SIZE", "1")
	if world, err := Join(); world != nil || err != nil {
		t.Errorf("one rank: got %v, %v", world, err)
	}
	t.Setenv("PMI_SIZE", "2")
	if _, err := Join(); err == nil || !strings.Contains(err.Error(), "mpirun of MPICH") {
		t.Errorf("two ranks: got %v", err)
	}
}
