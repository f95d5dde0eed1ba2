// "go generate ./cuda" compiles this file to kernels.ptx.
#include "common.cuh"

#include "attention.cuh"
#include "elementwise.cuh"
#include "index.cuh"
#include "rows.cuh"
#include "sum.cuh"

#include "operands.cuh"
#include "tiles.cuh"
#include "product.cuh"
#include "packed.cuh"
