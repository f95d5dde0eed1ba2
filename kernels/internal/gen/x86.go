package main

import (
	"fmt"
	"maps"
	"strings"
)

// x86 spells what AVX2 and AVX-512 share; % is the register prefix, Y or Z.
func x86(prefix string, own map[op]string) map[op]string {
	spelling := map[op]string{
		loadInt:        "MOVQ {1}, {0}",
		loadInt32:      "MOVLQSX {1}, {0}",
		storeInt:       "MOVQ {1}, {0}",
		addInt:         "ADDQ {1}, {0}",
		subInt:         "SUBQ {1}, {0}",
		andInt:         "ANDQ {1}, {0}",
		addFloats:      "LEAQ ({1})({2}*4), {0}",
		toBytes:        "SHLQ $2, {0}",
		jumpIfLess:     "CMPQ {0}, {1}; JLT {2}",
		jumpUnlessLess: "CMPQ {0}, {1}; JGE {2}",
		jumpIfZero:     "TESTQ {0}, {0}; JEQ {1}",
		countDown:      "DECQ {0}; JNE {1}",
		prefetch:       "PREFETCHT0 {0}",
		leave:          "VZEROUPPER; RET",

		load:              "VMOVUPS {1}, %{0}",
		store:             "VMOVUPS %{1}, {0}",
		broadcast:         "VBROADCASTSS {1}, %{0}",
		broadcastArgument: "VBROADCASTSS {1}, %{0}",
		storeFirst:        "VMOVSS X{1}, {0}",

		zero:       "VXORPS %{0}, %{0}, %{0}",
		move:       "VMOVAPS %{1}, %{0}",
		squareRoot: "VSQRTPS %{1}, %{0}",
		shiftLeft:  "VPSLLD {2}, %{1}, %{0}",
		shiftRight: "VPSRLD {2}, %{1}, %{0}",
	}
	for o, name := range map[op]string{
		add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS", maximum: "VMAXPS", minimum: "VMINPS",
		multiplyAdd: "VFMADD231PS", and: "VANDPS", or: "VORPS", xor: "VXORPS", addBits: "VPADDD",
		zipLow: "VUNPCKLPS", zipHigh: "VUNPCKHPS",
	} {
		spelling[o] = name + " %{2}, %{1}, %{0}"
	}
	maps.Copy(spelling, own)
	for o, text := range spelling {
		spelling[o] = strings.ReplaceAll(text, "%", prefix)
	}
	return spelling
}

var x86Integers = strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14 R15")

func x86Address(m memory, _ bool) (setup, text string) {
	text = fmt.Sprintf("%s(%s)", m.displacement(), m.base.name)
	if m.index != nil {
		text += fmt.Sprintf("(%s*%d)", m.index.name, m.scale)
	}
	return "", text
}

var avx2 = &target{
	name: "AVX2", arch: "amd64", lanes: 8, tileVectors: 2,
	vectors:  15, // Y15 is the tail mask
	integers: x86Integers, address: x86Address,
	spelling: x86("Y", map[op]string{
		setTail:      "VMOVUPS {0}, Y15",
		loadTail:     "VMASKMOVPS {1}, Y15, Y{0}",
		storeTail:    "VMASKMOVPS Y{1}, Y15, {0}",
		keepTail:     "VBLENDVPS Y15, Y{1}, Y{2}, Y{0}",
		whereLess:    "VCMPPS $1, Y{2}, Y{1}, Y{0}; VANDPS Y{3}, Y{0}, Y{0}",
		storeQuarter: "VEXTRACTF128 {2}, Y{1}, {0}",
	}),
	swaps: []string{
		"VPERM2F128 $1, Y{1}, Y{1}, Y{0}",
		"VPERMILPS $0x4e, Y{1}, Y{0}",
		"VPERMILPS $0xb1, Y{1}, Y{0}",
	},
}

var avx512 = &target{
	name: "AVX512", arch: "amd64", lanes: 16, tileVectors: 4,
	vectors:  31, // Z31 and K1 are the tail mask
	integers: x86Integers, address: x86Address,
	spelling: x86("Z", map[op]string{
		setTail:      "VMOVUPS {0}, Z31; VPMOVD2M Z31, K1",
		loadTail:     "VMOVUPS.Z {1}, K1, Z{0}",
		storeTail:    "VMOVUPS Z{1}, K1, {0}",
		keepTail:     "VBLENDMPS Z{1}, Z{2}, K1, Z{0}",
		whereLess:    "VCMPPS $1, Z{2}, Z{1}, K2; VMOVAPS.Z Z{3}, K2, Z{0}",
		storeQuarter: "VEXTRACTF32X4 {2}, Z{1}, {0}",

		dotPairs:      "VDPBF16PS({2}, {1}, {0})",
		narrow:        "VCVTNEPS2BF16({1}, {0})",
		widen:         "VPMOVZXWD Y{1}, Z{0}",
		storeHalf:     "VMOVDQU16 Y{1}, {0}",
		storeHalfTail: "VMOVDQU16 Y{1}, K1, {0}",
	}),
	swaps: []string{
		"VSHUFF32X4 $0x4e, Z{1}, Z{1}, Z{0}",
		"VSHUFF32X4 $0xb1, Z{1}, Z{1}, Z{0}",
		"VPERMILPS $0x4e, Z{1}, Z{0}",
		"VPERMILPS $0xb1, Z{1}, Z{0}",
	},
}

var avx512BF16 = func() *target {
	t := *avx512
	t.name = "AVX512BF16"
	t.macros = `
// Go's assembler lacks these instructions. EVEX encodes 512.F3.0F38.W0 forms on
// three registers; the prefix holds their upper bits, inverted.
#define EVEX(opcode, m, v, d) \
	BYTE $0x62; \
	BYTE $(0xf2 ^ ((d&8)<<4 | (m&24)<<2 | d&16)); \
	BYTE $(0x7e ^ (v&15)<<3); \
	BYTE $(0x48 ^ (v&16)>>1); \
	BYTE $opcode; \
	BYTE $(0xc0 | (d&7)<<3 | m&7)
#define VDPBF16PS(m, v, d) EVEX(0x52, m, v, d)
#define VCVTNEPS2BF16(m, d) EVEX(0x72, m, 0, d)
`
	return &t
}()
