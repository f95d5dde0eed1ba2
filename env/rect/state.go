package rect

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// Protocol says how a player comes to know the region. Results under the two
// do not compare.
type Protocol int

const (
	// RegionEnforced makes every placement outside the region illegal.
	RegionEnforced Protocol = iota
	// RegionLearned is the paper's protocol. The whole canvas is open, and
	// nothing in the [env.State] tells of the region: only the prompt does.
	RegionLearned
)

// The game is played on a square canvas with the region in its middle, or half
// a cell up or left of that where a side is odd.
const (
	CanvasSide    = 16
	MaxRegionSide = 12
	maxMoves      = 18 // the size of the paper's inventories
	kinds         = 3
	cells         = CanvasSide * CanvasSide
)

// shapes has kind k upright at 2k and on its side at 2k+1.
var shapes = [2 * kinds]Size{{1, 2}, {2, 1}, {2, 3}, {3, 2}, {1, 5}, {5, 1}}

// State is a partly packed canvas. It implements [env.State]. The action that
// puts a shape's corner on cell (x, y) is (shape×CanvasSide + y)×CanvasSide + x.
type State struct {
	free      [CanvasSide]uint16 // bit x of row y is set if a piece may cover (x, y)
	actions   [maxMoves]int16
	placed    int8
	remaining [kinds]int8
	region    Size
	open      Size // the region or the canvas, as the protocol has it
}

// Start returns the empty canvas. It fails unless the problem has the paper's
// sizes: up to 18 pieces of 1x2, 2x3 and 1x5, in a region of at most 12x12.
func (p Problem) Start(protocol Protocol) (*State, error) {
	if max(p.Region.W, p.Region.H) > MaxRegionSide {
		return nil, fmt.Errorf("region %v: a learned packer takes at most %v", p.Region, Size{MaxRegionSide, MaxRegionSide})
	}
	s := &State{region: p.Region, open: p.Region}
	total := 0
	for _, stock := range p.Pieces {
		shape := slices.Index(shapes[:], stock.Size)
		if shape < 0 {
			return nil, fmt.Errorf("piece %v: a learned packer takes only 1x2, 2x3 and 1x5", stock.Size)
		}
		if total += stock.Count; total > maxMoves {
			return nil, fmt.Errorf("a learned packer takes at most %d pieces", maxMoves)
		}
		s.remaining[shape/2] += int8(stock.Count)
	}
	if protocol == RegionLearned {
		s.open = Size{CanvasSide, CanvasSide}
	}
	s.toggle(centered(s.open))
	return s, nil
}

func centered(size Size) Placement {
	return Placement{(CanvasSide - size.W) / 2, (CanvasSide - size.H) / 2, size.W, size.H}
}

// onCanvas returns what an action places, in cells from the canvas's corner.
func onCanvas(action int) Placement {
	size := shapes[action/cells]
	return Placement{action % CanvasSide, action % cells / CanvasSide, size.W, size.H}
}

func (s *State) toggle(p Placement) {
	for y := p.Y; y < p.Y+p.H; y++ {
		s.free[y] ^= (1<<p.W - 1) << p.X
	}
}

// corners returns the cells of row y, as bits, where a shape may have its corner.
func (s *State) corners(shape, y int) uint16 {
	size := shapes[shape]
	if s.remaining[shape/2] == 0 || y+size.H > CanvasSide {
		return 0
	}
	fits := ^uint16(0)
	for _, row := range s.free[y : y+size.H] {
		fits &= row
	}
	for range size.W - 1 {
		fits &= fits >> 1
	}
	return fits
}

// Legal appends the legal actions to dst.
func (s *State) Legal(dst []int) []int {
	for row := range len(shapes) * CanvasSide {
		for fits := s.corners(row/CanvasSide, row%CanvasSide); fits != 0; fits &= fits - 1 {
			dst = append(dst, row*CanvasSide+bits.TrailingZeros16(fits))
		}
	}
	return dst
}

// Done reports that every piece is placed, or that none of the rest fits.
func (s *State) Done() bool {
	for row := range len(shapes) * CanvasSide {
		if s.corners(row/CanvasSide, row%CanvasSide) != 0 {
			return false
		}
	}
	return true
}

// Step returns the *State after an action. It panics unless the action is legal.
func (s *State) Step(action int) env.State {
	if action < 0 || action >= s.Spec().Actions || s.corners(action/cells, action%cells/CanvasSide)>>(action%CanvasSide)&1 == 0 {
		panic(fmt.Sprintf("rect: action %d is illegal with %d pieces placed", action, s.placed))
	}
	next := *s
	next.toggle(onCanvas(action))
	next.lay(action)
	return &next
}

// lay takes a piece from the stock, if it has one, and lists it as placed.
func (s *State) lay(action int) {
	kind := action / cells / 2
	s.remaining[kind] = max(0, s.remaining[kind]-1)
	s.actions[s.placed] = int16(action)
	s.placed++
}

// Spec returns the sizes of the game.
func (*State) Spec() env.Spec {
	return env.Spec{Actions: len(shapes) * cells, Shapes: len(shapes), Kinds: kinds, MaxPieces: maxMoves}
}

// Len returns the number of pieces placed.
func (s *State) Len() int { return int(s.placed) }

// Piece returns the i-th piece placed, in cells from the canvas's corner.
func (s *State) Piece(i int) env.Piece {
	action := int(s.actions[:s.placed][i])
	return onCanvas(action).box().Piece(action / cells / 2)
}

// Remaining returns how many pieces of a kind are still to be placed. The kinds
// are 1x2, 2x3 and 1x5.
func (s *State) Remaining(kind int) int { return int(s.remaining[kind]) }

// Placement returns the shape that an action would place, and where.
func (*State) Placement(action int) env.Placement {
	at := onCanvas(action).box().Center().Mul(1.0 / CanvasSide)
	return env.Placement{Shape: action / cells, X: float32(at.X), Y: float32(at.Y)}
}

// Key identifies the pieces placed, the pieces left and the open area. A cache
// of rewards under [RegionLearned] must also key on the prompt.
func (s *State) Key() env.Key {
	var key env.Key
	for _, action := range s.actions[:s.placed] {
		key += env.Key(0).With(uint64(action)) // a sum forgets the order
	}
	for _, n := range s.remaining {
		key = key.With(uint64(n))
	}
	return key.With(uint64(s.open.W)).With(uint64(s.open.H))
}

// Views shows the whole canvas in both rasters, since position is what is judged.
func (s *State) Views() env.Views {
	canvas := Size{CanvasSide, CanvasSide}.Box()
	return env.Views{Board: canvas, Silhouette: canvas, Allowed: centered(s.open).box()}
}

// Placements returns the pieces in cells from the region's corner, for
// [Problem.SolvedBy]. It uses the true region, so a learner must not call it.
func (s *State) Placements() []Placement { return Problem{Region: s.region}.FromCanvas(s) }

// actionFor returns the action that makes a placement in a region.
func actionFor(p Placement, region Size) int {
	corner := centered(region)
	return slices.Index(shapes[:], p.size())*cells + (corner.Y+p.Y)*CanvasSide + corner.X + p.X
}
