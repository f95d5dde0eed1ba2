//go:build linux

package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/gestalt/gestalt/kernels"
)

func printTables(l limits, results []result) {
	versions := map[string]bool{}
	for _, r := range results {
		versions[r.theirs.Version] = true
	}
	fmt.Printf("%s (family %d, model %d), path `%s`, %d threads, against %s.\n", cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model,
		kernels.Paths()[0], kernels.Threads(), strings.Join(slices.Sorted(maps.Keys(versions)), " and "))
	fmt.Printf("Peak %.0f GFLOP/s in fp32; reads from L2, L3 and memory at %.0f, %.0f and %.0f GB/s.\n\n",
		l["fp32"]/1e9, l["L2"]/1e9, l["L3"]/1e9, l["memory"]/1e9)

	fmt.Println("| Work | Gestalt | Peer | Speed-up | Target | Gestalt's share of peak | Speed-up at peak |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, r := range results {
		speedUp, verdict, share, ceiling := r.theirs.Seconds/r.ours.Seconds, "", "", ""
		if speedUp < r.target {
			verdict = ", missed"
		}
		if r.againstTorch() && r.env == nil { // a path that is held back has another peak
			least := r.theirs.FLOPs / (l[r.precision] * float64(r.threads) / float64(kernels.Threads()))
			share, ceiling = fmt.Sprintf("%.0f%%", 100*least/r.ours.Seconds), fmt.Sprintf("%.2fx", r.theirs.Seconds/least)
		}
		fmt.Printf("| %s | %s | %s | **%.2fx** | %gx%s | %s | %s |\n", r.name, duration(r.ours), duration(r.theirs), speedUp, r.target, verdict, share, ceiling)
	}

	fmt.Println("\n| Peak memory, MB | Gestalt | PyTorch | Ratio (target 0.5) | PyTorch less its import | Ratio |\n|---|--:|--:|--:|--:|--:|")
	for _, r := range results {
		if ours, theirs, net := r.ours.PeakMB, r.theirs.PeakMB, r.theirs.PeakMB-r.theirs.ImportMB; r.memory {
			fmt.Printf("| %s | %.0f | %.0f | **%.2f** | %.0f | %.2f |\n", r.name, ours, theirs, ours/theirs, net, ours/net)
		}
	}
}

func duration(t turn) string {
	if t.Seconds < time.Millisecond.Seconds() {
		return fmt.Sprintf("%.3g µs", t.Seconds*1e6)
	}
	if t.Seconds < 1 {
		return fmt.Sprintf("%.3g ms", t.Seconds*1e3)
	}
	return fmt.Sprintf("%.3g s", t.Seconds)
}
