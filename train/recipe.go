// Package train has the optimiser, and the one loop that every recipe runs on.
//
// A [Recipe] supplies a model and its stages, and each [Stage] a function that
// takes one step. [Run] does the rest: progress, metrics, validation,
// checkpoints and resumption. Package runs reads the folder that it writes, and
// the other subpackages are the recipes of cmd/train.
package train

import (
	"context"
	"encoding"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train/runs"
)

// Options are the choices that every recipe offers. Only Out is required.
type Options struct {
	Preset     string // "tiny", "default" (also if empty) or "paper"
	Method     string // a variant of the recipe; empty for its usual one
	ConfigFile string // TOML that overrides some of the preset
	Data       string // a folder; what it holds depends on the recipe
	Out        string // the run folder
	Seed       uint64

	Resume          bool
	CheckpointEvery time.Duration  // 0 saves only between stages
	Backend         tensor.Backend // nil for the CPU
	Progress        io.Writer      // nil for silence
	Team            Team           // nil for one process
}

// Device returns the backend to train on.
func (o Options) Device() tensor.Backend {
	if o.Backend == nil {
		return tensor.CPU{}
	}
	return o.Backend
}

// Rand returns a random stream that depends only on the seed, a purpose and an index.
// Each step draws its own, so a checkpoint has no generator to save.
func (o Options) Rand(purpose string, index int) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	mixer := rand.NewPCG(o.Seed, hash.Sum64()+uint64(index))
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}

// NewScope returns the root of a fresh model.
func (o Options) NewScope() nn.Scope { return nn.NewScope(o.Device(), o.Rand("weights", 0)) }

// A Recipe says how to make a model.
type Recipe struct {
	Name   string
	Method string    // from [Options.ChooseMethod]
	Config nn.Config // from [Configure]

	// The model file holds these; see [nn.NewModelArchive].
	Kind   string
	Model  nn.Config
	Params nn.Params

	// A resumed run matches an undisturbed one only if checkpoints hold all that
	// steps change. They hold Params, the stage's optimisers, and these.
	Extra nn.Params // weights needed only for training
	State State     // such as a replay buffer; may be nil

	Stages []Stage
}

// weights lists all that a checkpoint holds.
func (r Recipe) weights() nn.Params { return slices.Concat(r.Params, r.Extra) }

func (r Recipe) requireSavedWeights() {
	for _, stage := range r.Stages {
		for _, optimizer := range stage.Optimizers {
			for _, slot := range optimizer.slots {
				if !slices.Contains(r.Params, slot.Param) && !slices.Contains(r.Extra, slot.Param) {
					panic("train: stage " + stage.Name + " trains " + slot.Name + ", which is in neither Params nor Extra")
				}
			}
		}
	}
}

// State is whatever a recipe remembers between steps, besides tensors.
type State interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// A Stage is a run of like steps. All but Name, Steps and Step are optional, and
// a stage of no steps is skipped. An optimiser belongs to one stage.
type Stage struct {
	Name       string
	Steps      int
	Optimizers []*Adam
	Step       func(*Step) error

	// Start runs before the first step, and again on resuming. It may derive
	// things from earlier stages, but must change nothing that checkpoints hold.
	Start func(context.Context) error

	// Validate runs every ValidateEvery steps, if that is set, and after the last.
	Validate      func(context.Context) (Metrics, error)
	ValidateEvery int
	// KeepBest names a validation metric. The stage ends with the weights at which it was highest.
	KeepBest string

	// Finish runs last, and may write pictures to the run folder. In a [Team] it runs on rank 0 alone.
	Finish func(ctx context.Context, folder string) error
}

// Metrics are named measurements.
type Metrics = runs.Metrics
