package runs

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func folderWith(t *testing.T, metrics string) string {
	t.Helper()
	folder := t.TempDir()
	err := os.CopyFS(folder, fstest.MapFS{IdentityFile: {Data: []byte("version = 1\nrecipe = 'toy'")}, MetricsFile: {Data: []byte(metrics)}, CurvesFile: {}})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestARunIsReadWhileItIsWritten(t *testing.T) {
	run, err := Read(folderWith(t, `{"stage":"fit","step":1,"split":"train","metrics":{"loss":3,"gap":1}}
{"stage":"fit","step":1,"split":"validation","metrics":{"loss":4}}

{"stage":"fit","step":2,"split":"train","metrics":{"loss":2}}
{"stage":"fit","st`))
	if err != nil {
		t.Fatal(err)
	}
	want := []Curve{
		{"fit", "gap", Train, []int{1}, []float64{1}}, {"fit", "loss", Train, []int{1, 2}, []float64{3, 2}}, {"fit", "loss", Validation, []int{1}, []float64{4}},
	}
	if diff := cmp.Diff(want, run.Records.Curves()); diff != "" || run.Recipe != "toy" || run.Finished || !cmp.Equal(run.Pictures, []string{CurvesFile}) {
		t.Errorf("%+v\n%s", run, diff)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	if _, err := Read(folderWith(t, "{}\nnonsense\n")); err == nil || !strings.Contains(err.Error(), "metrics.jsonl: line 2") {
		t.Errorf("a damaged line gives %v", err)
	}
	if _, err := Read(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an empty folder gives %v", err)
	}
}
