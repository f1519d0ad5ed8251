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
// that are defined, in order, then those of common-cause groups, and then those
// that are only used. The output names any gate, or numbers the top gates, which
// no other uses. Open returns the text of a file in or below the folder of this one.
func Read(text, output string, open func(name string) (string, error)) (f source.Function, err error) {
	root, err := source.XML(text)
	if err != nil {
		return f, err
	}
	if !isModel(root) {
		return f, root.Errorf("the document is a <%.40s>, want Open-PSA's <opsa-mef>", root.Tag)
	}
	files := includer{open: open, bytes: len(text), models: map[string]bool{}}
	if err := files.expand(root, "", 0); err != nil {
		return f, err
	}
	m := model{events: map[address]*event{}, spellings: map[string]*event{}}
	if err := m.collect(root, &scope{}); err != nil {
		return f, err
	}
	for _, g := range m.groups {
		if err := m.expand(g); err != nil {
			return f, err
		}
	}
	for _, g := range m.gates {
		if _, err := m.value(g, 0); err != nil {
			return f, err
		}
	}
	if len(m.gates) == 0 || len(m.variables) == 0 {
		return f, errors.New("a fault tree needs a <define-gate> and a basic event")
	}
	top, err := m.top(output)
	if err != nil {
		return f, err
	}
	return source.Function{Domain: source.Variables(m.variables), Concept: m.Circuit(top.wire), Output: top.name}, nil
}

func isModel(e *source.Element) bool { return e.Tag == "opsa-mef" || e.Tag == "open-psa" }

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
	grouped    bool // it is a member of a common-cause group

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
	spellings map[string]*event // those that are defined, by their own names in lower case
	gates     []*event
	groups    []group
	variables []string
	// definesBasic says that there is a <define-basic-event>.
	definesBasic bool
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
				return e.Errorf("%w", err)
			}
			err = m.collect(e, inner)
		case "define-" + gate, "define-" + basic, "define-" + house:
			m.definesBasic = m.definesBasic || e.Tag == "define-"+basic
			_, err = m.define(strings.TrimPrefix(e.Tag, "define-"), e, s)
		case "define-CCF-group":
			m.groups = append(m.groups, group{e, &scope{s.path, s.hides(e)}})
		case "define-substitution":
			err = e.Errorf("<%s> is not supported, and leaving it out could change the cut sets", e.Tag)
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
		return nil, e.Errorf("<%s> has no name", e.Tag)
	}
	v := &event{kind: kind, name: name, definition: e, scope: s}
	addresses := []address{{s.path, name}, {"", name}}
	if s.hides(e) {
		v.name, addresses = s.path+name, addresses[:1]
	}
	if err := source.CheckName(v.name); err != nil {
		return nil, e.Errorf("%w", err)
	}
	for _, a := range addresses {
		if old := m.events[a]; old != nil && old != v {
			return nil, e.Errorf("%.40q is already defined on %s", name, old.definition.Place())
		}
		m.events[a] = v
	}
	if strings.HasPrefix(e.Tag, "define-") {
		m.spellings[strings.ToLower(name)] = v
	}
	switch kind {
	case gate:
		m.gates = append(m.gates, v)
	case basic:
		var err error
		v.built = true
		v.wire, err = m.variable(v.name, e)
		return v, err
	}
	return v, nil
}

func (m *model) variable(name string, e *source.Element) (concepts.Wire, error) {
	if len(m.variables) == concepts.MaxVariables {
		return 0, e.Errorf("there are more than %d basic events", concepts.MaxVariables)
	}
	m.variables = append(m.variables, name)
	return m.Var(len(m.variables) - 1), nil
}

// find returns the event that a name or a path means within a scope, or nil.
func (m *model) find(name string, s *scope) *event {
	dot := strings.LastIndexByte(name, '.') + 1
	path, last := name[:dot], name[dot:]
	return cmp.Or(m.events[address{s.path + path, last}], m.events[address{path, last}], m.events[address{"", name}])
}

// resolve returns the event to which e refers. By the standard's chapter on fault
// trees a basic event needs no definition, though SCRAM demands one. We follow the
// standard, except where the name most likely means something else: a path, a name
// that is nearly that of a defined event, or an event of no type in a model that
// does define basic events. That may as well be a gate in a file that was left out.
func (m *model) resolve(e *source.Element, s *scope) (*event, error) {
	name, kind := e.Attribute("name"), e.Tag
	if kind == "event" {
		kind = e.Attribute("type")
	}
	switch v, near := m.find(name, s), m.spellings[strings.ToLower(name)]; {
	case v == nil && strings.Contains(name, "."):
		return nil, e.Errorf("the path %.80q is not defined: include the file that defines it", name)
	case v == nil && near != nil:
		return nil, e.Errorf("%.40q is not defined here, though %s defines %.80q: write that, or define both", name, near.definition.Place(), near.name)
	case v == nil && kind == "" && m.definesBasic:
		return nil, e.Errorf("%.40q is not defined, though other basic events are: include the file that defines it, or refer to it by <basic-event>", name)
	case v == nil && (kind == basic || kind == ""):
		return m.define(basic, e, &scope{})
	case v == nil:
		return nil, e.Errorf("the %.40s %.40q is not defined", kind, name)
	case kind != "" && kind != v.kind:
		return nil, e.Errorf("%.40q is used as a %.40s, but %s makes it a %s", name, kind, v.definition.Place(), v.kind)
	default:
		return v, nil
	}
}

func (m *model) top(output string) (*event, error) {
	if i := slices.IndexFunc(m.gates, func(g *event) bool { return g.name == output }); i >= 0 {
		return m.gates[i], nil
	}
	tops := slices.DeleteFunc(slices.Clone(m.gates), func(g *event) bool { return g.used })
	names := make([]string, len(tops))
	for i, g := range tops {
		names[i] = g.name
	}
	k, err := source.Output(output, len(tops), names...)
	if err != nil {
		return nil, err
	}
	return tops[k], nil
}
