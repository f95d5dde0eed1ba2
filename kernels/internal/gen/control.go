package main

import "fmt"

func (f *function) newLabel(name string) literal {
	f.labels++
	return literal(fmt.Sprint(name, f.labels))
}

func (f *function) mark(label literal) { f.spell("{0}:", label) }

// loop emits a body that jumps back to its own start. Whatever it uses from
// outside must then stay in its register until the body ends.
func (f *function) loop(name string, body func(again literal)) {
	start, again := len(f.code), f.newLabel(name)
	f.mark(again)
	body(again)
	for _, r := range f.used {
		if r.first < start && r.last >= start {
			r.last = len(f.code)
		}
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
