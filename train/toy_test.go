package train_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

type toyConfig struct {
	Widths []int            `toml:"widths"`
	Adam   train.AdamConfig `toml:"adam"`
}

func (c toyConfig) Validate() error { return c.Adam.Validate() }

func toyPreset() toyConfig {
	return toyConfig{[]int{3, 4}, train.AdamConfig{Rate: 0.05, Warmup: 0.3, Cooldown: 0.3, WeightDecay: 0.1, Clip: 1}}
}

// A tally is state outside the tensors, on which the loss depends.
type tally struct{ steps byte }

func (c *tally) MarshalBinary() ([]byte, error) { return []byte{c.steps}, nil }

func (c *tally) UnmarshalBinary(data []byte) error {
	c.steps = data[0]
	return nil
}

func toyModel(s nn.Scope, c toyConfig) nn.Sequence {
	in, out := c.Widths[0], c.Widths[1]
	return nn.Sequence{nn.NewLinear(s.In("layer"), in, out).Then(tensor.Tanh), nn.NewBatchNorm(s.In("norm"), out), nn.Dropout(0.2)}
}

// toySteps is the number of steps in all the toy's stages, of which the first has 6.
const toySteps = 10

// toy returns a recipe that uses all that a checkpoint holds. It calls after at
// the end of each step, with the number done.
func toy(o train.Options, after func(done int) error) train.Recipe {
	config, state := toyPreset(), &tally{}
	s, extra := o.NewScope(), o.NewScope() // both name a weight "layer.weight"
	in, out := config.Widths[0], config.Widths[1]
	model, head := toyModel(s, config), nn.NewLinear(extra.In("layer"), out, in)
	stage := func(name string, steps int) train.Stage {
		adam := train.NewAdam(append(s.Params(), extra.Params()...), config.Adam)
		return train.Stage{Name: name, Steps: steps, Optimizers: []*train.Adam{adam}, Step: func(step *train.Step) error {
			state.steps++
			x := step.Tape.Const(reference.Random(step.Rand, 5, in))
			if err := step.Minimize("loss", nn.MSE(head.Forward(model.Forward(x)), x.Scale(float32(state.steps))), adam); err != nil {
				return err
			}
			return after(int(state.steps))
		}}
	}
	first := stage("first", 6)
	first.ValidateEvery, first.KeepBest = 2, "score"
	first.Validate = func(context.Context) (train.Metrics, error) {
		return train.Metrics{"score": map[byte]float64{2: -2, 4: -1, 6: -3}[state.steps]}, nil
	}
	return train.Recipe{
		Name: "toy", Config: config, Kind: "toy", Model: config, Params: s.Params(), Extra: extra.Params(), State: state,
		Stages: []train.Stage{first, stage("skipped", 0), stage("last", toySteps-6)},
	}
}

func carryOn(int) error { return nil }

func finish(t *testing.T, o train.Options) (model string) {
	t.Helper()
	if err := train.Run(t.Context(), o, toy(o, carryOn)); err != nil {
		t.Fatal(err)
	}
	return read(t, o.Out, nn.ModelFile)
}

func read(t *testing.T, folder, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t *testing.T, folder, name, content string) (path string) {
	t.Helper()
	path = filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
