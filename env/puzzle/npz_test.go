package puzzle

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"
	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/internal/testenv"
)

// sample has panels 3 wide and 2 high, whose pixels count from 0 to 95.
func sample(answer int) Problem {
	var panels []*image.Gray
	for pix := range slices.Chunk(counting(func(i int) uint8 { return uint8(i) }), 6) {
		panels = append(panels, &image.Gray{Pix: pix, Stride: 3, Rect: image.Rect(0, 0, 3, 2)})
	}
	return RPM.problem(panels, answer)
}

type number interface {
	uint8 | uint16 | int32 | int64 | float32 | float64
}

func counting[T number](value func(i int) T) (values []T) {
	for i := range 96 {
		values = append(values, value(i))
	}
	return values
}

func npyFile[T number](descr, fortran, shape string, values []T) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, fortran, shape)
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	file, _ := binary.Append(append([]byte{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, byte(len(header)), 0}, header...), order, values)
	return file
}

// npzFile stores an image and, if not nil, a target.
func npzFile(t testing.TB, image, target []byte) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, contents := range map[string][]byte{imageMember: image, targetMember: target} {
		if contents != nil {
			member, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			must.Succeed(t, err)
			member.Write(contents)
		}
	}
	must.Succeed(t, archive.Close())
	return file.Bytes()
}

func save(t *testing.T, dir, name string, contents []byte) string {
	path := filepath.Join(dir, name)
	must.Succeed(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must.Succeed(t, os.WriteFile(path, contents, 0o644))
	return path
}

func wantProblem(t *testing.T, path string, want Problem) {
	t.Helper()
	got, err := Read(path)
	must.Succeed(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func wantError(t *testing.T, err error, path, cause string) {
	t.Helper()
	if text := fmt.Sprint(err); strings.Count(text, path) != 1 || !strings.Contains(text, cause) || strings.Contains(text, "\n") {
		t.Errorf("got %q, want one line with %s and %q", text, path, cause)
	}
}

func TestReadNPZVariants(t *testing.T) {
	plain := counting(func(i int) uint8 { return uint8(i) })
	half := func(i int) uint16 { return uint16(math.Float32bits(float32(i)*0x1p-112) >> 13) }
	for name, image := range map[string][]byte{
		"uint8":      npyFile("|u1", "False", "16, 2, 3", plain),
		"a channel":  npyFile("|u1", "False", "16, 1, 2, 3", plain),
		"Python 2":   npyFile("|u1", "False", "16L, 2L, 3L", plain),
		"PGM":        npyFile("<i8", "False", "2, 3, 16", counting(func(i int) int64 { return int64(i) })),
		"big-endian": npyFile(">i4", "False", "16, 2, 3", counting(func(i int) int32 { return int32(i) })),
		"float16":    npyFile("<f2", "False", "16, 2, 3", counting(half)),
		"fractions":  npyFile("<f4", "False", "16, 2, 3", counting(func(i int) float32 { return float32(i) / 255 })),
		"rounded":    npyFile("<f4", "False", "16, 2, 3", counting(func(i int) float32 { return float32(i) - 1e-4 })),
		"float64":    npyFile("<f8", "False", "16, 2, 3", counting(func(i int) float64 { return float64(i) })),
		"Fortran":    npyFile("|u1", "True", "16, 2, 3", counting(func(i int) uint8 { return uint8(i%16*6 + i/16%2*3 + i/32) })),
	} {
		t.Run(name, func(t *testing.T) {
			wantProblem(t, save(t, t.TempDir(), "p.npz", npzFile(t, image, npyFile("<i8", "False", "", []int64{5}))), sample(5))
		})
	}
}

func TestReadNPZWithOneForWhite(t *testing.T) {
	for name, image := range map[string][]byte{
		"mask":      npyFile("|u1", "False", "16, 2, 3", counting(func(i int) uint8 { return uint8(i % 2) })),
		"booleans":  npyFile("|b1", "False", "16, 2, 3", counting(func(i int) uint8 { return uint8(i % 2) })),
		"overshoot": npyFile("<f4", "False", "16, 2, 3", counting(func(i int) float32 { return float32(i%2) * 1.000001 })),
	} {
		got, err := Read(save(t, t.TempDir(), "p.npz", npzFile(t, image, nil)))
		must.Succeed(t, err)
		if want := []uint8{0, 255, 0, 255, 0, 255}; !slices.Equal(got.Context[0].Pix, want) {
			t.Errorf("%s: got %v, want %v", name, got.Context[0].Pix, want)
		}
	}
}

func TestReadNPZErrors(t *testing.T) {
	zeros := make([]uint8, 96)
	good := npyFile("|u1", "False", "16, 2, 3", zeros)
	whole := npzFile(t, good, nil)
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: imageMember, UncompressedSize64: 1 << 30})
	must.Succeed(t, err)
	must.Succeed(t, archive.Close())
	for cause, file := range map[string][]byte{
		"not an npz file":        []byte("hello"),
		"truncated one":          whole[:len(whole)/2],
		"checksum":               bytes.Replace(whole, []byte("False"), []byte("Fals3"), 1),
		"over the limit":         huge.Bytes(),
		"image.npy: not in the":  npzFile(t, nil, good),
		"not a NumPy array":      npzFile(t, []byte("hello"), nil),
		"truncated header":       npzFile(t, good[:20], nil),
		"96 bytes, found 95":     npzFile(t, good[:len(good)-1], nil),
		"integers or floats":     npzFile(t, npyFile("|S1", "False", "96,", zeros), nil),
		"want 16 grey panels":    npzFile(t, npyFile("|u1", "False", "8, 4, 3", zeros), nil),
		"-1 is outside 0 to 255": npzFile(t, npyFile("<i4", "False", "16, 2, 3", counting(func(i int) int32 { return int32(i - 1) })), nil),
		"1.5 is outside 0 to 1":  npzFile(t, npyFile("<f4", "False", "16, 2, 3", counting(func(int) float32 { return 1.5 })), nil),
		"panels interleaved":     npzFile(t, npyFile("|u1", "False", "2, 3, 16", counting(func(i int) uint8 { return uint8(i%16*6 + i/16) })), nil),
		"8 is not a candidate":   npzFile(t, good, npyFile("<i8", "False", "", []int64{8})),
		"want one number":        npzFile(t, good, good),
	} {
		path := save(t, t.TempDir(), "p.npz", file)
		_, err := Read(path)
		wantError(t, err, path, cause)
	}
	missing := filepath.Join(t.TempDir(), "missing.npz")
	_, err = Read(missing)
	wantError(t, err, missing, "no such file")
}

func TestWriteNPZ(t *testing.T) {
	for _, answer := range []int{NoAnswer, 7} {
		var file bytes.Buffer
		must.Succeed(t, sample(answer).WriteNPZ(&file))
		path := save(t, t.TempDir(), "p.npz", file.Bytes())
		wantProblem(t, path, sample(answer))

		other, err := npz.Open(path)
		must.Succeed(t, err)
		var pixels []uint8
		must.Succeed(t, other.Read(imageMember, &pixels))
		if shape := other.Header(imageMember).Descr.Shape; !slices.Equal(shape, []int{16, 2, 3}) || pixels[95] != 95 {
			t.Errorf("another reader sees shape %v and pixels %v", shape, pixels)
		}
		must.Succeed(t, other.Close())
	}
}

func FuzzParseNPY(f *testing.F) {
	f.Add(npyFile(">f2", "True", "2L, 3L", make([]uint16, 6)))
	f.Fuzz(func(t *testing.T, file []byte) {
		if a, err := parseNPY(file); err == nil {
			if greys, err := a.greys(); err == nil && len(greys) != a.len() {
				t.Errorf("%d greys from %d elements", len(greys), a.len())
			}
		}
	})
}

// FuzzReadNPZ varies the members, since a changed archive would only fail its checksum.
func FuzzReadNPZ(f *testing.F) {
	plain := counting(func(i int) uint8 { return uint8(i) })
	f.Add(npyFile("|u1", "False", "16, 2, 3", plain), npyFile("<i8", "False", "", []int64{5}))
	f.Add(npyFile(">f2", "True", "1, 3, 16", plain), npyFile("<f4", "False", "1,", []float32{-1}))
	f.Add(npyFile("|b1", "False", "9, 1, 2, 1", plain[:18]), []byte(nil))
	f.Fuzz(func(t *testing.T, image, target []byte) {
		file := npzFile(t, image, target)
		archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		must.Succeed(t, err)
		if p, err := RPM.readArchive(archive); err == nil {
			if size, err := commonSize(p.Panels()); err != nil || size.X*size.Y == 0 || len(p.Panels()) != 16 || p.Answer < NoAnswer || p.Answer > 7 {
				t.Errorf("accepted %d panels of %v with the answer %d: %v", len(p.Panels()), size, p.Answer, err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, dataset := range map[string]string{"stored": "avr/iraven", "deflated": "avr/ravenfair"} {
		b.Run(name, func(b *testing.B) {
			files, err := List(testenv.Data(b, dataset))
			must.Succeed(b, err)
			for i := 0; b.Loop(); i++ {
				_, err := Read(files[i%len(files)].Path)
				must.Succeed(b, err)
			}
		})
	}
}
