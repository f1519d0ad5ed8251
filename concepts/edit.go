package concepts

import (
	"errors"
	"fmt"
	"slices"
)

// An Edit changes one node of a concept. It sets Replace, or Add and Remove, or
// States, or Nodes and Root.
type Edit struct {
	// Path leads from the root to the node, by index into [Tree.Parts]. With
	// Replace, its last step may be one past the parts of an [*And], to add one.
	Path []int
	// Replace takes the node's place.
	Replace Concept
	// Add and Remove change the terms of a [*DNF] or, if Excluded is set, the
	// excluded terms of a [*CNF]. Removal comes first.
	Add, Remove []Term
	Excluded    bool
	// States changes a [*Machine] as [Machine.With] does.
	States map[int]State
	// Nodes and Root change a [*Diagram] as [Diagram.With] does. Nodes may be empty.
	Nodes map[int32]Decision
	Root  int32
}

// Diff returns edits that turn old into next. It skips whatever the two share,
// so its cost follows the change if next was made from old.
func Diff(old, next Concept) []Edit { return diff(old, next, nil, nil) }

func diff(old, next Concept, path []int, edits []Edit) []Edit {
	if old == next {
		return edits
	}
	if a, b, ok := alike(old, next); ok {
		for i, part := range b {
			if i >= len(a) {
				edits = diff(nil, part, append(path, i), edits)
			} else if a[i] != part {
				edits = diff(a[i], part, append(path, i), edits)
			}
		}
		return edits
	}
	edit := Edit{Replace: next}
	oldCNF, nextCNF, excluded := both[*CNF](old, next)
	if excluded {
		old, next = oldCNF.excluded, nextCNF.excluded
	}
	if a, b, ok := both[*DNF](old, next); ok {
		if added, removed := b.Changes(a); len(added)+len(removed) <= b.Len() {
			edit = Edit{Add: added, Remove: removed, Excluded: excluded}
		}
	} else if a, b, ok := both[*Machine](old, next); ok && a.kind == b.kind && a.Len() <= b.Len() && a.Letters() == b.Letters() {
		edit = Edit{States: b.Changes(a)}
	} else if a, b, ok := both[*Diagram](old, next); ok {
		if nodes, revised := b.Changes(a); revised {
			edit = Edit{Nodes: nodes, Root: b.root}
		}
	}
	if edit.Replace == nil && edit.Nodes == nil && len(edit.Add)+len(edit.Remove)+len(edit.States) == 0 {
		return edits
	}
	edit.Path = slices.Clone(path)
	return append(edits, edit)
}

func both[T Concept](old, next Concept) (a, b T, ok bool) {
	a, ok = old.(T)
	if ok {
		b, ok = next.(T)
	}
	return a, b, ok
}

// alike returns the parts of two trees if edits to the parts can make them equal.
func alike(old, next Concept) (oldParts, nextParts []Concept, ok bool) {
	if a, b, ok := both[*Branch](old, next); ok {
		return a.parts, b.parts, a.variable == b.variable
	}
	if a, b, ok := both[*Prefix](old, next); ok {
		return a.parts, b.parts, len(a.parts) == len(b.parts)
	}
	if a, b, ok := both[*And](old, next); ok {
		return a.parts, b.parts, len(a.parts) <= len(b.parts)
	}
	return nil, nil, false
}

// Amend returns c after the edits, applied in order. The result shares with c
// all that they leave alone.
func Amend(c Concept, edits ...Edit) (Concept, error) {
	return amend(c, edits, 0)
}

// amend applies edits whose paths all reach c after depth steps. It rebuilds c
// once for each run of edits that go further down, not once for each edit.
func amend(c Concept, edits []Edit, depth int) (Concept, error) {
	var err error
	for len(edits) > 0 && err == nil {
		below := slices.IndexFunc(edits, func(e Edit) bool { return len(e.Path) == depth })
		switch below {
		case 0:
			if c, err = edits[0].apply(c); err != nil {
				err = fmt.Errorf("the node at path %v: %w", edits[0].Path, err)
			}
			edits = edits[1:]
		case -1:
			return amendParts(c, edits, depth)
		default:
			c, err = amendParts(c, edits[:below], depth)
			edits = edits[below:]
		}
	}
	return c, err
}

func amendParts(c Concept, edits []Edit, depth int) (Concept, error) {
	t, ok := c.(Tree)
	if !ok {
		return nil, fmt.Errorf("the node at path %v has no parts", edits[0].Path[:depth])
	}
	parts := slices.Clone(t.Parts())
	for len(edits) > 0 {
		i, same := edits[0].Path[depth], 1
		for same < len(edits) && edits[same].Path[depth] == i {
			same++
		}
		if _, grows := c.(*And); grows && i == len(parts) {
			parts = append(parts, nil)
		}
		if i < 0 || i >= len(parts) {
			return nil, fmt.Errorf("the node at path %v has no part %d", edits[0].Path[:depth], i)
		}
		var err error
		if parts[i], err = amend(parts[i], edits[:same], depth+1); err != nil {
			return nil, err
		}
		edits = edits[same:]
	}
	return t.withParts(parts), nil
}

func (e Edit) apply(c Concept) (Concept, error) {
	if e.Replace != nil {
		return e.Replace, nil
	}
	if e.States != nil {
		if d, ok := c.(*Machine); ok {
			return d.With(e.States)
		}
		return nil, errors.New("only an automaton has states to change")
	}
	if e.Nodes != nil {
		if d, ok := c.(*Diagram); ok {
			return d.With(e.Nodes, e.Root)
		}
		return nil, errors.New("only a diagram has nodes to change")
	}
	if e.Excluded {
		if f, ok := c.(*CNF); ok {
			return Excluding(f.excluded.Without(e.Remove...).With(e.Add...)), nil
		}
		return nil, errors.New("only a CNF has clauses to change")
	}
	if f, ok := c.(*DNF); ok {
		return f.Without(e.Remove...).With(e.Add...), nil
	}
	return nil, errors.New("only a DNF has terms to change")
}
