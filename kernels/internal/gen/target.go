package main

// An op is an instruction of the machine that the kernels are written for.
// Operand 0 is the destination, if there is one.
type op int

const (
	// Integers and pointers.
	loadInt   op = iota // from memory or a register
	loadInt32           // sign-extended
	storeInt
	addInt     // {0} += {1}
	subInt     // {0} -= {1}
	andInt     // {0} &= {1}
	addFloats  // {0} = {1} + 4*{2}
	toBytes    // {0} *= 4
	jumpIfLess // to {2} if {0} < {1}
	jumpUnlessLess
	jumpIfZero // to {1}
	countDown  // {0}--, then to {1} unless it is zero
	prefetch
	leave

	// Vectors and memory. The tail ops touch only the lanes that setTail chose.
	load
	store
	broadcast
	broadcastArgument
	storeFirst // lane 0
	setTail    // from the mask at {0}, which has {1} lanes set
	loadTail   // other lanes become zero
	storeTail
	keepTail // {0} = {1} in the tail's lanes, {2} in the others

	// Arithmetic on each lane.
	zero
	move
	add
	sub
	mul
	div
	maximum // NaN if {2} is
	minimum // NaN if {2} is
	squareRoot
	multiplyAdd // {0} += {1} * {2}
	whereLess   // {0} = {3} where {1} < {2}, else zero

	// Bits of each lane.
	and
	or
	xor
	addBits
	shiftLeft
	shiftRight

	// Shuffles within each group of four lanes.
	zipLow       // a0 b0 a1 b1
	zipHigh      // a2 b2 a3 b3
	storeQuarter // group {2} of {1}

	// bfloat16.
	dotPairs // {0} += {1}.low*{2}.low + {1}.high*{2}.high
	narrow   // round each lane, into the lower half of the vector
	widen    // undo that packing, leaving each value in the lower half of its lane
	storeHalf
	storeHalfTail
)

// A target spells the ops for one processor family.
//
// In a spelling, {n} stands for operand n (for a vector register, its number),
// {&n} for a register that holds the address of operand n, and ";" ends a line.
type target struct {
	name, arch  string
	lanes       int      // float32s in a vector
	tileVectors int      // width of the widest GEMM tile
	vectors     int      // vector registers free for kernels
	integers    []string // integer registers free for kernels
	spelling    map[op]string
	swaps       []string // exchange halves, then quarters, and so on down to lanes
	macros      string

	// address returns the text of a memory operand, and any instructions that
	// must come first. If bare, the text is a register with the whole address.
	address func(m memory, bare bool) (setup, text string)
}
