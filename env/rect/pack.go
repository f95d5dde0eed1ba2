package rect

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

// The ways in which [Pack] fails, other than by its context.
var (
	ErrImpossible = errors.New("no packing can exist")
	ErrNotFound   = errors.New("no packing was found, though one may exist")
)

// DefaultBudget is a number of steps for [Pack] that takes a few seconds to spend.
const DefaultBudget = 5_000_000

// Pack places all of a problem's pieces by backtracking. Its error wraps
// [ErrImpossible] if it has proved that nobody can, and [ErrNotFound] if it has
// spent its budget of steps. A problem always gets the same answer.
func Pack(ctx context.Context, p Problem, budget int) ([]Placement, error) {
	for _, stock := range p.Pieces {
		if piece, region := stock.upright(), p.Region.upright(); stock.Count > 0 && (piece.W > region.W || piece.H > region.H) {
			return nil, fmt.Errorf("%w: a %v piece does not fit in %v", ErrImpossible, stock.Size, p.Region)
		}
	}
	if p.area() > p.Region.Area() {
		return nil, fmt.Errorf("%w: the pieces cover %d cells and the region has %d", ErrImpossible, p.area(), p.Region.Area())
	}
	// One early mistake can cost a depth-first search all its time, so it
	// restarts with a few random choices, keeping the dead ends that it has proved.
	k, stray := newPacker(p, rand.New(rand.NewPCG(1, 1))), 0.0
	for steps := 4 * MaxPieces; budget > 0; steps += steps / 64 {
		placements, err := k.run(ctx, p.area(), min(steps, budget), stray)
		if err != ErrNotFound {
			return placements, err
		}
		budget, stray = budget-steps, 0.3*k.rng.Float64()
	}
	return nil, ErrNotFound
}

// packer fills a region from the top. Each step takes the left cell of a gap in
// the edge of the filled part, and puts a piece's corner there or gives the
// cell up. A packing stays one when its pieces slide up and left, so only sums
// of the pieces' sides need be tried as coordinates.
type packer struct {
	stock   []Stock
	options []option
	floor   []int // floor[n] is the greatest sum of sides up to n
	xs      []int // the sums up to the region's width, which bound the columns
	height  int   // the greatest sum up to the region's height
	depths  []int // how far down each column is filled
	placed  []Placement

	deadEnds  map[string]bool
	deadBytes int
	key       []byte

	ctx   context.Context
	rng   *rand.Rand
	stray float64
	steps int
	err   error
}

// option is a piece of the stock in one orientation.
type option struct {
	Size
	stock int
}

// maxDeadBytes caps the memory spent on remembering dead ends.
const maxDeadBytes = 128 << 20

func newPacker(p Problem, rng *rand.Rand) *packer {
	k := &packer{rng: rng, deadEnds: map[string]bool{}}
	for _, stock := range p.Pieces {
		k.stock = withStock(k.stock, stock)
	}
	slices.SortStableFunc(k.stock, func(a, b Stock) int { return cmp.Compare(b.Area(), a.Area()) })
	for i, stock := range k.stock {
		k.options = append(k.options, option{stock.upright().turned(), i})
		if stock.W != stock.H {
			k.options = append(k.options, option{stock.upright(), i})
		}
	}
	k.floor = floorSums(k.stock, max(p.Region.W, p.Region.H))
	k.xs, k.height = slices.Compact(slices.Clone(k.floor[:p.Region.W+1])), k.floor[p.Region.H]
	k.depths = make([]int, len(k.xs)-1)
	return k
}

// floorSums returns, for each length up to a limit, the longest row of pieces within it.
func floorSums(pieces []Stock, limit int) []int {
	floor := make([]int, limit+1)
	for _, stock := range pieces {
		for range stock.Count {
			for n := limit; n > 0; n-- {
				for _, side := range [2]int{stock.W, stock.H} {
					if side <= n {
						floor[n] = max(floor[n], floor[n-side]+side)
					}
				}
			}
		}
	}
	return floor
}

// run places pieces with a total of the given area. It tries the largest first,
// but for a random share of its choices, stray.
func (k *packer) run(ctx context.Context, area, steps int, stray float64) ([]Placement, error) {
	k.ctx, k.steps, k.stray, k.err, k.placed = ctx, steps, stray, nil, []Placement{}
	if k.fill(area) {
		slices.Reverse(k.placed)
		return k.placed, nil
	}
	return nil, cmp.Or(k.err, ErrImpossible)
}

// fill leaves the packer as it found it, but for the placements of a success.
func (k *packer) fill(area int) bool {
	if area == 0 {
		return true
	}
	if k.steps--; k.steps < 0 {
		k.err = ErrNotFound
	} else if k.err == nil {
		k.err = k.ctx.Err()
	}
	if k.err != nil || k.room() < area || k.deadEnds[string(k.position())] {
		return false
	}
	left, right := k.gap()
	x, y := k.xs[left], k.depths[left]
	start, anyFits := 0, false
	if k.rng.Float64() < k.stray {
		start = k.rng.IntN(len(k.options))
	}
	for i := range k.options {
		o := k.options[(start+i)%len(k.options)]
		stock := &k.stock[o.stock]
		if stock.Count == 0 || x+o.W > k.xs[right] || y+o.H > k.height {
			continue
		}
		anyFits = true
		if end, ok := slices.BinarySearch(k.xs, x+o.W); ok && k.floor[y+o.H] == y+o.H {
			stock.Count--
			solved := k.fillBelow(left, end, y+o.H, area-o.Area())
			stock.Count++
			if solved {
				k.placed = append(k.placed, Placement{x, y, o.W, o.H})
				return true
			}
		}
	}
	// Give up one cell, or the whole gap if nothing fits in it.
	end, depth := right, min(k.depth(left-1), k.depth(right))
	if anyFits {
		next, _ := slices.BinarySearch(k.floor, y+1)
		end, depth = left+1, next
	}
	if k.fillBelow(left, end, depth, area) {
		return true
	}
	if k.err == nil && k.deadBytes < maxDeadBytes {
		k.deadEnds[string(k.position())] = true
		k.deadBytes += len(k.key) + 48 // with the map's own share
	}
	return false
}

// fillBelow goes on with some level columns filled to a new depth.
func (k *packer) fillBelow(left, right, depth, area int) bool {
	columns, before := k.depths[left:right], k.depths[left]
	for i := range columns {
		columns[i] = depth
	}
	solved := k.fill(area)
	for i := range columns {
		columns[i] = before
	}
	return solved
}

// depth counts the walls as full columns.
func (k *packer) depth(column int) int {
	if column < 0 || column == len(k.depths) {
		return k.height
	}
	return k.depths[column]
}

// gap returns the narrowest run of level columns with deeper ones on both
// sides, since it leaves the fewest choices.
func (k *packer) gap() (left, right int) {
	for from, to := 0, 0; from < len(k.depths); from = to {
		for to < len(k.depths) && k.depths[to] == k.depths[from] {
			to++
		}
		if min(k.depth(from-1), k.depth(to)) > k.depths[from] && (right == 0 || k.xs[to]-k.xs[from] < k.xs[right]-k.xs[left]) {
			left, right = from, to
		}
	}
	return left, right
}

// room is an upper bound on the area that pieces can still cover.
func (k *packer) room() int {
	sum := 0
	for i, depth := range k.depths {
		sum += (k.xs[i+1] - k.xs[i]) * k.floor[k.height-depth]
	}
	return sum
}

// position encodes all that the rest of the search depends on.
func (k *packer) position() []byte {
	k.key = k.key[:0]
	for _, depth := range k.depths {
		k.key = binary.AppendUvarint(k.key, uint64(depth))
	}
	for _, stock := range k.stock {
		k.key = binary.AppendUvarint(k.key, uint64(stock.Count))
	}
	return k.key
}
