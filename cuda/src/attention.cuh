// Attention never stores its scores. A team of lanes takes one query, or one
// key, of one head, keeps it in registers, and streams the other side past it.

constexpr int laneWidth = 8;  // how many of a head's columns each lane holds

// A Stack is [batch, rows, columns], with any steps between items and rows.
struct Stack {
  Floats data;
  int step, pitch;

  INLINE int offset(int item, int row) const { return item * step + row * pitch; }
};

struct Attention {
  Stack q, k, v, mask;  // the mask may be absent
  Stack y;              // the result or, going backward, its gradient
  Stack dq, dk, dv;
  Floats stats;  // [batch, heads, queries, 4], each holding a Stats
  Divisor queries, keys, heads;
  int batch, headSize, teamBits, causal, aligned;
  float scale;
};

// Stats are what the keys need to know of a query's softmax.
struct Stats {
  float peak = -3.4e38f;  // finite, so that a hidden first key gives 0 and not NaN
  float total = 0;        // Σ exp(score - peak)
  float expected = 0;     // Σ exp(score - peak)·(dy·v)

  // admit counts one more score. It returns its weight, and the factor by which the earlier ones fade.
  INLINE float admit(float score, float& fade) {
    float highest = fmaxf(peak, score), weight = expf(score - highest);
    fade = expf(peak - highest);
    peak = highest;
    total = total * fade + weight;
    return weight;
  }
  INLINE float probability(float score) const { return __fdividef(expf(score - peak), total); }
  INLINE float scoreGrad(float probability, float dyDotV) const { return probability * (dyDotV - __fdividef(expected, total)); }
};

// A Slice is one lane's part of a row of a head.
struct Slice {
  Run<4> runs[laneWidth / 4];

  INLINE float& operator[](int i) { return runs[i / 4].at[i % 4]; }
  // mix sets the slice to keep·itself + weight·x.
  INLINE void mix(float keep, float weight, Slice x) {
    UNROLL for (int i = 0; i < laneWidth; i++) (*this)[i] = (*this)[i] * keep + weight * x[i];
  }
};

struct Team {
  const Attention& a;
  int item, head, row, column;
  int width;     // of this lane's slice; zero or less for a spare lane
  bool present;  // a spare team repeats the first item, since shuffles need the whole warp

  INLINE Team(const Attention& a, const Divisor& rows) : a(a) {
    int first = (threadIdx.x & (1 << a.teamBits) - 1) * laneWidth;
    item = blockIdx.x * (threads >> a.teamBits) + (threadIdx.x >> a.teamBits);
    row = rows.peel(item);
    head = a.heads.peel(item);
    column = head * a.headSize + first;
    width = a.headSize - first;
    present = item < a.batch;
    if (!present) item = 0;
  }
  INLINE Slice load(const Stack& s, int r) const {
    Slice x = {};
    int start = s.offset(item, r) + column;
    if (a.aligned) {
      UNROLL for (int i = 0; i < laneWidth; i += 4) {
        if (i < width) x.runs[i / 4] = s.data.run<4>(start + i);
      }
    } else {
      UNROLL for (int i = 0; i < laneWidth; i++) {
        if (i < width) x[i] = s.data[start + i];
      }
    }
    return x;
  }
  INLINE void store(const Stack& s, Slice x, float factor) const {
    UNROLL for (int i = 0; i < laneWidth; i++) {
      if (present && i < width) s.data[s.offset(item, row) + column + i] = x[i] * factor;
    }
  }
  INLINE float dot(Slice x, Slice y) const {
    float total = 0;
    UNROLL for (int i = 0; i < laneWidth; i++) total = fmaf(x[i], y[i], total);
    return teamSum(total, 1 << a.teamBits);
  }
  INLINE float score(Slice q, Slice k, int query, int key) const {
    float bias = a.mask.data ? a.mask.data[a.mask.offset(item, query) + key] : 0;
    float score = fmaf(dot(q, k), a.scale, bias);
    return a.causal && key - query > a.keys.by - a.queries.by ? -INFINITY : score;
  }
  INLINE Run<4>& stats(int query) const { return a.stats.run<4>(4 * ((item * a.heads.by + head) * a.queries.by + query)); }
};

KERNEL(attention, Attention, threads) {
  const Attention a = *args;
  Team team(a, a.queries);
  Slice q = team.load(a.q, team.row), y = {};
  Stats stats;
  ROLLED for (int key = 0; key < a.keys.by; key++) {
    Slice k = team.load(a.k, key), v = team.load(a.v, key);
    float fade, weight = stats.admit(team.score(q, k, team.row, key), fade);
    y.mix(fade, weight, v);
  }
  team.store(a.y, y, 1 / stats.total);
}

KERNEL(attention_query_grad, Attention, threads) {
  const Attention a = *args;
  Team team(a, a.queries);
  Slice q = team.load(a.q, team.row), dy = team.load(a.y, team.row), dq = {};
  Stats stats;
  ROLLED for (int key = 0; key < a.keys.by; key++) {
    Slice k = team.load(a.k, key), v = team.load(a.v, key);
    float fade, weight = stats.admit(team.score(q, k, team.row, key), fade);
    stats.expected = stats.expected * fade + weight * team.dot(dy, v);
  }
  ROLLED for (int key = 0; key < a.keys.by; key++) {
    Slice k = team.load(a.k, key), v = team.load(a.v, key);
    float probability = stats.probability(team.score(q, k, team.row, key));
    dq.mix(1, stats.scoreGrad(probability, team.dot(dy, v)), k);
  }
  team.store(a.dq, dq, a.scale);
  if (team.present && team.width == a.headSize) team.stats(team.row) = {stats.peak, stats.total, stats.expected};
}

KERNEL(attention_key_grad, Attention, threads) {
  const Attention a = *args;
  Team team(a, a.keys);
  Slice k = team.load(a.k, team.row), v = team.load(a.v, team.row), dk = {}, dv = {};
  ROLLED for (int query = 0; query < a.queries.by; query++) {
    Slice q = team.load(a.q, query), dy = team.load(a.y, query);
    Run<4> saved = team.stats(query);
    Stats stats = {saved.at[0], saved.at[1], saved.at[2]};
    float probability = stats.probability(team.score(q, k, query, team.row));
    dv.mix(1, probability, dy);
    dk.mix(1, stats.scoreGrad(probability, team.dot(dy, v)), q);
  }
  team.store(a.dk, dk, a.scale);
  team.store(a.dv, dv, 1);
}
