package studio

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"image/png"
	"net/http"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gestalt/gestalt/eval/inspect"
)

// keptTraces bounds the memory behind the Layers view: a trace copies every tensor.
const keptTraces = 4

// A model is one that the page may ask for, by its name. The page never sends a path.
type model struct {
	Name string `json:"name"`
	path string
}

func (s *Server) listModels(*http.Request) ([]model, error) {
	models := []model{{"composer", cmp.Or(s.options.Composer, "composer")}, {"solver", cmp.Or(s.options.Solver, "solver")}, {"packer", "packer"}}
	for _, folder := range s.runFolders() {
		models = append(models, model{"run " + folder, folder + string(filepath.Separator)}) // so that it is not taken for an embedded one
	}
	return models, nil
}

type shownTrace struct {
	ID        string           `json:"id"`
	Input     string           `json:"input"`
	Objective string           `json:"objective"`
	Layers    []*inspect.Layer `json:"layers"`

	trace *inspect.Trace
}

// trace runs a form's model on its text, on its puzzle if it has a task, or else on a sample.
func (s *Server) trace(r *http.Request) (shown shownTrace, err error) {
	var input inspect.Input
	if input.Seed, err = formSeed(r); err != nil {
		return shown, err
	}
	if input.Text = r.FormValue("text"); r.FormValue("task") != "" {
		p, _, err := formPuzzle(r)
		if err != nil {
			return shown, err
		}
		input.Puzzle = &p
	}
	models, _ := s.listModels(r)
	i := slices.IndexFunc(models, func(m model) bool { return m.Name == r.FormValue("model") })
	if i < 0 {
		return shown, refusal{http.StatusNotFound, fmt.Sprintf("there is no model %.80q", r.FormValue("model"))}
	}
	m, err := inspect.Open(models[i].path, s.options.Backend)
	if err != nil {
		return shown, err
	}
	trace, err := m.Trace(r.Context(), input)
	if err != nil {
		return shown, err
	}
	shown = shownTrace{rand.Text(), trace.Input, trace.Objective, trace.Layers, trace}
	s.traces.add(shown)
	return shown, nil
}

// sendTensor sends one tensor of a recent trace as a picture or for NumPy, or its shape and statistics.
func (s *Server) sendTensor(w http.ResponseWriter, r *http.Request) error {
	trace := s.traces.find(r.PathValue("id"))
	if trace == nil {
		return refusal{http.StatusGone, "newer traces have replaced this one; trace the model again"}
	}
	layer, err := trace.Layer(r.FormValue("layer"))
	if err != nil {
		return err
	}
	array, err := layer.Array(r.FormValue("tensor"))
	if err != nil {
		return err
	}
	switch r.PathValue("format") {
	case "png":
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, array.Picture())
	case "npy":
		return array.WriteNPY(w)
	case "json":
		return sendJSON(w, summary{array.Shape, array.Statistics()})
	}
	return refusal{http.StatusNotFound, "a tensor comes as png, npy or json"}
}

type summary struct {
	Shape []int `json:"shape"`
	inspect.Statistics
}

// traces holds the latest few.
type traces struct {
	sync.Mutex
	latest []shownTrace
}

func (t *traces) add(shown shownTrace) {
	t.Lock()
	defer t.Unlock()
	t.latest = append(slices.Delete(t.latest, 0, max(0, len(t.latest)+1-keptTraces)), shown)
}

func (t *traces) find(id string) *inspect.Trace {
	t.Lock()
	defer t.Unlock()
	for _, shown := range t.latest {
		if shown.ID == id {
			return shown.trace
		}
	}
	return nil
}
