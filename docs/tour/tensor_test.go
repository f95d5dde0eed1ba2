package tour

import (
	"fmt"

	"github.com/gestalt/gestalt/tensor"
)

func Example_views() {
	show := func(name string, x *tensor.Tensor) {
		_, offset, strides := x.Layout()
		fmt.Println(name, x.Shape(), "offset", offset, "strides", strides, x.Floats())
	}
	x := tensor.FromFloats(tensor.CPU{}, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	show("x", x)
	show("transposed", x.T())
	show("second row", x.Narrow(0, 1, 1))
	show("that row twice", x.Narrow(0, 1, 1).Expand(2, 3))
	// Output:
	// x [2 3] offset 0 strides [3 1] [1 2 3 4 5 6]
	// transposed [3 2] offset 0 strides [1 3] [1 4 2 5 3 6]
	// second row [1 3] offset 3 strides [3 1] [4 5 6]
	// that row twice [2 3] offset 3 strides [0 1] [4 5 6 4 5 6]
}

func Example_arena() {
	cpu := tensor.CPU{}
	arena := tensor.NewArena(cpu)
	x := tensor.FromFloats(cpu, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	row := tensor.FromFloats(cpu, []float32{10, 20, 30}, 3)
	for step := range 2 {
		sum := arena.New(tensor.Float32, 2, 3)
		cpu.Zip(tensor.Add, sum, x, row) // the row is broadcast
		fmt.Println("step", step, sum.Floats(), "in", arena.Bytes(), "bytes")
		arena.Reset()
	}
	// Output:
	// step 0 [11 22 33 14 25 36] in 256 bytes
	// step 1 [11 22 33 14 25 36] in 256 bytes
}
