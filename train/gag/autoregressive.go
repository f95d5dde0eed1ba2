package gag

import (
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/train"
)

// unmaskedStage goes on imitating, but with every action on offer. A policy
// that only ever chose among legal moves has had no reason to learn the rules.
func (p *player) unmaskedStage() train.Stage {
	c := p.config.Methods.Autoregressive
	adam := train.NewAdam(p.params, c.Adam)
	return p.watched(train.Stage{
		Name: "autoregressive", Steps: c.Steps, Optimizers: []*train.Adam{adam}, ValidateEvery: max(100, c.Steps/5),
		Step: func(s *train.Step) error {
			lessons := p.demonstrations(c.Batch, s.Rand)
			for i, l := range lessons {
				lessons[i].state = env.NoMask.Apply(l.state)
			}
			return p.learn(s, lessons, nil, adam)
		},
	}, p.perform)
}
