package main

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"
)

// V31 is the tail mask and R24 its number of lanes. R25 holds addresses.
var neon = &target{
	name: "NEON", arch: "arm64", lanes: 4, tileVectors: 4, vectors: 31,
	integers: strings.Fields("R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15 R19 R20"),
	address:  neonAddress,
	spelling: map[op]string{
		loadInt:        "MOVD {1}, {0}",
		loadInt32:      "MOVW {1}, {0}",
		storeInt:       "MOVD {1}, {0}",
		addInt:         "ADD {1}, {0}",
		subInt:         "SUB {1}, {0}",
		andInt:         "AND {1}, {0}",
		addFloats:      "ADD {2}<<2, {1}, {0}",
		toBytes:        "LSL $2, {0}",
		jumpIfLess:     "CMP {1}, {0}; BLT {2}",
		jumpUnlessLess: "CMP {1}, {0}; BGE {2}",
		jumpIfZero:     "CBZ {0}, {1}",
		countDown:      "SUBS $1, {0}; BNE {1}",
		prefetch:       "PRFM ({&0}), PLDL1KEEP",
		leave:          "RET",

		load:              "FMOVQ {1}, F{0}",
		store:             "FMOVQ F{1}, {0}",
		broadcast:         "VLD1R ({&1}), [V{0}.S4]",
		broadcastArgument: "FMOVS {1}, F{0}; VDUP V{0}.S[0], V{0}.S4",
		storeFirst:        "FMOVS F{1}, {0}",
		setTail:           "FMOVQ {0}, F31; MOVD {1}, R24",
		// NEON has no masked moves: bits 1 and 0 of the count pick 1, 2 or 3 lanes.
		loadTail: "FMOVS ({&1}), F{0}; TBZ $1, R24, 5(PC); FMOVD (R25), F{0}; " +
			"TBZ $0, R24, 3(PC); ADD $8, R25; VLD1 (R25), V{0}.S[2]",
		storeTail: "FMOVS F{1}, ({&0}); TBZ $1, R24, 5(PC); FMOVD F{1}, (R25); " +
			"TBZ $0, R24, 3(PC); ADD $8, R25; VST1 V{1}.S[2], (R25)",
		keepTail: "VMOV V31.B16, V{0}.B16; VBSL V{2}.B16, V{1}.B16, V{0}.B16",

		zero:        "VMOVI $0, V{0}.B16",
		move:        "VMOV V{1}.B16, V{0}.B16",
		add:         "FADD4({2}, {1}, {0})",
		sub:         "FSUB4({2}, {1}, {0})",
		mul:         "FMUL4({2}, {1}, {0})",
		div:         "FDIV4({2}, {1}, {0})",
		maximum:     "FMAX4({2}, {1}, {0})",
		minimum:     "FMIN4({2}, {1}, {0})",
		squareRoot:  "FSQRT4({1}, {0})",
		multiplyAdd: "VFMLA V{2}.S4, V{1}.S4, V{0}.S4",
		whereLess:   "FCMGT4({1}, {2}, {0}); VAND V{3}.B16, V{0}.B16, V{0}.B16",

		and:        "VAND V{2}.B16, V{1}.B16, V{0}.B16",
		or:         "VORR V{2}.B16, V{1}.B16, V{0}.B16",
		xor:        "VEOR V{2}.B16, V{1}.B16, V{0}.B16",
		addBits:    "VADD V{2}.S4, V{1}.S4, V{0}.S4",
		shiftLeft:  "VSHL {2}, V{1}.S4, V{0}.S4",
		shiftRight: "VUSHR {2}, V{1}.S4, V{0}.S4",

		zipLow:       "VZIP1 V{2}.S4, V{1}.S4, V{0}.S4",
		zipHigh:      "VZIP2 V{2}.S4, V{1}.S4, V{0}.S4",
		storeQuarter: "FMOVQ F{1}, {0}",
	},
	swaps: []string{"VEXT $8, V{1}.B16, V{1}.B16, V{0}.B16", "VREV64 V{1}.S4, V{0}.S4"},
	macros: `
// Go's assembler lacks these instructions on four float32 lanes.
#define LANES4(opcode, m, n, d) WORD $(opcode | m<<16 | n<<5 | d)
#define FADD4(m, n, d) LANES4(0x4e20d400, m, n, d)
#define FSUB4(m, n, d) LANES4(0x4ea0d400, m, n, d)
#define FMUL4(m, n, d) LANES4(0x6e20dc00, m, n, d)
#define FDIV4(m, n, d) LANES4(0x6e20fc00, m, n, d)
#define FMAX4(m, n, d) LANES4(0x4e20f400, m, n, d)
#define FMIN4(m, n, d) LANES4(0x4ea0f400, m, n, d)
#define FCMGT4(m, n, d) LANES4(0x6ea0e400, m, n, d)
#define FSQRT4(n, d) LANES4(0x6ea1f800, 0, n, d)
`,
}

func neonAddress(m memory, bare bool) (setup, text string) {
	base := m.base.name
	if m.index != nil {
		setup = fmt.Sprintf("ADD %s<<%d, %s, R25; ", m.index.name, bits.TrailingZeros(uint(m.scale)), base)
		base = "R25"
	}
	if !bare {
		return setup, fmt.Sprintf("%s(%s)", m.displacement(), base)
	}
	if m.displacement() != "" || base != "R25" {
		setup += fmt.Sprintf("ADD $%s, %s, R25; ", cmp.Or(m.displacement(), "0"), base)
	}
	return setup, "R25"
}
