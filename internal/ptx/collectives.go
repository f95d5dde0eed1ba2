package ptx

// The instructions in which the lanes of a warp exchange values.

func (w *warp) requireAll(in *instruction, operand int, want uint32) {
	for _, value := range &w.registers[in.slots[operand]] {
		if uint32(value) != want {
			panic(fault("only whole warps are interpreted"))
		}
	}
}

// shuffle's operands are d, whether the source was in range, a, b, the clamp and the members.
func shuffle(source func(lane, b int) int) func(*warp, *instruction, mask) {
	return func(w *warp, in *instruction, _ mask) {
		w.requireAll(in, 4, 31)
		w.requireAll(in, 5, uint32(wholeWarp))
		a, b := w.registers[in.slots[2]], w.registers[in.slots[3]]
		for lane := range 32 {
			w.registers[in.slots[0]][lane] = a[source(lane, int(b[lane]&31))]
		}
		w.registers[in.slots[1]].fill(1)
	}
}

func vote(w *warp, in *instruction, _ mask) {
	w.requireAll(in, 2, uint32(wholeWarp))
	w.registers[in.slots[0]].fill(uint64(w.registers[in.slots[1]].ballot()))
}

// loadMatrices reads four 8×8 matrices of 16-bit elements. Lane 8i+r names row r
// of matrix i, and lane 4r+c receives elements 2c and 2c+1 of row r, or of column r.
func loadMatrices(transposed bool) func(*warp, *instruction, mask) {
	return func(w *warp, in *instruction, _ mask) {
		var matrices [4][8][8]uint16
		for lane := range 32 {
			row := w.local(w.address(in, 4, 0, lane), 4)
			for i := range row {
				pair := w.load(&row[i], manyThreads)
				matrices[lane/8][lane%8][2*i], matrices[lane/8][lane%8][2*i+1] = uint16(pair), uint16(pair>>16)
			}
		}
		for i, m := range &matrices {
			for lane := range 32 {
				r, c := lane/4, lane%4*2
				first, second := m[r][c], m[r][c+1]
				if transposed {
					first, second = m[c][r], m[c+1][r]
				}
				w.registers[in.slots[i]][lane] = uint64(second)<<16 | uint64(first)
			}
		}
	}
}

// multiply is D = A·B + C, for A [16, k] and B [k, 8], where each register holds
// so many of the k = 8·packed terms. Its operands are 4 of D, 4 of A, 2 of B and 4 of C.
//
// With g = lane/4 and t = lane%4, and terms counted in registers:
//
//	A: (g, t)  (g+8, t)  (g, t+4)  (g+8, t+4)
//	B: (t, g)  (t+4, g)
//	C: (g, 2t) (g, 2t+1) (g+8, 2t) (g+8, 2t+1)
func multiply(packed int) func(*warp, *instruction, mask) {
	unpack := func(terms *[16]float32, position int, register uint64) {
		if packed == 1 {
			terms[position] = float(register >> 13 << 13)
		} else {
			terms[2*position], terms[2*position+1] = float(register<<16), float(register>>16<<16)
		}
	}
	return func(w *warp, in *instruction, _ mask) {
		var rows [16][16]float32
		var columns [8][16]float32
		for lane := range 32 {
			g, t := lane/4, lane%4
			for i := range 4 {
				unpack(&rows[g+i%2*8], t+i/2*4, w.registers[in.slots[4+i]][lane])
			}
			for i := range 2 {
				unpack(&columns[g], t+i*4, w.registers[in.slots[8+i]][lane])
			}
		}
		for lane := range 32 {
			var sums [4]float32
			for i := range sums {
				row, column := &rows[lane/4+i/2*8], &columns[lane%4*2+i%2]
				sum := float(w.registers[in.slots[10+i]][lane])
				for k := range row[:8*packed] {
					sum += row[k] * column[k]
				}
				sums[i] = sum
			}
			for i, sum := range sums {
				w.registers[in.slots[i]][lane] = ofFloat(sum)
			}
		}
	}
}
