//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/kernels"
)

// A contest is one piece of work, done by a Go benchmark and by a peer.
type contest struct {
	name, precision string
	pkg, benchmark  string
	peer            string   // a script and its arguments
	tunings         []string // the peer's settings; the fastest counts
	threads         int
	env             []string
	target          float64 // the speed-up that we aim for
	bytes           float64 // of a GEMM's three matrices
	memory          bool    // whether to compare peak memory
}

// noSlower is the target for work that has no other.
const noSlower = 0.91

// contests has bf16 rows only where the processor multiplies bfloat16s, because
// elsewhere PyTorch emulates them so slowly that a ratio would mean nothing.
func contests() []contest {
	all := engineContests("fp32")
	avx2 := step("ViT step, both held to AVX2", "TrainStep", "vit", "fp32", 64, 1.5)
	avx2.env = []string{kernels.PathVariable + "=avx2", "ATEN_CPU_CAPABILITY=avx2", "ONEDNN_MAX_CPU_ISA=AVX2", "OPENBLAS_CORETYPE=HASWELL"}
	all = append(all, avx2)
	if slices.Contains(kernels.Paths(), "avx512bf16") {
		all = append(all, engineContests("bf16")...)
	}
	for _, s := range []struct {
		actions, batch int
		target         float64
	}{{3000, 64, 20}, {82, 64, 3}, {3000, 1, noSlower}, {82, 1, noSlower}} {
		all = append(all, contest{
			name: fmt.Sprintf("Search, %d actions, batch %d", s.actions, s.batch), target: s.target, threads: kernels.Threads(),
			pkg: "search", benchmark: fmt.Sprintf("Search/actions%d/batch%d", s.actions, s.batch),
			peer: fmt.Sprintf("mctx_bench.py --actions %d --batch %d", s.actions, s.batch), tunings: []string{""},
		})
	}
	return all
}

func engineContests(precision string) []contest {
	all := []contest{
		step("UCGS step", "TrainStep", "ucgs", precision, 32, 2),
		step("ViT step", "TrainStep", "vit", precision, 64, 2),
		step("VQ-VAE step", "TrainStep", "vqvae", precision, 32, 1.3),
	}
	for i := range all {
		all[i].memory = true
	}
	all = append(all,
		inference("ViT", "vit", precision, 1, 3),
		inference("ViT", "vit", precision, 16, 2),
		inference("CLIP ViT-B/32", "clip", precision, 1, 1.15),
		inference("CLIP ViT-B/32", "clip", precision, 16, 1.15),
	)
	for _, s := range [][3]int{{1024, 1024, 1024}, {2048, 128, 128}, {2048, 512, 128}, {64, 128, 128}, {1, 512, 128}} {
		m, n, k := s[0], s[1], s[2]
		shape := fmt.Sprintf("%dx%dx%d", m, n, k)
		c := torchContest("GEMM "+shape, "kernels", "GEMM/"+shape, "gemm "+shape, precision, 1, "", "--onednn")
		c.bytes = 4 * float64(m*k+k*n+m*n)
		all = append(all, c)
	}
	alone := step("ViT step, one thread", "TrainStep", "vit", precision, 64, noSlower)
	alone.threads = 1
	return append(all, alone,
		step("ViT step, width 100, 49 tokens", "OtherShapes", "vit-odd", precision, 32, noSlower),
		step("ViT step, 1,024 tokens", "OtherShapes", "vit-long", precision, 2, noSlower),
		step("ViT step, batch 3", "OtherShapes", "vit", precision, 3, noSlower),
		step("UCGS step, batch 3", "OtherShapes", "ucgs", precision, 3, noSlower),
		step("VQ-VAE step, batch 3", "OtherShapes", "vqvae", precision, 3, noSlower),
	)
}

func step(name, group, model, precision string, batch int, target float64) contest {
	tunings := []string{"", "--math-attention"}
	if model == "vqvae" {
		tunings = []string{"", "--channels-last"}
	}
	return torchContest(name, "train", group+"/"+model, fmt.Sprint("train ", model, " --batch ", batch), precision, target, tunings...)
}

func inference(name, model, precision string, batch int, target float64) contest {
	return torchContest(fmt.Sprint(name, " inference, batch ", batch), "train", fmt.Sprintf("Infer/%s/batch%d", model, batch),
		fmt.Sprint("infer ", model, " --batch ", batch), precision, target, "")
}

func torchContest(name, pkg, benchmark, arguments, precision string, target float64, tunings ...string) contest {
	return contest{
		name: name + ", " + precision, precision: precision, pkg: pkg, benchmark: benchmark + "/" + precision,
		peer: "torch_bench.py " + arguments + " --mode " + precision, tunings: tunings, threads: kernels.Threads(), target: target,
	}
}

func (c contest) againstTorch() bool { return strings.HasPrefix(c.peer, "torch") }
