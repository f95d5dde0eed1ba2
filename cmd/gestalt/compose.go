package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/gestalt/gestalt/env/picture"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/search/compose"
)

// composerFlags are what compose and pack share.
type composerFlags struct {
	Output string   `short:"o" placeholder:"FILE" help:"Draw the result as .svg, .png or .gif."`
	Model  string   `placeholder:"FILE|DIR" help:"A model file or run folder (default: the embedded model)."`
	Gumbel *float64 `placeholder:"G" help:"Scale of the search's noise; 0 always gives the same result (default: the model's)."`
	Seed   uint64   `default:"1" help:"Seed of the search's noise."`
}

// Validate refuses a picture's name or folder before any work is spent on it.
func (c composerFlags) Validate() error {
	if c.Output == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(c.Output)); err != nil {
		return fmt.Errorf("%s: %w", c.Output, err)
	}
	_, err := picture.WriterFor(c.Output)
	return err
}

func (c composerFlags) load(f *flags, open func(path string) (*nn.Archive, error), kind string) (*compose.Model, error) {
	backend, err := f.Open()
	if err != nil {
		return nil, err
	}
	archive, err := open(c.Model)
	if err != nil {
		return nil, err
	}
	m, err := compose.Load(archive, backend, kind)
	if err == nil && c.Gumbel != nil {
		m.Config.Search.Gumbel = *c.Gumbel
	}
	return m, err
}

func (c composerFlags) rand() *rand.Rand { return rand.New(rand.NewPCG(c.Seed, 0)) }

func (c composerFlags) draw(scenes ...picture.Scene) error {
	if c.Output == "" {
		return nil
	}
	return picture.Save(c.Output, scenes...)
}

type composeCommand struct {
	Prompt  []string `arg:"" optional:"" help:"What the figure should look like, in English."`
	Prompts string   `placeholder:"FILE" help:"A file with one prompt on each line."`
	Count   int      `short:"n" default:"1" help:"Figures for each prompt."`
	pinFlags
	composerFlags
}

func (c *composeCommand) Run(ctx context.Context, f *flags) error {
	if err := nn.Within("-n", c.Count, 1, 100); err != nil {
		return err
	}
	prompts, err := c.prompts()
	if err != nil {
		return err
	}
	pinned, err := c.pinned()
	if err != nil {
		return err
	}
	m, err := c.load(f, pretrained.Tangram, compose.Tangram)
	if err != nil {
		return err
	}
	var scenes []picture.Scene
	var refused []error // one bad prompt does not cost the others their figures
	for i, prompt := range prompts {
		if unknown, err := m.Reward.Prompt.Check(prompt); err != nil {
			if i > 0 || c.Prompt == nil { // it is from the file
				err = fmt.Errorf("%s: %w", c.Prompts, err)
			}
			refused = append(refused, err)
			continue
		} else if unknown != nil {
			fmt.Fprintf(os.Stderr, "gestalt: prompt %.60q: ignoring unknown words: %.60s\n", prompt, strings.Join(unknown, " "))
		}
		figures, err := m.Compose(ctx, prompt, c.Count, c.rand(), pinned...)
		if err != nil {
			return err
		}
		for _, figure := range figures {
			scenes = append(scenes, picture.Scene{Layout: figure.Final, Caption: prompt})
			if err := f.report(newComposition(figure, c.Output == "")); err != nil {
				return err
			}
		}
	}
	if scenes != nil {
		err = c.draw(scenes...)
	}
	return errors.Join(append(refused, err)...)
}

func (c *composeCommand) prompts() (prompts []string, err error) {
	if c.Prompt != nil {
		prompts = []string{strings.Join(c.Prompt, " ")}
	}
	if c.Prompts != "" {
		more, err := text.ReadPrompts(c.Prompts)
		return append(prompts, more...), err
	}
	if prompts == nil {
		return nil, errors.New(`give a prompt, such as "a swan", or --prompts FILE`)
	}
	return prompts, nil
}

// A composition is one line of compose's output.
type composition struct {
	Prompt string            `json:"prompt"`
	Score  float32           `json:"score"`
	Pieces []tangram.Polygon `json:"pieces"`

	drawing string
}

func newComposition(figure compose.Figure, drawn bool) composition {
	c := composition{Prompt: figure.Prompt, Score: figure.Score, Pieces: figure.Polygons(figure.Final)}
	if drawn {
		c.drawing = "\n" + picture.Text(figure.Final, 40) + "\n"
	}
	return c
}

func (c composition) String() string {
	return fmt.Sprintf("%s (score %.2f)%s", c.Prompt, c.Score, c.drawing)
}
