package solve

import (
	"image"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn/ablation"
	"github.com/gestalt/gestalt/tensor"
)

// Ablation is the [Generator] of one of the paper's baselines. It scores a candidate
// by how near its patches lie to the predicted ones, at any position.
type Ablation struct {
	model  *ablation.Model
	runner *runner
}

// NewAblation returns the estimator of a model whose weights are on b.
func NewAblation(model *ablation.Model, b tensor.Backend) *Ablation {
	return &Ablation{model, newRunner(b)}
}

// LogScores implements [Estimator].
func (a *Ablation) LogScores(queries []Query) ([][]float32, error) {
	contexts, candidates, err := panelsOf(queries, a.model.Positions)
	if err != nil {
		return nil, err
	}
	encoded := encode(a.runner, append(contexts, candidates...), func(w *workspace, panels []*image.Gray) []float32 { return a.see(w)(panels).Floats() })
	count, width := a.model.Patches()
	scores := make([][]float32, len(queries))
	a.runner.each(len(queries), func(w *workspace, i int) {
		if len(queries[i].Candidates) > 0 {
			scores[i] = a.score(queries[i], func(panels []*image.Gray) *autograd.Var {
				return w.Input(encoded.of(panels), len(panels), count, width)
			}).Floats()
		}
	})
	return scores, nil
}

// Forward implements [Network].
func (a *Ablation) Forward(t *autograd.Tape, q Query) *autograd.Var {
	return a.score(q, a.see(&workspace{Tape: t}))
}

// Generate implements [Generator]. Only a neural process has anything to sample.
func (a *Ablation) Generate(q Query, rng *rand.Rand) (panel *image.Gray, err error) {
	if err := q.fit(a.model.Positions); err != nil {
		return nil, err
	}
	a.runner.each(1, func(w *workspace, _ int) {
		w.Rand = rng
		panel = puzzle.FromInk(a.model.Vision.Draw(a.predict(q, a.see(w))).Floats(), a.model.Tokenizer.Side)
		w.Rand = nil
	})
	return panel, nil
}

// A sight maps panels to their patches, [panels, patches, width].
type sight func(panels []*image.Gray) *autograd.Var

func (a *Ablation) see(w *workspace) sight {
	return func(panels []*image.Gray) *autograd.Var {
		return a.model.Vision.Patches(w.ink(panels, a.model.Tokenizer.Side))
	}
}

func (a *Ablation) predict(q Query, see sight) *autograd.Var {
	given, positions := q.given()
	return a.model.Predict(see(given).Unsqueeze(0), positions, []int{q.Missing})
}

func (a *Ablation) score(q Query, see sight) *autograd.Var {
	return ablation.LogLikelihood(a.predict(q, see), see(q.Candidates))
}
