// The operands and the result of a product. Each finds its elements with
// locate, which gives -1 for one that is not there. If it is aligned, every
// four columns from a multiple of four form a Run.

struct Matrix {
  Floats data;
  int step, pitch;  // between items, and between rows
  int rows, columns, aligned;

  INLINE int locate(int item, int row, int column) const {
    return row < rows && column < columns ? item * step + row * pitch + column : -1;
  }
};

// A Grid says which pixel of a batch of images a row of a matrix stands for.
struct Grid {
  Divisor gridHeight, gridWidth;  // the places where a window stops
  Divisor window, channels;       // a column is (y, x, channel) within a window
  int height, width, stride, pad;

  INLINE int locate(int row, int column, int& channel) const {
    channel = channels.peel(column);
    int x = gridWidth.peel(row) * stride - pad + window.peel(column);
    int y = gridHeight.peel(row) * stride - pad + column;
    return unsigned(x) < width && unsigned(y) < height ? ((row * height + y) * width + x) * channels.by + channel : -1;
  }
};

// Patches is the matrix that makes a convolution a product. It is never written out.
struct Patches {
  Floats data;
  int rows, columns, aligned;
  Grid grid;

  INLINE int locate(int, int row, int column) const {
    int channel, at = grid.locate(row, column, channel);
    return row < rows && column < columns ? at : -1;
  }
};

// A Result finishes sums as it stores them: activation(sum + bias + addend).
struct Result {
  Floats data, bias, addend, slope;  // all but the first may be absent
  int rows, columns, aligned;
  Unary activation;  // Identity, ReLU or GELU
  Grid grid;         // if it has a stride, each row is a window of pixels

  template <int N>
  INLINE void store(int item, int row, int column, Run<N> y) const {
    if (row >= rows || column >= columns) return;
    int channel = column, at = grid.stride ? grid.locate(row, column, channel) : (item * rows + row) * columns + column;
    if (at < 0) return;
    Run<N> shift = {}, sofar = {}, slopes;
    if (bias) shift = bias.run<N>(channel);
    if (addend) sofar = addend.run<N>(at);
    UNROLL for (int i = 0; i < N; i++) y.at[i] = y.at[i] + shift.at[i] + sofar.at[i];
    if (activation == GELU) {
      UNROLL for (int i = 0; i < N; i++) slopes.at[i] = geluSlope(y.at[i]), y.at[i] *= normalCDF(y.at[i]);
      if (slope) slope.run<N>(at) = slopes;
    } else if (activation == ReLU) {
      UNROLL for (int i = 0; i < N; i++) y.at[i] = relu(y.at[i]);
    }
    data.run<N>(at) = y;
  }
};

// A Job is one block's part of a product.
struct Job {
  int item, part;  // of the operands and of the result, which has a part for each piece
  int top, left, begin, end;
};

// A Plan cuts a product into tiles, and a long sum into pieces.
struct Plan {
  Divisor down, across, pieces;
  int depth, pieceDepth;

  INLINE Job job(int side) const {
    int rest = blockIdx.x, left = across.peel(rest) * side, top = down.peel(rest) * side, part = rest;
    int begin = pieces.peel(rest) * pieceDepth;
    return {rest, part, top, left, begin, min(begin + pieceDepth, depth)};
  }
};

struct Pieces {
  Floats sums;  // [items, count, rows, columns]
  Result result;
  Divisor rows, columns;
  int items, count;
};

// Pieces are added in order, so the result is the same every time.
KERNEL(join_pieces, Pieces, threads) {
  const Pieces& p = *args;
  int item = threadIndex(), column = p.columns.peel(item), row = p.rows.peel(item);
  if (item >= p.items) return;
  float total = 0;
  _Pragma("unroll 8") for (int i = 0; i < p.count; i++) total += p.sums[((item * p.count + i) * p.rows.by + row) * p.columns.by + column];
  p.result.store<1>(item, row, column, {total});
}

struct Filter {
  Floats dst, weights;
  Divisor in, out, stride, taps;
  int size;
};

// A transposed convolution is an ordinary one whose every output is a window of
// stride × stride pixels. This writes its filter, [taps, taps, out, stride, stride, in].
KERNEL(transpose_filter, Filter, threads) {
  const Filter f = *args;
  int i = threadIndex(), rest = i, in = f.in.peel(rest), x = f.stride.peel(rest), y = f.stride.peel(rest), out = f.out.peel(rest);
  x += (f.taps.by - 1 - f.taps.peel(rest)) * f.stride.by;
  y += (f.taps.by - 1 - f.taps.peel(rest)) * f.stride.by;
  if (rest == 0) f.dst[i] = x < f.size && y < f.size ? f.weights[((y * f.size + x) * f.in.by + in) * f.out.by + out] : 0;
}
