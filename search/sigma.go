package search

// sigma is the increasing map from action values to logit bonuses at one node.
type sigma struct {
	low, scale float64
	unvisited  float64 // the bonus of every unvisited action
	visits     float64 // one more than the children's in all
}

func (s sigma) of(q float64) float64 { return (q - s.low) * s.scale }

// sigma values the unvisited actions by a mix of the node's own estimate and
// the prior-weighted values of the visited ones.
func (n *Node[S, A]) sigma(config *Config) sigma {
	if n.child == nil {
		return sigma{}
	}
	priors, weighted, visits := 0.0, 0.0, 1.0
	low, high, most := n.child.Q(), n.child.Q(), 0
	for c := n.child; c != nil; c = c.sibling {
		q := c.Q()
		visits += float64(c.visits)
		priors += c.prior
		weighted += c.prior * q
		low, high, most = min(low, q), max(high, q), max(most, c.visits)
	}
	mixed := (float64(n.Value) + (visits-1)*weighted/priors) / visits

	s := sigma{low: min(low, mixed), scale: (config.VisitOffset + float64(most)) * config.ValueScale, visits: visits}
	if !config.RawValues {
		s.scale /= max(max(high, mixed)-s.low, 1e-8)
	}
	s.unvisited = s.of(mixed)
	return s
}
