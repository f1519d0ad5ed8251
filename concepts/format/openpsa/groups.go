package openpsa

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// A group is basic events that can fail from a common cause.
type group struct {
	*source.Element
	scope *scope // that of its members
}

// expand applies a group as the standard's meta-logical layer says. Each set of
// members that can fail together gets a basic event, and each member becomes the
// disjunction of its own failure and those of its sets. So a&b, with both in one
// group, is a&b | "[a b]". The brackets are SCRAM's.
func (m *model) expand(g group) error {
	members, err := m.members(g)
	if err != nil {
		return err
	}
	smallest, largest, err := g.sizes(len(members))
	if err != nil {
		return err
	}
	causes := map[*event][]concepts.Wire{}
	for size := smallest; size <= largest; size++ {
		for set := range subsets(members, size) {
			cause, err := m.variable(g.name(set), g.Element)
			if err != nil {
				return err
			}
			for _, v := range set {
				causes[v] = append(causes[v], cause)
			}
		}
	}
	for _, v := range members {
		v.wire = m.Or(append(causes[v], v.wire)...)
	}
	return nil
}

// members returns the events of a group, which defines those that nothing else does.
func (m *model) members(g group) (members []*event, err error) {
	for _, e := range g.Child("members").Children {
		v := m.find(e.Attribute("name"), g.scope)
		if v == nil || g.scope.private && v.scope.path != g.scope.path {
			if v, err = m.define(basic, e, g.scope); err != nil {
				return nil, err
			}
			m.spellings[strings.ToLower(e.Attribute("name"))] = v
		}
		switch {
		case v.kind != basic:
			return nil, e.Errorf("%.40q is in a common-cause group, but %s makes it a %s", v.name, v.definition.Place(), v.kind)
		case v.grouped:
			return nil, e.Errorf("%.40q is in a common-cause group already", v.name)
		}
		v.grouped = true
		members = append(members, v)
	}
	if len(members) < 2 {
		return nil, g.Errorf("a common-cause group needs two members")
	}
	return members, nil
}

// sizes returns how many of n members can fail together: all under the beta-factor
// model, and under the others from two up to the highest level that has a factor.
func (g group) sizes(n int) (smallest, largest int, err error) {
	level := 0 // the last one given; a factor that names none has the next
	switch model := g.Attribute("model"); model {
	case "beta-factor":
		return n, n, nil
	case "MGL":
		level = 1
	case "alpha-factor", "phi-factor":
	default:
		return 0, 0, g.Errorf("the model is %.40q, want beta-factor, MGL, alpha-factor or phi-factor", model)
	}
	for _, e := range slices.Concat(g.Children, g.Child("factors").Children) {
		if e.Tag != "factor" {
			continue
		}
		level++
		if given := e.Attribute("level"); given != "" {
			if level, err = source.Number("the level", given, 1, n); err != nil {
				return 0, 0, e.Errorf("%w", err)
			}
		}
		largest = max(largest, level)
	}
	if largest == 0 || largest > n {
		return 0, 0, g.Errorf("the factors reach level %d, want 1 to %d", largest, n)
	}
	return 2, largest, nil
}

// name returns that of the event in which a set of members fails together.
func (g group) name(set []*event) string {
	names := make([]string, len(set))
	for i, v := range set {
		names[i] = v.name
	}
	if name := "[" + strings.Join(names, " ") + "]"; source.CheckName(name) == nil {
		return name
	}
	return fmt.Sprintf("[%.80s]", g.Attribute("name"))
}

// subsets yields those of one size, in order, in a slice that it reuses.
func subsets(events []*event, size int) iter.Seq[[]*event] {
	return func(yield func([]*event) bool) {
		var extend func(set, rest []*event) bool
		extend = func(set, rest []*event) bool {
			if len(set) == size {
				return yield(set)
			}
			for i := range len(rest) - (size - len(set)) + 1 {
				if !extend(append(set, rest[i]), rest[i+1:]) {
					return false
				}
			}
			return true
		}
		extend(make([]*event, 0, size), events)
	}
}
