package studio

import (
	"image"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/datasets"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/tensor"
)

// squares is a solver with no attention, whose one score is the sum of its concepts' squares.
type squares struct {
	solve.Generator
	concepts *nn.Param
}

func (s squares) Forward(t *autograd.Tape, _ solve.Query) *autograd.Var {
	return t.Layer("encoder", func() *autograd.Var { return s.concepts.On(t).Scale(1) }).Square().Sum().Reshape(1)
}

func (squares) ConceptNames() []string { return []string{"shape", "size"} }

func (squares) ConceptScores(solve.Query) ([][]float32, error) { return [][]float32{{-1, -2}}, nil }

func TestWorkingsOfAModelWithNoAttention(t *testing.T) {
	concepts := nn.NewScope(tensor.CPU{}, seeded(1)).Param("concepts", nn.Constant(0), 3, 2, 2)
	concepts.Value.SetFloats([]float32{1, -1, 2, 0, 0, 3, -4, 1, 9, 9, 9, 9})
	s, panel := &Server{options: Options{Backend: tensor.CPU{}}, solver: squares{concepts: concepts}}, new(image.Gray)
	got := must.Have(s.workingsOf(solve.Query{Context: []*image.Gray{panel, nil, panel}, Missing: 1, Candidates: []*image.Gray{panel}}, 0))
	equal(t, "workings", got, workings{
		Concepts: [][][]float32{{{1, -1}, {2, 0}}, {{0, 3}, {-4, 1}}, {{9, 9}, {9, 9}}},
		Reliance: [][]float32{{4, 6}, {4, 10}}, // the gradient is twice the concepts
		Evidence: [][]float32{{-1, -2}}, Names: []string{"shape", "size"},
	})
}

// The view finds its layers by name, so a new embedded solver could leave it blank.
func TestTheEmbeddedSolverShowsItsWorkingsOnEachKind(t *testing.T) {
	s := open(t, func(s *site) { s.solver = must.Have(solve.Open("", tensor.CPU{})) })
	for _, task := range []puzzle.Task{puzzle.RPM, puzzle.Analogy, puzzle.OddOneOut, puzzle.SVRT} {
		got := ask[solution](s, s.form("/api/solve", nil, "task", task.String()))
		p, w := datasets.Sample(task, seeded(1)), got.Workings
		if got.Refusal != "" || (got.Generated == "") != (task == puzzle.SVRT) || len(w.Concepts) != len(p.Panels()) || len(w.Reliance) != len(w.Names) {
			t.Fatalf("%s: refusal %q, drawing %.30q, %d panels' concepts, reliance of %d", task, got.Refusal, got.Generated, len(w.Concepts), len(w.Reliance))
		}
		if task == puzzle.OddOneOut {
			got.Scores = got.Scores[got.Answer:][:1]
		}
		for i, score := range got.Scores {
			for _, term := range w.Evidence[i] {
				score -= term
			}
			if max(score, -score) > 0.01 {
				t.Errorf("%s: the terms of candidate %d miss its score by %v", task, i, score)
			}
		}
	}
}
