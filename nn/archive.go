package nn

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/nlpodyssey/safetensors"

	"github.com/gestalt/gestalt/tensor"
)

// An Archive is a safetensors file in memory: named arrays, and some text.
type Archive struct {
	Metadata map[string]string

	source string // for errors
	arrays map[string]array
}

// An array is a [safetensors.View]. The library's own rejects scalars.
type array struct {
	dtype   safetensors.DType
	shape   []uint64
	content []byte
}

func (a array) DType() safetensors.DType { return a.dtype }
func (a array) Shape() []uint64          { return a.shape }
func (a array) Data() []byte             { return a.content }
func (a array) DataLen() uint64          { return uint64(len(a.content)) }

// NewArchive returns an empty one.
func NewArchive() *Archive {
	return &Archive{Metadata: map[string]string{}, arrays: map[string]array{}}
}

// MaxArchiveBytes is the size of the largest file that [ReadArchive] reads.
const MaxArchiveBytes = 32 << 30

// ReadArchive reads a safetensors file. It refuses any other without reading on.
func ReadArchive(path string) (*Archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	} else if info.Size() > MaxArchiveBytes {
		return nil, fmt.Errorf("%s: %d bytes is over the limit of %d GiB", path, info.Size(), MaxArchiveBytes>>30)
	}
	const opening = 9 // the header's length, and its first brace
	var data bytes.Buffer
	if _, err = io.CopyN(&data, file, opening); err == nil && data.Bytes()[opening-1] == '{' {
		data.Grow(int(info.Size()) + bytes.MinRead)
		_, err = data.ReadFrom(io.LimitReader(file, MaxArchiveBytes)) // a pipe has no size to ask for
	}
	if err != nil && err != io.EOF {
		return nil, err
	}
	return ParseArchive(path, data.Bytes())
}

// ParseArchive reads a safetensors file from data, which it keeps. Errors name it as source.
func ParseArchive(source string, data []byte) (*Archive, error) {
	headerSize, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, fmt.Errorf("%s: truncated, or not a safetensors file (%w)", source, err)
	}
	a := NewArchive()
	a.source = source
	maps.Copy(a.Metadata, header.Metadata())
	for name, info := range header.Tensors() {
		a.arrays[name] = array{info.DType, info.Shape, data[8+headerSize:][info.DataOffsets[0]:info.DataOffsets[1]]}
	}
	return a, nil
}

// Write writes the file. The same content always gives the same bytes.
func (a *Archive) Write(w io.Writer) error {
	return safetensors.SerializeToWriter(a.arrays, a.Metadata, w)
}

// Names lists the arrays in alphabetical order.
func (a *Archive) Names() []string { return slices.Sorted(maps.Keys(a.arrays)) }

// Shape returns the shape of an array, or nil if there is none by that name.
func (a *Archive) Shape(name string) tensor.Shape {
	array, ok := a.arrays[name]
	if !ok {
		return nil
	}
	shape := tensor.Shape{}
	for _, n := range array.Shape() {
		shape = append(shape, int(n))
	}
	return shape
}

// Put stores a copy of a float32 tensor.
func (a *Archive) Put(name string, t *tensor.Tensor) {
	var content bytes.Buffer
	_ = binary.Write(&content, binary.LittleEndian, t.Floats()) // a Buffer cannot fail
	a.put(name, safetensors.F32, t.Shape(), content.Bytes())
}

// PutBytes stores data that is not a tensor.
func (a *Archive) PutBytes(name string, data []byte) {
	a.put(name, safetensors.U8, tensor.Shape{len(data)}, data)
}

func (a *Archive) put(name string, dtype safetensors.DType, shape tensor.Shape, content []byte) {
	lengths := make([]uint64, len(shape))
	for i, n := range shape {
		lengths[i] = uint64(n)
	}
	a.arrays[name] = array{dtype, lengths, content}
}

// Bytes returns the stored bytes of an array, or nil if there is none by that name.
func (a *Archive) Bytes(name string) []byte { return a.arrays[name].Data() }

// decoders turn the start of their argument into a float32.
var decoders = map[safetensors.DType]func([]byte) float32{
	safetensors.F64:  func(b []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(b))) },
	safetensors.F32:  func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) },
	safetensors.BF16: func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) },
	safetensors.F16: func(b []byte) float32 {
		half := uint32(binary.LittleEndian.Uint16(b))
		bits := half&0x8000<<16 | half&0x7fff<<13
		if half&0x7c00 == 0x7c00 { // infinity or NaN
			return math.Float32frombits(bits | 0x7f800000)
		}
		return math.Float32frombits(bits) * (1 << 112) // the exponents' biases differ by 112
	},
}

// Floats returns an array of any floating-point type, which must have the given shape.
func (a *Archive) Floats(name string, shape tensor.Shape) ([]float32, error) {
	array, ok := a.arrays[name]
	if !ok {
		return nil, a.errorf("no tensor %s", name)
	}
	if !a.Shape(name).Equal(shape) {
		return nil, a.errorf("tensor %s has shape %v, want %v", name, a.Shape(name), shape)
	}
	decode, size := decoders[array.DType()], int(array.DType().Size())
	if decode == nil {
		return nil, a.errorf("tensor %s holds %v, want floating point", name, array.DType())
	}
	values, content := make([]float32, shape.Size()), array.Data()
	for i := range values {
		values[i] = decode(content[i*size:])
	}
	return values, nil
}

// Get overwrites dst with an array of the same shape.
func (a *Archive) Get(name string, dst *tensor.Tensor) error {
	values, err := a.Floats(name, dst.Shape())
	if err == nil {
		dst.SetFloats(values)
	}
	return err
}

func (a *Archive) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", a.source, fmt.Errorf(format, args...))
}
