//go:build linux || darwin

package main

import (
	"bytes"
	"os"
	"testing"
)

func TestThePTXIsFromTheseSources(t *testing.T) {
	want, err := header("../..")
	if err != nil {
		t.Fatal(err)
	}
	if ptx, err := os.ReadFile("../../" + output); err != nil || !bytes.HasPrefix(ptx, want) {
		t.Errorf("%s is out of date (%v); run .ci/cuda generate", output, err)
	}
}
