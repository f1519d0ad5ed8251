package openpsa

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// value returns the wire of an event, and builds it on first use.
func (m *model) value(v *event, depth int) (_ concepts.Wire, err error) {
	if v.built {
		return v.wire, nil
	}
	if v.entered {
		return 0, v.definition.Errorf("the gate %.40q depends on itself", v.name)
	}
	v.entered = true
	formulas := slices.DeleteFunc(slices.Clone(v.definition.Children), func(e *source.Element) bool {
		return e.Tag == "label" || e.Tag == "attributes"
	})
	switch {
	case len(formulas) == 1:
		v.wire, err = m.formula(formulas[0], v.scope, depth)
	case len(formulas) == 0 && v.kind == house: // false by default
	default:
		err = v.definition.Errorf("%.40q has %d formulas, want 1", v.name, len(formulas))
	}
	v.built = true
	return v.wire, err
}

func (m *model) formula(e *source.Element, s *scope, depth int) (w concepts.Wire, err error) {
	if depth > source.MaxNesting {
		return 0, e.Errorf("gates are nested more than %d deep", source.MaxNesting)
	}
	switch e.Tag {
	case "event", gate, basic, house:
		v, err := m.resolve(e, s)
		if err != nil {
			return 0, err
		}
		v.used = true
		return m.value(v, depth+1)
	}
	args := make([]concepts.Wire, len(e.Children))
	for i, child := range e.Children {
		if args[i], err = m.formula(child, s, depth+1); err != nil {
			return 0, err
		}
	}
	if w, err = m.connect(e, args); err != nil {
		return 0, e.Errorf("<%.40s>: %w", e.Tag, err)
	}
	return w, nil
}

// arity gives the connectives that take a fixed number of arguments.
var arity = map[string]int{"constant": 0, "null": 1, "not": 1, "iff": 2, "imply": 2}

func (m *model) connect(e *source.Element, args []concepts.Wire) (concepts.Wire, error) {
	if want, fixed := arity[e.Tag]; fixed && len(args) != want {
		return 0, fmt.Errorf("has %d arguments, want %d", len(args), want)
	} else if !fixed && len(args) == 0 {
		return 0, errors.New("has no arguments")
	}
	switch e.Tag {
	case "constant":
		value := e.Attribute("value")
		if !slices.Contains([]string{"true", "false", "1", "0"}, value) {
			return 0, fmt.Errorf("value is %.40q, want true or false", value)
		}
		return m.Add(concepts.Const(value == "true" || value == "1")), nil
	case "and", "null":
		return m.And(args...), nil
	case "or":
		return m.Or(args...), nil
	case "nand", "not":
		return m.And(args...).Not(), nil
	case "nor":
		return m.Or(args...).Not(), nil
	case "xor":
		return m.Xor(args...), nil
	case "iff":
		return m.Xor(args...).Not(), nil
	case "imply":
		return m.Or(args[0].Not(), args[1]), nil
	case "atleast", "cardinality":
		return m.count(e, args)
	}
	return 0, errors.New("is not a connective of Open-PSA")
}

func (m *model) count(e *source.Element, args []concepts.Wire) (concepts.Wire, error) {
	n := len(args)
	low, err := source.Number("min", e.Attribute("min"), 0, n)
	high := n
	if err == nil && e.Tag == "cardinality" {
		high, err = source.Number("max", e.Attribute("max"), low, source.MaxSize)
	}
	if err != nil {
		return 0, err
	}
	gates := func(k int) int { return 2 * k * max(0, n-k+1) }
	if len(m.Gates())+gates(low)+gates(high+1) > source.MaxSize {
		return 0, fmt.Errorf("counting takes the tree past %d gates", source.MaxSize)
	}
	return m.And(m.AtLeast(low, args...), m.AtLeast(high+1, args...).Not()), nil
}
