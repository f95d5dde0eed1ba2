package compose_test

import (
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

func embedded() *compose.Model {
	return must.Have(compose.Load(must.Have(pretrained.Tangram("")), tensor.CPU{}, compose.Tangram))
}

func TestTheEmbeddedComposerKnowsWordsThatNoLabelHas(t *testing.T) {
	m := embedded()
	rare, common := []string{"heron", "stallion", "cottage", "trout", "sprinter", "oak"}, []string{"bird", "horse", "house", "fish", "runner", "tree"}
	tape := autograd.NewTape(tensor.CPU{}, autograd.Infer)
	for i, nearest := range m.Reward.Texts(tape, rare).MatMul(m.Reward.Texts(tape, common).T()).ArgMax().Ints() {
		if _, labelled := m.Reward.Text.Vocabulary.Token(rare[i]); labelled || nearest != i {
			t.Errorf("%s is most like %s; a label has it: %v", rare[i], common[nearest], labelled)
		}
	}
	for _, prompt := range []string{"asdfgh qwerty", "?!…", "🦢", "天鹅"} {
		if _, err := m.Reward.Prompt.Check(prompt); err == nil {
			t.Errorf("%q counts as understood", prompt)
		}
	}
}

func TestTheEmbeddedComposersFiguresAreNewDifferentAndApt(t *testing.T) {
	figures := must.Have(embedded().Compose(t.Context(), "giraffe", 2, seeded(1)))
	for _, f := range figures {
		if alike := f.Final.(*tangram.State).Alike(f.Draft.Final.(*tangram.State)); alike > 5 || env.Resembles(f.Final, f.Draft.Final) || f.Score < 0.6 {
			t.Errorf("a figure scores %v, and has %d pieces as its draft has them", f.Score, alike)
		}
	}
	if env.Resembles(figures[0].Final, figures[1].Final) {
		t.Error("the two figures are alike")
	}
}
