package gag

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	compare "github.com/gestalt/gestalt/eval/methods"
	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

const checkpoints = "../../nn/hub/testdata/"

func configure(t *testing.T, o train.Options, config string) train.Options {
	o.ConfigFile = filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(o.ConfigFile, []byte(config), 0o666); err != nil {
		t.Fatal(err)
	}
	return o
}

func archive(t *testing.T, path string) *nn.Archive {
	a, err := nn.ReadModel(path)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func composer(t *testing.T, folder string) *compose.Model {
	m, err := compose.Load(archive(t, folder), tensor.CPU{}, compose.Tangram)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestSensesFavourNearAndWellUsedWords(t *testing.T) {
	l := lexicographer{labelWords: text.Vocabulary{"bird", "car", "crane", "swan"}, uses: []float32{30, 90, 10, 3}}
	for word, want := range map[string][]text.Sense{
		"heron": {{Token: 1, Share: 0.6}, {Token: 3, Share: 0.4}},
		"swan":  {{Token: 1, Share: 0.3}, {Token: 3, Share: 0.2}, {Token: 4, Share: 0.5}},
	} {
		if diff := cmp.Diff(want, l.senses(word, []float32{0.5, -0.9, 0.5, 0}), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Errorf("%s: %s", word, diff)
		}
	}
}

// The tiny teacher has the same vector for "heron", which no label has, as for "swan".
func TestTheVocabularyStageTeachesNewWordsAndResumes(t *testing.T) {
	defer func(all string) { things = all }(things)
	things = "bird: toucan" // so that a heron is read alone
	data, config := kilogramtest.Folder(t), fmt.Sprintf("pretrained.teacher = '%sbert'\n%s", checkpoints, read(t, "testdata", "small.toml"))
	whole, broken := configure(t, small(t, data), config), configure(t, small(t, data), config)
	ctx, cancel := context.WithCancel(t.Context())
	broken.Resume, broken.Progress = true, interrupter{"imitation 100/150 validation", cancel}
	if err := Tangram(ctx, broken); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if err := errors.Join(Tangram(t.Context(), whole), Tangram(t.Context(), broken)); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(read(t, whole.Out, nn.ModelFile), read(t, broken.Out, nn.ModelFile)) {
		t.Error("resuming changed the model")
	}

	m := composer(t, whole.Out)
	swan, _ := m.Reward.Text.Vocabulary.Token("swan")
	if senses := m.Reward.Text.Senses("herons"); len(senses) == 0 || senses[0].Token != swan {
		t.Errorf("herons are read as %v, want mostly token %d", senses, swan)
	}
	for prompt, usable := range map[string]bool{"a heron": true, "toucan": true, "qzx": false, "the ?!": false} {
		if _, err := m.Compose(t.Context(), prompt, 1, rand.New(rand.NewPCG(1, 2))); (err == nil) != usable {
			t.Errorf("%q: %v", prompt, err)
		}
	}
}

func TestThePaperPresetTunesCLIPAndViTAndKeepsBERT(t *testing.T) {
	o := small(t, kilogramtest.Folder(t))
	o.Preset = "paper"
	o = configure(t, o, fmt.Sprintf(`
		pretrained = {clip = '%[1]sclip', vit = '%[1]svit', bert = '%[1]sbert'}
		model = {attempts = 1, search.simulations = 2, policy.fusion = {layers = 1, heads = 2, hidden = 8}}
		contrastive = {steps = 3, batch = 4}
		imitation = {steps = 3, batch = 4}
		[self_play]
		rounds = 1
		games = 2
		validation = 2
		search.simulations = 2
		policy = {steps = 1, batch = 4}
		reward = {steps = 1, batch = 2}`, checkpoints))
	if err := Tangram(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	trained := archive(t, o.Out)
	for _, c := range []struct {
		ours, checkpoint, theirs string
		tuned                    bool
	}{
		{"reward.image.norm.bias", "clip", "vision_model.post_layernorm.bias", true},
		{"reward.text.norm.bias", "clip", "text_model.final_layer_norm.bias", true},
		{"policy.board.norm.bias", "vit", "vit.layernorm.bias", true},
		{"policy.text.words.weight", "bert", "bert.embeddings.word_embeddings.weight", false},
	} {
		after, _ := trained.Floats(c.ours, trained.Shape(c.ours))
		before, err := archive(t, checkpoints+c.checkpoint).Floats(c.theirs, trained.Shape(c.ours))
		near := slices.EqualFunc(before, after, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 })
		if err != nil || !near || slices.Equal(before, after) == c.tuned {
			t.Errorf("%s went from %.4v to %.4v (%v)", c.ours, before[:min(8, len(before))], after[:min(8, len(after))], err)
		}
	}
	if got := measure(t, o.Out, o.Data, "search", compare.Options{Limit: 3, Gumbels: []float64{1}}); got["search, one game, g = 1: valid"] != 100 {
		t.Errorf("got %v; want a model that stands alone and makes valid figures", got)
	}
}
