package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/eval/inspect"
	"github.com/gestalt/gestalt/internal/atomicfile"
)

type inspectCommand struct {
	Model  string      `arg:"" help:"solver, composer, packer, or a model file, checkpoint or run folder."`
	Input  string      `placeholder:"FILE" help:"A puzzle, a tangram's SVG, or a line of text (default: a generated sample)."`
	Task   puzzle.Task `default:"rpm" help:"The kind of puzzle, read or generated: rpm, odd, analogy or svrt."`
	Prompt string      `placeholder:"TEXT" help:"Words for a composer. For a packer, a region and pieces: \"7x5 1x2:3,2x3:2\"."`
	Seed   uint64      `default:"1" help:"Seed of whatever is generated."`

	Layer  string `placeholder:"PATH" help:"Show only this layer and those inside it."`
	Depth  *uint8 `placeholder:"N" help:"Show only so many levels."`
	Stats  bool   `help:"Show statistics of outputs and gradients, as --input and --prompt do."`
	Output string `short:"o" placeholder:"FILE" help:"Write a tensor of --layer as .png or .npy, or its autograd graph as .dot."`
	Tensor string `placeholder:"NAME" help:"What -o writes: output (the default), gradient, attention, weight, weight.gradient, bias, …"`
}

func (c *inspectCommand) Help() string {
	return `Examples:

  gestalt inspect solver --input RAVEN_8_test.npz
  gestalt inspect composer --prompt "a swan" --depth 2
  gestalt inspect composer --layer policy.fusion.blocks.0.attn --tensor attention -o attention.png
  gestalt inspect runs/first/checkpoint.safetensors -o graph.dot`
}

func (c *inspectCommand) format() string { return strings.ToLower(filepath.Ext(c.Output)) }

func (c *inspectCommand) Validate() error {
	isTensor := slices.Contains([]string{".png", ".npy"}, c.format())
	switch {
	case c.Output != "" && !isTensor && c.format() != ".dot":
		return fmt.Errorf("%s: the name must end in .png, .npy or .dot", c.Output)
	case c.Tensor != "" && !isTensor:
		return errors.New("--tensor needs -o FILE.png or -o FILE.npy")
	case isTensor && c.Layer == "":
		return fmt.Errorf("-o %s needs --layer", c.Output)
	}
	return nil
}

func (c *inspectCommand) Run(ctx context.Context, f *flags) error {
	backend, err := f.Open()
	if err != nil {
		return err
	}
	model, err := inspect.Open(c.Model, backend)
	if err != nil {
		return err
	}
	input, err := c.input(model)
	if err != nil {
		return err
	}
	trace, err := model.Trace(ctx, input)
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(c.Input, c.Model), err)
	}
	layer, err := trace.Layer(c.Layer)
	if err != nil {
		return err
	}
	if err := c.write(layer); err != nil {
		return err
	}
	tree := layer.Tree(int(*cmp.Or(c.Depth, new(uint8(math.MaxUint8)))))
	if f.JSON {
		for _, l := range tree {
			err = cmp.Or(err, json.NewEncoder(os.Stdout).Encode(l))
		}
		return err
	}
	fmt.Printf("%s: a %s model on %s\ninput: %s\n", c.Model, model.Kind, backend.Name(), trace.Input)
	statistics := c.Stats || c.Input != "" || c.Prompt != ""
	if statistics {
		fmt.Println("gradients of:", trace.Objective)
	}
	fmt.Println()
	return inspect.WriteTable(os.Stdout, tree, statistics)
}

func (c *inspectCommand) input(model *inspect.Model) (input inspect.Input, err error) {
	if c.Input != "" {
		if input, err = model.ReadInput(c.Input, c.Task); err != nil {
			return input, err
		}
	}
	if input.Text != "" && c.Prompt != "" {
		return input, fmt.Errorf("both %s and --prompt give the text", c.Input)
	}
	input.Text, input.Task, input.Seed = cmp.Or(input.Text, c.Prompt), c.Task, c.Seed
	return input, nil
}

func (c *inspectCommand) write(layer *inspect.Layer) error {
	switch c.format() {
	case "":
		return nil
	case ".dot":
		return atomicfile.Write(c.Output, layer.WriteDOT)
	}
	array, err := layer.Array(cmp.Or(c.Tensor, "output"))
	if err != nil {
		return err
	}
	if c.format() == ".npy" {
		return atomicfile.Write(c.Output, array.WriteNPY)
	}
	return atomicfile.Write(c.Output, func(w io.Writer) error { return png.Encode(w, array.Picture()) })
}
