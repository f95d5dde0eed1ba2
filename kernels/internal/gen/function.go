package main

import (
	"fmt"
	"log"
	"regexp"
	"strconv"
	"strings"
)

// An operand is a *register, a memory address or literal text.
type operand interface{ registers() []*register }

// A register is virtual until its function is complete.
type register struct {
	vector      bool
	first, last int // the instructions between which it is live
	name        string
}

// memory is the address base + index*scale + offset, in bytes.
type memory struct {
	base, index   *register
	scale, offset int
	symbol        string // a named constant to add to offset
}

func (m memory) displacement() string {
	switch {
	case m.symbol != "":
		return fmt.Sprintf("(%s+%d)", m.symbol, m.offset)
	case m.offset != 0:
		return strconv.Itoa(m.offset)
	}
	return ""
}

type literal string

func (r *register) registers() []*register { return []*register{r} }
func (literal) registers() []*register     { return nil }
func (m memory) registers() []*register {
	if m.index == nil {
		return []*register{m.base}
	}
	return []*register{m.base, m.index}
}

func immediate(n int) literal           { return literal(fmt.Sprint("$", n)) }
func at(base *register, off int) memory { return memory{base: base, offset: off} }

type instruction struct {
	spelling string
	operands []operand
	closes   literal // the label of the loop that ends here
}

// A function is one kernel under construction.
type function struct {
	*file
	code      []instruction
	labels    int
	frameSize int
	table     *register // the address of the constants
}

// define adds a kernel whose arguments take argumentSize bytes, and stores it
// in the given field of a path.
func (f *file) define(name, field, parameters string, argumentSize int, body func(*function)) {
	fn := &function{file: f}
	body(fn)
	fn.emit(leave)
	name += f.name
	fn.allocate(name)
	fmt.Fprintf(&f.installs, "p.%s = %s\n", field, name)
	fmt.Fprintf(&f.declarations, "\n//go:noescape\nfunc %s(%s)\n", name, parameters)
	fmt.Fprintf(&f.assembly, "\n// func %s(%s)\nTEXT ·%[1]s(SB), NOSPLIT, $%[3]d-%d\n", name, parameters, fn.frameSize, argumentSize)
	for _, in := range fn.code {
		for line := range strings.SplitSeq(fn.render(in), "; ") {
			if line == "" {
				continue
			}
			if !strings.HasSuffix(line, ":") {
				line = "\t" + line
			}
			f.assembly.WriteString(line + "\n")
		}
	}
}

func (f *function) emit(o op, operands ...operand) {
	spelling, ok := f.spelling[o]
	if !ok {
		log.Fatalf("%s cannot spell op %d", f.name, o)
	}
	f.spell(spelling, operands...)
}

func (f *function) spell(spelling string, operands ...operand) {
	f.code = append(f.code, instruction{spelling: spelling, operands: operands})
}

// integer and vector emit an op into a fresh register.
func (f *function) integer(o op, operands ...operand) *register {
	return f.into(&register{}, o, operands)
}

func (f *function) vector(o op, operands ...operand) *register {
	return f.into(&register{vector: true}, o, operands)
}

func (f *function) into(r *register, o op, operands []operand) *register {
	f.emit(o, append([]operand{r}, operands...)...)
	return r
}

var placeholder = regexp.MustCompile(`\{&?\d\}`)

func (f *function) render(in instruction) string {
	var setup string
	text := placeholder.ReplaceAllStringFunc(in.spelling, func(match string) (text string) {
		switch o := in.operands[match[len(match)-2]-'0'].(type) {
		case *register:
			text = o.name
		case memory:
			setup, text = f.address(o, match[1] == '&')
		case literal:
			text = string(o)
		}
		return text
	})
	return setup + text
}
