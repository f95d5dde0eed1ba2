//go:build nocuda || !linux || !(amd64 || arm64)

package mpi

import "errors"

// This build has no library: open fails, so nothing else is called.
type library struct{}

func open(launcher) (*library, error) {
	return nil, errors.New("MPI needs Linux on amd64 or arm64, and a build without the nocuda tag")
}

func (*library) place() (rank, size int) { panic("no MPI") }
func (*library) sum([]float32)           { panic("no MPI") }
func (*library) or([]byte)               { panic("no MPI") }
func (*library) finalize()               { panic("no MPI") }
func allowedCores() string               { panic("no MPI") }
