// Package kernels does the arithmetic: float32 slices in, float32 slices out.
//
// It has two storeys. The exported functions check their arguments, cut the
// work into pieces that fit the caches, and share the pieces among the cores.
// Each piece goes to a routine of the current path (see [Paths]): generated
// AVX-512, AVX2 or NEON assembly, or its plain Go twin. The twins, in the
// plain_*.go files, say what each routine means, and the tests hold the
// assembly to them.
//
// One routine does nearly all the multiplying. It finds the elements of its
// left operand through tables of offsets, so [GEMM], [Conv] and [Attention]
// differ only in the tables that they build; see product.go.
//
// The same call gives the same bytes, given the same path, [Threads] and size of
// L2 cache, which decide the order of each sum. A slice too short for its stated
// shape causes a panic.
package kernels

//go:generate go run ./internal/gen
