package ptx

import (
	"math"
	"math/bits"
)

type bits64 = uint64

func float(x bits64) float32  { return math.Float32frombits(uint32(x)) }
func double(x bits64) float64 { return float64(float(x)) }
func signed(x bits64) int64   { return int64(int32(x)) }
func low(x bits64) bits64     { return bits64(uint32(x)) }

func ofFloat[F float32 | float64](x F) bits64 { return bits64(math.Float32bits(float32(x))) }

func truth(b bool) bits64 {
	if b {
		return 1
	}
	return 0
}

// A formula gives one lane's result from up to three inputs.
type formula func(a, b, c bits64) bits64

func move(a, _, _ bits64) bits64 { return a }
func add(a, b, _ bits64) bits64  { return a + b }
func mul(a, b, _ bits64) bits64  { return a * b }
func and(a, b, _ bits64) bits64  { return a & b }
func or(a, b, _ bits64) bits64   { return a | b }
func not(a, _, _ bits64) bits64  { return ^a }
func shl(a, b, _ bits64) bits64  { return a << low(b) }

func pick(a, b, c bits64) bits64       { return b ^ (a^b)&-(c&1) }
func divide(a, b, _ bits64) bits64     { return ofFloat(float(a) / float(b)) }
func reciprocal(a, _, _ bits64) bits64 { return ofFloat(1 / float(a)) }

// formulas has only what the compiler has been seen to emit.
var formulas = map[string]formula{
	"mov.b32": move, "mov.u32": move, "mov.u64": move, "mov.f32": move, "mov.pred": move,
	"ld.param.u64": move, "cvta.to.global.u64": move, "cvt.u32.u64": move,
	"add.s32": add, "add.s64": add, "mul.lo.s32": mul, "mul.lo.s64": mul, "shl.b32": shl, "shl.b64": shl,
	"and.b32": and, "and.b64": and, "and.pred": and, "or.b32": or, "or.pred": or, "not.b32": not, "not.pred": not,
	"selp.b32": pick, "selp.f32": pick,
	"div.rn.f32": divide, "div.approx.f32": divide, "rcp.rn.f32": reciprocal, "rcp.approx.ftz.f32": reciprocal,

	"cvt.u64.u32":        func(a, _, _ bits64) bits64 { return low(a) },
	"cvt.s64.s32":        func(a, _, _ bits64) bits64 { return bits64(signed(a)) },
	"xor.b64":            func(a, b, _ bits64) bits64 { return a ^ b },
	"sub.s32":            func(a, b, _ bits64) bits64 { return a - b },
	"mad.lo.s32":         func(a, b, c bits64) bits64 { return a*b + c },
	"mul.hi.u32":         func(a, b, _ bits64) bits64 { return low(a) * low(b) >> 32 },
	"mul.wide.u32":       func(a, b, _ bits64) bits64 { return low(a) * low(b) },
	"mul.wide.s32":       func(a, b, _ bits64) bits64 { return bits64(signed(a) * signed(b)) },
	"min.s32":            func(a, b, _ bits64) bits64 { return bits64(min(signed(a), signed(b))) },
	"shr.s32":            func(a, b, _ bits64) bits64 { return bits64(signed(a) >> low(b)) },
	"shr.u32":            func(a, b, _ bits64) bits64 { return low(a) >> low(b) },
	"shr.u64":            func(a, b, _ bits64) bits64 { return a >> low(b) },
	"brev.b32":           func(a, _, _ bits64) bits64 { return bits.Reverse64(a) >> 32 },
	"bfind.shiftamt.u32": func(a, _, _ bits64) bits64 { return bits64(bits.LeadingZeros32(uint32(a))) | -truth(low(a) == 0) },

	"abs.f32":            func(a, _, _ bits64) bits64 { return a &^ (1 << 31) },
	"neg.f32":            func(a, _, _ bits64) bits64 { return a ^ 1<<31 },
	"add.f32":            func(a, b, _ bits64) bits64 { return ofFloat(float(a) + float(b)) },
	"sub.f32":            func(a, b, _ bits64) bits64 { return ofFloat(float(a) - float(b)) },
	"mul.f32":            func(a, b, _ bits64) bits64 { return ofFloat(float(a) * float(b)) },
	"fma.rn.f32":         func(a, b, c bits64) bits64 { return ofFloat(double(a)*double(b) + double(c)) },
	"fma.rm.f32":         func(a, b, c bits64) bits64 { return roundDown(double(a)*double(b) + double(c)) },
	"max.f32":            func(a, b, _ bits64) bits64 { return ofFloat(greater(double(a), double(b))) },
	"sqrt.rn.f32":        func(a, _, _ bits64) bits64 { return ofFloat(math.Sqrt(double(a))) },
	"ex2.approx.ftz.f32": func(a, _, _ bits64) bits64 { return ofFloat(math.Exp2(double(a))) },
	"cvt.rn.f32.s32":     func(a, _, _ bits64) bits64 { return ofFloat(float64(signed(a))) },
	"cvt.sat.f32.f32":    func(a, _, _ bits64) bits64 { return ofFloat(min(greater(double(a), 0), 1)) },
	"cvt.rna.tf32.f32":   func(a, _, _ bits64) bits64 { return shorten(a, 13, 1<<12) },
	"cvt.rn.bf16x2.f32":  func(a, b, _ bits64) bits64 { return bfloat(a) | bfloat(b)>>16 },

	"setp.eq.s32":  func(a, b, _ bits64) bits64 { return truth(low(a) == low(b)) },
	"setp.ne.s32":  func(a, b, _ bits64) bits64 { return truth(low(a) != low(b)) },
	"setp.lt.s32":  func(a, b, _ bits64) bits64 { return truth(signed(a) < signed(b)) },
	"setp.le.s32":  func(a, b, _ bits64) bits64 { return truth(signed(a) <= signed(b)) },
	"setp.gt.s32":  func(a, b, _ bits64) bits64 { return truth(signed(a) > signed(b)) },
	"setp.ge.s32":  func(a, b, _ bits64) bits64 { return truth(signed(a) >= signed(b)) },
	"setp.lt.u32":  func(a, b, _ bits64) bits64 { return truth(low(a) < low(b)) },
	"setp.ge.u32":  func(a, b, _ bits64) bits64 { return truth(low(a) >= low(b)) },
	"setp.eq.s64":  func(a, b, _ bits64) bits64 { return truth(a == b) },
	"setp.lt.u64":  func(a, b, _ bits64) bits64 { return truth(a < b) },
	"setp.eq.f32":  func(a, b, _ bits64) bits64 { return truth(float(a) == float(b)) },
	"setp.neu.f32": func(a, b, _ bits64) bits64 { return truth(float(a) != float(b)) },
	"setp.lt.f32":  func(a, b, _ bits64) bits64 { return truth(float(a) < float(b)) },
	"setp.ltu.f32": func(a, b, _ bits64) bits64 { return truth(!(float(a) >= float(b))) },
	"setp.gt.f32":  func(a, b, _ bits64) bits64 { return truth(float(a) > float(b)) },
	"setp.ge.f32":  func(a, b, _ bits64) bits64 { return truth(float(a) >= float(b)) },
}

// greater prefers a number to NaN.
func greater(a, b float64) float64 {
	if a > b || math.IsNaN(b) {
		return a
	}
	return b
}

func roundDown(x float64) bits64 {
	if nearest := float32(x); float64(nearest) > x {
		return ofFloat(math.Nextafter32(nearest, float32(math.Inf(-1))))
	}
	return ofFloat(x)
}

// shorten adds a rounding bias to a float, and clears its low bits.
func shorten(a bits64, dropped int, bias bits64) bits64 {
	if math.IsNaN(double(a)) {
		a, bias = 0x7fffffff, 0
	}
	return low(a+bias) >> dropped << dropped
}

func bfloat(a bits64) bits64 { return shorten(a, 16, 0x7fff+a>>16&1) }

func (f formula) execute(w *warp, in *instruction, active mask) {
	last := len(in.slots) - 1
	d, a, b, c := &w.registers[in.slots[0]], &w.registers[in.slots[1]], &w.registers[in.slots[min(2, last)]], &w.registers[in.slots[last]]
	for lane := range active.each {
		lane &= 31
		d[lane] = f(a[lane], b[lane], c[lane])
	}
}

// insertBits is bfi: the field of b at a position, of a length, comes from a.
func insertBits(w *warp, in *instruction, active mask) {
	for lane := range active.each {
		at := func(i int) bits64 { return w.registers[in.slots[i]][lane] }
		position := at(3) & 0xff
		field := (bits64(1)<<(at(4)&0xff) - 1) << position
		w.registers[in.slots[0]][lane] = at(2)&^field | at(1)<<position&field
	}
}
