package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gestalt/gestalt/env/picture"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
)

type packCommand struct {
	Region        string `required:"" placeholder:"WxH" help:"The region in cells, such as 7x5."`
	Pieces        string `required:"" placeholder:"WxH:N,..." help:"Sizes and counts, such as 1x2:3,2x3:2. Pieces may turn."`
	LearnedRegion bool   `help:"Let a model place the pieces, knowing the region only from text, as in the paper."`
	composerFlags
}

func (c *packCommand) Run(ctx context.Context, f *flags) (err error) {
	var p rect.Problem
	if p.Region, err = rect.ParseSize(c.Region); err != nil {
		return fmt.Errorf("--region: %w", err)
	}
	if p.Pieces, err = rect.ParsePieces(c.Pieces); err != nil {
		return fmt.Errorf("--pieces: %w", err)
	}
	placements, err := c.pack(ctx, f, p)
	result := packing{Success: p.SolvedBy(placements), Placements: append([]rect.Placement{}, placements...)}
	switch {
	case errors.Is(err, rect.ErrImpossible) || errors.Is(err, rect.ErrNotFound):
		result.Reason = err.Error()
	case err != nil:
		return err
	case !result.Success:
		result.Reason = whyNot(ctx, p)
	}
	if err := f.report(result); err != nil {
		return err
	}
	return c.draw(picture.Scene{Layout: p.Figure(placements), Region: p.Region.Box()})
}

func (c *packCommand) pack(ctx context.Context, f *flags, p rect.Problem) ([]rect.Placement, error) {
	if !c.LearnedRegion {
		if c.Model != "" || c.Gumbel != nil {
			return nil, errors.New("--model and --gumbel need --learned-region")
		}
		return rect.Pack(ctx, p, rect.DefaultBudget)
	}
	m, err := c.load(f, pretrained.Rect, compose.Rect)
	if err != nil {
		return nil, err
	}
	return m.Pack(ctx, p, c.rand())
}

// whyNot explains a model's failure. The exact packer knows whose fault it is.
func whyNot(ctx context.Context, p rect.Problem) string {
	const failure = "the model's pieces do not all lie in the region"
	if _, err := rect.Pack(ctx, p, rect.DefaultBudget); err != nil {
		return failure + "; " + err.Error()
	}
	return failure + "; a packing exists, and pack finds it without --learned-region"
}

// A packing is pack's output. Failing to pack is an answer, not an error.
type packing struct {
	Success    bool             `json:"success"`
	Placements []rect.Placement `json:"placements"`
	Reason     string           `json:"reason,omitempty"`
}

func (p packing) String() string {
	lines := []string{p.Reason}
	if p.Success {
		lines[0] = "packed; x and y count cells from the top left corner"
	}
	for _, q := range p.Placements {
		lines = append(lines, fmt.Sprintf("%dx%d at x %d, y %d", q.W, q.H, q.X, q.Y))
	}
	return strings.Join(lines, "\n")
}
