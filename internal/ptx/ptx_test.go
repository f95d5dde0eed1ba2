package ptx_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/internal/ptx"
)

// In the body, %rd1 is 64 fresh words and %rd3 is this thread's; %r1 is the
// thread, and %r3 its word of shared memory.
const prologue = `.visible .entry k(
.param .u64 k_param_0
)
{
.shared .align 16 .b8 tile[1024];
ld.param.u64 %rd1, [k_param_0];
mov.u32 %r1, %tid.x;
mul.wide.u32 %rd2, %r1, 4;
add.s64 %rd3, %rd1, %rd2;
mov.u32 %r2, tile;
mad.lo.s32 %r3, %r1, 4, %r2;
`

func run(body string, blocks, threads int) (words [64]uint32, err error) {
	module, err := ptx.Parse(prologue + strings.ReplaceAll(body, "; ", ";\n") + "\nret;\n}")
	if err != nil {
		return words, err
	}
	m, data := ptx.NewMachine(), make([]byte, 256)
	address := m.Alloc(len(data))
	if err := m.Run(module["k"], blocks, 1, threads, address); err != nil {
		return words, err
	}
	if err = m.Read(data, address); err == nil {
		_, err = binary.Decode(data, binary.LittleEndian, &words)
	}
	return words, err
}

func TestMistakesAreCaught(t *testing.T) {
	const share, copyIn = "st.shared.u32 [%r3], %r1; ", "st.global.u32 [%rd3], %r1; bar.sync 0; mad.lo.s32 %r4, %r1, 16, %r2; cp.async.cg.shared.global [%r4], [%rd1], 16; cp.async.commit_group; "
	for _, c := range []struct {
		want, body string
		blocks     int
	}{
		{"unknown instruction", "sin.approx.f32 %f1, %f2;", 1},
		{"unknown operand", "mov.u32 %r4, %laneid;", 1},
		{"unknown label", "bra $nowhere;", 1},
		{"out of bounds", "st.global.u32 [%rd3+4], %r1;", 1},
		{"out of bounds", "st.global.u32 [%rd3+-4], %r1;", 1},
		{"out of bounds", "st.shared.u32 [%r3+1024], %r1;", 1},
		{"misaligned", "st.shared.v2.u32 [%r2+4], {%r1, %r1};", 1},
		{"never written", "ld.global.u32 %r4, [%rd3];", 1},
		{"never written", "ld.shared.u32 %r4, [%r3];", 1},
		{"never written", copyIn + "cp.async.wait_group 1; ld.shared.u32 %r5, [%r4];", 1},
		{"race", "st.global.u32 [%rd3], %r1;", 2},
		{"race", "st.shared.u32 [%r2], %r1;", 1},
		{"race", share + "bar.sync 0; " + share + "ld.shared.u32 %r4, [%r2];", 1},
		{"race", share + "bar.sync 0; ld.shared.u32 %r4, [%r2]; " + share, 1},
		{"never arrive", "setp.eq.s32 %p1, %r1, 3; @%p1 ret; shfl.sync.bfly.b32 %r4|%p2, %r1, 1, 31, -1;", 1},
		{"one barrier", "setp.lt.s32 %p1, %r1, 32; @%p1 ret; bar.sync 0;", 1},
	} {
		body := strings.TrimSpace(c.body)
		if _, err := run(body, c.blocks, 64); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngave %v, want %q", body, err, c.want)
		}
	}
}

func TestLanesRejoinAfterLoopsOfTheirOwn(t *testing.T) {
	words, err := run("mov.u32 %r4, 0; $again:\nadd.s32 %r4, %r4, 3; setp.lt.s32 %p1, %r4, %r1; @%p1 bra $again; "+
		"shfl.sync.bfly.b32 %r5|%p2, %r4, 1, 31, -1; st.global.u32 [%rd3], %r5;", 1, 64)
	for thread, got := range words {
		if want := uint32(max(1, ((thread^1)+2)/3) * 3); err != nil || got != want {
			t.Fatalf("thread %d has %d (%v), want %d", thread, got, err, want)
		}
	}
}
