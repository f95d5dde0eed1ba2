package nn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func newTape(mode autograd.Mode) *autograd.Tape {
	tape := autograd.NewTape(cpu, mode)
	tape.Rand = seeded()
	return tape
}

func TestKVCacheMatchesFullDecoding(t *testing.T) {
	rng, tape := seeded(), newTape(autograd.Infer)
	decoder := nn.NewDecoder(nn.NewScope(cpu, rng), nn.TransformerConfig{Layers: 2, Width: 12, Heads: 3, Hidden: 9, Dropout: 0.5}, tensor.GELU)
	x, memory := tape.Const(reference.Random(rng, 2, 7, 12)), tape.Const(reference.Random(rng, 2, 5, 12))
	padding := nn.PaddingMask(tape, []int{2, 5}, 5)
	cache := decoder.NewKVCache(memory, padding, 7)
	got := autograd.Concat(1, cache.Next(x.Narrow(1, 0, 3)), cache.Next(x.Narrow(1, 3, 1)), cache.Next(x.Narrow(1, 4, 3)))
	reference.Close(t, "outputs", got.Value(), decoder.Forward(x, memory, autograd.Mask{Causal: true}, padding).Value(), reference.Tolerance)
	reference.Panic(t, "no range [7, 8)", func() { cache.Next(x.Narrow(1, 0, 1)) })
}

func TestDropoutKeepsTheMeanAndActsOnlyInTraining(t *testing.T) {
	const n = 20000
	ones := slices.Repeat([]float32{1}, n)
	tape := newTape(autograd.Train)
	first, second := nn.Dropout(0.75).Forward(tape.Input(ones, n)), nn.Dropout(0.75).Forward(tape.Input(ones, n))
	mean, square, overlap := first.Mean().Item(), first.Square().Mean().Item(), first.Mul(second).Mean().Item()
	if math.Abs(float64(mean-1)) > 0.05 || math.Abs(float64(square/mean-4)) > 1e-3 || math.Abs(float64(overlap-1)) > 0.1 {
		t.Errorf("mean %v, survivors %v, product of two draws %v; want 1, 4 and 1", mean, square/mean, overlap)
	}
	for _, mode := range []autograd.Mode{autograd.Infer, autograd.Probe} {
		if !slices.Equal(nn.Dropout(0.75).Forward(newTape(mode).Input(ones, n)).Floats(), ones) {
			t.Errorf("dropout acted in mode %v", mode)
		}
	}
}

func TestBlocksDropOutWhatSublayersAddButNotTheirInput(t *testing.T) {
	rng := seeded()
	encoder := nn.NewEncoder(nn.NewScope(cpu, rng), nn.TransformerConfig{Layers: 1, Width: 16, Heads: 2, Hidden: 16, Dropout: 0.5}, tensor.GELU)
	x := newTape(autograd.Train).Const(reference.Random(rng, 8, 16, 16))
	added := encoder.Forward(x, autograd.Mask{}).Sub(x).Floats()
	changed := len(slices.DeleteFunc(added, func(v float32) bool { return v == 0 }))
	if share := float64(changed) / float64(x.Value().Size()); math.Abs(share-0.75) > 0.04 {
		t.Errorf("%v of the elements changed, want the 3/4 that either sublayer keeps", share)
	}
}

func TestQuantizerRestartsIdleCodesOnlyInTraining(t *testing.T) {
	q := nn.NewQuantizer(nn.NewScope(cpu, seeded()), nn.QuantizerConfig{Codes: 2, Width: 1, Decay: 0.5, Restart: 0.1})
	q.Codebook.Value.SetFloats([]float32{0, 100})
	codesAfter := func(mode autograd.Mode) []float32 {
		q.Forward(newTape(mode).Input([]float32{1, 3}, 2, 1))
		return q.Codebook.Value.Floats()
	}
	if codes := codesAfter(autograd.Probe); codes[0] != 0 || codes[1] != 100 {
		t.Errorf("probing moved the codes to %v", codes)
	}
	if codes := codesAfter(autograd.Train); codes[0] != 2 || codes[1] != 1 && codes[1] != 3 {
		t.Errorf("the codes are %v, want the mean and then one of the vectors", codes)
	}
}

func TestAnOutlineCountsWeightsThatNoMachineHolds(t *testing.T) {
	params := nn.Outline(func(s nn.Scope) { nn.NewLinear(s.In("wide"), 1<<24, 1<<24) })
	if len(params) != 2 || params[1].Name != "wide.bias" || params.Count() != 1<<48+1<<24 {
		t.Errorf("%d tensors of %d numbers", len(params), params.Count())
	}
}

func TestScopesNameAndCountWeights(t *testing.T) {
	s := nn.NewScope(cpu, seeded())
	nn.NewLinear(s.At("blocks", 1), 2, 3)
	nn.NewBatchNorm(s.At("blocks", 10), 4)
	if first := s.At("blocks", 1).Params(); len(first) != 2 || first[1].Name != "blocks.1.bias" || s.Params().Count() != 9+8 {
		t.Errorf("blocks.1 has %d tensors, and the model %d trainable numbers", len(first), s.Params().Count())
	}
	reference.Panic(t, "two parameters are named blocks.1.weight", func() { nn.NewLayerNorm(s.At("blocks", 1), 3) })
}
