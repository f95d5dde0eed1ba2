package nn_test

import (
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

var cpu tensor.CPU

func TestConvolutionsAndBatchNormReplayPyTorch(t *testing.T) {
	reference.OnEveryPath(t, func(t *testing.T) {
		file, trained := reference.Open(t, "convolutions"), reference.Open(t, "convolutions_trained")
		var model nn.Sequence
		var norm *nn.BatchNorm
		params := file.Restore(func(s nn.Scope) {
			halving := nn.Filter{Size: 4, Stride: 2, Pad: 1}
			norm = nn.NewBatchNorm(s.In("1"), 3)
			model = nn.Sequence{
				nn.NewConvProjection(s.In("0"), 2, 3, nn.Filter{Size: 3, Stride: 1, Pad: 1}), norm, nn.Activation(tensor.GELU),
				nn.NewConv(s.In("3"), 3, 4, halving).Then(tensor.ReLU), nn.NewDeconv(s.In("5"), 4, 2, halving),
			}
		})
		file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
			images := file.Input(tape, "images")
			return nn.MSE(model.Forward(images), images)
		})
		for _, mode := range []autograd.Mode{autograd.Infer, autograd.Probe} {
			trained.Expect("redrawn", model.Forward(file.Input(autograd.NewTape(cpu, mode), "images")).Value())
		}
		trained.Expect("running_mean", norm.Mean.Value)
		trained.Expect("running_var", norm.Variance.Value)
	})
}

func TestTransformerReplaysPyTorch(t *testing.T) {
	reference.OnEveryPath(t, func(t *testing.T) {
		file := reference.Open(t, "transformer")
		var loss func(*autograd.Tape) *autograd.Var
		params := file.Restore(func(s nn.Scope) {
			embed := nn.NewEmbedding(s.In("embed"), 5, 6, 1)
			encoder := nn.NewEncoder(s.In("encoder"), nn.TransformerConfig{Layers: 2, Width: 6, Heads: 2, Hidden: 7}, tensor.GELU)
			decoder := nn.NewDecoder(s.In("decoder"), nn.TransformerConfig{Layers: 2, Width: 6, Heads: 3, Hidden: 7}, tensor.ReLU)
			head := nn.Sequence{nn.NewLayerNorm(s.In("norm"), 6), nn.NewProjection(s.In("head"), 6, 5)}
			loss = func(tape *autograd.Tape) *autograd.Var {
				padding := nn.PaddingMask(tape, file.Ints("lengths"), 4)
				memory := encoder.Forward(embed.Forward(tape, file.Indices(tape, "source")), padding)
				x := decoder.Forward(embed.Forward(tape, file.Indices(tape, "target")), memory, autograd.Mask{Causal: true}, padding)
				return nn.CrossEntropy(head.Forward(x), file.Ints("labels"))
			}
		})
		reference.Close(t, "inferred loss", loss(autograd.NewTape(cpu, autograd.Infer)).Value(), file.Tensor("losses").Narrow(0, 0, 1).Reshape(), reference.Tolerance)
		file.Replay(params, loss)
	})
}

func TestQuantizerReplaysPyTorch(t *testing.T) {
	for name, decay := range map[string]float32{"quantizer_gradient": 0, "quantizer_mean": 0.75} {
		file := reference.Open(t, name)
		var encode, decode *nn.Linear
		var quantizer *nn.Quantizer
		params := file.Restore(func(s nn.Scope) {
			encode, decode = nn.NewLinear(s.In("encode"), 4, 3), nn.NewLinear(s.In("decode"), 3, 4)
			quantizer = nn.NewQuantizer(s.In("codes"), nn.QuantizerConfig{Codes: 6, Width: 3, Commitment: 0.25, Decay: decay})
		})
		file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
			x := file.Input(tape, "x")
			codes, _, commitment := quantizer.Forward(encode.Forward(x))
			return nn.MSE(decode.Forward(codes), x).Add(commitment)
		})
	}
}

func TestLossesMatchPyTorch(t *testing.T) {
	file := reference.Open(t, "losses")
	for name, loss := range map[string]func(x, target *autograd.Var) *autograd.Var{
		"MSE": nn.MSE, "BinaryCrossEntropy": nn.BinaryCrossEntropy, "SoftCrossEntropy": nn.SoftCrossEntropy,
		"Unit": func(x, target *autograd.Var) *autograd.Var { return nn.Unit(x).Dot(target) },
	} {
		tape, x := autograd.NewTape(cpu, autograd.Train), file.Tensor("x")
		value := loss(tape.Param(x), file.Input(tape, "target"))
		tape.Backward(value)
		file.Expect(name, value.Value())
		file.Expect(name+"/gradient", tape.Grad(x))
		reference.Panic(t, "[2 3 5] and [3 5]", func() { loss(tape.Param(x), tape.Param(x).Select(0, 0)) })
	}
}
