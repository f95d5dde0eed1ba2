package search_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/search"
)

// plain is the algorithm as published, with dense children and one simulation
// at a time. It is the oracle for the package's shortcuts.
type plain struct {
	leaf
	model    *mdp
	config   search.Config
	children []*plain
	visits   []int
	q        []float64
	returns  []float64
}

func newPlain(m *mdp, config search.Config, state int) *plain {
	p := &plain{leaf: leaf{State: state}, model: m, config: config}
	_ = m.Evaluate(context.Background(), []*leaf{&p.leaf})
	n := len(p.Actions)
	p.children, p.visits, p.q = make([]*plain, n), make([]int, n), make([]float64, n)
	p.returns = []float64{float64(p.Value)}
	return p
}

func sum(xs []float64) (total float64) {
	for _, x := range xs {
		total += x
	}
	return total
}

func softmax(logits []float64) []float64 {
	top, p := slices.Max(logits), make([]float64, len(logits))
	for i, logit := range logits {
		p[i] = math.Exp(logit - top)
	}
	total := sum(p)
	for i := range p {
		p[i] /= total
	}
	return p
}

func argmax(xs []float64) int { return slices.Index(xs, slices.Max(xs)) }

func (p *plain) mean() float64 { return sum(p.returns) / float64(len(p.returns)) }

// improved returns logit + σ(completed q).
func (p *plain) improved() []float64 {
	var priors, weighted float64
	for a, logit := range p.Logits {
		if p.visits[a] > 0 {
			priors += math.Exp(float64(logit))
			weighted += math.Exp(float64(logit)) * p.q[a]
		}
	}
	n := float64(len(p.returns))
	mixed := (float64(p.Value) + (n-1)*weighted/max(priors, 1e-300)) / n
	q := slices.Clone(p.q)
	for a := range q {
		if p.visits[a] == 0 {
			q[a] = mixed
		}
	}
	low, span := min(slices.Min(q), mixed), 1.0
	if !p.config.RawValues {
		span = max(max(slices.Max(q), mixed)-low, 1e-8)
	}
	scale := (p.config.VisitOffset + float64(slices.Max(p.visits))) * p.config.ValueScale
	for a := range q {
		q[a] = float64(p.Logits[a]) + scale*(q[a]-low)/span
	}
	return q
}

// visit runs one simulation through action a.
func (p *plain) visit(a, depth int) {
	state, reward, discount := p.model.Step(p.State, p.Actions[a])
	c := p.children[a]
	switch {
	case c == nil:
		c = newPlain(p.model, p.config, state)
		p.children[a] = c
	case len(c.Actions) == 0 || depth == p.config.MaxDepth:
		c.returns = append(c.returns, float64(c.Value))
	default:
		lag := softmax(c.improved())
		for b := range lag {
			lag[b] -= float64(c.visits[b]) / float64(len(c.returns))
		}
		c.visit(argmax(lag), depth+1)
	}
	p.visits[a]++
	p.q[a] = float64(reward) + float64(discount)*c.mean()
	p.returns = append(p.returns, float64(reward)+float64(discount)*c.returns[len(c.returns)-1])
}

func (p *plain) search(noise search.Noise) outcome {
	gumbel := make([]float64, len(p.Actions))
	noise(gumbel)
	bestWith := func(visits int) int {
		score := p.improved()
		for a := range score {
			score[a] += p.config.GumbelScale * gumbel[a]
			if p.visits[a] != visits {
				score[a] = math.Inf(-1)
			}
		}
		return argmax(score)
	}

	n, m := p.config.Simulations, min(p.config.Considered, len(p.Actions))
	phases := max(1, int(math.Ceil(math.Log2(float64(m)))))
	var schedule []int
	for k, round := m, 0; len(schedule) < n; k = min(m, max(2, k/2)) {
		for range max(1, n/(phases*k)) {
			schedule = append(schedule, slices.Repeat([]int{round}, k)...)
			round++
		}
	}
	for _, visits := range schedule[:n] {
		p.visit(bestWith(visits), 1)
	}

	o := outcome{p.Actions[bestWith(slices.Max(p.visits))], map[int]float64{}, map[string]stats{}}
	for a, weight := range softmax(p.improved()) {
		o.Policy[p.Actions[a]] = weight
	}
	p.record(o.Nodes, "")
	return o
}

func (p *plain) record(nodes map[string]stats, path string) {
	nodes[path] = stats{len(p.returns), p.mean()}
	for a, c := range p.children {
		if c != nil {
			c.record(nodes, below(path, p.Actions[a]))
		}
	}
}

func TestMatchesThePlainAlgorithm(t *testing.T) {
	for seed := range uint64(400) {
		rng := seeded(seed)
		m := randomMDP(rng, 30, 1+rng.IntN(40), []float64{0, 1, 3, 20}[rng.IntN(4)])
		config := search.DefaultConfig()
		config.Simulations, config.Considered = rng.IntN(150), 1+rng.IntN(20)
		config.GumbelScale, config.MaxDepth, config.RawValues = float64(rng.IntN(3)), rng.IntN(6), rng.IntN(2) == 0

		got := searched(t, m, config, 0, search.Gumbel(seeded(seed)))
		want := newPlain(m, config, 0).search(search.Gumbel(seeded(seed)))
		expect(t, fmt.Sprintf("seed %d, %+v", seed, config), outcomeOf(got), want)
	}
}
