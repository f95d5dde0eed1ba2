package solve

import (
	"fmt"
	"image"
	"slices"

	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/tensor"
)

// Contrastive is the [Estimator] of a contrastive model. It answers only for the
// last panel of a 3×3 matrix.
type Contrastive struct {
	model  *contrastive.Model
	runner *runner
}

// NewContrastive returns the estimator of a model whose weights are on b.
func NewContrastive(model *contrastive.Model, b tensor.Backend) *Contrastive {
	return &Contrastive{model, newRunner(b)}
}

// LogScores implements [Estimator].
func (c *Contrastive) LogScores(queries []Query) ([][]float32, error) {
	m, panels := c.model, make([][]*image.Gray, len(queries))
	for i, q := range queries {
		if q.Missing != contrastive.Context || len(q.Context) != q.Missing+1 || slices.Index(q.Context, nil) != q.Missing {
			return nil, fmt.Errorf("%w: it predicts only the ninth panel from the first eight", ErrUnsupported)
		}
		panels[i] = slices.Concat(q.Context[:q.Missing], q.Candidates)
	}
	concepts := encode(c.runner, slices.Concat(panels...), func(w *workspace, panels []*image.Gray) []float32 {
		return m.Describe(m.Embed(w.ink(panels, m.Side))).Floats()
	})
	scores := make([][]float32, len(queries))
	c.runner.each(len(queries), func(w *workspace, i int) {
		if len(queries[i].Candidates) > 0 {
			scores[i] = m.Score(w.Input(concepts.of(panels[i]), 1, len(panels[i]), m.Concepts, m.ConceptWidth)).Floats()
		}
	})
	return scores, nil
}
