// Package openpsa reads fault trees in the Open-PSA Model Exchange Format.
package openpsa

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// Read returns a gate as a [*concepts.Circuit] over all the basic events: those
// that are defined, in order, and then those that are only used. The output names
// any gate, or numbers the top gates, which no other uses.
func Read(text, output string) (concepts.Domain, concepts.Concept, error) {
	root, err := source.XML(text)
	if err != nil {
		return nil, nil, err
	}
	if root.Tag != "opsa-mef" && root.Tag != "open-psa" {
		return nil, nil, source.Errorf(root.Line, "the document is a <%.40s>, want Open-PSA's <opsa-mef>", root.Tag)
	}
	m := model{events: map[address]*event{}}
	if err := m.collect(root, &scope{}); err != nil {
		return nil, nil, err
	}
	for _, g := range m.gates {
		if _, err := m.value(g, 0); err != nil {
			return nil, nil, err
		}
	}
	if len(m.gates) == 0 || len(m.variables) == 0 {
		return nil, nil, errors.New("a fault tree needs a <define-gate> and a basic event")
	}
	top, err := m.top(output)
	if err != nil {
		return nil, nil, err
	}
	return source.Variables(m.variables), m.Circuit(top.wire), nil
}

// The kinds of event, by the tag that refers to one.
const (
	gate  = "gate"
	basic = "basic-event"
	house = "house-event"
)

type event struct {
	kind, name string
	definition *source.Element
	scope      *scope
	used       bool

	entered, built bool
	wire           concepts.Wire
}

// A scope is a fault tree or a component.
type scope struct {
	path    string // such as "plant.pumps."
	private bool   // the default role within
}

// An address is a public name, or the path of any event.
type address struct{ path, name string }

type model struct {
	events    map[address]*event
	gates     []*event
	variables []string
	concepts.Builder
}

func (s *scope) hides(e *source.Element) bool {
	return e.Attribute("role") == "private" || s.private && e.Attribute("role") != "public"
}

// collect defines the events within a container.
func (m *model) collect(container *source.Element, s *scope) (err error) {
	for _, e := range container.Children {
		switch e.Tag {
		case "model-data":
			err = m.collect(e, s)
		case "define-fault-tree", "define-component":
			inner := &scope{s.path + e.Attribute("name") + ".", s.hides(e)}
			if err := source.CheckName(inner.path); err != nil {
				return source.Errorf(e.Line, "%w", err)
			}
			err = m.collect(e, inner)
		case "define-" + gate, "define-" + basic, "define-" + house:
			_, err = m.define(strings.TrimPrefix(e.Tag, "define-"), e, s)
		case "include", "define-substitution":
			err = source.Errorf(e.Line, "<%s> is not supported, and leaving it out could change the cut sets", e.Tag)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *model) define(kind string, e *source.Element, s *scope) (*event, error) {
	name := e.Attribute("name")
	if name == "" {
		return nil, source.Errorf(e.Line, "<%s> has no name", e.Tag)
	}
	v := &event{kind: kind, name: name, definition: e, scope: s}
	addresses := []address{{s.path, name}, {"", name}}
	if s.hides(e) {
		v.name, addresses = s.path+name, addresses[:1]
	}
	if err := source.CheckName(v.name); err != nil {
		return nil, source.Errorf(e.Line, "%w", err)
	}
	for _, a := range addresses {
		if old := m.events[a]; old != nil && old != v {
			return nil, source.Errorf(e.Line, "%.40q is already defined on line %d", name, old.definition.Line)
		}
		m.events[a] = v
	}
	switch kind {
	case gate:
		m.gates = append(m.gates, v)
	case basic:
		if len(m.variables) == concepts.MaxVariables {
			return nil, source.Errorf(e.Line, "there are more than %d basic events", concepts.MaxVariables)
		}
		v.wire, v.built = m.Var(len(m.variables)), true
		m.variables = append(m.variables, v.name)
	}
	return v, nil
}

// resolve returns the event to which e refers. Only a basic event needs no
// definition, as probabilities are often kept in another file.
func (m *model) resolve(e *source.Element, s *scope) (*event, error) {
	name, kind := e.Attribute("name"), e.Tag
	if kind == "event" {
		kind = e.Attribute("type")
	}
	dot := strings.LastIndexByte(name, '.') + 1
	path, last := name[:dot], name[dot:]
	v := cmp.Or(m.events[address{s.path + path, last}], m.events[address{path, last}], m.events[address{"", name}])
	switch {
	case v == nil && (kind == basic || kind == ""):
		return m.define(basic, e, &scope{})
	case v == nil:
		return nil, source.Errorf(e.Line, "the %.40s %.40q is not defined", kind, name)
	case kind != "" && kind != v.kind:
		return nil, source.Errorf(e.Line, "%.40q is used as a %.40s, but line %d makes it a %s", name, kind, v.definition.Line, v.kind)
	}
	return v, nil
}

func (m *model) top(output string) (*event, error) {
	tops := slices.DeleteFunc(slices.Clone(m.gates), func(g *event) bool { return g.used })
	names := make([]string, len(tops))
	for i, g := range tops {
		names[i] = g.name
	}
	k, err := source.Output(output, len(tops), names...)
	if err == nil {
		return tops[k], nil
	}
	if i := slices.IndexFunc(m.gates, func(g *event) bool { return g.name == output }); i >= 0 {
		return m.gates[i], nil
	}
	return nil, err
}
