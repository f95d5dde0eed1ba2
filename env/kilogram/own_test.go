package kilogram_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/internal/kilogramtest"
)

func TestOwnDrawingsLoadHoweverTheTableWasSaved(t *testing.T) {
	want := map[string][]string{"swan": {"a swan", "white bird"}, "cat": {"cat", "kitten"}, "fox": {"fox"}}
	for _, table := range []string{
		"swan.svg,A swan,\"white, bird\"\ncat.svg,cat\nfox.svg,fox\ncat.svg,kitten\n",
		"\ufefffile;label;\r\nswan;A swan;white, bird\r\n;;\r\ncat;cat;kitten\r\nfox;fox;\r\n",
		"swan.SVG\tA swan\twhite bird\n\ncat.svg \t cat\tkitten\nfox.svg\tFox!",
		"sep=;\rMy drawings\rfile;label\rSwan.svg;A swan;white bird\rCAT;cat;kitten\rfox.svg;fox\r",
	} {
		d, err := kilogram.Load(kilogramtest.Own(t, table, "swan", "cat", "fox"))
		if err != nil {
			t.Fatal(err)
		}
		got := map[string][]string{}
		for _, e := range d.All() {
			got[e.ID] = e.Names()
		}
		if diff := cmp.Diff(want, got); diff != "" || len(d.Train) != 1 || len(d.Development) != 1 || len(d.Heldout) != 1 {
			t.Errorf("%q: %s", table, diff)
		}
	}
}

func TestOwnDrawingsAreRefusedWithTheCause(t *testing.T) {
	for table, want := range map[string]string{
		"swan.svg,swan\ncow.svg,cow":   `labels.csv: line 2: the folder has no drawing "cow.svg"`,
		"swan.svg,swan\ncat.svg,?":     `labels.csv: no label for the drawing "cat"`,
		"swan.svg,\"swan\ncat,cat":     "labels.csv: record on line 1",
		"swan!,swan.svg\ncat!,cat.svg": "no line begins with the name of a drawing",
		"swan.svg,swan\ncat,cat":       "2 drawings, and the three splits need one each",
	} {
		if _, err := kilogram.Load(kilogramtest.Own(t, table, "swan", "cat")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestADrawingsNameMatchesWithItsAccentsApart(t *testing.T) {
	if _, err := kilogram.Load(kilogramtest.Own(t, "caf\u00e9.svg,cup\ncat,cat\nfox,fox", "cafe\u0301", "cat", "fox")); err != nil {
		t.Error(err)
	}
}
