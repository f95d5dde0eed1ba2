package kernels

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A path is one implementation of every routine. The plain Go twins document
// them. No routine accepts an empty matrix.
type path struct {
	name  string
	lanes int // float32s in a vector
	panel int // columns in the widest tile

	copy, sqrt, exp, sigmoid, tanh, relu, gelu func(dst, x Matrix)
	add, sub, mul, div                         func(dst, a, b Matrix)
	reluGrad                                   func(dx, dy, x Matrix)
	geluAndSlope                               func(dst, slope, x Matrix)
	mulAdd                                     func(dst, a, b, c Matrix)
	affine                                     func(dst, x Matrix, scale, shift float32)
	adam                                       func(weight, grad, mean, square Matrix, gradScale, beta1, beta2, rate, epsilon, keep float32)

	sumRows            func(x, sums Matrix)
	dotRows            func(a, b, dots Matrix)
	softmaxRows        func(dst, x, stats Matrix)
	softmaxColumns     func(x Matrix, scale float32)
	softmaxColumnsGrad func(grad, p Matrix, scale float32)
	layerNorm          func(dst, x, gain, bias, stats Matrix, share, epsilon float32)
	layerNormGrad      func(dx, dy, x, addend, gain, dGain, dBias, stats Matrix, share float32)

	spread            func(dst, column Matrix)
	transposeBlocks   func(x, dst Matrix)
	pack, packRounded packer
	tiles             tileSet

	// Only paths that multiply pairs of bfloat16s have these.
	packPaired  packer
	pairColumns func(x, dst Matrix)
	pairTiles   tileSet
}

type packer func(even, odd, dst Matrix, panelStride int)

// PathVariable names the environment variable that forces a path.
const PathVariable = "GESTALT_KERNELS"

var (
	paths  = append(assemblyPaths(), plainPath())
	active = paths[0]

	errForced = func() error {
		if name := os.Getenv(PathVariable); name != "" {
			if err := Use(name); err != nil {
				return fmt.Errorf("%s: %w", PathVariable, err)
			}
		}
		return nil
	}()
)

// Paths lists the implementations that this processor can run, fastest first:
// some of "avx512bf16", "avx512", "avx2" and "neon", and then "go".
func Paths() []string {
	var names []string
	for _, p := range paths {
		names = append(names, p.name)
	}
	return names
}

// Path names the implementation in use. The error is non-nil if [PathVariable]
// asked for one that is not available.
func Path() (string, error) { return active.name, errForced }

// Use selects an implementation. No kernel may be running.
func Use(name string) error {
	i := slices.Index(Paths(), name)
	if i < 0 {
		return fmt.Errorf("no kernel path %q on this processor, which has %s", name, strings.Join(Paths(), ", "))
	}
	active = paths[i]
	return nil
}

func newPath(name string, lanes, panel int, installs ...func(*path)) *path {
	p := &path{name: name, lanes: lanes, panel: panel}
	for _, install := range installs {
		install(p)
	}
	return p
}
