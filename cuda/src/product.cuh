// One routine does matrix products and convolutions. A block computes 64×64
// results, and fetches the next tiles into registers while it multiplies these.

template <class Left>
struct Product {
  Left a;
  Matrix b;
  Result result;
  Plan plan;
};

// A Haul is a thread's part of a tile on its way to shared memory: four columns of every 16th row.
template <bool Down>
struct Haul {
  Run<4> runs[4];

  static INLINE int row(int i) { return threadIdx.x / 16 + 16 * i; }
  static INLINE int column() { return threadIdx.x % 16 * 4; }

  template <class Operand>
  INLINE void fetch(const Operand& x, int item, int outer, int k) {
    int top = Down ? k : outer, left = (Down ? outer : k) + column();
    UNROLL for (int i = 0; i < 4; i++) runs[i] = {};
    if (left >= x.columns) return;
    if (x.aligned) {
      UNROLL for (int i = 0; i < 4; i++) {
        int at = x.locate(item, top + row(i), left);
        if (at >= 0) runs[i] = x.data.template run<4>(at);
      }
    } else {
      UNROLL for (int i = 0; i < 16; i++) {
        int at = x.locate(item, top + row(i / 4), left + i % 4);
        if (at >= 0) runs[i / 4].at[i % 4] = x.data[at];
      }
    }
  }
  template <class Tile>
  INLINE void unload(Tile& tile) const {
    UNROLL for (int i = 0; i < 4; i++) tile.put(row(i), column(), runs[i]);
  }
};

template <class Precision, bool ADown, bool BDown, class Left>
INLINE void product(const Product<Left>& p) {
  __shared__ union {
    struct {
      typename Precision::template Tile<ADown> a;
      typename Precision::template Tile<BDown> b;
    } tiles;
    Outbox<side> outbox;
  } shared;
  const Job job = p.plan.job(side);
  int warp = threadIdx.x / 32, top = warp / 4 * 32, left = warp % 4 * 16;
  bool needed = job.top + top < p.result.rows && job.left + left < p.result.columns;

  Sums sums[2][2] = {};
  Haul<ADown> a;
  Haul<BDown> b;
  // The first round only fetches, and the last only multiplies.
  ROLLED for (int next = job.begin;; next += side) {
    if (next < job.end) {
      a.fetch(p.a, job.item, job.top, next);
      b.fetch(p.b, job.item, job.left, next);
    }
    int terms = needed && next > job.begin ? min(side, job.end - (next - side)) : 0;
    ROLLED for (int k = 0; k < terms; k += Precision::terms) Precision::step(sums, shared.tiles.a, shared.tiles.b, top, left, k);
    __syncthreads();
    if (next >= job.end) break;
    a.unload(shared.tiles.a);
    b.unload(shared.tiles.b);
    __syncthreads();
  }
  shared.outbox.put(sums, top, left);
  __syncthreads();
  shared.outbox.send(p.result, job.part, job.top, job.left);
}

#define PRODUCT(name, Left, aDown, bDown)                                            \
  KERNEL(name##_fp32, Product<Left>, threads, 2) { product<FP32, aDown, bDown>(*args); } \
  KERNEL(name##_tf32, Product<Left>, threads, 2) { product<TF32, aDown, bDown>(*args); } \
  KERNEL(name##_bf16, Product<Left>, threads, 2) { product<BF16, aDown, bDown>(*args); }

PRODUCT(matmul, Matrix, false, true)
PRODUCT(matmul_at, Matrix, true, true)    // a is stored transposed
PRODUCT(matmul_bt, Matrix, false, false)  // b is
PRODUCT(conv, Patches, false, true)
PRODUCT(conv_weight_grad, Patches, true, true)
