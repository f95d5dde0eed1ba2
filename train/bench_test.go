package train_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vit"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

// A workload builds one of the peer's models, and a batch of random inputs.
// What it returns runs the model on a range of that batch.
type workload func(s nn.Scope, batch int) func(t *autograd.Tape, first, count int) *autograd.Var

var (
	smallViT = vit.Config{Side: 32, Channels: 3, Patch: 4, TransformerConfig: nn.TransformerConfig{Layers: 4, Width: 128, Heads: 8, Hidden: 512}}
	clipViT  = vit.Config{Side: 224, Channels: 3, Patch: 32, ClassToken: true, TransformerConfig: nn.TransformerConfig{Layers: 12, Width: 768, Heads: 12, Hidden: 3072}}
)

func randomImages(b tensor.Backend, batch, side int) *tensor.Tensor {
	pixels := make([]float32, batch*side*side*3)
	for i := range pixels {
		pixels[i] = rand.Float32()
	}
	return tensor.FromFloats(b, pixels, batch, side, side, 3)
}

func randomInts(n, limit int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = rand.IntN(limit)
	}
	return values
}

func vitLogits(c vit.Config, outputs int) workload {
	return func(s nn.Scope, batch int) func(*autograd.Tape, int, int) *autograd.Var {
		model, images := nn.Sequence{vit.New(s.In("vit"), c), nn.NewLinear(s.In("head"), c.Width, outputs)}, randomImages(s.Backend(), batch, c.Side)
		return func(t *autograd.Tape, first, count int) *autograd.Var {
			return model.Forward(t.Const(images.Narrow(0, first, count)))
		}
	}
}

func vitLoss(c vit.Config) workload {
	return func(s nn.Scope, batch int) func(*autograd.Tape, int, int) *autograd.Var {
		logits, labels := vitLogits(c, 10)(s, batch), randomInts(batch, 10)
		return func(t *autograd.Tape, first, count int) *autograd.Var {
			return nn.CrossEntropy(logits(t, first, count), labels[first:first+count])
		}
	}
}

// ucgsLoss is the peer's outline of UCGS-T: three decoders, from 8 panels of 16
// codes to 8 slots each, to the missing panel's slots, to its codes.
func ucgsLoss(s nn.Scope, batch int) func(*autograd.Tape, int, int) *autograd.Var {
	const width, codes, panels, slots, patches = 128, 512, 8, 8, 16
	decoder := func(name string) *nn.Decoder {
		return nn.NewDecoder(s.In(name), nn.TransformerConfig{Layers: 4, Width: width, Heads: 8, Hidden: 512}, tensor.ReLU)
	}
	patchEncoder, conceptEncoder, patchDecoder := decoder("patch_encoder"), decoder("concept_encoder"), decoder("patch_decoder")
	embed, head := nn.NewEmbedding(s.In("embed"), codes+1, width, 1), nn.NewProjection(s.In("head"), width, codes)
	queries := s.Param("slots", nn.Normal(1), slots, width)
	patchPositions, panelPositions := s.Param("patch_pos", nn.Normal(1), patches, width), s.Param("panel_pos", nn.Normal(1), panels+1, width)

	context, target, shifted := randomInts(batch*panels*patches, codes), randomInts(batch*patches, codes), []int{}
	for i := range batch {
		shifted = append(append(shifted, codes), target[i*patches:][:patches-1]...)
	}
	return func(t *autograd.Tape, first, n int) *autograd.Var {
		var all autograd.Mask
		tokens := func(indices []int, rows int) *autograd.Var {
			return embed.Forward(t, t.Indices(indices[:rows*patches], rows, patches)).Add(patchPositions.On(t))
		}
		x := patchEncoder.Forward(queries.On(t).Expand(n*panels, slots, width), tokens(context[first*panels*patches:], n*panels), all, all)
		x = x.Reshape(n, panels, slots, width).Transpose(1, 2).Add(panelPositions.On(t).Narrow(0, 0, panels))
		x = conceptEncoder.Forward(panelPositions.On(t).Narrow(0, panels, 1).Expand(n*slots, 1, width), x.Reshape(n*slots, panels, width), all, all)
		x = patchDecoder.Forward(tokens(shifted[first*patches:], n), x.Reshape(n, slots, width), autograd.Mask{Causal: true}, all)
		return nn.CrossEntropy(head.Forward(x), target[first*patches:][:n*patches])
	}
}

// vqvaeLoss is the paper's VQ-VAE. As in the peer, its codes learn by gradient.
func vqvaeLoss(s nn.Scope, batch int) func(*autograd.Tape, int, int) *autograd.Var {
	c := vqvae.Paper()
	c.Quantizer.Decay, c.Quantizer.Restart = 0, 0
	model, images := vqvae.New(s, c), randomImages(s.Backend(), batch, c.Side)
	return func(t *autograd.Tape, first, count int) *autograd.Var {
		return model.Loss(t.Const(images.Narrow(0, first, count)))
	}
}

func atEachPrecision(b *testing.B, name string, run func(*testing.B, nn.Scope)) {
	for _, precision := range []tensor.Precision{tensor.FP32, tensor.BF16} {
		b.Run(fmt.Sprintf("%s/%v", name, precision), func(b *testing.B) {
			b.ReportAllocs()
			run(b, nn.NewScope(tensor.CPU{Precision: precision}, rand.New(rand.NewPCG(1, 2))))
		})
	}
}

func benchmarkStep(b *testing.B, name string, batch, part int, build workload) {
	atEachPrecision(b, name, func(b *testing.B, s nn.Scope) {
		loss := build(s, batch)
		optimizer, tape := train.NewAdam(s.Params(), train.AdamConfig{}), autograd.NewTape(s.Backend(), autograd.Train)
		steadily(b, func() {
			tape.BackwardInParts(batch, part, loss)
			if err := optimizer.Update(tape, 3e-4); err != nil {
				b.Fatal(err)
			}
			tape.Reset()
		})
	})
}

func benchmarkInference(b *testing.B, name string, batch int, build workload) {
	atEachPrecision(b, fmt.Sprintf("%s/batch%d", name, batch), func(b *testing.B, s nn.Scope) {
		forward, tape := build(s, batch), autograd.NewTape(s.Backend(), autograd.Infer)
		steadily(b, func() {
			forward(tape, 0, batch)
			tape.Reset()
		})
	})
}

// steadily times step after two calls to warm up, as the peer does.
func steadily(b *testing.B, step func()) {
	step()
	step()
	for b.Loop() {
		step()
	}
}

func BenchmarkTrainStep(b *testing.B) {
	benchmarkStep(b, "ucgs", 32, 8, ucgsLoss)
	benchmarkStep(b, "vit", 64, 8, vitLoss(smallViT))
	benchmarkStep(b, "vqvae", 32, 4, vqvaeLoss)
}

// BenchmarkOtherShapes times training steps that no kernel was tuned for.
func BenchmarkOtherShapes(b *testing.B) {
	odd, long := smallViT, smallViT
	odd.Side, odd.Width, odd.Heads, odd.Hidden = 28, 100, 5, 400
	long.Side = 128
	benchmarkStep(b, "vit-odd", 32, 8, vitLoss(odd))
	benchmarkStep(b, "vit-long", 2, 8, vitLoss(long))
	benchmarkStep(b, "vit", 3, 8, vitLoss(smallViT))
	benchmarkStep(b, "ucgs", 3, 8, ucgsLoss)
	benchmarkStep(b, "vqvae", 3, 4, vqvaeLoss)
}

func BenchmarkInfer(b *testing.B) {
	for _, batch := range []int{1, 16} {
		benchmarkInference(b, "vit", batch, vitLogits(smallViT, 10))
		benchmarkInference(b, "clip", batch, vitLogits(clipViT, 512))
	}
}
