package ptx

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// A Machine is a device's memory, and the clock by which it finds races. It
// serves one goroutine at a time.
type Machine struct {
	regions [][]word // an address is a region's number, then regionBits of offset
	shared  []word
	order   *rand.Rand

	// The clock ticks at every barrier, block and launch.
	now, blockBegan, launchBegan uint32
}

const regionBits = 36

// poison fills fresh memory and registers. As a float it is NaN.
const poison = 0xffdead00

// A word is four bytes, and the accesses with which a later one might race.
type word struct {
	value         uint32
	written, read uint32 // when; zero for never
	writer        uint16
	reader        uint16
}

const manyThreads = 0xffff

// NewMachine returns one with no memory.
func NewMachine() *Machine {
	return &Machine{regions: make([][]word, 1), order: rand.New(rand.NewPCG(1, 2)), now: 1}
}

// Alloc returns the address of fresh memory.
func (m *Machine) Alloc(bytes int) uint64 {
	m.regions = append(m.regions, make([]word, bytes/4))
	return uint64(len(m.regions)-1) << regionBits
}

// Free makes an allocation unusable, and returns its size.
func (m *Machine) Free(address uint64) (bytes int) {
	region := &m.regions[address>>regionBits]
	bytes, *region = 4*len(*region), nil
	return bytes
}

// Write copies from the host.
func (m *Machine) Write(address uint64, data []byte) (err error) {
	defer catch(&err, func() string { return "copy to the device" })
	words := m.global(address, len(data)/4, 4)
	for i := range words {
		words[i] = word{value: binary.LittleEndian.Uint32(data[4*i:]), written: m.now}
	}
	return nil
}

// Read copies to the host.
func (m *Machine) Read(data []byte, address uint64) (err error) {
	defer catch(&err, func() string { return "copy from the device" })
	for i, w := range m.global(address, len(data)/4, 4) {
		if w.written == 0 {
			w.value = poison
		}
		binary.LittleEndian.PutUint32(data[4*i:], w.value)
	}
	return nil
}

// A fault is what the interpreter panics with when the program is wrong.
type fault string

func catch(err *error, where func() string) {
	switch cause := recover().(type) {
	case nil:
	case fault:
		*err = fmt.Errorf("%s: %s", where(), cause)
	default:
		panic(cause)
	}
}

func (m *Machine) global(address uint64, n, alignment int) []word {
	var region []word
	if number := address >> regionBits; number < uint64(len(m.regions)) {
		region = m.regions[number]
	}
	return span(region, address&(1<<regionBits-1), n, alignment)
}

func (m *Machine) local(address uint64, n int) []word {
	return span(m.shared, uint64(uint32(address)-sharedBase), n, 4*n)
}

func span(region []word, offset uint64, n, alignment int) []word {
	if offset/4+uint64(n) > uint64(len(region)) {
		panic(fault(fmt.Sprintf("out of bounds: %d bytes at %d of %d", 4*n, offset, 4*len(region))))
	}
	if offset&uint64(alignment-1) != 0 {
		panic(fault(fmt.Sprintf("misaligned: %d bytes at %d", 4*n, offset)))
	}
	return region[offset/4:][:n]
}

// precedes reports whether an earlier access must be over before this thread's.
func (m *Machine) precedes(when uint32, who, thread uint16) bool {
	return when < m.launchBegan || when >= m.blockBegan && (when < m.now || who == thread)
}

func (m *Machine) load(w *word, thread uint16) uint32 {
	if w.written == 0 {
		panic(fault("read of memory that was never written"))
	}
	if !m.precedes(w.written, w.writer, thread) {
		panic(fault("race: read of what another thread is writing"))
	}
	if m.precedes(w.read, w.reader, thread) {
		w.read, w.reader = m.now, thread
	} else {
		w.reader = manyThreads
	}
	return w.value
}

func (m *Machine) store(w *word, thread uint16, value uint32) {
	if !m.precedes(w.written, w.writer, thread) || !m.precedes(w.read, w.reader, thread) {
		panic(fault("race: write of what another thread is using"))
	}
	w.value, w.written, w.writer = value, m.now, thread
}
