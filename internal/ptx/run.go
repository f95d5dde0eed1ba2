package ptx

import (
	"fmt"
	"math/bits"
	"slices"
)

// lanes is one register of a warp. What lies above the width of its type is arbitrary.
type lanes [32]uint64

// A mask has a bit for each lane.
type mask uint32

const wholeWarp mask = 1<<32 - 1

func (m mask) each(yield func(lane int) bool) {
	for ; m != 0 && yield(bits.TrailingZeros32(uint32(m))); m &= m - 1 {
	}
}

// A warp runs its lanes together until they branch apart, and joins them again
// wherever they reach the same instruction.
type warp struct {
	*Machine
	registers []lanes
	first     int    // thread
	paths     []path // by pc
	at        *instruction
	asyncCopies
}

type path struct {
	pc    int
	lanes mask
}

func (w *warp) thread(lane int) uint16 { return uint16(w.first + lane) }

// Run executes a grid of blocks × rows, and returns the first fault.
func (m *Machine) Run(k *Kernel, blocks, rows, threads int, parameter uint64) (err error) {
	if blocks < 1 || rows < 1 || rows > 65535 || threads < 1 || threads > k.maxThreads || threads%32 != 0 {
		return fmt.Errorf("%s: cannot launch %d×%d blocks of %d threads", k.name, blocks, rows, threads)
	}
	for len(k.warps) < threads/32 {
		k.warps = append(k.warps, k.newWarp(32*len(k.warps)))
	}
	var w *warp
	defer catch(&err, func() string { return fmt.Sprintf("%s, warp %d, at %q", k.name, w.first/32, w.at.text) })
	defer func() { m.now++ }()
	m.launchBegan = m.now + 1
	m.shared = slices.Grow(m.shared[:0], k.sharedBytes/4)[:k.sharedBytes/4]

	for _, block := range m.order.Perm(blocks * rows) {
		clear(m.shared)
		m.blockBegan = m.now + 1
		running := slices.Clone(k.warps[:threads/32])
		for _, w := range running {
			w.Machine, w.paths, w.asyncCopies = m, append(w.paths[:0], path{0, wholeWarp}), asyncCopies{}
			k.set(w, k.parameter(), parameter)
			k.set(w, "%ctaid.x", uint64(block%blocks))
			k.set(w, "%ctaid.y", uint64(block/blocks))
			k.set(w, "%nctaid.x", uint64(blocks))
			k.set(w, "%ntid.x", uint64(threads))
		}
		for barrier := 0; barrier >= 0; {
			m.now++
			m.order.Shuffle(len(running), func(i, j int) { running[i], running[j] = running[j], running[i] })
			for i := range running {
				w = running[i]
				stop := w.run(k.code)
				if i > 0 && stop != barrier {
					panic(fault("the warps do not meet at one barrier"))
				}
				barrier = stop
			}
		}
	}
	return nil
}

func (k *Kernel) newWarp(first int) *warp {
	w := &warp{registers: make([]lanes, len(k.slots)), first: first}
	for slot := range w.registers {
		value, constant := k.constants[slot]
		if !constant {
			value = poison
		}
		w.registers[slot].fill(value)
	}
	if slot, used := k.slots["%tid.x"]; used {
		for lane := range 32 {
			w.registers[slot][lane] = uint64(first + lane)
		}
	}
	return w
}

func (k *Kernel) set(w *warp, name string, value uint64) {
	if slot, used := k.slots[name]; used {
		w.registers[slot].fill(value)
	}
}

func (l *lanes) fill(value uint64) {
	for i := range l {
		l[i] = value
	}
}

// run goes on to the next barrier and returns its place, or -1 at the end.
func (w *warp) run(code []instruction) (stop int) {
	for len(w.paths) > 0 {
		// The path that is furthest behind goes first, unless it is waiting for the others.
		i := slices.IndexFunc(w.paths, func(p path) bool { return p.lanes == wholeWarp || code[p.pc].flow < together })
		if i < 0 {
			w.at = &code[w.paths[0].pc]
			panic(fault("some lanes of the warp never arrive"))
		}
		p := w.paths[i]
		w.paths = slices.Delete(w.paths, i, i+1)
		w.at = &code[p.pc]
		active := w.guarded(p.lanes)
		switch in := w.at; {
		case in.flow >= together && active != wholeWarp:
			panic(fault("some lanes of the warp never arrive"))
		case in.flow == barrier:
			w.resume(p.pc+1, p.lanes)
			return p.pc
		case in.flow == branch:
			w.resume(in.target, active)
			fallthrough
		case in.flow == exit:
			p.lanes &^= active
		default:
			in.execute(w, in, active)
		}
		// Branches lead only to labels, so no other path can be met before the next one.
		for p.pc++; p.lanes != 0 && code[p.pc].flow == straight && !code[p.pc].labelled; p.pc++ {
			w.at = &code[p.pc]
			w.at.execute(w, w.at, w.guarded(p.lanes))
		}
		w.resume(p.pc, p.lanes)
	}
	return -1
}

func (w *warp) guarded(candidates mask) mask {
	if w.at.guard < 0 {
		return candidates
	}
	set := w.registers[w.at.guard].ballot()
	if w.at.unless {
		set = ^set
	}
	return candidates & set
}

func (l *lanes) ballot() (set mask) {
	for lane := range l {
		set |= mask(l[lane]&1) << lane
	}
	return set
}

func (w *warp) resume(pc int, lanes mask) {
	i, found := slices.BinarySearchFunc(w.paths, pc, func(p path, pc int) int { return p.pc - pc })
	if found {
		w.paths[i].lanes |= lanes
	} else if lanes != 0 {
		w.paths = slices.Insert(w.paths, i, path{pc, lanes})
	}
}
