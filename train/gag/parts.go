package gag

import (
	"slices"
	"strings"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/train"
)

// partLists returns, for each person, the words that they gave a figure's parts: "body head tail".
func partLists(labels []kilogram.Label) (lists []string) {
	for _, label := range labels {
		lists = append(lists, strings.Join(text.NewVocabulary(label.Parts[:]), " "))
	}
	return lists
}

// An anatomist embeds lists of parts beside the labels, which teaches the image
// tower that an "owl" and a "plane" both have wings. It is only for training, so
// that a part's name does not colour that word in a prompt.
type anatomist struct {
	words      text.Encoder
	projection *nn.Linear
}

func newAnatomist(s nn.Scope, examples []example, width int) *anatomist {
	var lists []string
	for _, e := range examples {
		lists = append(lists, e.parts...)
	}
	bag := text.Config{Vocabulary: text.NewVocabulary(lists), TransformerConfig: nn.TransformerConfig{Width: 64}}
	return &anatomist{text.New(s.In("words"), bag), nn.NewLinear(s.In("projection"), bag.Width, width)}
}

// parts is [critic.labels] for lists of parts.
func (c *critic) parts(s *train.Step, examples []example) *autograd.Var {
	var lists []string
	for _, e := range slices.Repeat(examples, c.config.Parts) {
		lists = append(lists, c.label(e.parts, s.Rand))
	}
	return s.Tape.InShares(len(lists), func(first, count int) *autograd.Var {
		return nn.Unit(c.anatomist.projection.Forward(c.anatomist.words.Forward(s.Tape, lists[first:][:count])))
	})
}
