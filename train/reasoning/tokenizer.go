package reasoning

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/train"
)

type vqvaeConfig struct {
	PGMShare  float64       `toml:"pgm_share"`
	Model     vqvae.Config  `toml:"model"`
	Tokenizer tokenizerPlan `toml:"tokenizer"`
}

// Validate implements [nn.Config].
func (c vqvaeConfig) Validate() error {
	return cmp.Or(nn.Within("pgm_share", c.PGMShare, 0, 1), nn.Section("model", c.Model),
		nn.Within("channels", c.Model.Channels, 1, 1), nn.Section("tokenizer", c.Tokenizer))
}

// A tokenizerPlan says how a tokenizer learns.
type tokenizerPlan struct {
	// Invariance, unless it is 0, has the tokenizer ignore rotation, which in RAVEN
	// is noise. It then rebuilds each generated panel with its shapes upright, and
	// this weighs a loss that gives the two pictures the same vectors.
	Invariance float32 `toml:"invariance"`
	schedule
}

// Validate implements [nn.Config].
func (p tokenizerPlan) Validate() error {
	return cmp.Or(nn.Within("invariance", p.Invariance, 0, 1000), p.schedule.Validate())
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
	d, err := openSolved(o, c.Model.Side, c.PGMShare)
	if err != nil {
		return err
	}
	if err := train.Afford(vqvae.New, c.Model); err != nil {
		return err
	}
	scope := o.NewScope()
	model := vqvae.New(scope, c.Model)
	return train.Run(ctx, o, train.Recipe{Name: "vqvae", Method: method, Config: c, Kind: vqvae.Kind, Model: c.Model, Params: scope.Params(),
		Stages: []train.Stage{tokenizerStage(model, scope, c.Tokenizer, d)}})
}

// A panelBatch holds the ink of some panels, and of the pictures to rebuild from them.
type panelBatch struct{ shown, wanted []float32 }

func (b *panelBatch) clear() { b.shown, b.wanted = b.shown[:0], b.wanted[:0] }

func (b *panelBatch) add(m solvedMatrix, side int, plan tokenizerPlan, first, count int) {
	b.shown, b.wanted = m.paintTo(b.shown, side, false, first, count), m.paintTo(b.wanted, side, plan.Invariance > 0, first, count)
}

func inkImages(t *autograd.Tape, ink []float32, side int) *autograd.Var {
	return t.Input(ink, len(ink)/(side*side), side, side, 1)
}

// loss returns the embeddings of the panels, and the loss of a tokenizer that has to rebuild them.
func (b *panelBatch) loss(s *train.Step, model vqvae.Autoencoder, side int, invariance float32) (embedded, loss *autograd.Var) {
	wanted := inkImages(s.Tape, b.wanted, side)
	embedded = model.Embed(inkImages(s.Tape, b.shown, side))
	rebuilt, loss := model.Rebuild(embedded)
	loss = loss.Add(nn.MSE(rebuilt, wanted))
	if invariance > 0 {
		loss = loss.Add(nn.MSE(embedded, model.Embed(wanted)).Scale(invariance))
	}
	return embedded, loss
}

// picturedPanels is the width of the picture of reconstructions.
const picturedPanels = 14

// tokenizerStage trains a model whose weights are in scope.
func tokenizerStage(model vqvae.Autoencoder, scope nn.Scope, plan tokenizerPlan, d solvedMatrices) train.Stage {
	var panels panelBatch
	stage := plan.stage("tokenizer", scope.Params(), func(s *train.Step, adam *train.Adam) (err error) {
		matrices, chosen := make([]solvedMatrix, plan.Batch), make([]int, plan.Batch)
		for i := range matrices {
			if matrices[i], err = d.random(s.Rand); err != nil {
				return err
			}
			chosen[i] = s.Rand.IntN(matrixPanels)
		}
		return s.Minimize("loss", s.Tape.MeanInShares(plan.Batch, func(first, count int) *autograd.Var {
			panels.clear()
			for i := first; i < first+count; i++ {
				panels.add(matrices[i], d.side, plan, chosen[i], 1)
			}
			// The invariance comes in slowly, since vectors that say nothing yet meet it best.
			_, loss := panels.loss(s, model, d.side, plan.Invariance*float32(min(1, 4*s.Progress())))
			return loss
		}), adam)
	})
	tape := autograd.NewTape(scope.Backend(), autograd.Infer)

	stage.Validate = func(context.Context) (train.Metrics, error) {
		count, total := 0.0, 0.0
		err := reconstruct(model, tape, d, plan.Validation, func(original, rebuilt *autograd.Var) {
			count, total = count+1, total+float64(nn.MSE(rebuilt, original).Item())
		})
		return train.Metrics{"squared_error": total / count}, err
	}
	stage.Finish = func(_ context.Context, folder string) error {
		var above, below []*image.Gray
		err := reconstruct(model, tape, d, picturedPanels, func(original, rebuilt *autograd.Var) {
			above, below = append(above, puzzle.FromInk(original.Floats(), d.side)), append(below, puzzle.FromInk(rebuilt.Floats(), d.side))
		})
		if err != nil {
			return err
		}
		return savePicture(folder, "reconstructions.png", len(above), slices.Concat(above, below))
	}
	return stage
}

// reconstruct passes the answers of some validation problems through a model, and shows each result to see.
func reconstruct(model vqvae.Autoencoder, t *autograd.Tape, d solvedMatrices, count int, see func(original, rebuilt *autograd.Var)) error {
	problems, ink := d.validation(count), make([]float32, d.side*d.side)
	for i := range problems.Files {
		p, err := problems.Load(i)
		if err != nil {
			return err
		}
		puzzle.Ink(ink, d.side, p.Candidates[p.Answer])
		original := inkImages(t, ink, d.side)
		rebuilt, _ := model.Rebuild(model.Embed(original))
		see(original, rebuilt)
		t.Reset()
	}
	return nil
}

// borrowTokenizer fills scope with the weights of another model's tokenizer, or of a lone one.
func borrowTokenizer(path string, scope nn.Scope) error {
	archive, err := nn.ReadModel(path)
	if err != nil {
		return fmt.Errorf("tokenizer_from: %w", err)
	}
	kind, err := archive.Kind()
	for _, p := range scope.Params() {
		name := p.Name
		if kind == vqvae.Kind {
			name = strings.TrimPrefix(name, scope.Path()+".")
		}
		if err = cmp.Or(err, archive.Get(name, p.Value)); err != nil {
			return fmt.Errorf("tokenizer_from: %w", err)
		}
	}
	return nil
}
