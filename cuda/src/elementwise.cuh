enum Operation { Fill, Map, MapGrad, Zip, MulAdd, Affine };
enum Binary { Add, Sub, Mul, Div };

constexpr int maxOperands = 4, maxAxes = 6;

struct Elementwise {
  Floats operands[maxOperands];  // the result, then the inputs that there are
  Operation operation;
  int function;  // a Unary or a Binary
  float scale, shift;
  int runs, rank;
  struct {
    Divisor length;
    int strides[maxOperands];
  } axes[maxAxes];  // innermost first, counted in runs
};

INLINE float apply(int f, float x) {
  if (f == Identity) return x;
  if (f == ReLU) return relu(x);
  if (f == GELU) return x * normalCDF(x);
  if (f == Sigmoid) return 1 / (1 + expf(-x));
  if (f == Tanh) return tanhf(x);
  if (f == Exp) return expf(x);
  return f == Log ? logf(x) : sqrtf(x);
}

// chain is dy times f's slope. saved is the input of GELU and Log, and the output of the rest.
INLINE float chain(int f, float dy, float saved) {
  if (f == Identity) return dy;
  if (f == ReLU) return saved > 0 ? dy : 0;
  if (f == GELU) return dy * geluSlope(saved);
  if (f == Sigmoid) return dy * (saved - saved * saved);
  if (f == Tanh) return dy * (1 - saved * saved);
  if (f == Exp) return dy * saved;
  return dy / (f == Log ? saved : 2 * saved);
}

INLINE float evaluate(const Elementwise& e, float a, float b, float c) {
  int f = e.function;
  if (e.operation == Fill) return e.shift;
  if (e.operation == Map) return apply(f, a);
  if (e.operation == MapGrad) return chain(f, a, b);
  if (e.operation == Zip) return f == Add ? a + b : f == Sub ? a - b : f == Mul ? a * b : a / b;
  return e.operation == MulAdd ? a * b + c : a * e.scale + e.shift;
}

template <int N>
INLINE void elementwise(const Elementwise& e) {
  int index = threadIndex(), offsets[maxOperands] = {};
  if (index >= e.runs) return;
  ROLLED for (int axis = 0; axis < e.rank; axis++) {
    int position = e.axes[axis].length.peel(index);
    UNROLL for (int j = 0; j < maxOperands; j++) offsets[j] += position * e.axes[axis].strides[j];
  }
  Run<N> x[maxOperands] = {};
  UNROLL for (int j = 1; j < maxOperands; j++) {
    if (e.operands[j]) x[j] = e.operands[j].run<N>(offsets[j]);
  }
  UNROLL for (int i = 0; i < N; i++) x[0].at[i] = evaluate(e, x[1].at[i], x[2].at[i], x[3].at[i]);
  e.operands[0].run<N>(offsets[0]) = x[0];
}

KERNEL(elementwise1, Elementwise, threads) { elementwise<1>(*args); }
KERNEL(elementwise4, Elementwise, threads) { elementwise<4>(*args); }

struct Bernoulli {
  Floats dst;
  unsigned long long seed, threshold;
  int size;
  float value;
};

// SplitMix64, as on the CPU, so that both draw the same mask.
KERNEL(bernoulli, Bernoulli, threads) {
  int i = threadIndex();
  if (i >= args->size) return;
  unsigned long long z = args->seed + (i + 1ull) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  args->dst[i] = z >> 32 < args->threshold ? 0 : args->value;
}

struct Adam {
  Floats weight, mean, square, grad;
  int size;
  float gradScale, beta1, beta2, rate, epsilon, keep;
};

KERNEL(adam, Adam, threads) {
  const Adam a = *args;
  ROLLED for (int i = threadIndex(); i < a.size; i += gridDim.x * threads) {
    float g = a.grad[i] * a.gradScale, weight = a.weight[i];
    float mean = g + a.beta1 * (a.mean[i] - g), square = g * g + a.beta2 * (a.square[i] - g * g);
    a.mean[i] = mean;
    a.square[i] = square;
    a.weight[i] = weight * a.keep - a.rate * mean / (sqrtf(square) + a.epsilon);
  }
}
