package reasoning

import (
	"math/rand/v2"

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

	entries []entry[T]
	pixels  []float32
}

// An entry is one matrix of a cache.
type entry[T uint16 | float32] struct {
	Encoded     []T // nine panels; nil until first drawn
	RowsCommute bool
}

func newCache[T uint16 | float32](o train.Options, source solvedMatrices, size int, encode func(*autograd.Var) []T) *cache[T] {
	return &cache[T]{options: o, source: source, encode: encode, entries: make([]entry[T], size)}
}

// draw returns the encodings of a batch of random matrices, and whether the rows of each commute.
func (c *cache[T]) draw(s *train.Step, batch int) (encoded [][]T, rowsCommute []bool, err error) {
	var chosen, missing []int
	for range batch {
		i := s.Rand.IntN(len(c.entries))
		if chosen = append(chosen, i); c.entries[i].Encoded == nil {
			missing = append(missing, i)
		}
	}
	made, err := train.Distribute(s, len(missing), func(first, count int, _ *rand.Rand) ([]entry[T], error) {
		return c.compute(s.Tape, missing[first:][:count])
	})
	for j, e := range made {
		c.entries[missing[j]] = e
	}
	for _, i := range chosen {
		encoded, rowsCommute = append(encoded, c.entries[i].Encoded), append(rowsCommute, c.entries[i].RowsCommute)
	}
	return encoded, rowsCommute, err
}

func (c *cache[T]) compute(t *autograd.Tape, indices []int) (made []entry[T], err error) {
	for _, i := range indices {
		m, err := c.source.random(c.options.Rand("matrix", i))
		if err != nil {
			return nil, err
		}
		c.pixels = m.paintTo(c.pixels[:0], c.source.side, false, 0, matrixPanels)
		t.NoGrad(func() { made = append(made, entry[T]{c.encode(inkImages(t, c.pixels, c.source.side)), m.rowsCommute}) })
		t.Reset()
	}
	return made, nil
}

func convert[To, From uint16 | int](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}
