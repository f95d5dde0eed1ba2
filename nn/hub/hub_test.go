package hub_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/hub"
	"github.com/gestalt/gestalt/nn/subword"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vit"
	"github.com/gestalt/gestalt/tensor"
)

// As in pretrained.py, which makes the checkpoints and the results.
var (
	prompts = []string{"A swan", "The café's small cats, running!"}
	labels  = []int{2, 0}
)

func images(t *autograd.Tape, side int) *autograd.Var {
	pixels := make([]float32, 2*side*side*3)
	for i := range pixels {
		pixels[i] = float32(i*i%251) / 255
	}
	return t.Input(pixels, 2, side, side, 3)
}

func fresh() (nn.Scope, *autograd.Tape) {
	return nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2))), autograd.NewTape(tensor.CPU{}, autograd.Infer)
}

func checkTokens(t *testing.T, name string, c subword.Config) {
	content, err := os.ReadFile("testdata/" + name + ".json")
	must.Succeed(t, err)
	var cases map[string][]int
	must.Succeed(t, json.Unmarshal(content, &cases))
	tokenizer := subword.New(c)
	for text, want := range cases {
		if got, _ := tokenizer.Encode(text); !slices.Equal(got, want) {
			t.Errorf("%.80q:\n got %v\nwant %v", text, got, want)
		}
	}
}

func checkBERT(t *testing.T, name string) (*text.Transformer, nn.Scope, *hub.Weights) {
	config, weights, err := hub.BERT(t.Context(), name, nil)
	must.Succeed(t, err)
	checkTokens(t, path.Base(name), config.Pretrained.Tokenizer)
	root, tape := fresh()
	model := text.NewTransformer(root.In("bert"), config)
	must.Succeed(t, weights.Load(root.In("bert")))
	file := reference.Open(t, path.Base(name))
	file.Expect("states", states(tape, model).Select(0, 1).Value())
	file.Expect("means", model.Forward(tape, prompts).Value())
	return model, root, weights
}

func states(t *autograd.Tape, model *text.Transformer) *autograd.Var {
	short, _ := model.Tokenizer.Encode(prompts[0])
	long, _ := model.Tokenizer.Encode(prompts[1])
	return model.States(t, [][]int{short, long})
}

func checkViT(t *testing.T, name string, classes int) (nn.Sequence, nn.Params) {
	config, weights, err := hub.ViT(t.Context(), name, nil)
	must.Succeed(t, err)
	root, tape := fresh()
	model, head := vit.New(root.In("vit"), config), nn.NewLinear(root.In("head"), config.Width, classes)
	must.Succeed(t, weights.Load(root.In("vit")))
	must.Succeed(t, weights.LoadHead("classifier", head))
	file, x := reference.Open(t, path.Base(name)), images(tape, config.Side)
	file.Expect("logits", head.Forward(model.Forward(x)).Value())
	file.Expect("last_patch", model.Tokens(x).Select(1, config.Patches()).Value())
	return nn.Sequence{model, head}, root.Params()
}

func TestBERTRunsAndTunesLikeTransformers(t *testing.T) {
	model, root, weights := checkBERT(t, "testdata/bert")
	pooler, head := nn.NewLinear(root.In("pooler"), 8, 8).Then(tensor.Tanh), nn.NewLinear(root.In("head"), 8, 3)
	must.Succeed(t, weights.LoadHead("pooler.dense", pooler))
	must.Succeed(t, weights.LoadHead("classifier", head))
	reference.Open(t, "bert").Replay(root.Params(), func(tape *autograd.Tape) *autograd.Var {
		return nn.CrossEntropy(head.Forward(pooler.Forward(states(tape, model).Select(1, 0))), labels)
	})
	for prompt, want := range map[string]string{"qzx": "[] <nil>", "?!": "knows no word", strings.Repeat("cat ", 127): "limit of 128 tokens"} {
		if got := fmt.Sprint(model.Check(prompt)); !strings.Contains(got, want) {
			t.Errorf("Check(%.20q) = %s, want %s", prompt, got, want)
		}
	}
}

func TestACasedBERTInTheOlderFormats(t *testing.T) { checkBERT(t, "testdata/bert-old") }

func TestViTRunsAndTunesLikeTransformers(t *testing.T) {
	model, params := checkViT(t, "testdata/vit", 3)
	reference.Open(t, "vit").Replay(params, func(tape *autograd.Tape) *autograd.Var {
		return nn.CrossEntropy(model.Forward(images(tape, 16)), labels)
	})
}

// copyOf returns a copy of a tiny checkpoint, in one file of which some text is
// replaced. If there is none to replace, the file is removed.
func copyOf(t *testing.T, checkpoint, name, before, after string) string {
	folder := t.TempDir()
	must.Succeed(t, os.CopyFS(folder, os.DirFS("testdata/"+checkpoint)))
	file := filepath.Join(folder, name)
	content, err := os.ReadFile(file)
	must.Succeed(t, err)
	if must.Succeed(t, os.Remove(file)); before != "" {
		must.Succeed(t, os.WriteFile(file, []byte(strings.Replace(string(content), before, after, 1)), 0o666))
	}
	return folder
}

func TestCLIPRunsAndTunesLikeTransformers(t *testing.T) {
	for _, folder := range []string{"testdata/clip", copyOf(t, "clip", "tokenizer.json", "", "")} {
		config, weights, err := hub.CLIP(t.Context(), folder, nil)
		must.Succeed(t, err)
		checkTokens(t, "clip", config.Text.Pretrained.Tokenizer)
		root, tape := fresh()
		clip.New(root, config)
		must.Succeed(t, weights.Load(root))

		// One of our own files holds all of it, the tokenizer too.
		archive, err := nn.NewModelArchive(clip.Kind, config, root.Params())
		must.Succeed(t, err)
		model, params, err := nn.Load(archive, tensor.CPU{}, clip.Kind, clip.New)
		must.Succeed(t, err)

		file := reference.Open(t, "clip")
		file.Expect("images", model.Images(images(tape, 16)).Value())
		file.Expect("texts", model.Texts(tape, prompts).Value())
		grey := images(tape, 16).Narrow(3, 0, 1)
		reference.Close(t, "grey", model.Images(grey).Value(), model.Images(autograd.Concat(3, grey, grey, grey)).Value(), 1e-6)
		file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
			return model.Contrastive(model.Images(images(tape, 16)), model.Texts(tape, prompts))
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ checkpoint, file, before, after, want string }{
		{"bert", "config.json", "", "", "config.json"},
		{"bert", "config.json", "{", "", "config.json: invalid character"},
		{"bert", "config.json", `"bert"`, `"roberta"`, `model_type is "roberta", want "bert"`},
		{"bert", "config.json", `"gelu"`, `"swish"`, `hidden_act is "swish"`},
		{"bert", "config.json", "{", `{"position_embedding_type": "relative_key",`, "want absolute"},
		{"bert", "config.json", `"hidden_size": 8`, `"hidden_size": 8192`, "calls for at least"},
		{"bert", "config.json", `"intermediate_size": 12`, `"intermediate_size": 10`, "intermediate.dense.weight has shape [12 8]"},
		{"bert", "config.json", `"num_attention_heads": 2`, `"num_attention_heads": 3`, "does not divide"},
		{"bert", "model.safetensors", "", "", "model.safetensors"},
		{"bert", "model.safetensors", "{", "", "truncated"},
		{"bert", "model.safetensors", "word_embeddings", "wood_embeddings", "no tensor embeddings.word_embeddings.weight"},
		{"bert", "tokenizer.json", "", "", "found no tokenizer.json"},
		{"bert", "tokenizer_config.json", "BertTokenizer", "BertJapaneseTokenizer", "its tokenizer is BertJapaneseTokenizer"},
		{"bert-old", "vocab.txt", "[CLS]", "<s>", "has no [CLS]"},
		{"bert-old", "vocab.txt", "swan", "one\ntoo\nmany", "the number of token vectors"},
		{"bert-old", "pytorch_model.bin", "PK\x05\x06", "", "truncated"},
	} {
		config, weights, err := hub.BERT(t.Context(), copyOf(t, c.checkpoint, c.file, c.before, c.after), nil)
		if err == nil {
			root, _ := fresh()
			text.NewTransformer(root, config)
			err = weights.Load(root)
		}
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
