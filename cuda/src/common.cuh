// A kernel's one parameter points at its arguments, so a captured graph holds
// none of their values. Each struct of arguments has a twin in Go, field for field.
// Each row of the grid has arguments of its own.
#define KERNEL(name, Args, ...)                                                                                                     \
  INLINE void name##_row(const Args* __restrict__ args);                                                                            \
  extern "C" __global__ void __launch_bounds__(__VA_ARGS__) name(const Args* __restrict__ rows) { name##_row(rows + blockIdx.y); } \
  INLINE void name##_row(const Args* __restrict__ args)
#define INLINE __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define INFINITY __int_as_float(0x7f800000)

constexpr int threads = 256;  // in a block
constexpr unsigned wholeWarp = 0xffffffff;

INLINE int threadIndex() { return blockIdx.x * threads + threadIdx.x; }
INLINE int warpIndex() { return blockIdx.x * (threads / 32) + threadIdx.x / 32; }
INLINE int lane() { return threadIdx.x % 32; }

// A Run is N neighbours, which move in one instruction.
template <int N>
struct alignas(4 * N) Run {
  float at[N];
};

// An Array is an address in global memory, or zero. Unlike a pointer read from
// memory, it tells the compiler which space it points into.
template <class T>
struct Array {
  unsigned long long address;

  INLINE explicit operator bool() const { return address != 0; }
  INLINE T& operator[](int i) const { return static_cast<T*>(__cvta_global_to_generic(address))[i]; }
  template <int N>
  INLINE Run<N>& run(int i) const { return reinterpret_cast<Run<N>&>((*this)[i]); }
};
using Floats = Array<float>;
using Ints = Array<int>;

// A Divisor divides by multiplying (Granlund and Montgomery, 1994).
struct Divisor {
  int by;
  unsigned magic, shift;

  // peel takes the last digit, in this base, off an n that is not negative.
  INLINE int peel(int& n) const {
    int quotient = (__umulhi(n, magic) + n) >> shift, digit = n - quotient * by;
    n = quotient;
    return digit;
  }
};

// teamSum adds x over each team of lanes, a power of two. The whole warp must call it.
INLINE float teamSum(float x, int lanes = 32) {
  ROLLED for (int gap = 1; gap < lanes; gap *= 2) x += __shfl_xor_sync(wholeWarp, x, gap);
  return x;
}

// The order is that of tensor.Unary.
enum Unary { Identity, ReLU, GELU, Sigmoid, Tanh, Exp, Log, Sqrt };

INLINE float relu(float x) { return x < 0 ? 0 : x; }  // keeps a NaN, as fmaxf does not
INLINE float normalCDF(float x) { return 0.5f + 0.5f * erff(x * 0.70710678f); }
INLINE float geluSlope(float x) { return normalCDF(x) + x * 0.39894228f * expf(-0.5f * x * x); }
