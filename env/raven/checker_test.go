package raven

import "slices"

// This file checks rules by looking at finished panels. It shares no logic
// with the generator and infers the steps for itself.

// slotsOf returns the slots of one of a panel's components.
func slotsOf(p Panel, i int) []Entity {
	components := configs[p.Config].components
	return p.Slots[i*components[0].slots:][:components[i].slots]
}

// valuesOf lists an attribute's sorted levels, the occupied slots, or the count.
func valuesOf(slots []Entity, attribute Attribute) (values []int) {
	for slot, e := range slots {
		if e.Type != Absent {
			values = append(values, [...]int{int(e.Type), int(e.Size), int(e.Color), 0, slot}[attribute])
		}
	}
	if attribute == Number {
		return []int{len(values)}
	}
	slices.Sort(values)
	return values
}

func obeysRules(p Problem, candidate Panel) bool {
	for i, rules := range p.Rules {
		for _, rule := range append(rules.Entity[:], rules.Layout) {
			ofEntities := rule.Attribute <= Color
			own := ofEntities && rule.Relation == Constant && !rules.Uniform
			if own && (rules.Layout.Attribute == Number || rules.Layout.Relation == Arithmetic) {
				continue // noise
			}
			var cells [][]int
			for _, panel := range append(p.Context[:], candidate) {
				values := valuesOf(slotsOf(panel, i), rule.Attribute)
				if ofEntities && !own {
					if values = slices.Compact(values); len(values) != 1 {
						return false
					}
				}
				cells = append(cells, values)
			}
			slots := len(slotsOf(candidate, i))
			if !slices.ContainsFunc([]int{-2, -1, 1, 2}, func(step int) bool { return holds(rule, step, slots, cells) }) {
				return false
			}
		}
	}
	return true
}

func holds(rule Rule, step, slots int, cells [][]int) bool {
	for row := range slices.Chunk(cells, 3) {
		a, b, c := row[0], row[1], row[2]
		var ok bool
		switch rule.Relation {
		case Constant:
			ok = slices.Equal(a, b) && slices.Equal(b, c)
		case Progression:
			ok = slices.Equal(b, stepped(rule, a, step, slots)) && slices.Equal(c, stepped(rule, b, step, slots))
		case Arithmetic:
			ok = slices.Equal(c, combined(rule, a, b, step > 0))
		case DistributeThree:
			values := slices.SortedFunc(slices.Values(row), slices.Compare)
			ok = slices.EqualFunc(values, slices.SortedFunc(slices.Values(cells[:3]), slices.Compare), slices.Equal) &&
				len(slices.CompactFunc(values, slices.Equal)) == 3
		}
		if !ok {
			return false
		}
	}
	return true
}

func stepped(rule Rule, values []int, step, slots int) (next []int) {
	for _, v := range values {
		if v += step; rule.Attribute == Position {
			v = (v + slots) % slots
		}
		next = append(next, v)
	}
	slices.Sort(next)
	return next
}

func combined(rule Rule, a, b []int, add bool) []int {
	offset := map[Attribute]int{Size: 1}[rule.Attribute]
	switch {
	case rule.Attribute == Position && add:
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	case rule.Attribute == Position:
		return slices.DeleteFunc(slices.Clone(a), func(slot int) bool { return slices.Contains(b, slot) })
	case add:
		return []int{a[0] + b[0] + offset}
	}
	return []int{a[0] - b[0] - offset}
}
