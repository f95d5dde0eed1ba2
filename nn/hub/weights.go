package hub

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gestalt/gestalt/internal/finite"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// Weights are a checkpoint's tensors, under transformers' names and in PyTorch's layouts.
type Weights struct {
	archive *nn.Archive
	name    string
	family  string
	names   []renaming
}

// Load overwrites the weights of the model that was built in a scope from the
// checkpoint's configuration. The scope must hold nothing else. What the
// checkpoint has besides, such as the head that it was pretrained with, is ignored.
func (w *Weights) Load(s nn.Scope) error {
	for _, p := range s.Params() {
		ours := strings.TrimPrefix(strings.TrimPrefix(p.Name, s.Path()), ".")
		if ours == "threshold" { // the reward model's own, which CLIP lacks
			continue
		}
		if err := w.fill(p, w.rename(ours)); err != nil {
			return err
		}
	}
	return nil
}

// LoadHead overwrites a layer with one that the checkpoint has on top of its
// model, such as "classifier" or "pooler.dense".
func (w *Weights) LoadHead(name string, head *nn.Linear) error {
	if err := w.fill(head.Weight, name+".weight"); err != nil || head.Bias == nil {
		return err
	}
	return w.fill(head.Bias, name+".bias")
}

func (w *Weights) fill(p *nn.Param, name string) error {
	// A model with a head keeps the rest under its family's name, and the first BERTs name their norms in Greek.
	greek := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta").Replace(name)
	for _, name := range []string{name, greek, w.family + "." + name, w.family + "." + greek} {
		if shape := w.archive.Shape(name); shape != nil {
			values, err := w.archive.Floats(name, shape)
			if err != nil {
				return err
			}
			if !finite.All(values) {
				return fmt.Errorf("%s: tensor %s holds NaN or infinity", w.name, name)
			}
			stored := arrange(name, tensor.FromFloats(tensor.CPU{}, values, shape...), p.Value.Rank())
			if !stored.Shape().Equal(p.Value.Shape()) {
				return fmt.Errorf("%s: tensor %s has shape %v, which does not fit %s %v", w.name, name, shape, p.Name, p.Value.Shape())
			}
			p.Value.SetFloats(stored.Floats())
			return nil
		}
	}
	return fmt.Errorf("%s: no tensor %s", w.name, name)
}

// arrange views one of PyTorch's tensors in our layout, which has the given rank.
func arrange(name string, t *tensor.Tensor, rank int) *tensor.Tensor {
	switch {
	case t.Rank() == 4: // filters [out, in, y, x]
		return t.Permute(2, 3, 1, 0)
	case t.Rank() == 3 && t.Shape()[0] == 1: // vectors [1, tokens, width]
		return t.Reshape(t.Shape()[1:]...)
	case t.Rank() == 1 && rank == 2: // one vector
		return t.Reshape(1, t.Size())
	case t.Rank() == 2 && !strings.Contains(name, "embeddings."): // a linear layer [out, in]
		return t.Permute(1, 0)
	}
	return t
}

// A renaming replaces a pattern in one of our names. They are applied in turn.
type renaming struct{ ours, theirs string }

func (w *Weights) rename(name string) string {
	for _, r := range w.names {
		name = regexp.MustCompile(r.ours).ReplaceAllString(name, r.theirs)
	}
	return name
}

var bertNames = []renaming{
	{`^words`, "embeddings.word_embeddings"}, {`^positions`, "embeddings.position_embeddings.weight"},
	{`^segments`, "embeddings.token_type_embeddings.weight"}, {`^norm`, "embeddings.LayerNorm"}, {`blocks`, "layer"},
	{`attn\.q`, "attention.self.query"}, {`attn\.k`, "attention.self.key"}, {`attn\.v`, "attention.self.value"},
	{`attn\.out`, "attention.output.dense"}, {`attn_norm`, "attention.output.LayerNorm"},
	{`mlp\.up`, "intermediate.dense"}, {`mlp\.down`, "output.dense"}, {`mlp_norm`, "output.LayerNorm"},
}

var vitNames = []renaming{
	{`^stem`, "embeddings.patch_embeddings.projection"}, {`^class`, "embeddings.cls_token"},
	{`^positions`, "embeddings.position_embeddings"}, {`^norm`, "layernorm"}, {`blocks`, "layer"},
	{`attn\.q`, "attention.attention.query"}, {`attn\.k`, "attention.attention.key"}, {`attn\.v`, "attention.attention.value"},
	{`attn\.out`, "attention.output.dense"}, {`attn_norm`, "layernorm_before"},
	{`mlp\.up`, "intermediate.dense"}, {`mlp\.down`, "output.dense"}, {`mlp_norm`, "layernorm_after"},
}

var clipNames = []renaming{
	{`^image\.stem_norm`, "image.pre_layrnorm"}, // spelled so in transformers
	{`^image\.stem`, "image.embeddings.patch_embedding"}, {`^image\.class`, "image.embeddings.class_embedding"},
	{`^image\.norm`, "image.post_layernorm"}, {`^text\.norm`, "text.final_layer_norm"},
	{`words`, "embeddings.token_embedding"}, {`positions`, "embeddings.position_embedding.weight"}, {`blocks`, "layers"},
	{`attn\.(q|k|v|out)`, "self_attn.${1}_proj"}, {`attn_norm`, "layer_norm1"},
	{`mlp\.up`, "mlp.fc1"}, {`mlp\.down`, "mlp.fc2"}, {`mlp_norm`, "layer_norm2"},
	{`^image\.`, "vision_model."}, {`^text\.`, "text_model."}, {`^image_projection`, "visual_projection"},
}
