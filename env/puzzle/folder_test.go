package puzzle

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/internal/must"
)

func pngFile(t *testing.T, picture image.Image) []byte {
	var file bytes.Buffer
	must.Succeed(t, png.Encode(&file, picture))
	return file.Bytes()
}

func sampleFolder(t *testing.T) string {
	dir := t.TempDir()
	for i, panel := range sample(NoAnswer).Panels() {
		save(t, dir, fmt.Sprintf([]string{"panel %d.png", "Panel %02d.PNG"}[i%2], i+1), pngFile(t, panel))
	}
	for _, stray := range []string{".DS_Store", "Thumbs.db", "._panel 1.png"} {
		save(t, dir, stray, []byte("stray"))
	}
	return dir
}

func TestReadFolder(t *testing.T) {
	wantProblem(t, sampleFolder(t), sample(NoAnswer))
}

func TestReadFolderPutsContextFirst(t *testing.T) {
	dir := t.TempDir()
	for i, panel := range sample(NoAnswer).Panels() {
		save(t, dir, fmt.Sprintf("%s_%d.png", []string{"Context", "candidate"}[i/8], i%8), pngFile(t, panel))
	}
	wantProblem(t, dir, sample(NoAnswer))
}

func TestReadPictureFormats(t *testing.T) {
	bounds := image.Rect(0, 0, 8, 8)
	filled := func(picture draw.Image, c color.Color) image.Image {
		draw.Draw(picture, bounds, image.NewUniform(c), image.Point{}, draw.Src)
		return picture
	}
	grey := color.Gray{0x66}
	var photo bytes.Buffer
	must.Succeed(t, jpeg.Encode(&photo, filled(image.NewRGBA(bounds), grey), &jpeg.Options{Quality: 100}))
	for name, file := range map[string][]byte{
		"palette":     pngFile(t, filled(image.NewPaletted(bounds, palette.WebSafe), grey)),
		"16-bit":      pngFile(t, filled(image.NewGray16(bounds), grey)),
		"translucent": pngFile(t, filled(image.NewNRGBA(bounds), color.NRGBA{A: 0x99})),
		"JPEG":        photo.Bytes(),
	} {
		got, err := readPicture(save(t, t.TempDir(), "picture", file))
		must.Succeed(t, err)
		if got.GrayAt(3, 3) != grey {
			t.Errorf("%s: got %v, want %v", name, got.GrayAt(3, 3), grey)
		}
	}
}

func TestReadFolderErrors(t *testing.T) {
	good := pngFile(t, sample(0).Context[0])
	huge := bytes.Clone(good)
	binary.BigEndian.PutUint64(huge[16:], 5000<<32|5000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	dir := sampleFolder(t)
	for cause, file := range map[string][]byte{"not a PNG": []byte("hello"), "EOF": good[:len(good)-6], "limit": huge} {
		path := save(t, dir, "panel 1.png", file)
		_, err := Read(dir)
		wantError(t, err, path, cause)
	}
	must.Succeed(t, os.Remove(filepath.Join(dir, "panel 1.png")))
	_, err := Read(dir)
	wantError(t, err, dir, "found 15")
	dir = filepath.Dir(save(t, t.TempDir(), "0.npz", nil))
	_, err = Read(dir)
	wantError(t, err, dir, "for a dataset name its files")
}

func TestList(t *testing.T) {
	dir := t.TempDir()
	_, err := List(dir)
	wantError(t, err, dir, "no npz files")
	want := []File{
		{save(t, dir, "a/RAVEN_9_test.npz", nil), "a", Test},
		{save(t, dir, "a/RAVEN_10_train.npz", nil), "a", Train},
		{save(t, dir, "b/neutral/mine.NPZ", nil), "neutral", NoSplit},
		{save(t, dir, "b/neutral/PGM_neutral_val_1.npz", nil), "neutral", Validation},
		{save(t, dir, "test/c/1.npz", nil), "c", Test},
		{save(t, dir, "test/c/validation-2.npz", nil), "c", Validation},
	}
	save(t, dir, "a/RAVEN_9_test.xml", nil)
	must.Succeed(t, os.Symlink(dir, filepath.Join(dir, "loop")))
	got, err := List(dir)
	must.Succeed(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
