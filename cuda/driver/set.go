package driver

import "math/bits"

// MaxLaunches is the length of the longest list of launches.
const MaxLaunches = 128

// A Set holds places in a list of launches.
type Set [MaxLaunches / 64]uint64

// Add puts i in the set.
func (s *Set) Add(i int) { s[i/64] |= 1 << (i % 64) }

// With is the union.
func (s Set) With(t Set) Set { return Set{s[0] | t[0], s[1] | t[1]} }

// Without is the difference.
func (s Set) Without(t Set) Set { return Set{s[0] &^ t[0], s[1] &^ t[1]} }

// All yields the members in order.
func (s Set) All(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}
