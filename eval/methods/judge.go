package methods

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/inception"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
)

// loadJudge refuses a judge that is the reward model of a composer, or that
// grew from the same weights: the search has had its chance to fool that one.
func (o Options) loadJudge(contestants []contestant) (*clip.Model, error) {
	archive, err := pretrained.Judge(o.Judge)
	if err != nil {
		return nil, err
	}
	judge, _, err := nn.Load(archive, o.Backend, clip.Kind, clip.New)
	if err != nil {
		return nil, err
	}
	for _, c := range contestants {
		if c.entries == nil || c.reward == nil {
			continue
		}
		ours, theirs := judge.ImageProjection.Weight.Value, c.reward.ImageProjection.Weight.Value
		if ours.Shape().Equal(theirs.Shape()) && stat.Correlation(widen(ours.Floats()), widen(theirs.Floats()), nil) > 0.2 {
			return nil, fmt.Errorf("the judge is akin to the reward model of %s: train it with another seed and other sizes", c.name)
		}
	}
	return judge, nil
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

// A space is where sets of figures are compared.
type space struct {
	name    string
	tape    *autograd.Tape
	side    int
	batch   int
	embed   func(silhouettes *autograd.Var) *autograd.Var
	heldout eval.Features // once they have been needed
}

// loadSpaces does without Inception, and says so, if the published weights cannot be had.
func (o Options) loadSpaces(ctx context.Context, judge *clip.Model) ([]*space, error) {
	tape := autograd.NewTape(o.Backend, autograd.Infer)
	spaces := []*space{{name: "the judge's", tape: tape, side: judge.Side(), batch: 64, embed: judge.Images}}
	if o.Inception == "" {
		return spaces, nil
	}
	m, err := inception.Load(ctx, o.Backend, o.Inception, o.Progress)
	if err != nil && o.Inception == inception.Published && ctx.Err() == nil {
		fmt.Fprintf(o.Progress, "%v\ngoing on without InceptionV3's features\n", err)
		return spaces, nil
	}
	blackOnWhite := func(silhouettes *autograd.Var) *autograd.Var { return m.Forward(silhouettes.Affine(-1, 1)) }
	return slices.Insert(spaces, 0, &space{name: "InceptionV3's", tape: tape, side: inception.Side, batch: 2, embed: blackOnWhite}), err
}

func (s *space) features(ctx context.Context, figures []env.Figure) (all eval.Features, err error) {
	for some := range slices.Chunk(figures, s.batch) {
		if s.tape.Reset(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var sketches []compose.Sketch
		for _, figure := range some {
			sketches = append(sketches, eval.Framed(figure))
		}
		rows := s.embed(compose.Silhouettes(s.tape, s.side, sketches))
		all = slices.AppendSeq(all, slices.Chunk(widen(rows.Floats()), rows.Dim(1)))
	}
	return all, nil
}

// distances compares figures with the held-out ones in each space, if there are enough of both.
func (s *tangramSuite) distances(ctx context.Context, made []env.Figure) (figures []eval.Figure, err error) {
	_, drawn := split(s.heldout)
	if min(len(made), len(drawn)) < eval.FewestFigures {
		return nil, nil
	}
	for _, space := range s.spaces {
		if space.heldout == nil {
			if space.heldout, err = space.features(ctx, drawn); err != nil {
				return nil, err
			}
		}
		features, err := space.features(ctx, made)
		if err != nil {
			return nil, err
		}
		precision, recall := eval.PrecisionAndRecall(space.heldout, features)
		figures = append(figures, grouped("Against held-out figures, in "+space.name+" features", eval.FID(space.heldout, features), precision, recall)...)
	}
	return figures, nil
}
