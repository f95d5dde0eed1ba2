// A tile is a square of an operand in shared memory, lying as it does in global
// memory: the sum runs along its rows or, if Down, down its columns. "Outer" is
// its other axis: the result's row for the left operand, its column for the right.
//
// The fragments are those of the PTX ISA for mma.m16n8k16 and mma.m16n8k8,
// where group is its groupID and member its threadID_in_group.

constexpr int side = 64;

INLINE int group() { return lane() / 4; }
INLINE int member() { return lane() % 4; }

// Sums are a lane's part of 16×8 results: rows group and group+8, columns 2·member and the next.
struct Sums {
  float at[2][2];
};

// A Fragment is a lane's part of a block that is 16 wide on the outer axis. Its
// registers are: outer 0-7 and 8-15 for the first half of the terms, then for the second.
struct alignas(16) Fragment {
  unsigned at[4];
};

// MMA adds the product of a and one half of b, 8 columns wide, to c.
#define MMA(shape, type, c, a, b, half)                                                                                  \
  asm volatile("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+f"(c.at[0][0]), "+f"(c.at[0][1]), "+f"(c.at[1][0]), "+f"(c.at[1][1])                                           \
      : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b.at[half]), "r"(b.at[half + 2]))

INLINE unsigned sharedAddress(const void* p) { return __cvta_generic_to_shared(p); }

INLINE unsigned pairOfBF16(float low, float high) {
  unsigned pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

// The padding of each tile's rows spreads a warp's reads over all the banks.
template <bool Down>
struct alignas(16) FloatTile {
  float cells[side][side + (Down ? 8 : 4)];

  INLINE void put(int row, int column, Run<4> x) { reinterpret_cast<Run<4>&>(cells[row][column]) = x; }
  INLINE float at(int outer, int k) const { return Down ? cells[k][outer] : cells[outer][k]; }
};

// Each precision has a Tile, and a step that adds so many terms to a warp's 32×16 results.
struct FP32 {
  static constexpr int terms = 4;
  template <bool Down>
  using Tile = FloatTile<Down>;

  template <class A, class B>
  static INLINE void step(Sums (&sums)[2][2], const A& a, const B& b, int top, int left, int first) {
    UNROLL for (int k = first; k < first + terms; k++) {
      UNROLL for (int i = 0; i < 4; i++) {
        UNROLL for (int j = 0; j < 4; j++) {
          sums[i / 2][j / 2].at[i % 2][j % 2] += a.at(top + 8 * i + group(), k) * b.at(left + j / 2 * 8 + 2 * member() + j % 2, k);
        }
      }
    }
  }
};

template <class Precision>
struct TensorCores {
  template <class A, class B>
  static INLINE void step(Sums (&sums)[2][2], const A& a, const B& b, int top, int left, int first) {
    Fragment right = b.fragment(left, first);
    UNROLL for (int i = 0; i < 2; i++) Precision::multiply(sums[i][0], sums[i][1], a.fragment(top + 16 * i, first), right);
  }
};

struct TF32 : TensorCores<TF32> {
  static constexpr int terms = 8;
  template <bool Down>
  struct Tile : FloatTile<Down> {
    INLINE void put(int row, int column, Run<4> x) {
      UNROLL for (int i = 0; i < 4; i++) {
        unsigned rounded;  // mma would truncate
        asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(x.at[i]));
        x.at[i] = __uint_as_float(rounded);
      }
      FloatTile<Down>::put(row, column, x);
    }
    INLINE Fragment fragment(int outer, int k) const {
      Fragment f;
      UNROLL for (int i = 0; i < 4; i++) f.at[i] = __float_as_uint(this->at(outer + i % 2 * 8 + group(), k + i / 2 * 4 + member()));
      return f;
    }
  };

  static INLINE void multiply(Sums& low, Sums& high, Fragment a, Fragment b) {
    MMA("m16n8k8", "tf32", low, a, b, 0);
    MMA("m16n8k8", "tf32", high, a, b, 1);
  }
};

#define LOAD_MATRICES(how, f, row)                                                   \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0,%1,%2,%3}, [%4];" \
      : "=r"(f.at[0]), "=r"(f.at[1]), "=r"(f.at[2]), "=r"(f.at[3]) : "r"(sharedAddress(row)) : "memory")

struct BF16 : TensorCores<BF16> {
  static constexpr int terms = 16;
  template <bool Down>
  struct alignas(16) Tile {
    unsigned pairs[side][(side + 8) / 2];

    INLINE void put(int row, int column, Run<4> x) {
      reinterpret_cast<uint2&>(pairs[row][column / 2]) = {pairOfBF16(x.at[0], x.at[1]), pairOfBF16(x.at[2], x.at[3])};
    }
    // Lanes 8i to 8i+7 name the rows of the 8×8 matrix that fills register i.
    INLINE Fragment fragment(int outer, int k) const {
      outer += lane() / 8 % 2 * 8;
      k += lane() / 16 * 8;
      Fragment f;
      if (Down) {
        LOAD_MATRICES(".trans", f, &pairs[k + lane() % 8][outer / 2]);
      } else {
        LOAD_MATRICES("", f, &pairs[outer + lane() % 8][k / 2]);
      }
      return f;
    }
  };

  static INLINE void multiply(Sums& low, Sums& high, Fragment a, Fragment b) {
    MMA("m16n8k16", "bf16", low, a, b, 0);
    MMA("m16n8k16", "bf16", high, a, b, 1);
  }
};

// Results leave through shared memory, so that a warp stores whole rows.
template <int Columns>
struct alignas(16) Outbox {
  float cells[side][Columns + 8];

  template <int M, int N>
  INLINE void put(const Sums (&sums)[M][N], int top, int left) {
    UNROLL for (int i = 0; i < 2 * M; i++) {
      UNROLL for (int j = 0; j < N; j++) {
        const float* pair = sums[i / 2][j].at[i % 2];
        reinterpret_cast<Run<2>&>(cells[top + 8 * i + group()][left + 8 * j + 2 * member()]) = {pair[0], pair[1]};
      }
    }
  }
  template <int N>
  INLINE void sendRuns(const Result& result, int part, int top, int left) const {
    ROLLED for (int i = N * threadIdx.x; i < min(side, result.rows - top) * Columns; i += N * blockDim.x) {
      int row = unsigned(i) / Columns, column = unsigned(i) % Columns;
      result.store<N>(part, top + row, left + column, reinterpret_cast<const Run<N>&>(cells[row][column]));
    }
  }
  INLINE void send(const Result& result, int part, int top, int left) const {
    result.aligned ? sendRuns<4>(result, part, top, left) : sendRuns<1>(result, part, top, left);
  }
};
