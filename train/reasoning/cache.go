package reasoning

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/train"
)

// A cache is a fixed set of matrices, each of which a frozen tokenizer encodes
// only once. A matrix depends on nothing but the seed and its index, so a
// resumed run rebuilds the cache, and checkpoints need not hold it.
type cache[T uint16 | float32] struct {
	options train.Options
	source  solvedMatrices
	encode  func(images *autograd.Var) []T

	encoded     [][]T // nine panels each; nil until first drawn
	rowsCommute []bool
	pixels      []float32
}

func newCache[T uint16 | float32](o train.Options, source solvedMatrices, size int, encode func(*autograd.Var) []T) *cache[T] {
	return &cache[T]{options: o, source: source, encode: encode, encoded: make([][]T, size), rowsCommute: make([]bool, size)}
}

// draw returns the encodings of a batch of random matrices, and whether the rows of each commute.
func (c *cache[T]) draw(s *train.Step, batch int) (encoded [][]T, rowsCommute []bool, err error) {
	for range batch {
		i, side := s.Rand.IntN(len(c.encoded)), c.source.side
		if c.encoded[i] == nil {
			m, err := c.source.random(c.options.Rand("matrix", i))
			if err != nil {
				return nil, nil, err
			}
			c.pixels, c.rowsCommute[i] = m.paintTo(c.pixels[:0], side, false, 0, matrixPanels), m.rowsCommute
			s.Tape.NoGrad(func() { c.encoded[i] = c.encode(inkImages(s.Tape, c.pixels, side)) })
			s.Tape.Reset()
		}
		encoded, rowsCommute = append(encoded, c.encoded[i]), append(rowsCommute, c.rowsCommute[i])
	}
	return encoded, rowsCommute, nil
}

func convert[To, From uint16 | int](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}
