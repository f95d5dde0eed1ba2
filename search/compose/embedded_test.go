package compose_test

import (
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

func TestTheEmbeddedComposerKnowsWordsThatNoLabelHas(t *testing.T) {
	archive, err := pretrained.Tangram("")
	if err != nil {
		t.Fatal(err)
	}
	m, err := compose.Load(archive, tensor.CPU{}, compose.Tangram)
	if err != nil {
		t.Fatal(err)
	}
	rare, common := []string{"heron", "stallion", "cottage", "trout", "sprinter"}, []string{"bird", "horse", "house", "fish", "runner"}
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
