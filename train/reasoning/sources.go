package reasoning

import (
	"cmp"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/oddone"
	"github.com/gestalt/gestalt/env/pgm"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/env/svrt"
	"github.com/gestalt/gestalt/nn"
)

// A panel is a generator's description of one, or a picture from a file.
type panel = puzzle.Drawable

type picture struct{ *image.Gray }

func (p picture) Image() *image.Gray { return p.Gray }

// A scene is an SVRT picture that knows its problem and class. It is laid out
// only when drawn, so a rank spends nothing on the others' scenes.
type scene struct {
	problem, class int
	seed           uint64
}

func (s scene) Image() *image.Gray {
	return svrt.NewScene(rand.New(rand.NewPCG(s.seed, 0)), s.problem, s.class).Image()
}

// A lesson is a solved puzzle in reading order, and then some wrong last panels.
// An odd-one-out puzzle has only its figures.
type lesson struct {
	panels    []panel
	positions int
	odd       int
}

const wrongAnswers = 3

func newLesson[P panel](rng *rand.Rand, context, candidates []P, answer, wrong int) lesson {
	panels := example(rng, context, candidates, answer)
	return lesson{panels: described(panels[:len(context)+1+wrong]), positions: len(context) + 1}
}

func described[P panel](symbols []P) []panel {
	panels := make([]panel, len(symbols))
	for i, symbol := range symbols {
		panels[i] = symbol
	}
	return panels
}

// A source makes one kind of puzzle.
type source struct {
	name string
	task puzzle.Task
	// lesson draws a puzzle. If their sizes vary, it has so many figures.
	lesson func(rng *rand.Rand, figures int) (lesson, error)
	// single draws one panel, if there is a better way than to take it from a lesson.
	single func(rng *rand.Rand) panel
	byRows bool // no rule runs down the columns
}

// The grids have the most to see, so they are shown most.
var panelConfigs = []raven.Config{raven.Center, raven.LeftRight, raven.UpDown, raven.OutInCenter,
	raven.Grid2x2, raven.Grid2x2, raven.Grid3x3, raven.Grid3x3, raven.Grid3x3, raven.OutInGrid, raven.OutInGrid, raven.OutInGrid}

// figureCounts makes G1-set's four or five the usual size of an odd-one-out puzzle.
var figureCounts = []int{3, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 6, 7, 8, 9}

func pick[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }

// generators are in the order of a mix's fields.
var generators = []source{
	ravenSource("raven", raven.Contrastive, wrongAnswers),
	ravenSource("near_misses", raven.NearMisses, puzzle.MatrixCandidates-1),
	{name: "pgm", task: puzzle.RPM, lesson: func(rng *rand.Rand, _ int) (lesson, error) {
		p := pgm.Matrix(rng)
		return newLesson(rng, p.Context, p.Candidates, p.Answer, wrongAnswers), nil
	}},
	{name: "vap", task: puzzle.Analogy, lesson: func(rng *rand.Rand, _ int) (lesson, error) {
		p := pgm.Analogy(rng, pick(rng, []pgm.Scheme{pgm.Normal, pgm.Contrasting}))
		return newLesson(rng, p.Context, p.Candidates, p.Answer, wrongAnswers), nil
	}},
	{name: "odd", task: puzzle.OddOneOut, lesson: func(rng *rand.Rand, figures int) (lesson, error) {
		p := oddone.Generate(rng, figures)
		return lesson{described(p.Figures), figures, p.Answer}, nil
	}},
	{name: "svrt", task: puzzle.SVRT, lesson: func(rng *rand.Rand, _ int) (lesson, error) {
		problem, class := 1+rng.IntN(svrt.NumProblems), rng.IntN(2)
		l := lesson{positions: puzzle.SVRTContext + 1}
		for range l.positions {
			l.panels = append(l.panels, scene{problem, class, rng.Uint64()})
		}
		for range wrongAnswers {
			l.panels = append(l.panels, scene{problem, 1 - class, rng.Uint64()})
		}
		return l, nil
	}, single: func(rng *rand.Rand) panel { return scene{1 + rng.IntN(svrt.NumProblems), rng.IntN(2), rng.Uint64()} }},
	{name: "shrunk", task: puzzle.RPM, byRows: true, lesson: shrunkLesson},
}

func ravenSource(name string, scheme raven.Scheme, wrong int) source {
	return source{name: name, task: puzzle.RPM, byRows: true, lesson: func(rng *rand.Rand, _ int) (lesson, error) {
		p := raven.Generate(rng, raven.Config(rng.IntN(int(raven.NumConfigs))), scheme)
		return newLesson(rng, p.Context[:], p.Candidates, p.Answer, wrong), nil
	}, single: func(rng *rand.Rand) panel {
		p := raven.Generate(rng, pick(rng, panelConfigs), raven.RAVENFair)
		return pick(rng, append(p.Candidates[:3], p.Context[:]...))
	}}
}

// stored is the source of a run that has files.
func (d *data) stored() source {
	return source{name: "files", task: puzzle.RPM, lesson: func(rng *rand.Rand, _ int) (lesson, error) {
		p, err := d.files.Load(rng.IntN(len(d.files.Files)))
		if err != nil {
			return lesson{}, err
		}
		var pictures []picture
		for _, panel := range p.Panels() {
			pictures = append(pictures, picture{panel})
		}
		return newLesson(rng, pictures[:len(p.Context)], pictures[len(p.Context):], p.Answer, len(p.Candidates)-1), nil
	}}
}

// A mix says how a batch is shared among the generators.
type mix struct {
	RAVEN      float64 `toml:"raven"`
	NearMisses float64 `toml:"near_misses"` // RAVEN with seven wrong answers
	PGM        float64 `toml:"pgm"`
	VAP        float64 `toml:"vap"`
	Odd        float64 `toml:"odd"`
	SVRT       float64 `toml:"svrt"`
	Shrunk     float64 `toml:"shrunk"` // near misses of one shape, scaled down; it has no labels
}

func (m mix) shares() []float64 {
	return []float64{m.RAVEN, m.NearMisses, m.PGM, m.VAP, m.Odd, m.SVRT, m.Shrunk}
}

// Validate implements [nn.Config].
func (m mix) Validate() (err error) {
	for i, share := range m.shares() {
		err = cmp.Or(err, nn.Within(generators[i].name, share, 0, 1e6))
	}
	if err == nil && slices.Max(m.shares()) == 0 {
		return errors.New("every share is 0")
	}
	return err
}

// A portion is one source's part of every batch.
type portion struct {
	source
	count int
}

// portions divides a batch, and rounds each share up. Files take the whole of it.
func (d *data) portions(m mix, batch int) (portions []portion) {
	if d.painter == nil {
		return []portion{{d.stored(), batch}}
	}
	total := m.RAVEN + m.NearMisses + m.PGM + m.VAP + m.Odd + m.SVRT + m.Shrunk
	for i, share := range m.shares() {
		if share > 0 {
			portions = append(portions, portion{generators[i], int(math.Ceil(share * float64(batch) / total))})
		}
	}
	return portions
}
