package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/gestalt/gestalt/env/kilogram"
)

type fetchCommand struct {
	Set    string `arg:"" enum:"kilogram" help:"The dataset: ${enum}."`
	Out    string `placeholder:"DIR" help:"A new or empty folder (default: the dataset's name)."`
	Mirror string `placeholder:"URL" help:"A server of the files at URL/COMMIT/PATH (default: GitHub)."`
}

func (c *fetchCommand) Run(ctx context.Context, f *flags) error {
	fmt.Fprintln(os.Stderr, kilogram.Terms)
	out := cmp.Or(c.Out, c.Set)
	if err := kilogram.Fetch(ctx, cmp.Or(c.Mirror, kilogram.Origin), out); err != nil {
		return err
	}
	return f.report(fetched{c.Set, out})
}

// fetched is the output of "data fetch".
type fetched struct {
	Set string `json:"set"`
	Out string `json:"out"`
}

func (f fetched) String() string { return f.Out + ": downloaded and verified" }
