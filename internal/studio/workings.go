package studio

import (
	"image"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/eval/inspect"
	"github.com/gestalt/gestalt/search/solve"
)

// workings is what a solver's layers show of one query. They are recognised by
// name and shape, and a model that lacks one leaves its field empty.
type workings struct {
	Codes    [][]int       `json:"codes"`    // [given panels + candidates][patches]
	Concepts [][][]float32 `json:"concepts"` // [given panels + candidates][concepts][width]
	Evidence [][]float32   `json:"evidence"` // [candidates][concepts]: the terms of the scores
	Names    []string      `json:"names"`    // [concepts]

	Within [][][]float32 `json:"within"` // [given panels][concepts][patches]: attention
	Across [][]float32   `json:"across"` // [concepts][given panels]: attention
	// Reliance stands in for Across in a model with no attention. It is the size
	// of the gradient of the answer's score.
	Reliance [][]float32 `json:"reliance"`
}

// An itemiser is a solver whose score is a sum over named concepts.
type itemiser interface {
	ConceptNames() []string
	ConceptScores(solve.Query) ([][]float32, error)
}

// workingsOf traces the score of one candidate.
func (s *Server) workingsOf(q solve.Query, candidate int) (w workings, err error) {
	if solver, ok := s.solver.(itemiser); ok {
		w.Names = solver.ConceptNames()
		w.Evidence, err = solver.ConceptScores(q)
	}
	trace := inspect.Record(s.options.Backend, nil, func(t *autograd.Tape) *autograd.Var {
		return s.solver.Forward(t, q).Narrow(0, candidate, 1)
	})
	given := len(slices.DeleteFunc(slices.Clone(q.Context), func(panel *image.Gray) bool { return panel == nil }))
	for _, layer := range trace.Layers { // a later layer replaces an earlier one
		output, _ := layer.Array("output")
		shape, named := output.Shape, func(end string) bool { return strings.HasSuffix("."+layer.Name, "."+end) }
		eachPanel := len(shape) > 2 && shape[0] == given+len(q.Candidates)
		switch {
		case named("nearest") && eachPanel:
			w.Codes = chunks(argMax(chunks(output.Values, shape[len(shape)-1])), shape[1:len(shape)-1].Size())
		case named("encoder") && eachPanel && len(shape) == 3:
			w.Concepts = chunks(chunks(output.Values, shape[2]), shape[1])
			if gradient, err := layer.Array("gradient"); err == nil {
				w.Reliance = magnitudes(gradient, given)
			}
		case named("cross"):
			w.attend(layer, given)
		}
	}
	return w, err
}

func (w *workings) attend(layer *inspect.Layer, given int) {
	attention, err := layer.Array("attention")
	if err != nil {
		return
	}
	switch queries, keys := attention.Shape[2], attention.Shape[3]; {
	case strings.HasPrefix(layer.Name, "concept_encoder.") && queries == 1 && keys == given:
		w.Across = chunks(meanOfHeads(attention), keys)
	case strings.HasPrefix(layer.Name, "patch_encoder.") && attention.Shape[0] >= given:
		w.Within = chunks(chunks(meanOfHeads(attention), keys), queries)[:given]
	}
}

func chunks[T any](values []T, size int) [][]T { return slices.Collect(slices.Chunk(values, size)) }

func argMax(rows [][]float32) (indices []int) {
	for _, row := range rows {
		indices = append(indices, slices.Index(row, slices.Max(row)))
	}
	return indices
}

// meanOfHeads maps [batch, heads, queries, keys] to [batch, queries, keys].
func meanOfHeads(a inspect.Array) []float32 {
	heads, size := a.Shape[1], a.Shape[2:].Size()
	mean := make([]float32, a.Shape[0]*size)
	for i, v := range a.Values {
		mean[i/(heads*size)*size+i%size] += v / float32(heads)
	}
	return mean
}

// magnitudes maps the first panels of [panels, concepts, width] to their L1 norms, as [concepts][panels].
func magnitudes(a inspect.Array, panels int) [][]float32 {
	concepts, width := a.Shape[1], a.Shape[2]
	norms := chunks(make([]float32, concepts*panels), panels)
	for i, v := range a.Values[:panels*concepts*width] {
		norms[i/width%concepts][i/width/concepts] += max(v, -v)
	}
	return norms
}
