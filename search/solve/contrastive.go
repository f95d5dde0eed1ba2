package solve

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/tensor"
)

// Contrastive is the [Generator] of a contrastive model. A candidate's score is
// the log-density of its concepts, at any position and from any of the other panels.
type Contrastive struct {
	model  *contrastive.Model
	runner *runner
}

// NewContrastive returns the estimator of a model whose weights are on b.
func NewContrastive(model *contrastive.Model, b tensor.Backend) *Contrastive {
	return &Contrastive{model, newRunner(b)}
}

// TrainedOn returns the tasks that the model has seen.
func (c *Contrastive) TrainedOn() (tasks []puzzle.Task) {
	for _, name := range c.model.Tasks {
		var task puzzle.Task
		if task.UnmarshalText([]byte(name)) == nil {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// LogScores implements [Estimator].
func (c *Contrastive) LogScores(queries []Query) ([][]float32, error) {
	return c.score(queries, contrastive.Prediction.Scores)
}

// ConceptNames says what each concept stands for. A concept that no label taught has a number.
func (c *Contrastive) ConceptNames() []string {
	names := slices.Clone(c.model.Names)
	for len(names) < c.model.Concepts {
		names = append(names, fmt.Sprint("concept ", len(names)))
	}
	return names[:c.model.Concepts]
}

// ConceptScores splits each candidate's score among the concepts, and so shows which rule it breaks.
func (c *Contrastive) ConceptScores(q Query) ([][]float32, error) {
	scores, err := c.score([]Query{q}, contrastive.Prediction.LogDensities)
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(scores[0], c.model.Concepts)), nil
}

func (c *Contrastive) score(queries []Query, measure func(contrastive.Prediction, *autograd.Var) *autograd.Var) ([][]float32, error) {
	concepts, err := c.read(queries...)
	if err != nil {
		return nil, err
	}
	scores := make([][]float32, len(queries))
	c.runner.each(len(queries), func(w *workspace, i int) {
		if q := queries[i]; len(q.Candidates) > 0 {
			given, _ := q.given()
			scores[i] = measure(c.predict(c.table(w, concepts, given), q), c.table(w, concepts, q.Candidates).Unsqueeze(0)).Floats()
		}
	})
	return scores, nil
}

// drafts is the number of pictures among which Generate chooses.
const drafts = 32

// Generate implements [Generator]. Concepts are sampled independently, so they
// may contradict each other, as three positions do a number of two. It therefore
// draws several pictures, reads them back, and keeps the most predictable.
func (c *Contrastive) Generate(q Query, rng *rand.Rand) (panel *image.Gray, err error) {
	q.Candidates = nil
	concepts, err := c.read(q)
	if err != nil {
		return nil, err
	}
	c.runner.each(1, func(w *workspace, _ int) {
		given, _ := q.given()
		prediction := c.predict(c.table(w, concepts, given), q)
		pictures := c.model.Decoder.Forward(prediction.Sample(rng, drafts), slices.Repeat(c.angles(w, q), drafts))
		best := prediction.Scores(c.model.Encoder.Forward(pictures).Unsqueeze(0)).ArgMax().Ints()[0]
		panel = puzzle.FromInk(pictures.Select(0, best).Floats(), c.model.Side)
	})
	return panel, nil
}

// angles returns those of the shapes in the missing panel's row, or in the whole context if it has no rows.
func (c *Contrastive) angles(w *workspace, q Query) []int {
	if c.model.Protractor == nil {
		return nil
	}
	mates, _ := q.given()
	if row := gapOf(q).RowMates(); row != nil {
		mates = []*image.Gray{mates[row[0]], mates[row[1]]}
	}
	return c.model.Protractor.Shared(w.ink(mates, c.model.Side))
}

// Distances implements [Measurer], by the squared distance between concepts.
func (c *Contrastive) Distances(picture *image.Gray, candidates []*image.Gray) []float32 {
	concepts, distances := c.encode(append(slices.Clip(candidates), picture)), make([]float32, len(candidates))
	for i, candidate := range candidates {
		for j, value := range concepts[candidate] {
			distances[i] += (value - concepts[picture][j]) * (value - concepts[picture][j])
		}
	}
	return distances
}

// read finds the concepts of every panel.
func (c *Contrastive) read(queries ...Query) (encodings[float32], error) {
	contexts, candidates, err := panelsOf(queries, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return c.encode(append(contexts, candidates...)), nil
}

func (c *Contrastive) encode(panels []*image.Gray) encodings[float32] {
	return encode(c.runner, panels, func(w *workspace, panels []*image.Gray) []float32 {
		return c.model.Encoder.Forward(w.ink(panels, c.model.Side)).Floats()
	})
}

// table returns the concepts of some panels, [panels, concepts, concept width].
func (c *Contrastive) table(w *workspace, concepts encodings[float32], panels []*image.Gray) *autograd.Var {
	return w.Input(concepts.of(panels), len(panels), c.model.Concepts, c.model.ConceptWidth)
}

// predict takes a table that starts with the concepts of the query's given panels.
func (c *Contrastive) predict(table *autograd.Var, q Query) contrastive.Prediction {
	return c.model.Predictor.Forward(table, []contrastive.Gap{gapOf(q)})
}

// gapOf numbers a query's given panels in order.
func gapOf(q Query) contrastive.Gap {
	gap := contrastive.Gap{Panels: slices.Repeat([]int{contrastive.Absent}, len(q.Context)), Missing: q.Missing}
	_, positions := q.given()
	for i, position := range positions {
		gap.Panels[position] = i
	}
	return gap
}
