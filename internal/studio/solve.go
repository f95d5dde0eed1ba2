package studio

import (
	"net/http"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/search/solve"
)

type solution struct {
	Label int `json:"label"` // the right answer, or -1 if the file has none
	// Refusal is why the model gave no answer. The user's own can still be marked.
	Refusal string `json:"refusal,omitempty"`

	Trained   bool      `json:"trained"` // on this kind of puzzle
	Answer    int       `json:"answer"`
	Scores    []float32 `json:"scores"`
	Generated string    `json:"generated,omitempty"`
	Workings  workings  `json:"workings"`
}

func (s *Server) solve(r *http.Request) (solution, error) {
	p, seed, err := formPuzzle(r)
	if err != nil {
		return solution{}, err
	}
	judgments, err := solve.Judge(s.solver, []puzzle.Problem{p})
	if err != nil {
		return solution{Label: p.Answer, Refusal: err.Error()}, nil
	}
	reply := solution{Label: p.Answer, Answer: judgments[0].Answer, Scores: judgments[0].Scores}
	reply.Trained = slices.Contains(solve.TrainedOn(s.solver), p.Task)
	if solve.Draws(p.Task) {
		panel, err := solve.Draw(s.solver, p, seeded(seed))
		if err != nil {
			return reply, err
		}
		reply.Generated = dataURLs(panel)[0]
	}
	if err := r.Context().Err(); err != nil {
		return reply, err
	}
	if p.Task == puzzle.OddOneOut {
		reply.Workings, err = s.workingsOf(solve.Queries(p)[reply.Answer], 0)
	} else {
		reply.Workings, err = s.workingsOf(solve.Queries(p)[0], reply.Answer)
	}
	return reply, err
}
