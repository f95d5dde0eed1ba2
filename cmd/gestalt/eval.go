package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"

	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/eval/methods"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/inception"
	"github.com/gestalt/gestalt/tensor"
)

type evalCommand struct {
	Suite string   `arg:"" enum:"reasoning,tangram,rect" help:"What to measure: ${enum}."`
	Data  string   `placeholder:"DIR" help:"The dataset. The rect suite makes its own."`
	Runs  []string `placeholder:"DIR" sep:"none" help:"Run folders to measure beside the embedded model."`
	More  []string `arg:"" optional:"" name:"dir" help:"More run folders, so that --runs A B works."`

	ByConfig bool `help:"Add a figure for each configuration of a reasoning dataset."`

	Composition compositionFlags `embed:"" group:"Flags of tangram and rect:"`
}

type compositionFlags struct {
	All         bool      `help:"Report every setting, not only the best on the development split."`
	Only        string    `placeholder:"REGEXP" help:"Measure only the rows whose names match."`
	Limit       int       `placeholder:"N" help:"Use only the first N cases of each set."`
	Temperature []float64 `placeholder:"T" help:"Temperatures to try for a policy (default: 1,0.5,0)."`
	Gumbel      []float64 `placeholder:"G" help:"Scales of noise to try for search (default: 1,0.5,0)."`
	Guidance    []float64 `placeholder:"B" help:"Scales of guidance to try for diffusion (default: 0.1,1,10)."`
	Judge       string    `placeholder:"DIR" help:"A run of 'train clip' to grade tangrams, in place of the embedded judge."`
	Inception   string    `placeholder:"NAME" help:"InceptionV3 for FID: a folder, a hub name, or 'none' (default: torchvision's, from the hub)."`
}

func (c *evalCommand) Run(ctx context.Context, f *flags) error {
	if c.Suite == "reasoning" && !reflect.ValueOf(c.Composition).IsZero() {
		return errors.New("the reasoning suite takes none of the flags of tangram and rect, such as --limit and --only")
	}
	if c.Suite != "reasoning" && c.ByConfig {
		return errors.New("only the reasoning suite takes --by-config")
	}
	backend, err := f.Open()
	if err != nil {
		return err
	}
	c.Runs = slices.Concat(c.Runs, c.More)
	var rows []eval.Row
	title := "Percentages and FID"
	switch o := (methods.Options{Data: c.Data, Runs: c.Runs, Backend: backend, Progress: f.Progress()}); c.Suite {
	case "tangram":
		rows, err = c.Composition.compare(ctx, methods.Tangram, o)
	case "rect":
		rows, err = c.Composition.compare(ctx, methods.Rect, o)
		title = "Problems packed, %"
	default:
		if rows, err = c.reasoning(ctx, backend, o.Progress); len(rows) > 0 && !f.JSON {
			rows, title = append(rows, eval.PublishedReasoning()...), "Accuracy, %"
		}
	}
	if !f.JSON && len(rows) > 0 {
		return errors.Join(err, eval.WriteGroups(os.Stdout, title, rows))
	}
	for _, row := range rows {
		if failure := json.NewEncoder(os.Stdout).Encode(row); failure != nil {
			return failure
		}
	}
	return err
}

func (c *evalCommand) reasoning(ctx context.Context, backend tensor.Backend, progress io.Writer) (rows []eval.Row, err error) {
	for _, run := range c.Runs { // a mistyped folder should not wait for the others to be measured
		if _, err := nn.ReadModel(run); err != nil {
			return nil, err
		}
	}
	for _, model := range append([]string{""}, c.Runs...) {
		figures, err := eval.Reasoning(ctx, backend, model, c.Data, progress)
		if err != nil {
			return rows, err
		}
		figures = slices.DeleteFunc(figures, func(f eval.Figure) bool { return f.Detail && !c.ByConfig })
		rows = append(rows, eval.Row{Suite: c.Suite, Model: cmp.Or(model, methods.Embedded), Figures: figures})
	}
	return rows, nil
}

func (c compositionFlags) compare(ctx context.Context, suite func(context.Context, methods.Options) ([]eval.Row, error), o methods.Options) (rows []eval.Row, err error) {
	if o.Only, err = regexp.Compile(c.Only); err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	o.All, o.Limit, o.Temperatures, o.Gumbels, o.Guidances, o.Judge = c.All, c.Limit, c.Temperature, c.Gumbel, c.Guidance, c.Judge
	if c.Inception != "none" {
		o.Inception = cmp.Or(c.Inception, inception.Published)
	}
	if rows, err = suite(ctx, o); err == nil && len(rows) == 0 {
		err = fmt.Errorf("--only: no row's name matches %q", c.Only)
	}
	return rows, err
}
