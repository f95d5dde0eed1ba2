package raven

const (
	// NumTraits counts the attributes of all of a panel's components.
	NumTraits = maxComponents * attributes
	// TraitWidth is the number of values that describe a trait.
	TraitWidth = MaxSlots

	attributes = int(Position) + 1
)

// Traits describes each attribute of each component by values from 0 to 1, for
// training a model's concepts. For Position, value i is 1 if slot i is occupied.
// The others fill up like a thermometer: value i is the share of entities whose
// level exceeds i. Sizes count from 1, so that Arithmetic is plain addition
// whatever it governs. A component that the configuration lacks is all zeros.
func (p Panel) Traits() (traits [NumTraits][TraitWidth]float32) {
	slots := p.Slots[:]
	for i, c := range configs[p.Config].components {
		own, count := traits[i*attributes:], 0
		for slot, e := range slots[:c.slots] {
			if e.Type != Absent {
				own[Position][slot], own[Number][count] = 1, 1
				count++
			}
		}
		for _, e := range slots[:c.slots] {
			if e.Type == Absent {
				continue
			}
			for attribute, level := range [...]uint8{Type: uint8(e.Type), Size: e.Size + 1, Color: e.Color} {
				for j := range level {
					own[attribute][j] += 1 / float32(count)
				}
			}
		}
		slots = slots[c.slots:]
	}
	return traits
}
