package mpi

import (
	"cmp"
	"strconv"
	"strings"
)

// libraryVariable, in the environment, names the library to load in place of the launcher's usual one.
const libraryVariable = "GESTALT_MPI_LIBRARY"

// A launcher is one family's mpirun, known by what it puts in the environment.
type launcher struct {
	name             string
	ranks, localRank string // variables
	libraries        []string
}

var launchers = []launcher{
	{"Open MPI", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", []string{"libmpi.so.40"}},
	{"MPICH", "PMI_SIZE", "MPI_LOCALRANKID", []string{"libmpich.so.12", "libmpi.so.12"}},
}

// findLauncher gives no ranks if there is no launcher.
func findLauncher(getenv func(string) string) (_ launcher, ranks int) {
	for _, l := range launchers {
		if ranks, err := strconv.Atoi(getenv(l.ranks)); err == nil {
			if chosen := getenv(libraryVariable); chosen != "" {
				l.libraries = []string{chosen}
			}
			return l, ranks
		}
	}
	return launcher{}, 0
}

const visibleGPUs = "CUDA_VISIBLE_DEVICES"

// gpu returns the value of visibleGPUs that leaves this rank the GPU of its place on the machine.
func (l launcher) gpu(lookup func(string) (string, bool)) string {
	text, _ := lookup(l.localRank)
	visible, limited := lookup(visibleGPUs)
	if !limited {
		return cmp.Or(text, "0")
	}
	local, _ := strconv.ParseUint(text, 10, 31)
	gpus := strings.Split(visible, ",")
	return gpus[int(local)%len(gpus)]
}
