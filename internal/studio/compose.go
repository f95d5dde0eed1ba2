package studio

import (
	"context"
	"math/rand/v2"
	"net/http"

	"github.com/gestalt/gestalt/env/picture"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/search"
	"github.com/gestalt/gestalt/search/compose"
)

const maxFigures = 8

// seeded is the commands' source of randomness, so one seed gives one result in both.
func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

type composeRequest struct {
	Prompt string
	Count  int
	Seed   uint64
	Gumbel *float64 // nil keeps the model's
	Pinned []tangram.Polygon
}

type composition struct {
	Unknown []string `json:"unknown"` // words of the prompt
	Games   int      `json:"games"`   // played in all
	Revised bool     `json:"revised"`
	Figures []figure `json:"figures"`
}

type figure struct {
	Prompt string            `json:"prompt"`
	Score  float32           `json:"score"`
	Pieces []tangram.Polygon `json:"pieces"`
	Draft  []tangram.Polygon `json:"draft"` // the game's figure, before revision
	Moves  []move            `json:"moves"` // one for each piece of the draft after the pinned ones
}

type move struct {
	search.Trace[int]
	Pieces []tangram.Polygon `json:"pieces"` // what each candidate would place
}

func (s *Server) compose(ctx context.Context, r composeRequest) (c composition, err error) {
	if err := nn.Within("the number of figures", r.Count, 1, maxFigures); err != nil {
		return c, err
	}
	m := *s.Composer // its settings are copied, and its weights shared
	m.Config.Search.Trace = true
	if r.Gumbel != nil {
		m.Config.Search.Gumbel = *r.Gumbel
	}
	if c.Unknown, err = m.Reward.Prompt.Check(r.Prompt); err != nil {
		return c, err
	}
	figures, err := m.Compose(ctx, r.Prompt, r.Count, seeded(r.Seed), r.Pinned...)
	for _, f := range figures {
		c.Figures = append(c.Figures, figure{f.Prompt, f.Score, f.Polygons(f.Final), f.Polygons(f.Draft.Final), movesOf(f)})
	}
	c.Games, c.Revised = r.Count*m.Config.Attempts, m.Config.Revision.Rounds > 0
	return c, err
}

func movesOf(f compose.Figure) (moves []move) {
	state := f.Draft.Start
	for i, trace := range f.Draft.Traces {
		m := move{Trace: trace}
		for _, candidate := range trace.Candidates {
			m.Pieces = append(m.Pieces, f.Polygons(state.Step(candidate.Action))[state.Len()])
		}
		moves, state = append(moves, m), state.Step(f.Draft.Actions[i])
	}
	return moves
}

// drawFigure sends a figure in the format that the path's name asks for.
func drawFigure(w http.ResponseWriter, r *http.Request) error {
	write, err := picture.WriterFor(r.PathValue("name"))
	if err != nil {
		return err
	}
	f, err := decode[figure](r)
	if err != nil {
		return err
	}
	state, _, err := tangram.Assemble(f.Pieces)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	return write(w, picture.Scene{Layout: state, Caption: f.Prompt})
}
