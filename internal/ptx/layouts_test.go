package ptx

import "testing"

// The interpreter follows the formulas of the PTX ISA, as the kernels do. These
// tests hold it to a second description of the hardware: the layouts with which
// NVIDIA's CuTe library maps (lane, value) to a position in a column-major matrix.

// A layout gives each digit of an index, least significant first, a base and a stride.
type layout [][2]int

func (l layout) position(lane, value int) (position int) {
	index := lane + 32*value
	for _, digit := range l {
		position, index = position+index%digit[0]*digit[1], index/digit[0]
	}
	return position
}

func testWarp(slots int) (*warp, *instruction) {
	in := &instruction{offset: []int{0}}
	for slot := range slots {
		in.slots = append(in.slots, slot)
	}
	return &warp{Machine: NewMachine(), registers: make([]lanes, slots)}, in
}

func TestMMALayouts(t *testing.T) {
	c := layout{{4, 32}, {8, 1}, {2, 16}, {2, 8}}
	for packed, operands := range map[int][2]layout{
		1: {{{4, 16}, {8, 1}, {2, 8}, {2, 64}}, {{4, 8}, {8, 1}, {2, 32}}},
		2: {{{4, 32}, {8, 1}, {2, 16}, {2, 8}, {2, 128}}, {{4, 16}, {8, 1}, {2, 8}, {2, 64}}},
	} {
		element := func(position int) float32 { return float32(position*position%251 - 125) }
		w, in := testWarp(14)
		load := func(slot, registers, packed int, l layout) {
			for lane := range 32 {
				for value := range registers * packed {
					w.registers[slot+value/packed][lane] |= ofFloat(element(l.position(lane, value))) >> (16 * (packed - 1 - value%packed))
				}
			}
		}
		load(4, 4, packed, operands[0])
		load(8, 2, packed, operands[1])
		load(10, 4, 1, c)
		multiply(packed)(w, in, wholeWarp)
		for i := range 32 * 4 {
			position := c.position(i%32, i/32)
			want := element(position)
			for k := range 8 * packed {
				want += element(position%16+16*k) * element(position/16+8*k) // A is [m, k], and B [n, k]
			}
			if got := float(w.registers[i/32][i%32]); got != want {
				t.Fatalf("%d to a register: lane %d, value %d is %v, want %v", packed, i%32, i/32, got, want)
			}
		}
	}
}

func TestLoadMatrixLayouts(t *testing.T) {
	for transposed, l := range map[bool]layout{
		false: {{32, 2}, {2, 1}, {4, 64}},
		true:  {{4, 16}, {8, 1}, {2, 8}, {4, 64}},
	} {
		w, in := testWarp(5)
		w.launchBegan = 2
		for i := range uint32(128) { // each element holds its position, and lane i names the ith eight
			w.shared = append(w.shared, word{value: 2*i | (2*i+1)<<16, written: 1})
			w.registers[4][i/4] = sharedBase + uint64(i/4*16)
		}
		loadMatrices(transposed)(w, in, wholeWarp)
		for i := range 32 * 8 {
			lane, value := i%32, i/32
			if got := int(uint16(w.registers[value/2][lane] >> (16 * (value % 2)))); got != l.position(lane, value) {
				t.Fatalf("transposed %t: lane %d, value %d is element %d, want %d", transposed, lane, value, got, l.position(lane, value))
			}
		}
	}
}
