// Train makes models. Run "train --help" for its flags.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/alecthomas/kong"

	"github.com/gestalt/gestalt/internal/cli"
	"github.com/gestalt/gestalt/internal/device"
	"github.com/gestalt/gestalt/internal/mpi"
	"github.com/gestalt/gestalt/train"
	"github.com/gestalt/gestalt/train/gag"
	"github.com/gestalt/gestalt/train/reasoning"
)

const description = `Train a model.

Examples:

  train ucgs --preset tiny --out runs/first
  train tangram --data kilogram --out runs/tangram --resume
  mpirun -n 8 train ucgs --out runs/wide`

var recipes = map[string]func(context.Context, train.Options) error{
	"clip": gag.Clip, "tangram": gag.Tangram, "rect": gag.Rect,

	"ucgs": reasoning.UCGS, "vqvae": reasoning.VQVAE,
}

type flags struct {
	Recipe string `arg:"" enum:"tangram,rect,ucgs,clip,vqvae" help:"What to train: ${enum}."`

	Preset          string        `enum:"tiny,default,paper" default:"default" help:"Sizes and budget: ${enum}."`
	Method          string        `help:"A variant of the recipe."`
	Data            string        `placeholder:"DIR" help:"Training data. Only tangram and clip need it."`
	Out             string        `placeholder:"DIR" help:"The run folder (default: runs/RECIPE)."`
	Config          string        `placeholder:"FILE.toml" help:"Settings that override the preset; see config.toml in any run folder."`
	Seed            uint64        `default:"1" help:"Seed of all randomness."`
	Resume          bool          `help:"Continue the run in the folder, if it holds one."`
	CheckpointEvery time.Duration `default:"1m" placeholder:"DURATION" help:"Time between checkpoints (default: ${default})."`
	device.Flags
	Version kong.VersionFlag `help:"Print the version."`
}

// Run trains alone or, under mpirun, as one rank of a team.
func (f *flags) Run(ctx context.Context) error {
	world, err := mpi.Join()
	if err != nil {
		return err
	} else if world == nil {
		return f.train(ctx, nil, f.Progress())
	}
	progress := f.Progress()
	if world.Rank() > 0 {
		progress = io.Discard
		f.Silence()
	}
	if err = f.train(ctx, world, progress); err == nil {
		world.Leave()
	} else if world.Rank() > 0 {
		time.Sleep(3 * time.Second) // rank 0 has most likely met the same error: let it report that once, and end the job
		err = fmt.Errorf("rank %d: %w", world.Rank(), err)
	}
	return err
}

func (f *flags) train(ctx context.Context, team train.Team, progress io.Writer) error {
	backend, err := f.Open()
	if err != nil {
		return err
	}
	if f.Out == "" {
		f.Out = filepath.Join("runs", f.Recipe)
	}
	err = recipes[f.Recipe](ctx, train.Options{
		Preset: f.Preset, Method: f.Method, ConfigFile: f.Config, Data: f.Data, Out: f.Out, Seed: f.Seed,
		Resume: f.Resume, CheckpointEvery: f.CheckpointEvery, Backend: backend, Progress: progress, Team: team,
	})
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; add --resume to continue")
	}
	return err
}

func main() {
	// The heap is nearly all tensors, which cost nothing to collect around. At the
	// usual setting, the small garbage of each step would pile up to match them.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
	}
	cli.Main("train", description, &flags{})
}
