package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/policy"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

const (
	samplePrompt  = "a swan"
	samplePacking = "7x5 1x2:3,2x3:2"
)

// request returns the prompt and the empty board that a model of the given kind starts from.
func (in Input) request(kind string, words text.Encoder) (r compose.Request, err error) {
	switch {
	case in.Puzzle != nil:
		return r, errors.New("this model reads text and figures, not puzzles")
	case kind == compose.Rect && in.Figure != nil:
		return r, errors.New("this model packs rectangles, and reads no tangrams")
	case kind == compose.Rect:
		r, err = packingRequest(cmp.Or(in.Text, samplePacking))
	default:
		r = compose.Request{Prompt: cmp.Or(in.Text, samplePrompt), Start: tangram.New()}
	}
	if err == nil && in.Text != "" { // the sample serves even a model that knows none of its words
		_, err = words.Check(r.Prompt)
	}
	return r, err
}

// firstSize matches up to the end of the second number, since "7 X 5" has spaces of its own.
var firstSize = regexp.MustCompile(`^\D*\d*\D*\d*`)

func packingRequest(line string) (r compose.Request, err error) {
	var p rect.Problem
	region := firstSize.FindString(line)
	if p.Region, err = rect.ParseSize(region); err == nil {
		p.Pieces, err = rect.ParsePieces(line[len(region):])
	}
	if err != nil {
		return r, fmt.Errorf("want a region and pieces, such as %q: %w", samplePacking, err)
	}
	start, err := p.Start(rect.RegionLearned)
	return compose.Request{Prompt: p.Prompt(), Start: start}, err
}

// loadComposer shows the reward model a finished figure, and the policy the same one half built.
func loadComposer(a *nn.Archive, b tensor.Backend, kind string) (preparer, nn.Params, error) {
	m, params, err := nn.Load(a, b, kind, compose.New)
	return func(ctx context.Context, in Input) (pass, error) {
		r, err := in.request(kind, m.Reward.Prompt)
		if err != nil {
			return pass{}, err
		}
		actions, whose, err := in.actions(ctx, m, r)
		if err != nil {
			return pass{}, err
		}
		half, prompt := len(actions)/2, []string{r.Prompt}
		board, figure := env.Play(r.Start, actions[:half]), env.Play(r.Start, actions)
		var position policy.Position
		legal := board.Legal(nil)
		m.Observe(&position, board, legal)

		about := fmt.Sprintf("%q and %s figure, of which the policy sees %d pieces", r.Prompt, whose, half)
		return pass{about, "the reward + the value + the lead of the next move's logit over the mean", func(t *autograd.Tape) *autograd.Var {
			logits, value := m.Policy.Forward(m.Policy.Prompt.Forward(t, prompt), []policy.Position{position})
			move := lead(logits.Reshape(-1), slices.Index(legal, actions[half]))
			return move.Add(value).Add(match(t, m.Reward, figure, prompt))
		}}, nil
	}, params, err
}

// actions builds the input's figure, or else has the model play.
func (in Input) actions(ctx context.Context, m *compose.Model, r compose.Request) (actions []int, whose string, err error) {
	if in.Figure != nil {
		if !env.Complete(in.Figure) {
			return nil, "", errors.New("the tangram is not finished")
		}
		return in.Figure.BuildOrder(in.rand()), "the given", nil
	}
	games, err := m.Play(ctx, []compose.Request{r}, m.Config.Search, in.rand())
	if err != nil {
		return nil, "", err
	}
	return games[0].Actions, "the model's own", nil
}

func loadReward(a *nn.Archive, b tensor.Backend, kind string) (preparer, nn.Params, error) {
	m, params, err := nn.Load(a, b, kind, clip.New)
	return func(_ context.Context, in Input) (pass, error) {
		r, err := in.request(kind, m.Prompt)
		if err != nil {
			return pass{}, err
		}
		figure, whose := env.PlayRandom(r.Start, in.rand()), "a random"
		if in.Figure != nil {
			figure, whose = in.Figure, "the given"
		}
		return pass{fmt.Sprintf("%q and %s figure", r.Prompt, whose), "their cosine", func(t *autograd.Tape) *autograd.Var {
			return match(t, m, figure, []string{r.Prompt})
		}}, nil
	}, params, err
}

func match(t *autograd.Tape, m *clip.Model, figure env.State, prompt []string) *autograd.Var {
	silhouette := compose.Silhouettes(t, m.Side(), []compose.Sketch{compose.SketchOf(figure)})
	return clip.Match(m.Images(silhouette), m.Texts(t, prompt))
}
