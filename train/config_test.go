package train_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/train"
)

func TestConfigFilesOverrideThePresetAndLeaveItAlone(t *testing.T) {
	want := toyPreset()
	want.Widths, want.Adam.Rate = []int{9}, 2
	for _, text := range []string{"widths = [9]\n[adam]\nrate = 2", "\ufeffwidths = [9]\r\n[adam]\r\nrate = 2.0\r\n"} {
		presets := map[string]toyConfig{"default": toyPreset()}
		got, err := train.Configure(train.Options{ConfigFile: write(t, t.TempDir(), "my.toml", text)}, presets)
		if diff := cmp.Diff(want, got) + cmp.Diff(toyPreset(), presets["default"]); diff != "" || err != nil {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestARunsConfigFileGivesItsSettingsBack(t *testing.T) {
	folder := t.TempDir()
	finish(t, train.Options{Out: folder})
	got, err := train.Configure(train.Options{ConfigFile: filepath.Join(folder, "config.toml")}, map[string]toyConfig{"default": {}})
	if diff := cmp.Diff(toyPreset(), got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestWrongSettingsAreNamed(t *testing.T) {
	file := func(text string) train.Options {
		return train.Options{ConfigFile: write(t, t.TempDir(), "my.toml", text)}
	}
	for want, o := range map[string]train.Options{
		"my.toml: line 2: unknown key adam.rat":                     file("[adam]\nrat = 1"),
		"my.toml: line 3: the value is a TOML string, want float64": file("[adam]\n\nrate = 'fast'"),
		"my.toml: rate is -1":                                       file("adam.rate = -1"),
		"my.toml: clip is NaN":                                      file("adam.clip = nan"),
		"absent.toml":                                               {ConfigFile: "absent.toml"},
		`no preset "huge"; choose from default`:                     {Preset: "huge"},
	} {
		_, err := train.Configure(o, map[string]toyConfig{"default": toyPreset()})
		expectError(t, err, want)
	}
	_, err := train.Options{Method: "c"}.ChooseMethod("a", "b")
	expectError(t, err, `no method "c"; choose from a, b`)
}

// grownConfig is the toy's, with settings that the stored run has not.
type grownConfig struct {
	Depth int `toml:"depth"`
	toyConfig
	Warm struct {
		Rate float64 `toml:"rate"`
		From string  `toml:"from"`
	} `toml:"warm"`
	Derived int `toml:"-"`
}

func TestARunResumesWithoutTheSettingsThatCameAfterIt(t *testing.T) {
	o, preset := train.Options{Out: t.TempDir(), Resume: true}, grownConfig{Depth: 2, toyConfig: toyPreset(), Derived: 7}
	preset.Warm.Rate, preset.Warm.From = 0.5, "start"
	if err := os.CopyFS(o.Out, os.DirFS(storedRun)); err != nil {
		t.Fatal(err)
	}
	resume := func() (grownConfig, error) {
		config, err := train.Configure(o, map[string]grownConfig{"default": preset})
		r := toy(o, carryOn)
		r.Config = config
		return config, errors.Join(err, train.Run(t.Context(), o, r))
	}
	_, err := resume()
	expectError(t, err, "began with no depth, not depth = 2; --config "+filepath.Join(o.Out, "config.toml"))

	o.ConfigFile = filepath.Join(storedRun, "config.toml")
	if got, err := resume(); err != nil || !reflect.DeepEqual(got, grownConfig{toyConfig: toyPreset(), Derived: 7}) {
		t.Errorf("%+v: %v", got, err)
	}
}
