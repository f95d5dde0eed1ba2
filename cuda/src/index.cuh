// A Fault is a word that tells the host of an index that is out of range.
struct Fault {
  Ints word;

  INLINE bool allows(int index, int limit) const {
    if (index >= 0 && index < limit) return true;
    atomicExch(&word[0], 1);
    return false;
  }
};

struct Lookup {
  Floats table, picked;  // [rows, width] and [count, width]
  Ints indices;          // [count]
  Fault fault;
  int rows, count;
  Divisor width;
  Divisor strips;  // of 32 columns
  int share;       // the rows that one warp of scatter_add owns
};

KERNEL(gather, Lookup, threads) {
  const Lookup& l = *args;
  int i = threadIndex(), item = i, column = l.width.peel(item);
  if (item >= l.count) return;
  int row = l.indices[item];
  if (l.fault.allows(row, l.rows)) l.picked[i] = l.table[row * l.width.by + column];
}

// A warp owns a piece of the table, and looks through all the indices for those
// that land on it. Unlike atomic additions, that gives the same sums every time.
KERNEL(scatter_add, Lookup, threads) {
  const Lookup l = *args;
  int owner = warpIndex(), column = l.strips.peel(owner) * 32 + lane(), first = owner * l.share;
  if (owner > 0 && first >= l.rows) return;
  ROLLED for (int start = 0; start < l.count; start += 32) {
    bool present = start + lane() < l.count;
    int row = present ? l.indices[start + lane()] : 0;
    bool ours = present && l.fault.allows(row, l.rows) && row >= first && row < first + l.share;
    ROLLED for (unsigned hits = __ballot_sync(wholeWarp, ours); hits != 0; hits &= hits - 1) {
      int hit = __ffs(hits) - 1, target = __shfl_sync(wholeWarp, row, hit);
      if (column < l.width.by) l.table[target * l.width.by + column] += l.picked[(start + hit) * l.width.by + column];
    }
  }
}
