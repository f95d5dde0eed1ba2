// In these kernels a warp takes a row, and each lane every 32nd column of it.
#define EACH_COLUMN(j, columns) _Pragma("unroll 2") for (int j = lane(); j < columns; j += 32)

struct ArgMax {
  Ints dst;
  Floats x;
  int rows, columns;
};

KERNEL(arg_max, ArgMax, threads) {
  const ArgMax a = *args;
  int row = warpIndex(), best = 0;
  if (row >= a.rows) return;
  float peak = -INFINITY;
  auto consider = [&](float value, int column) {
    if (value > peak || (value == peak && column < best)) peak = value, best = column;
  };
  EACH_COLUMN(j, a.columns) consider(a.x[row * a.columns + j], j);
  UNROLL for (int gap = 1; gap < 32; gap *= 2) {
    consider(__shfl_xor_sync(wholeWarp, peak, gap), __shfl_xor_sync(wholeWarp, best, gap));
  }
  if (lane() == 0) a.dst[row] = best;
}

struct Softmax {
  Floats dst, perRow, x;
  Ints labels;  // may be absent
  Fault fault;
  int rows, columns;
};

// perRow receives log Σ exp or, if there are labels, the cross-entropy.
KERNEL(softmax, Softmax, threads) {
  const Softmax s = *args;
  int row = warpIndex(), start = row * s.columns;
  if (row >= s.rows) return;
  float peak = -INFINITY, total = 0;
  EACH_COLUMN(j, s.columns) peak = fmaxf(peak, s.x[start + j]);
  UNROLL for (int gap = 1; gap < 32; gap *= 2) peak = fmaxf(peak, __shfl_xor_sync(wholeWarp, peak, gap));
  EACH_COLUMN(j, s.columns) total += expf(s.x[start + j] - peak);
  total = teamSum(total);
  EACH_COLUMN(j, s.columns) s.dst[start + j] = expf(s.x[start + j] - peak) / total;
  if (lane() != 0) return;
  float result = peak + logf(total);
  if (s.labels) {
    int label = s.labels[row];
    result = label >= 0 && s.fault.allows(label, s.columns) ? result - s.x[start + label] : 0;
  }
  s.perRow[row] = result;
}

// x is the softmax, and perRow the gradient of each row's loss.
KERNEL(cross_entropy_grad, Softmax, threads) {
  const Softmax s = *args;
  int row = warpIndex(), start = row * s.columns;
  if (row >= s.rows) return;
  int label = s.labels[row];
  float weight = s.perRow[row];
  EACH_COLUMN(j, s.columns) s.dst[start + j] = label < 0 ? 0 : (s.x[start + j] - (j == label ? 1 : 0)) * weight;
}

struct LayerNorm {
  Floats dst, x, gain;
  Floats stats;   // each row's mean and 1/deviation
  Floats addend;  // forward, the bias; backward, a gradient to add to, or absent
  Floats dy;
  int rows;
  Divisor columns;
  int share;  // the rows that one thread of layer_norm_params sums
  float epsilon;
};

KERNEL(layer_norm, LayerNorm, threads) {
  const LayerNorm n = *args;
  int row = warpIndex(), columns = n.columns.by, start = row * columns;
  if (row >= n.rows) return;
  float total = 0, squares = 0;
  EACH_COLUMN(j, columns) total += n.x[start + j];
  float mean = teamSum(total) / columns;
  EACH_COLUMN(j, columns) squares += (n.x[start + j] - mean) * (n.x[start + j] - mean);
  float scale = 1 / sqrtf(teamSum(squares) / columns + n.epsilon);
  EACH_COLUMN(j, columns) n.dst[start + j] = (n.x[start + j] - mean) * scale * n.gain[j] + n.addend[j];
  if (lane() == 0) n.stats[2 * row] = mean, n.stats[2 * row + 1] = scale;
}

// x's gradient is what remains of dy·gain once its offset and its slope against x are removed.
KERNEL(layer_norm_grad, LayerNorm, threads) {
  const LayerNorm n = *args;
  int row = warpIndex(), columns = n.columns.by, start = row * columns;
  if (row >= n.rows) return;
  float mean = n.stats[2 * row], scale = n.stats[2 * row + 1], offset = 0, slope = 0;
  EACH_COLUMN(j, columns) {
    float g = n.dy[start + j] * n.gain[j];
    offset += g;
    slope += g * (n.x[start + j] - mean) * scale;
  }
  offset = teamSum(offset) / columns;
  slope = teamSum(slope) / columns;
  EACH_COLUMN(j, columns) {
    float dx = (n.dy[start + j] * n.gain[j] - offset - slope * (n.x[start + j] - mean) * scale) * scale;
    n.dst[start + j] = n.addend ? n.addend[start + j] + dx : dx;
  }
}

// Here a thread takes a column. dst is [pieces, 2, columns]: each piece's part
// of the gradients of the gain and the bias.
KERNEL(layer_norm_params, LayerNorm, threads) {
  const LayerNorm n = *args;
  int piece = threadIndex(), column = n.columns.peel(piece), columns = n.columns.by, first = piece * n.share;
  if (first >= n.rows) return;
  float dGain = 0, dBias = 0;
  _Pragma("unroll 8") for (int row = first; row < min(first + n.share, n.rows); row++) {
    float dy = n.dy[row * columns + column];
    dGain += dy * (n.x[row * columns + column] - n.stats[2 * row]) * n.stats[2 * row + 1];
    dBias += dy;
  }
  n.dst[2 * piece * columns + column] = dGain;
  n.dst[(2 * piece + 1) * columns + column] = dBias;
}
