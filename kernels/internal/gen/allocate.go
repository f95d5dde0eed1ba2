package main

import (
	"log"
	"slices"
	"strconv"
)

// lives finds where each register is live, and returns them in order of first use.
func (f *function) lives() (used []*register) {
	for now, in := range f.code {
		for _, o := range in.operands {
			for _, r := range o.registers() {
				if !slices.Contains(used, r) {
					r.first, used = now, append(used, r)
				}
				r.last = now
			}
		}
		if in.closes != "" {
			// What a loop takes from outside is needed again on the next round.
			start := slices.IndexFunc(f.code, func(i instruction) bool { return slices.Contains(i.operands, operand(in.closes)) })
			for _, r := range used {
				if r.first < start && r.last > start {
					r.last = now
				}
			}
		}
	}
	return used
}

// allocate gives each register the first name that is free for its whole life.
func (f *function) allocate(kernel string) {
	used := f.lives()
	for i, r := range used {
		free := slices.Clone(f.integers)
		if r.vector {
			free = nil
			for n := range f.vectors {
				free = append(free, strconv.Itoa(n))
			}
		}
		for _, earlier := range used[:i] {
			if earlier.last >= r.first {
				free = slices.DeleteFunc(free, func(name string) bool { return name == earlier.name })
			}
		}
		if len(free) == 0 {
			log.Fatalf("%s runs out of registers at %q", kernel, f.code[r.first].spelling)
		}
		r.name = free[0]
	}
}
