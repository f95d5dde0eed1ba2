package compose

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn/clip"
)

// Merits are in the units of a score. These values were chosen by eye, on development labels.
const (
	tries      = 160   // variations in a round, at most
	hope       = 0.06  // how much more than its parent a variation may cost, and still be scored
	heat       = 0.015 // the temperature at which a parent is drawn
	distrust   = 0.5   // the share of a gain over the draft that is put down to the editor's mistakes
	finalists  = 6     // versions that the reward model also scores
	rewardsSay = 0.7   // the weight of that score
)

// A version is a draft, or a figure made from it.
type version struct {
	state       *tangram.State
	score       float32
	cost, merit float64
}

func byMerit(a, b version) int { return cmp.Compare(b.merit, a.merit) }

// A lineage is the revision of one draft.
type lineage struct {
	*Model
	draft Game
	taste taste
	rng   *rand.Rand

	editing, rewarding goal      // the prompt, as the editor and the reward model read it
	par                float32   // the editor's score for the draft
	versions           []version // the best so far, in order
	choice             version   // one of those, with the reward model's score
	seen               map[env.Key]bool
}

func (l *lineage) begin(lane *lane) {
	prompt := []string{l.draft.Prompt}
	l.editing.reward, l.rewarding.reward = l.Editor.Texts(lane.tape, prompt).Floats(), l.Reward.Texts(lane.tape, prompt).Floats()
	s := l.draft.Final.(*tangram.State)
	first := []version{{state: s, cost: l.taste.cost(s, math.Inf(1))}}
	rate(lane, l.Editor, &l.editing, first)
	l.seen, l.par = map[env.Key]bool{s.Key(): true}, first[0].score
	l.admit(first)
}

// advance is one round. It varies one of the best versions, and admits the variations that cost little more.
func (l *lineage) advance(lane *lane) {
	var merits []float32
	for _, v := range l.versions {
		merits = append(merits, float32(v.merit))
	}
	parent := l.versions[draw(merits, heat, l.rng)]
	vary, most := parent.state.Variations(l.draft.Start.Len(), l.taste.known.spares, l.rng), parent.cost+hope
	var brood []version
	for try := 0; try < tries && len(brood) < laneBatch; try++ {
		if s := vary(); s != nil && !l.seen[s.Key()] {
			l.seen[s.Key()] = true
			if cost := l.taste.cost(s, most); cost <= most {
				brood = append(brood, version{state: s, cost: cost})
			}
		}
	}
	if brood != nil {
		rate(lane, l.Editor, &l.editing, brood)
		l.admit(brood)
	}
}

// admit keeps the best of some new versions and the old.
func (l *lineage) admit(brood []version) {
	for _, v := range brood {
		v.merit = float64(v.score) - distrust*float64(max(0, v.score-l.par)) - v.cost
		l.versions = append(l.versions, v)
	}
	slices.SortStableFunc(l.versions, byMerit)
	l.versions = l.versions[:min(len(l.versions), laneBatch)]
}

// choose asks the reward model for a second opinion of the best versions. It knows words better than the editor does.
func (l *lineage) choose(lane *lane) {
	best := slices.Clone(l.versions[:min(len(l.versions), finalists)])
	rate(lane, l.Reward, &l.rewarding, best)
	for i, v := range best {
		best[i].merit += rewardsSay * float64(min(v.score, l.draft.Score))
	}
	l.choice = slices.MinFunc(best, byMerit)
}

func (l *lineage) resembles(other *lineage) bool {
	return env.Resembles(l.choice.state, other.choice.state)
}

// rate sets the scores of some versions.
func rate(lane *lane, model *clip.Model, g *goal, versions []version) {
	opinions := make([]*opinion, len(versions))
	for i, v := range versions {
		opinions[i] = &opinion{State: node{v.state, g}}
	}
	lane.judge(model, opinions)
	for i, o := range opinions {
		versions[i].score = o.Value
	}
}
