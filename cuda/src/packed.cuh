// A large bf16 product is limited by how fast tiles arrive. It pays to round
// each operand once, into the order in which warps want it, and copy that
// straight to shared memory, several stages ahead.

constexpr int panel = 128;      // the side of a block's results
constexpr int stageTerms = 32;  // the part of the sum that one stage holds
constexpr int stages = 3;
constexpr int packedThreads = 128;

struct Pack {
  Array<Fragment> dst;  // [panels, steps, 8 blocks, 32 lanes], padded with zeros
  Floats x;
  int outers, depth, outerStride, depthStride;
  Divisor steps;  // of 16 terms
};

KERNEL(pack, Pack, threads) {
  const Pack p = *args;
  int rest = blockIdx.x, k = p.steps.peel(rest) * 16 + 2 * member(), outer = rest * panel + threadIdx.x / 32 * 16 + group();
  auto at = [&](int outer, int k) { return outer < p.outers && k < p.depth ? p.x[outer * p.outerStride + k * p.depthStride] : 0; };
  Fragment f;
  UNROLL for (int i = 0; i < 4; i++) f.at[i] = pairOfBF16(at(outer + i % 2 * 8, k + i / 2 * 8), at(outer + i % 2 * 8, k + i / 2 * 8 + 1));
  p.dst[threadIndex()] = f;
}

struct Packed {
  Array<Fragment> a, b;
  Result result;
  Plan plan;  // its depth is padded to whole stages
};

struct Stage {
  Fragment blocks[stageTerms / 16][panel / 16][32];

  // request starts to copy the terms from k of the panel that begins at outer.
  INLINE void request(Array<Fragment> x, int depth, int outer, int k) {
    int first = outer * (depth / 8) + k * (panel / 8);
    UNROLL for (int i = 0; i < sizeof blocks / sizeof(Fragment); i += packedThreads) {
      unsigned to = sharedAddress(blocks) + (i + threadIdx.x) * sizeof(Fragment);
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(x.address + (first + i + threadIdx.x) * sizeof(Fragment)) : "memory");
    }
  }
};

// Each of four warps computes 64×64 results.
KERNEL(matmul_packed, Packed, packedThreads, 2) {
  __shared__ union {
    struct {
      Stage a, b;
    } ring[stages];
    Outbox<panel> outbox;
  } shared;
  const Packed& p = *args;
  const Job job = p.plan.job(panel);
  int down = threadIdx.x / 64, across = threadIdx.x / 32 % 2;

  // Past the end a group is empty, which keeps the count of groups in flight the same.
  auto request = [&](int slot, int k) {
    if (k < job.end) {
      shared.ring[slot].a.request(p.a, p.plan.depth, job.top, k);
      shared.ring[slot].b.request(p.b, p.plan.depth, job.left, k);
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
  };
  UNROLL for (int slot = 0; slot < stages - 1; slot++) request(slot, job.begin + slot * stageTerms);

  Sums sums[4][8] = {};
  ROLLED for (int k = job.begin, slot = 0; k < job.end; k += stageTerms, slot = slot == stages - 1 ? 0 : slot + 1) {
    asm volatile("cp.async.wait_group %0;" ::"n"(stages - 2) : "memory");
    __syncthreads();  // this slot has arrived for all, and all have finished with the one before
    request(slot == 0 ? stages - 1 : slot - 1, k + (stages - 1) * stageTerms);
    UNROLL for (int step = 0; step < stageTerms / 16; step++) {
      Fragment a[4], b[4];
      UNROLL for (int i = 0; i < 4; i++) {
        a[i] = shared.ring[slot].a.blocks[step][4 * down + i][lane()];
        b[i] = shared.ring[slot].b.blocks[step][4 * across + i][lane()];
      }
      UNROLL for (int i = 0; i < 16; i++) BF16::multiply(sums[i / 4][i % 4 * 2], sums[i / 4][i % 4 * 2 + 1], a[i / 4], b[i % 4]);
    }
  }
  ROLLED for (int half = 0; half < 2; half++) {
    __syncthreads();
    if (down == half) shared.outbox.put(sums, 0, across * 64);
    __syncthreads();
    shared.outbox.send(p.result, job.part, job.top + half * side, job.left);
  }
}
