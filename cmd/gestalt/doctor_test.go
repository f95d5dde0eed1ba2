package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/internal/device"
)

func TestDoctorForetellsWhatAutoChooses(t *testing.T) {
	report := decoded[device.Report](t, gestalt(t, "doctor", "--json"))[0]
	if !slices.Contains(report.Paths, report.Path) || report.Driver == "" || (report.SelfCheck == "passed") != (report.Auto == "cuda") {
		t.Errorf("%+v", report)
	}
	pack := []string{"pack", "--region", "7x5", "--pieces", "1x2:2", "--learned-region", "--json"}
	if o := gestalt(t, pack...); len(decoded[struct{}](t, o)) != 1 || !strings.HasPrefix(o.stderr, "using "+report.Auto+" (") || strings.Count(o.stderr, "\n") != 1 {
		t.Errorf("%+v", o)
	}
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	requireRefusal(t, "--device cuda: ", append(pack, "--device", "cuda")...)
}
