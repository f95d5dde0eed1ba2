//go:build !unix

package kernels

import "testing"

func fenced(_ *testing.T, n int) (data []float32, free func()) { return make([]float32, n), func() {} }
