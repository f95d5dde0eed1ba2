package methods

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
)

// Rect is Table 3: how many of the test problems each method packs. Those that
// learn the region and those that have it enforced come under separate headings.
func Rect(ctx context.Context, o Options) ([]eval.Row, error) {
	if o.Data != "" {
		return nil, errors.New("the rect suite makes its own problems, and takes no --data")
	} else if err := o.complete(); err != nil {
		return nil, err
	}
	contestants, err := o.contestants(compose.Rect, pretrained.Rect)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, c := range contestants {
		entries = append(entries, c.entries...)
	}
	entries = append(entries, random(env.ExactMask))
	for _, e := range []entry{random(env.ExactMask), fixed("", "first-fit", oneByOne(firstFit)), fixed("", "backtracking", oneByOne(backtrack))} {
		e.enforced, e.Method = true, e.Method+", region enforced"
		entries = append(entries, e)
	}
	d := rect.StandardDataset()
	return o.compare(ctx, compose.Rect, rectSuite{limited(o, d.Validation), limited(o, d.Easy), limited(o, d.Hard)}, entries)
}

func firstFit(_ context.Context, c commission, _ *rand.Rand) (env.Layout, error) {
	return rect.FirstFit(c.Start), nil
}

func backtrack(ctx context.Context, c commission, _ *rand.Rand) (env.Layout, error) {
	placements, _ := rect.Pack(ctx, *c.problem, rect.DefaultBudget) // giving up counts as a failure
	return c.problem.Figure(placements).Transform(1, c.problem.OnCanvas().Min), nil
}

type rectSuite struct{ development, easy, hard []rect.Example }

// pack returns whether each problem was solved, and whether its pieces are at least all there and apart.
func pack(ctx context.Context, s sampler, examples []rect.Example, protocol rect.Protocol) (solved, valid []bool, err error) {
	var commissions []commission
	for _, e := range examples {
		commissions = append(commissions, commission{compose.Request{Prompt: e.Prompt(), Start: e.Start(protocol)}, &e.Problem})
	}
	figures, err := s.run(ctx, commissions)
	for i, figure := range figures {
		p := examples[i].Problem
		boundless := rect.Problem{Region: rect.Size{W: 1000, H: 1000}, Pieces: p.Pieces}
		solved, valid = append(solved, p.SolvedBy(p.FromCanvas(figure))), append(valid, boundless.SolvedBy(boundless.FromCanvas(figure)))
	}
	return solved, valid, err
}

func shareOf(name string, cases []bool) eval.Figure {
	return share(name, len(cases), func(i int) bool { return cases[i] })
}

func (r rectSuite) merit(ctx context.Context, s sampler) (float64, error) {
	solved, _, err := pack(ctx, s, r.development, rect.RegionLearned)
	return shareOf("", solved).Percent, err
}

func (r rectSuite) measure(ctx context.Context, s sampler, enforced bool) ([]eval.Figure, error) {
	group, protocol := "Region learned from text", rect.RegionLearned
	if enforced {
		group, protocol = "Region enforced", rect.RegionEnforced
	}
	solved, valid, err := pack(ctx, s, slices.Concat(r.easy, r.hard), protocol)
	if err != nil {
		return nil, err
	}
	return grouped(group, shareOf("easy", solved[:len(r.easy)]), shareOf("hard", solved[len(r.easy):]), shareOf("average", solved), shareOf("valid", valid)), nil
}
