package main

import (
	"fmt"
	"slices"
)

func (f *function) newLabel(name string) literal {
	f.labels++
	return literal(fmt.Sprint(name, f.labels))
}

func (f *function) mark(label literal) { f.spell("{0}:", label) }

// loop emits a body that jumps back to its own start.
func (f *function) loop(name string, body func(again literal)) {
	again := f.newLabel(name)
	f.mark(again)
	body(again)
	f.code = append(f.code, instruction{closes: again})
}

// interleave emits copies of a body with their instructions taking turns. A
// formula is a chain in which each step waits for the last, and the processor
// looks too short a way ahead to overlap long chains by itself.
func (f *function) interleave(copies int, body func(i int)) {
	start := len(f.code)
	for i := range copies {
		body(i)
	}
	chains := slices.Clone(f.code[start:])
	for i, in := range chains {
		length := len(chains) / copies
		f.code[start+i%length*copies+i/length] = in
	}
}

// repeat runs body count times, at least once, and uses count up.
func (f *function) repeat(name string, count *register, body func()) {
	f.loop(name, func(again literal) {
		body()
		f.emit(countDown, count, again)
	})
}

// unlessZero runs body if r is not zero.
func (f *function) unlessZero(r *register, body func()) {
	skip := f.newLabel("skip")
	f.emit(jumpIfZero, r, skip)
	body()
	f.mark(skip)
}

// local keeps an integer on the stack, to spare a register.
func (f *function) local(name string, from operand) literal {
	f.frameSize += 8
	slot := literal(fmt.Sprintf("%s-%d(SP)", name, f.frameSize))
	f.emit(storeInt, slot, f.integer(loadInt, from))
	return slot
}

// advance adds step to a local.
func (f *function) advance(slot literal, step operand) {
	value := f.integer(loadInt, step)
	f.emit(addInt, value, f.integer(loadInt, slot))
	f.emit(storeInt, slot, value)
}

// repeatLocal is repeat with its counter on the stack.
func (f *function) repeatLocal(name string, count operand, body func()) {
	left := f.local(name, count)
	f.loop(name, func(again literal) {
		body()
		done, value := f.newLabel("done"), f.integer(loadInt, left)
		f.emit(subInt, value, immediate(1))
		f.emit(storeInt, left, value)
		f.emit(jumpIfZero, value, done)
		f.spell("JMP {0}", again)
		f.mark(done)
	})
}
