package contrastive

import (
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

const (
	// The relation network sees a whole line and the two panels of the unfinished one.
	compared    = 2*lineLength - 1
	comparisons = compared * (compared - 1) / 2

	// A guess mixes landmarks: the mean of the given panels and, along rows and
	// along columns, the missing panel's two mates and the sum of a whole line.
	landmarksPerView = 3
	landmarks        = 1 + 2*landmarksPerView
)

// A Predictor guesses each concept of a missing panel from that concept in the
// others. All concepts share its weights, and rows share the relation network with columns.
type Predictor struct {
	config   Config
	places   *nn.Embedding
	relation nn.Sequence   // what one whole line suggests about the unfinished one
	views    [2]*nn.Linear // of the rows and of the columns
	set      *nn.Linear
	identity *nn.Param  // tells the concepts apart
	gist     *nn.Linear // tells the kinds of panel apart
	share    *nn.FeedForward
	trunk    nn.Sequence

	odds, mixing, offset, spread *nn.Linear
}

func newPredictor(s nn.Scope, c Config) *Predictor {
	value, width, relation := c.ConceptWidth, c.RuleWidth, s.In("relation").Amplified(2)
	view := func(name string) *nn.Linear {
		return nn.NewProjection(s.In(name), width/2+landmarksPerView*value, width)
	}
	head := func(name string, n int) *nn.Linear {
		return nn.NewLinear(s.In(name).Amplified(0.3), width, c.Guesses*n)
	}
	return &Predictor{
		config: c,
		places: nn.NewEmbedding(s.In("places"), lineLength, value, 1),
		relation: nn.Sequence{
			nn.NewLinear(relation.In("in"), (compared+comparisons+1)*value, width).Then(tensor.ReLU),
			nn.NewLinear(relation.In("out"), width, width/2).Then(tensor.ReLU),
		},
		views:    [2]*nn.Linear{view("rows"), view("columns")},
		set:      nn.NewProjection(s.In("set"), 2*value, width),
		identity: s.Param("identity", nn.Normal(0.1), c.Concepts, width),
		gist:     nn.NewLinear(s.In("gist").Amplified(0.3), c.Concepts*value, width),
		share:    nn.NewFeedForward(s.In("share"), width, width, tensor.ReLU),
		trunk:    newBlocks(s, c.RuleBlocks, width),
		odds:     head("odds", 1), mixing: head("mixing", landmarks), offset: head("offset", value), spread: head("spread", value),
	}
}

// StartByCopying sets every guess to about the mean of the missing panel's mates in
// its row. An encoder with no labels then has something to learn from at the first step.
func (p *Predictor) StartByCopying() {
	copying := [landmarks]float32{1: 0.4, 2: 0.4}
	p.mixing.Bias.Value.SetFloats(slices.Repeat(copying[:], p.config.Guesses))
}

// Forward predicts the missing panel of each gap, from a table of concepts
// [panels, concepts, concept width]. The gaps must have equal numbers of given
// panels, of whole rows and of whole columns.
func (p *Predictor) Forward(table *autograd.Var, gaps []Gap) Prediction {
	t, n, c := table.Tape(), len(gaps), p.config
	var given []int
	for _, gap := range gaps {
		given = append(given, gap.given()...)
	}
	set := table.Gather(t.Indices(given, n, len(given)/n)) // [gaps, given, concepts, concept width]
	mean := set.Mean(1)
	x := p.set.Forward(autograd.Concat(2, mean, set.Sub(mean.Unsqueeze(1)).Square().Mean(1)))
	marks := []*autograd.Var{mean}
	for i, view := range p.views {
		rule, own := p.along(table, gaps, i == 1)
		if marks = append(marks, own); rule != nil {
			x = view.AddTo(x, autograd.Concat(2, rule, own))
		}
	}
	x = x.Add(p.identity.On(t)) // [gaps, concepts, rule width]

	// An analogy shows a rule on one concept and asks for it on another, so concepts confer once.
	x = x.Add(p.gist.AddTo(p.share.Forward(x.ReLU().Mean(1)), mean.Reshape(n, -1)).Unsqueeze(1))
	x = p.trunk.Forward(x)

	each := func(head *nn.Linear) *autograd.Var { return head.Forward(x).Reshape(n, c.Concepts, c.Guesses, -1) }
	mixed := each(p.mixing).MatMul(autograd.Concat(2, marks...).Reshape(n, c.Concepts, landmarks, -1))
	return newPrediction(p.odds.Forward(x), mixed.Add(each(p.offset)), each(p.spread))
}

// along looks at the rows or the columns. It returns the mean of what the whole
// lines suggest, [gaps, concepts, rule width/2], and the landmarks, [gaps, concepts,
// 3·concept width]. With no whole line, they are nil and zero.
func (p *Predictor) along(table *autograd.Var, gaps []Gap, columns bool) (rule, marks *autograd.Var) {
	t, n, concepts := table.Tape(), len(gaps), table.Dim(1)
	var places, panels, left, right []int
	for _, gap := range gaps {
		l := gap.lines(columns)
		places = append(places, l.place)
		for _, line := range l.whole {
			five := append(line[:], l.mates...)
			panels = append(panels, five...)
			for i := range five {
				for j := range i {
					left, right = append(left, five[i]), append(right, five[j])
				}
			}
		}
	}
	whole := len(panels) / compared / n
	if whole == 0 {
		return nil, t.Const(t.Zeros(n, concepts, landmarksPerView*table.Dim(2)))
	}
	pick := func(indices []int, each int) *autograd.Var { return table.Gather(t.Indices(indices, n, whole, each)) }
	values := pick(panels, compared) // [gaps, lines, 5, concepts, concept width]
	distances := pick(left, comparisons).Sub(pick(right, comparisons)).Square()
	place := p.places.Forward(t, t.Indices(places, n, 1, 1, 1)).Expand(values.Shape().With(2, 1)...)
	x := autograd.Concat(2, values, distances, place).Transpose(2, 3).Reshape(n, whole, concepts, -1)

	mates, sum := values.Select(1, 0).Narrow(1, lineLength, 2), values.Narrow(2, 0, lineLength).Sum(2).Mean(1)
	return p.relation.Forward(x).Mean(1), autograd.Concat(1, mates, sum.Unsqueeze(1)).Transpose(1, 2).Reshape(n, concepts, -1)
}
