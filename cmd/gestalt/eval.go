package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// A suite measures the model at a path, or the embedded one if the path is empty.
type suite func(ctx context.Context, b tensor.Backend, model, data string) ([]eval.Figure, error)

var suites = map[string]suite{
	"tangram": eval.Tangram, "rect": eval.Rect,

	"reasoning": eval.Reasoning,
}

type evalCommand struct {
	Suite string   `arg:"" enum:"reasoning,tangram,rect" help:"What to measure: ${enum}."`
	Data  string   `placeholder:"DIR" help:"The dataset. The rect suite makes its own."`
	Runs  []string `placeholder:"DIR" sep:"none" help:"Run folders to measure beside the embedded model."`
	More  []string `arg:"" optional:"" name:"dir" help:"More run folders, so that --runs A B works."`

	ByConfig bool `help:"Add a figure for each configuration of a reasoning dataset."`
}

func (c *evalCommand) Run(ctx context.Context, f *flags) error {
	backend, err := f.Open()
	if err != nil {
		return err
	}
	runs := slices.Concat(c.Runs, c.More)
	for _, run := range runs { // a mistyped folder should not wait for the others to be measured
		if _, err := nn.ReadModel(run); err != nil {
			return err
		}
	}
	var rows []eval.Row
	for _, model := range append([]string{""}, runs...) {
		figures, err := suites[c.Suite](ctx, backend, model, c.Data)
		if err != nil {
			return errors.Join(err, c.report(f, rows))
		}
		figures = slices.DeleteFunc(figures, func(f eval.Figure) bool { return f.Detail && !c.ByConfig })
		rows = append(rows, eval.Row{Suite: c.Suite, Model: cmp.Or(model, "embedded"), Figures: figures})
	}
	return c.report(f, rows)
}

func (c *evalCommand) report(f *flags, rows []eval.Row) error {
	if !f.JSON && len(rows) > 0 {
		if c.Suite == "reasoning" {
			return eval.WriteGroups(os.Stdout, append(rows, eval.PublishedReasoning()...))
		}
		return eval.WriteTable(os.Stdout, rows)
	}
	for _, row := range rows {
		if err := json.NewEncoder(os.Stdout).Encode(row); err != nil {
			return err
		}
	}
	return nil
}
