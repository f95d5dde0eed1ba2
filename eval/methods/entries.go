package methods

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/diffusion"
	"github.com/gestalt/gestalt/search/compose"
)

// A contestant is a model file, with the ways in which it can be used.
type contestant struct {
	name    string
	reward  *clip.Model // or nil
	entries []entry
}

// contestants loads the embedded model and the runs, so that a mistyped one is refused before any work.
func (o Options) contestants(task string, open func(path string) (*nn.Archive, error), moreKinds ...string) (all []contestant, err error) {
	for _, path := range append([]string{""}, o.Runs...) {
		archive, err := open(path)
		if err != nil {
			return nil, err
		}
		kind, err := archive.Kind(append([]string{task, diffusion.Kind(task)}, moreKinds...)...)
		c := contestant{name: cmp.Or(path, Embedded)}
		switch {
		case err != nil:
		case kind == clip.Kind:
			c.reward, _, err = nn.Load(archive, o.Backend, kind, clip.New)
		case kind == task:
			var m *compose.Model
			if m, err = compose.Load(archive, o.Backend, kind); err == nil {
				c.reward, c.entries = m.Reward, o.composerEntries(c.name, m)
			}
		default:
			var m *diffusion.Model
			m, _, err = nn.Load(archive, o.Backend, kind, diffusion.New)
			c.entries = o.diffusionEntries(c.name, task, m)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

func (o Options) composerEntries(name string, m *compose.Model) (entries []entry) {
	masks := []env.Mask{env.ExactMask}
	switch m.Config.Sampling {
	case compose.BySearch:
		if m.Config.Revision.Rounds > 0 {
			entries = append(entries, fixed(name, "search, revised", inventing(m)))
		}
		if m.Config.Attempts > 1 {
			entries = append(entries, fixed(name, fmt.Sprintf("search, best of %d", m.Config.Attempts), bestOf(m)))
		}
		entries = append(entries, entry{Row: eval.Row{Model: name, Method: "search, one game"}, knob: "g", settings: o.Gumbels,
			at: func(g float64) sampler { return searching(m, g) }})
	case compose.ByUnmasked:
		masks = append(masks, env.PartialMask, env.NoMask)
	}
	for _, mask := range masks {
		entries = append(entries, entry{Row: eval.Row{Model: name, Method: "policy, " + mask.String()}, knob: "t", settings: o.Temperatures,
			at: func(t float64) sampler { return decoding(m, mask, t) }})
	}
	return entries
}

func (o Options) diffusionEntries(name, task string, m *diffusion.Model) []entry {
	plain := entry{Row: eval.Row{Model: name, Method: "diffusion"}, knob: "β", settings: o.Guidances,
		at: func(beta float64) sampler { return diffusing(m, beta) }}
	if task == compose.Rect {
		plain.Method += ", guided by the true region"
		return []entry{plain}
	}
	snapped := plain
	snapped.Method, snapped.at = "diffusion, snapped to the rules", func(beta float64) sampler { return snapping(diffusing(m, beta)) }
	return []entry{plain, snapped}
}

// oneByOne makes a sampler of a function that makes one figure.
func oneByOne(one func(context.Context, commission, *rand.Rand) (env.Layout, error)) sampler {
	return func(ctx context.Context, commissions []commission, rng *rand.Rand) (figures []env.Figure, err error) {
		for _, c := range commissions {
			layout, err := one(ctx, c, rng)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			figures = append(figures, env.FigureOf(layout))
		}
		return figures, nil
	}
}

func requests(commissions []commission, mask env.Mask) (all []compose.Request) {
	for _, c := range commissions {
		all = append(all, compose.Request{Prompt: c.Prompt, Start: mask.Apply(c.Start)})
	}
	return all
}

func random(mask env.Mask) entry {
	return fixed("", "random, "+mask.String(), oneByOne(func(_ context.Context, c commission, rng *rand.Rand) (env.Layout, error) {
		return env.PlayRandom(mask.Apply(c.Start), rng), nil
	}))
}

func bestOf(m *compose.Model) sampler {
	return oneByOne(func(ctx context.Context, c commission, rng *rand.Rand) (env.Layout, error) {
		games, err := m.Best(ctx, c.Request, 1, rng)
		if err != nil {
			return nil, err
		}
		return games[0].Final, nil
	})
}

func inventing(m *compose.Model) sampler {
	return oneByOne(func(ctx context.Context, c commission, rng *rand.Rand) (env.Layout, error) {
		figures, err := m.Invent(ctx, c.Prompt, tangram.New(), 1, rng)
		if err != nil {
			return nil, err
		}
		return figures[0].Final, nil
	})
}

func searching(m *compose.Model, gumbel float64) sampler {
	settings := m.Config.Search
	settings.Gumbel = gumbel
	return func(ctx context.Context, commissions []commission, rng *rand.Rand) ([]env.Figure, error) {
		games, err := m.Play(ctx, requests(commissions, env.ExactMask), settings, rng)
		return compose.Figures(games), err
	}
}

func decoding(m *compose.Model, mask env.Mask, temperature float64) sampler {
	return func(ctx context.Context, commissions []commission, rng *rand.Rand) ([]env.Figure, error) {
		games, err := m.Decode(ctx, requests(commissions, mask), temperature, rng)
		return compose.Figures(games), err
	}
}

func diffusing(m *diffusion.Model, guidance float64) sampler {
	return func(ctx context.Context, commissions []commission, rng *rand.Rand) ([]env.Figure, error) {
		all := make([]diffusion.Request, len(commissions))
		for i, c := range commissions {
			if all[i] = (diffusion.Request{Prompt: c.Prompt, Start: c.Start}); c.problem != nil {
				all[i].Region = c.problem.OnCanvas()
			}
		}
		return m.Sample(ctx, all, guidance, rng)
	}
}
