// Sum adds pieces of the middle axis of x·weights [count, length, width] into
// dst [count, pieces, width]. A team of threads takes one piece of one strip of
// columns, and stands 2^acrossBits wide and 2^alongBits deep.
struct Sum {
  Floats dst, x, weights;  // the weights may be absent
  int count, length, width, pieceLength;
  int acrossBits, alongBits;
  Divisor strips, pieces;
};

KERNEL(sum, Sum, threads) {
  __shared__ float totals[threads];
  const Sum s = *args;
  int thread = threadIdx.x, teamBits = s.acrossBits + s.alongBits, depth = 1 << s.alongBits;
  int item = blockIdx.x * (threads >> teamBits) + (thread >> teamBits), along = thread >> s.acrossBits & depth - 1;
  int column = s.strips.peel(item) << s.acrossBits | thread & (1 << s.acrossBits) - 1;
  int piece = s.pieces.peel(item);
  bool present = item < s.count && column < s.width;

  float total = 0;
  int end = present ? min(s.length, (piece + 1) * s.pieceLength) : 0;
  _Pragma("unroll 8") for (int i = piece * s.pieceLength + along; i < end; i += depth) {
    int at = (item * s.length + i) * s.width + column;
    total += s.x[at] * (s.weights ? s.weights[at] : 1);
  }
  ROLLED for (int half = depth / 2; half > 0; half /= 2) {
    if (along >= half && along < 2 * half) totals[thread] = total;
    __syncthreads();
    if (along < half) total += totals[thread + (half << s.acrossBits)];
  }
  if (present && along == 0) s.dst[(item * s.pieces.by + piece) * s.width + column] = total;
}
