//go:build !amd64 && !arm64

package kernels

func assemblyPaths() []*path { return nil }
