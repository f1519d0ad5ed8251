package dot

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts/format/internal/machine"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// A drawing is a graph seen as a state machine of any kind.
type drawing struct {
	*graph
	starts      []*node
	states      []*node // the nodes in which a word may end
	transitions []edge  // each has a label, and leads the way that its arrow points
}

// drawing parts the start arrows from the transitions. A start arrow leaves a node
// that nothing enters, and that is a dummy or gives it no label.
func (g *graph) drawing() (*drawing, error) {
	arrows, err := g.arrows()
	if err != nil {
		return nil, err
	}
	d := &drawing{graph: g, transitions: arrows[:0]}
	for _, e := range arrows {
		if !e.to.entered {
			e.to.entered = true
			d.states = append(d.states, e.to)
		}
		e.from.reads = e.from.reads || g.labelled(e)
	}
	var entries []edge
	for _, e := range arrows {
		switch {
		case !e.from.entered && (e.leavesDummy() || !e.from.reads):
			entries = append(entries, e)
		case g.labelled(e):
			d.transitions = append(d.transitions, e)
		default:
			return nil, unlabelled(e)
		}
	}
	if len(entries) == 0 {
		return nil, errors.New(`there is no start state: add an edge such as "__start0 -> s0"`)
	}
	several := slices.ContainsFunc(entries, func(e edge) bool { return e.to != entries[0].to })
	isStart := map[*node]bool{}
	for _, e := range entries {
		// Beside another, an arrow that is not plainly a start may be a transition.
		switch {
		case several && !e.leavesDummy():
			return nil, unlabelled(e)
		case several && g.labelled(e) && !strings.EqualFold(shown(e.label), "start"):
			return nil, source.Errorf(e.line, "the edge with the label %v could be a transition or one of several start arrows", e.label)
		case !isStart[e.to]:
			isStart[e.to] = true
			d.starts = append(d.starts, e.to)
		}
	}
	return d, nil
}

func unlabelled(e edge) error {
	return source.Errorf(e.line, "the edge from %.40q to %.40q has no label: write ε for an empty move", e.from.name, e.to.name)
}

// arrows returns an edge for each arrowhead that Graphviz would draw.
func (g *graph) arrows() (arrows []edge, err error) {
	arrows = make([]edge, 0, len(g.edges))
	labels := map[[2]*node]string{}
	for _, e := range g.edges {
		if g.strict {
			if label, seen := labels[[2]*node{e.from, e.to}]; seen && label != e.label.text {
				return nil, source.Errorf(e.line, "a strict graph merges this edge with an earlier one: remove the word strict")
			}
			labels[[2]*node{e.from, e.to}] = e.label.text
		}
		switch {
		case e.invisible && !g.labelled(e): // it only shapes the layout
			continue
		case e.invisible, !e.forward && !e.back:
			return nil, source.Errorf(e.line, "the edge between %.40q and %.40q shows no arrow: draw one, or remove the edge", e.from.name, e.to.name)
		}
		if e.forward {
			arrows = append(arrows, e)
		}
		if e.back {
			e.from, e.to = e.to, e.from
			arrows = append(arrows, e)
		}
	}
	return arrows, nil
}

func (g *graph) labelled(e edge) bool {
	return shown(e.label) != "" || g.literal() && verbatim(e.label) != ""
}

// leavesDummy reports whether e's tail is named or drawn as that of a start arrow
// is. A lack of outline says nothing where the states have none either.
func (e edge) leavesDummy() bool {
	n := e.from
	bare := slices.Contains([]string{"none", "point", "plain", "plaintext"}, strings.ToLower(n.shape.text))
	return strings.HasPrefix(n.name, "__start") || slices.Contains([]string{"", "null", "fake"}, n.name) ||
		n.invisible() || bare && n.shape.text != e.to.shape.text
}

// accepting reports whether n has a double outline.
func (n *node) accepting() bool {
	if outlines, err := strconv.Atoi(n.peripheries.text); err == nil {
		return outlines >= 2
	}
	return n.shape.text == "doublecircle" || n.shape.text == "doubleoctagon"
}

// machine returns the states of d, with no edges yet.
func (d *drawing) machine() *machine.Machine {
	m := &machine.Machine{Accepting: map[string]bool{}, Edges: make([]machine.Edge, 0, len(d.transitions))}
	for _, n := range d.starts {
		m.Starts = append(m.Starts, n.name)
	}
	for _, n := range d.states {
		if n.accepting() {
			m.Accepting[n.name] = true
		}
	}
	return m
}
