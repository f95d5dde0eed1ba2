package gag

import (
	"cmp"
	"context"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/train"
)

const (
	wordsPerStep = 256

	// A label word's vector is only as good as the labels that taught it. At these
	// numbers of uses it is half its own meaning, and half trusted in other words'.
	usesForOwn, usesForOthers = 3, 10
)

// A lexicographer fills a thesaurus. It reads each word that the teacher knows
// as a blend of the label words nearest to it in meaning.
type lexicographer struct {
	teacher
	labelWords text.Vocabulary
	uses       []float32 // of each label word, in the training split

	tape           *autograd.Tape
	centre, labels *autograd.Var // the label words' mean meaning, and each one's direction from it
}

// vocabularyStage has no steps unless there is a teacher.
func (c *critic) vocabularyStage(model *text.Transformer) train.Stage {
	if model == nil {
		return train.Stage{Name: "vocabulary"}
	}
	known, thesaurus := c.model.Text.Vocabulary, c.model.Text.Thesaurus
	l := &lexicographer{teacher: newTeacher(model), labelWords: known, uses: make([]float32, len(known))}
	for _, prompt := range c.task.prompts() {
		for _, word := range text.ContentWords(prompt) {
			token, _ := known.Token(word)
			l.uses[token-1]++
		}
	}
	batches := slices.Collect(slices.Chunk(text.NewVocabulary(slices.Concat(l.words(), known)), wordsPerStep))
	return train.Stage{
		Name: "vocabulary", Steps: len(batches),
		Start: func(context.Context) error {
			l.tape = autograd.NewTape(c.options.Device(), autograd.Infer)
			meanings := l.meanings(l.tape, known)
			l.centre = meanings.Mean(0)
			l.labels = nn.Unit(meanings.Sub(l.centre))
			return nil
		},
		Step: func(s *train.Step) error {
			var cosines []float32 // [words, label words]
			s.Tape.NoGrad(func() {
				directions := nn.Unit(l.meanings(s.Tape, batches[s.Index]).Sub(s.Tape.Const(l.centre.Value())))
				cosines = directions.MatMul(s.Tape.Const(l.labels.Value()).T()).Floats()
			})
			for i, word := range batches[s.Index] {
				thesaurus.Add(word, l.senses(word, cosines[i*len(known):][:len(known)]))
			}
			return nil
		},
		Validate: c.validate,
	}
}

// senses blends a word from label words, given its cosine with each.
func (l *lexicographer) senses(word string, cosines []float32) []text.Sense {
	own, isLabel := l.labelWords.Token(word)
	room, borrowed := text.MaxSenses, float32(1)
	if isLabel {
		room, borrowed = room-1, usesForOwn/(l.uses[own-1]+usesForOwn)
	}
	var senses []text.Sense // the strongest so far, in order
	for i, cosine := range cosines {
		share := cosine * cosine * cosine * cosine * l.uses[i] / (l.uses[i] + usesForOthers)
		if cosine > 0 && !(isLabel && i == own-1) && (len(senses) < room || share > senses[room-1].Share) {
			senses = append(senses[:min(len(senses), room-1)], text.Sense{Token: i + 1, Share: share})
			slices.SortStableFunc(senses, func(a, b text.Sense) int { return cmp.Compare(b.Share, a.Share) })
		}
	}
	var total float32
	for _, sense := range senses {
		total += sense.Share
	}
	for i := range senses {
		senses[i].Share *= borrowed / max(total, 1e-30)
	}
	if isLabel {
		senses = append(senses, text.Sense{Token: own, Share: 1 - borrowed})
	}
	return senses
}
