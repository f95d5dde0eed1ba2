package ptx

import (
	"errors"
	"regexp"
	"strconv"
)

// A flow is how an instruction bears on the order of execution.
type flow int

const (
	straight flow = iota
	branch
	exit
	together // needs the whole warp
	barrier  // needs the whole block
)

type operation struct {
	flow    flow
	execute func(*warp, *instruction, mask)
}

var operations = map[string]operation{
	"bra": {flow: branch}, "bra.uni": {flow: branch}, "ret": {flow: exit}, "bar.sync": {flow: barrier},

	"bfi.b32":                   {straight, insertBits},
	"atom.global.exch.b32":      {straight, exchange},
	"cp.async.cg.shared.global": {straight, startCopy},
	"cp.async.commit_group":     {straight, commitCopies},
	"cp.async.wait_group":       {straight, awaitCopies},

	"shfl.sync.bfly.b32":   {together, shuffle(func(lane, b int) int { return lane ^ b })},
	"shfl.sync.idx.b32":    {together, shuffle(func(_, b int) int { return b })},
	"vote.sync.ballot.b32": {together, vote},

	"ldmatrix.sync.aligned.m8n8.x4.shared.b16":            {together, loadMatrices(false)},
	"ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16":      {together, loadMatrices(true)},
	"mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32": {together, multiply(2)},
	"mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32":  {together, multiply(1)},
}

var accessName = regexp.MustCompile(`^(ld|st)\.(global|global\.nc|shared)(?:\.v([24]))?\.(f32|u32|u64)$`)

func lookUp(name string) (operation, error) {
	if f, ok := formulas[name]; ok {
		return operation{straight, f.execute}, nil
	}
	if op, ok := operations[name]; ok {
		return op, nil
	}
	parts := accessName.FindStringSubmatch(name)
	if parts == nil {
		return operation{}, errors.New("unknown instruction")
	}
	count, _ := strconv.Atoi(parts[3])
	a := access{shared: parts[2] == "shared", count: max(count, 1), words: 1}
	if parts[4] == "u64" {
		a.words = 2
	}
	if parts[1] == "ld" {
		return operation{straight, a.load}, nil
	}
	return operation{straight, a.store}, nil
}

// An access moves count registers, each of so many words.
type access struct {
	shared       bool
	count, words int
}

func (a access) find(w *warp, address uint64) []word {
	if a.shared {
		return w.local(address, a.count*a.words)
	}
	return w.global(address, a.count*a.words, 4*a.count*a.words)
}

// address is the value of an operand that is the instruction's nth address.
func (w *warp) address(in *instruction, operand, nth, lane int) uint64 {
	return w.registers[in.slots[operand]][lane] + uint64(in.offset[nth])
}

func (a access) load(w *warp, in *instruction, active mask) {
	for lane := range active.each {
		words := a.find(w, w.address(in, a.count, 0, lane))
		for i, slot := range in.slots[:a.count] {
			var value uint64
			for j := range a.words {
				value |= uint64(w.load(&words[i*a.words+j], w.thread(lane))) << (32 * j)
			}
			w.registers[slot][lane] = value
		}
	}
}

func (a access) store(w *warp, in *instruction, active mask) {
	for lane := range active.each {
		words := a.find(w, w.address(in, 0, 0, lane))
		for i, slot := range in.slots[1:] {
			for j := range a.words {
				w.store(&words[i*a.words+j], w.thread(lane), uint32(w.registers[slot][lane]>>(32*j)))
			}
		}
	}
}

// exchange is atomic, and so races with nothing.
func exchange(w *warp, in *instruction, active mask) {
	for lane := range active.each {
		target := &w.global(w.address(in, 1, 0, lane), 1, 4)[0]
		w.registers[in.slots[0]][lane], target.value = uint64(target.value), uint32(w.registers[in.slots[2]][lane])
	}
}

// A pendingCopy lands as late as it may. Until then its target counts as never written.
type pendingCopy struct{ to, from []word }

// asyncCopies are the cp.async that each lane has in flight.
type asyncCopies struct {
	openCopies [32][]pendingCopy
	copyGroups [32][][]pendingCopy // oldest first
}

func startCopy(w *warp, in *instruction, active mask) {
	for lane := range active.each {
		n := int(w.registers[in.slots[2]][lane] / 4)
		c := pendingCopy{w.local(w.address(in, 0, 0, lane), n), w.global(w.address(in, 1, 1, lane), n, 4*n)}
		for i := range c.to {
			w.store(&c.to[i], w.thread(lane), poison)
			c.to[i].written = 0
		}
		w.openCopies[lane] = append(w.openCopies[lane], c)
	}
}

func commitCopies(w *warp, _ *instruction, active mask) {
	for lane := range active.each {
		w.copyGroups[lane], w.openCopies[lane] = append(w.copyGroups[lane], w.openCopies[lane]), nil
	}
}

func awaitCopies(w *warp, in *instruction, active mask) {
	for lane := range active.each {
		for groups := &w.copyGroups[lane]; len(*groups) > int(w.registers[in.slots[0]][lane]); *groups = (*groups)[1:] {
			for _, c := range (*groups)[0] {
				for i := range c.to {
					w.store(&c.to[i], w.thread(lane), w.load(&c.from[i], w.thread(lane)))
				}
			}
		}
	}
}
