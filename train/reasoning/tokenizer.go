package reasoning

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/train"
)

type vqvaeConfig struct {
	Model     vqvae.Config `toml:"model"`
	Tokenizer schedule     `toml:"tokenizer"`
}

// Validate implements [nn.Config].
func (c vqvaeConfig) Validate() error {
	return cmp.Or(nn.Section("model", c.Model), nn.Within("channels", c.Model.Channels, 1, 1), nn.Section("tokenizer", c.Tokenizer))
}

// VQVAE trains a tokenizer of panels: the first stage of the [Likelihood] method, on its own.
func VQVAE(ctx context.Context, o train.Options) error {
	method, err := o.ChooseMethod("reconstruction")
	if err != nil {
		return err
	}
	c, err := train.Configure(o, vqvaePresets)
	if err != nil {
		return err
	}
	d, err := openData(o, c.Model.Side)
	if err != nil {
		return err
	}
	scope := o.NewScope()
	model := vqvae.New(scope, c.Model)
	return train.Run(ctx, o, train.Recipe{Name: "vqvae", Method: method, Config: c, Kind: vqvae.Kind, Model: c.Model, Params: scope.Params(),
		Stages: []train.Stage{tokenizerStage(model, scope, c.Tokenizer, d)}})
}

// picturedPanels is the width of the picture of reconstructions.
const picturedPanels = 14

// tokenizerStage trains a model whose weights are in scope.
func tokenizerStage(model *vqvae.Model, scope nn.Scope, plan schedule, d *data) train.Stage {
	stage := plan.stage("tokenizer", scope.Params(), func(s *train.Step, adam *train.Adam) error {
		panels, err := d.draw(s, plan.Batch, s.Index%matrixPanels, 1)
		if err != nil {
			return err
		}
		return s.Minimize("loss", model.Loss(panels), adam)
	})
	tape := autograd.NewTape(scope.Backend(), autograd.Infer)

	stage.Validate = func(context.Context) (train.Metrics, error) {
		problems, used, total := d.validation(plan.Validation), map[int]bool{}, 0.0
		err := reconstruct(model, tape, problems, func(original, rebuilt *autograd.Var, tokens []int) {
			total += float64(nn.MSE(rebuilt, original).Item())
			for _, token := range tokens {
				used[token] = true
			}
		})
		return train.Metrics{"squared_error": total / float64(len(problems.Files)), "codes_used": float64(len(used))}, err
	}
	stage.Finish = func(_ context.Context, folder string) error {
		var above, below []*image.Gray
		err := reconstruct(model, tape, d.validation(picturedPanels), func(original, rebuilt *autograd.Var, _ []int) {
			above, below = append(above, puzzle.FromInk(original.Floats(), d.side)), append(below, puzzle.FromInk(rebuilt.Floats(), d.side))
		})
		if err != nil {
			return err
		}
		return savePicture(folder, "reconstructions.png", len(above), slices.Concat(above, below))
	}
	return stage
}

// reconstruct passes each problem's answer through its tokens, and shows the result to see.
func reconstruct(model *vqvae.Model, t *autograd.Tape, problems eval.Matrices, see func(original, rebuilt *autograd.Var, tokens []int)) error {
	ink := make([]float32, model.Side*model.Side)
	for i := range problems.Files {
		p, err := problems.Load(i)
		if err != nil {
			return err
		}
		puzzle.Ink(ink, model.Side, p.Candidates[p.Answer])
		original := t.Input(ink, 1, model.Side, model.Side, 1)
		tokens := model.Encode(original)
		see(original, model.Decode(t, tokens), tokens.Ints())
		t.Reset()
	}
	return nil
}
