package puzzle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// An array is a numeric NumPy array, still encoded, with its elements in C
// order and little-endian. The npy package's own reader does not suit files
// from elsewhere: it allocates whatever a header claims, panics on a damaged
// one, rejects Python 2's "160L" and reads one element at a time.
type array struct {
	kind  byte // 'u', 'i', 'f' or 'b'; in writing also 'S', for text
	width int  // bytes in an element
	shape []int
	data  []byte
}

var (
	descrField   = regexp.MustCompile(`'descr':\s*'([<>|=]?)([ui][1248]|f[248]|b1)'`)
	fortranField = regexp.MustCompile(`'fortran_order':\s*True`)
	shapeField   = regexp.MustCompile(`'shape':\s*\(([\dL,\s]*)\)`)
)

// parseNPY interprets the contents of an npy file, which it may overwrite.
func parseNPY(file []byte) (array, error) {
	header, data, err := splitNPY(file)
	if err != nil {
		return array{}, err
	}
	descr, shape := descrField.FindStringSubmatch(header), shapeField.FindStringSubmatch(header)
	if descr == nil || shape == nil {
		return array{}, fmt.Errorf("not an array of integers or floats: %.80q", strings.TrimSpace(header))
	}
	a := array{kind: descr[2][0], width: int(descr[2][1] - '0'), data: data}
	want := float64(a.width) // a float cannot wrap around
	for field := range strings.FieldsSeq(strings.NewReplacer(",", " ", "L", "").Replace(shape[1])) {
		n, err := strconv.Atoi(field)
		if err != nil {
			return array{}, fmt.Errorf("bad shape: %w", err)
		}
		a.shape = append(a.shape, n)
		want *= float64(n)
	}
	if want != float64(len(data)) {
		return array{}, fmt.Errorf("shape %v needs %.0f bytes, found %d", a.shape, want, len(data))
	}
	if descr[1] == ">" {
		for element := range slices.Chunk(data, a.width) {
			slices.Reverse(element)
		}
	}
	if fortranField.MatchString(header) {
		a.data = a.fromFortranOrder()
	}
	return a, nil
}

func splitNPY(file []byte) (header string, data []byte, err error) {
	rest, ok := bytes.CutPrefix(file, npy.Magic[:])
	if !ok || len(rest) < 6 {
		return "", nil, errors.New("not a NumPy array")
	}
	start, length := 4, uint64(binary.LittleEndian.Uint16(rest[2:]))
	if version := rest[0]; version > 1 {
		start, length = 6, uint64(binary.LittleEndian.Uint32(rest[2:]))
	}
	if rest = rest[start:]; length > uint64(len(rest)) {
		return "", nil, errors.New("truncated header")
	}
	return string(rest[:length]), rest[length:], nil
}

// fromFortranOrder returns the data, whose first index varies fastest, with
// the last index varying fastest.
func (a array) fromFortranOrder() []byte {
	out := make([]byte, len(a.data))
	for from := range a.len() {
		to, rest := 0, from
		for _, n := range a.shape {
			to, rest = to*n+rest%n, rest/n
		}
		copy(out[to*a.width:][:a.width], a.data[from*a.width:])
	}
	return out
}

func (a array) len() int { return len(a.data) / a.width }

// at decodes the i-th element.
func (a array) at(i int) float64 {
	var bits uint64
	switch element := a.data[i*a.width:]; a.width {
	case 1:
		bits = uint64(element[0])
	case 2:
		bits = uint64(binary.LittleEndian.Uint16(element))
	case 4:
		bits = uint64(binary.LittleEndian.Uint32(element))
	default:
		bits = binary.LittleEndian.Uint64(element)
	}
	switch {
	case a.kind == 'u' || a.kind == 'b':
		return float64(bits)
	case a.kind == 'i':
		spare := 64 - 8*a.width
		return float64(int64(bits) << spare >> spare)
	case a.width == 2:
		// Moving a half's fields into a single's leaves only the exponent's
		// bias to correct. Infinity and NaN become numbers of 65536 or more.
		return float64(math.Float32frombits(uint32(bits&0x8000<<16|bits&0x7fff<<13))) * 0x1p112
	case a.width == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// greys returns the elements as grey levels.
func (a array) greys() ([]uint8, error) {
	white := a.white()
	if a.kind == 'u' && a.width == 1 && white == 255 {
		return a.data, nil
	}
	greys := make([]uint8, a.len())
	for i := range greys {
		grey := math.Round(a.at(i) * 255 / white)
		if !(grey >= 0 && grey <= 255) {
			return nil, fmt.Errorf("pixel value %v is outside 0 to %v", a.at(i), white)
		}
		greys[i] = uint8(grey)
	}
	return greys, nil
}

// white is 255, or 1 for an array that would otherwise be all black: a mask, or
// fractions, which rounding may have pushed a little past 1.
func (a array) white() float64 {
	for i := range a.len() {
		if a.at(i) >= 2 {
			return 255
		}
	}
	return 1
}

// writeTo writes the array as an npy file.
func (a array) writeTo(w io.Writer) error {
	var shape strings.Builder
	for _, n := range a.shape {
		fmt.Fprintf(&shape, "%d,", n)
	}
	const headerLength = 118 // aligns the data to 64 bytes, as NumPy does
	header := fmt.Sprintf("{'descr': '<%c%d', 'fortran_order': False, 'shape': (%s), }", a.kind, a.width, &shape)
	_, err := fmt.Fprintf(w, "%s\x01\x00%c\x00%-*s\n%s", npy.Magic[:], headerLength, headerLength-1, header, a.data)
	return err
}
