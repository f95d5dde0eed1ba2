package tangram

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// maxLifted is the most pieces that a variation lifts as one.
const maxLifted = 4

// Spares holds groups of joined pieces from some figures, by the kinds in them.
type Spares map[[kinds]int8][][]pose

// Add takes every group of a figure that a variation could use.
func (spares Spares) Add(s *State) {
	links := s.links()
	for g := range group(1 << s.placed) {
		if 1 < g.size() && g.size() <= maxLifted && links.part(g&-g, g) == g {
			poses := s.appendPoses(nil, g)
			spares[stockOf(poses)] = append(spares[stockOf(poses)], poses)
		}
	}
}

func stockOf(poses []pose) (stock [kinds]int8) {
	for _, p := range poses {
		stock[p.kind()]++
	}
	return stock
}

// Variations returns a source of random legal figures of the same pieces, which
// gives nil when a try fails. Each lifts one or two groups of joined pieces and
// puts them down whole, so a head keeps its ears, or puts down spares instead.
// The first pinned pieces stay, or else the largest part of what was not lifted.
func (s *State) Variations(pinned int, spares Spares, rng *rand.Rand) func() *State {
	links := s.links()
	return func() *State {
		kept, loose := links.cut(1<<s.placed-1, 1<<pinned-1, rng)
		rng.Shuffle(len(loose), func(i, j int) { loose[i], loose[j] = loose[j], loose[i] })
		poses := s.appendPoses(make([]pose, 0, Pieces), kept)
		for _, g := range loose {
			lifted := s.appendPoses(make([]pose, 0, Pieces), g)
			was := middle(lifted)
			if others := spares[stockOf(lifted)]; others != nil && rng.IntN(2) == 0 {
				lifted = others[rng.IntN(len(others))]
			}
			if poses = attach(poses, lifted, was, rng); poses == nil {
				return nil
			}
		}
		varied := New()
		for len(poses) > 0 { // in an order in which a game could place them
			i := max(0, slices.IndexFunc(poses, func(p pose) bool { return slices.ContainsFunc(varied.poses[:varied.placed], p.joins) }))
			varied.place(poses[i])
			poses = slices.Delete(poses, i, i+1)
		}
		return varied
	}
}

const (
	attachTries = 40
	// nearby is how far the middle of a group may move, unless it is one of those that go anywhere.
	nearby = 5
)

// attach appends loose pieces to a base, turned and shifted as one so that they
// join it and overlap none of it, or returns nil. It leans as people do: to
// joints along edges, to groups that stay upright, and to where the pieces were.
func attach(base, loose []pose, was env.Point, rng *rand.Rand) []pose {
	flush, upright, near := rng.IntN(6) > 0, len(loose) > 1 && rng.IntN(4) > 0, rng.IntN(4) > 0
	var reaches [Pieces]reach
	for i, p := range base {
		reaches[i] = p.reach()
	}
tries:
	for range attachTries {
		turn := symmetry(rng.IntN(int(symmetries)))
		if upright {
			turn &= mirror
		}
		p, q, side := base[rng.IntN(len(base))], loose[rng.IntN(len(loose))].transformed(turn), rng.IntN(8)
		for flush && len(shapes[p.shape].sides[side]) == 1 {
			side = rng.IntN(8)
		}
		to, from := shapes[p.shape].sides[side], shapes[q.shape].sides[opposite(side)]
		if flush && len(from) == 1 {
			continue
		}
		shift, all := p.at.add(to[rng.IntN(len(to))]).sub(q.at.add(from[rng.IntN(len(from))])), base
		for _, piece := range loose {
			piece = piece.transformed(turn).shifted(shift)
			r := piece.reach()
			for i := range base {
				if r.depth(&reaches[i]) > 0 {
					continue tries
				}
			}
			all = append(all, piece)
		}
		if !near || middle(all[len(base):]).Distance(was) < nearby {
			return all
		}
	}
	return nil
}

func middle(poses []pose) (sum env.Point) {
	for _, p := range poses {
		sum = sum.Add(p.center())
	}
	return sum.Mul(1 / float64(len(poses)))
}
