package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/gestalt/gestalt/env/datasets"
)

type dataCommand struct {
	Fetch    fetchCommand    `cmd:"" help:"Download a published dataset, and verify it."`
	Generate generateCommand `cmd:"" help:"Write generated puzzles in the layout of a published dataset."`
}

type generateCommand struct {
	Set   datasets.Set `arg:"" help:"raven, iraven, ravenfair, pgm, vap, odd or svrt. The pgm and vap sets are imitations."`
	Out   string       `required:"" placeholder:"DIR" help:"A new or empty folder."`
	Count int          `short:"n" default:"1000" help:"How many problems in all; for svrt, how many pictures."`
	Seed  uint64       `default:"1" help:"The same seed gives the same bytes."`
}

func (c *generateCommand) Run(ctx context.Context, f *flags) error {
	options := datasets.Options{Set: c.Set, Count: c.Count, Seed: c.Seed}
	if c.Count > 0 && term.IsTerminal(int(os.Stderr.Fd())) {
		bar := progressbar.NewOptions(c.Count, progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		options.Progress = func() { bar.Add(1) }
	}
	if err := datasets.Generate(ctx, c.Out, options); err != nil {
		return err
	}
	return f.report(generated{c.Set, c.Set.Contents(), c.Count, c.Out})
}

// generated is the output of "data generate".
type generated struct {
	Set      datasets.Set `json:"set"`
	Contents string       `json:"contents"`
	Count    int          `json:"count"`
	Out      string       `json:"out"`
}

func (g generated) String() string { return fmt.Sprintf("%s: wrote %d %s", g.Out, g.Count, g.Contents) }
