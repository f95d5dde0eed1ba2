package picture

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/internal/must"
)

// strip is a 3×1 region whose first two cells hold twins.
func strip(caption string) Scene {
	cells := func(from, to float64) env.Box { return env.Box{Min: env.Point{X: from}, Max: env.Point{X: to, Y: 1}} }
	return Scene{env.Figure{cells(0, 1).Piece(1), cells(1, 2).Piece(1)}, cells(0, 3), caption}
}

func saved(t *testing.T, name string, scenes ...Scene) *bytes.Reader {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := Save(path, scenes...); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(data)
}

func TestPNGShowsPiecesOnTheirRegion(t *testing.T) {
	img, err := png.Decode(saved(t, "a.PNG", strip("")))
	if err != nil {
		t.Fatal(err)
	}
	for x, want := range map[int]color.RGBA{5: paper, 100: paints[1][0], 240: paints[1][1], 380: tray} {
		if got := color.RGBAModel.Convert(img.At(x, 240)); got != want {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
}

func TestSheetIsAGrid(t *testing.T) {
	config, err := png.DecodeConfig(saved(t, "a.png", slices.Repeat([]Scene{strip("x")}, 6)...))
	if err != nil || config.Width != 3*200 || config.Height != 2*221 {
		t.Errorf("got %d×%d, %v", config.Width, config.Height, err)
	}
}

func TestSVGKeepsCaptionsAsText(t *testing.T) {
	var svg struct {
		Polygons []struct{} `xml:"polygon"`
		Texts    []string   `xml:"text"`
	}
	const markup = `<b>"cat" & 猫</b>`
	if err := xml.NewDecoder(saved(t, "a.svg", strip(markup), strip(strings.Repeat("W", 500)))).Decode(&svg); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{markup, strings.Repeat("W", 13) + "…"}, svg.Texts); diff != "" || len(svg.Polygons) != 6 {
		t.Errorf("%d polygons, captions (-want +got):\n%s", len(svg.Polygons), diff)
	}
}

func TestGIFAddsAPieceAFrame(t *testing.T) {
	animation, err := gif.DecodeAll(saved(t, "a.gif", strip("")))
	if err != nil || len(animation.Image) != 3 {
		t.Fatalf("want three frames; %v", err)
	}
	if before, after := animation.Image[0].At(240, 240), animation.Image[2].At(240, 240); before != tray || after != paints[1][1] {
		t.Errorf("the middle cell goes from %v to %v", before, after)
	}
}

func TestEmptyScenesDraw(t *testing.T) {
	for _, scenes := range [][]Scene{nil, {{Layout: env.Figure{}}}} {
		if svg := must.Have(io.ReadAll(saved(t, "a.svg", scenes...))); xml.Unmarshal(svg, new(struct{})) != nil || bytes.Contains(svg, []byte("NaN")) {
			t.Errorf("%d scenes: got %s", len(scenes), svg)
		}
		for _, name := range []string{"a.png", "a.gif"} {
			if img, _, err := image.Decode(saved(t, name, scenes...)); err != nil || color.RGBAModel.Convert(img.At(5, 5)) != paper {
				t.Errorf("%s of %d scenes is not blank paper; %v", name, len(scenes), err)
			}
		}
	}
}

func TestUnknownFormatIsRefused(t *testing.T) {
	if _, err := WriterFor("a.jpg"); err == nil || !strings.HasPrefix(err.Error(), "a.jpg: ") {
		t.Errorf("got %v", err)
	}
}

// Writing in place would leave half a picture on a full disk.
func TestSaveReplacesAFileAndDoesNotWriteInIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.svg")
	must.Succeed(t, errors.Join(os.WriteFile(path, []byte("old"), 0o666), os.Link(path, path+".link"), Save(path, strip(""))))
	if old := must.Have(os.ReadFile(path + ".link")); string(old) != "old" || !bytes.HasPrefix(must.Have(os.ReadFile(path)), []byte("<svg")) {
		t.Errorf("the old file holds %.20q", old)
	}
}
