// Package ptx interprets the PTX that package cuda ships, so that tests can run
// it with no GPU.
//
// It is stricter than a GPU. These are errors: an instruction that it does not
// know, an access that is out of bounds or misaligned, a read of memory that was
// never written, a race between any two threads, and a barrier or warp-wide
// instruction that some threads miss. Blocks and warps run in a shuffled order.
package ptx

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Kernel is an entry point with one 64-bit parameter.
type Kernel struct {
	name        string
	code        []instruction
	slots       map[string]int // of each register and constant
	constants   map[int]uint64
	labels      map[string]int
	sharedBytes int
	maxThreads  int
	warps       []*warp // kept for their memory
}

type instruction struct {
	operation
	text     string
	guard    int    // the slot of a predicate, or -1
	unless   bool   // the guard is negated
	slots    []int  // of the operands, with vectors spread out; an address counts as its base
	offset   []int  // of each address
	label    string // of a branch
	target   int
	labelled bool // a branch may lead here
}

const (
	sharedBase     = 1024
	maxSharedBytes = 48 << 10
)

var (
	entryLine  = regexp.MustCompile(`^\.visible \.entry (\w+)\($`)
	sharedLine = regexp.MustCompile(`^\.shared \.align \d+ \.b8 (\w+)\[(\d+)\];$`)
	// Variables are declared for constants, but using one is an error.
	ignoredLine = regexp.MustCompile(`^(//.*|[{})]|\.(version|target|address_size 64|global|reg|pragma|minnctapersm).*)?$`)
	specials    = map[string]bool{"%tid.x": true, "%ntid.x": true, "%ctaid.x": true, "%ctaid.y": true, "%nctaid.x": true}
	register    = regexp.MustCompile(`^%(p|f|r|rd)\d+$`)
)

// Parse returns the kernels of a module by name.
func Parse(source string) (map[string]*Kernel, error) {
	kernels := map[string]*Kernel{}
	var k *Kernel
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if name := entryLine.FindStringSubmatch(line); name != nil {
			k = &Kernel{name: name[1], slots: map[string]int{}, constants: map[int]uint64{}, labels: map[string]int{}, maxThreads: 1024}
			kernels[k.name] = k
		} else if !ignoredLine.MatchString(line) {
			if err := k.parseLine(line); err != nil {
				return nil, fmt.Errorf("%s: %w", line, err)
			}
		}
	}
	for _, k := range kernels {
		for i := range k.code {
			in, known := &k.code[i], false
			if in.target, known = k.labels[in.label]; in.label != "" && !known {
				return nil, fmt.Errorf("%s: unknown label", in.text)
			}
			k.code[in.target].labelled = true
		}
	}
	return kernels, nil
}

func (k *Kernel) parseLine(line string) (err error) {
	switch shared := sharedLine.FindStringSubmatch(line); {
	case k == nil:
		return errors.New("outside any kernel")
	case line == ".param .u64 "+k.parameter():
		k.slot(k.parameter())
	case strings.HasPrefix(line, ".maxntid"):
		_, err = fmt.Sscanf(line, ".maxntid %d, 1, 1", &k.maxThreads)
	case shared != nil && k.sharedBytes == 0:
		k.constants[k.slot(shared[1])] = sharedBase
		if k.sharedBytes, err = strconv.Atoi(shared[2]); k.sharedBytes > maxSharedBytes {
			return errors.New("too much shared memory")
		}
	case strings.HasSuffix(line, ":"):
		k.labels[strings.TrimSuffix(line, ":")] = len(k.code)
	default:
		return k.parseInstruction(line)
	}
	return err
}

func (k *Kernel) parameter() string { return k.name + "_param_0" }

func (k *Kernel) parseInstruction(line string) (err error) {
	in := instruction{text: line, guard: -1}
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;{}|", r) })
	if guard, ok := strings.CutPrefix(words[0], "@"); ok {
		guard, in.unless = strings.CutPrefix(guard, "!")
		in.guard, words = k.slot(guard), words[1:]
	}
	if in.operation, err = lookUp(words[0]); err != nil {
		return err
	}
	for _, word := range words[1:] {
		if in.flow == branch {
			in.label = word
			break
		}
		if strings.HasPrefix(word, "[") {
			base, offset, _ := strings.Cut(strings.Trim(word, "[]"), "+")
			n := 0
			if offset != "" {
				if n, err = strconv.Atoi(offset); err != nil {
					return err
				}
			}
			word, in.offset = base, append(in.offset, n)
		}
		slot, err := k.operand(word)
		if err != nil {
			return err
		}
		in.slots = append(in.slots, slot)
	}
	k.code = append(k.code, in)
	return nil
}

func (k *Kernel) operand(word string) (int, error) {
	if _, known := k.slots[word]; known || specials[word] || register.MatchString(word) {
		return k.slot(word), nil
	}
	value, err := strconv.ParseInt(strings.Replace(word, "0f", "0x", 1), 0, 64)
	if err != nil {
		return 0, fmt.Errorf("unknown operand %s", word)
	}
	k.constants[k.slot(word)] = uint64(value)
	return k.slot(word), nil
}

func (k *Kernel) slot(name string) int {
	if _, known := k.slots[name]; !known {
		k.slots[name] = len(k.slots)
	}
	return k.slots[name]
}
