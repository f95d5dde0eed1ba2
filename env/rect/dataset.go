package rect

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// Example is a problem with one of its solutions.
type Example struct {
	Problem
	// Solution holds actions that solve the problem under either protocol, in any order.
	Solution []int
}

// Start returns the example's empty canvas.
func (e Example) Start(protocol Protocol) *State {
	s, err := e.Problem.Start(protocol)
	if err != nil {
		panic("rect: " + err.Error())
	}
	return s
}

// BuildOrder returns the solution, flipped at random within the region, as
// actions that run in reading order.
func (e Example) BuildOrder(rng *rand.Rand) []int {
	placements := env.Play(e.Start(RegionEnforced), e.Solution).(*State).Placements()
	flipX, flipY := rng.IntN(2) == 0, rng.IntN(2) == 0
	actions := make([]int, len(placements))
	for i, p := range placements {
		if flipX {
			p.X = e.Region.W - p.X - p.W
		}
		if flipY {
			p.Y = e.Region.H - p.Y - p.H
		}
		actions[i] = actionFor(p, e.Region)
	}
	slices.SortFunc(actions, func(a, b int) int { return a%cells - b%cells })
	return actions
}

// Dataset is the paper's problems. No problem occurs twice in it.
type Dataset struct {
	Train      []Example // 2,000
	Validation []Example // 100
	Easy, Hard []Example // the test set: 200 with Fill < 0.3, and 200 with Fill ≥ 0.7
}

// StandardDataset returns the one draw on which models are trained and measured.
func StandardDataset() *Dataset { return NewDataset(rand.New(rand.NewPCG(1, 1))) }

// NewDataset draws problems as the paper does: it tiles a region of 3x3 to
// 12x12 from a split's inventory, and keeps 30–100% of the tiles.
func NewDataset(rng *rand.Rand) *Dataset {
	g := generator{rng, map[signature]bool{}, map[signature]*packer{}}
	train, test := [kinds]int{5, 11, 2}, [kinds]int{8, 4, 6}
	anyFill := func(float64) bool { return true }
	// The scarcest problems are drawn first, before other splits can take them.
	var d Dataset
	d.Easy = g.draw(200, test, func(fill float64) bool { return fill < 0.3 })
	d.Hard = g.draw(200, test, func(fill float64) bool { return fill >= 0.7 })
	d.Validation = g.draw(100, test, anyFill)
	d.Train = g.draw(2000, train, anyFill)
	return &d
}

// signature is a problem of the paper's sizes as a comparable value.
type signature struct {
	region Size
	counts [kinds]int
}

func (s signature) problem() Problem {
	p := Problem{Region: s.region}
	for kind, count := range s.counts {
		if count > 0 {
			p.Pieces = append(p.Pieces, Stock{shapes[2*kind], count})
		}
	}
	return p
}

type generator struct {
	rng    *rand.Rand
	taken  map[signature]bool
	tilers map[signature]*packer // kept for the dead ends that they have learned
}

func (g generator) draw(n int, inventory [kinds]int, accept func(fill float64) bool) []Example {
	side := func() int { return 3 + g.rng.IntN(MaxRegionSide-2) }
	var examples []Example
	for len(examples) < n {
		region := Size{side(), side()}
		tiles := g.tile(signature{region, inventory})
		g.rng.Shuffle(len(tiles), func(i, j int) { tiles[i], tiles[j] = tiles[j], tiles[i] })
		kept := signature{region: region}
		var solution []int
		for _, tile := range tiles[:int(float64(len(tiles))*(0.3+0.7*g.rng.Float64()))] {
			action := actionFor(tile, region)
			solution = append(solution, action)
			kept.counts[action/cells/2]++
		}
		if problem := kept.problem(); len(solution) > 0 && !g.taken[kept] && accept(problem.Fill()) {
			g.taken[kept] = true
			examples = append(examples, Example{problem, solution})
		}
	}
	return examples
}

// tile returns a random tiling of a region by some of the pieces, or nil.
func (g generator) tile(s signature) []Placement {
	problem := s.problem()
	if s.region.Area()%2 != 0 || s.region.Area() > problem.area() {
		return nil
	}
	if g.tilers[s] == nil {
		g.tilers[s] = newPacker(problem, g.rng)
	}
	tiles, _ := g.tilers[s].run(context.Background(), s.region.Area(), math.MaxInt, 1)
	return tiles
}
