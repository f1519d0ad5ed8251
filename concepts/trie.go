package concepts

import "slices"

// A trie is an immutable set of terms, each spelt by the literals on a path
// from the root. The nil trie is empty, and no other is.
type trie struct {
	end   bool   // a term ends here
	edges []edge // in ascending order of literal
}

type edge struct {
	literal Literal
	to      *trie
}

func (n *trie) search(l Literal) (int, bool) {
	return slices.BinarySearchFunc(n.edges, l, func(e edge, l Literal) int { return int(e.literal - l) })
}

func (n *trie) child(l Literal) *trie {
	if n != nil {
		if i, ok := n.search(l); ok {
			return n.edges[i].to
		}
	}
	return nil
}

// toggle returns n with each of the terms removed if it was there and added if
// not. The terms are sorted and distinct, and their first depth literals lead to n.
func (n *trie) toggle(terms []Term, depth int) *trie {
	var m trie
	var old []edge
	if n != nil {
		m.end, old = n.end, n.edges
	}
	if len(terms) > 0 && len(terms[0]) == depth {
		m.end, terms = !m.end, terms[1:]
	}
	m.edges = make([]edge, 0, len(old)+min(len(terms), 1))
	for len(terms) > 0 {
		e, same := edge{literal: terms[0][depth]}, 1
		for same < len(terms) && terms[same][depth] == e.literal {
			same++
		}
		for ; len(old) > 0 && old[0].literal <= e.literal; old = old[1:] {
			if old[0].literal == e.literal {
				e = old[0]
			} else {
				m.edges = append(m.edges, old[0])
			}
		}
		e.to = e.to.toggle(terms[:same], depth+1)
		if e.to != nil {
			m.edges = append(m.edges, e)
		}
		terms = terms[same:]
	}
	m.edges = append(m.edges, old...)
	if !m.end && len(m.edges) == 0 {
		return nil
	}
	return &m
}

func (n *trie) eval(p Point) bool {
	if n.end {
		return true
	}
	for _, e := range n.edges {
		if e.literal.Eval(p) && e.to.eval(p) {
			return true
		}
	}
	return false
}

func (n *trie) covers(t Term) bool {
	if n == nil || n.end {
		return n != nil
	}
	for _, e := range n.edges {
		for len(t) > 0 && t[0] < e.literal {
			t = t[1:]
		}
		if len(t) == 0 {
			break
		}
		if t[0] == e.literal && e.to.covers(t[1:]) {
			return true
		}
	}
	return false
}

func (n *trie) walk(path Term, pass func(Literal) bool, yield func(Term) bool) bool {
	if n == nil {
		return true
	}
	if n.end && !yield(slices.Clone(path)) {
		return false
	}
	for _, e := range n.edges {
		if pass(e.literal) && !e.to.walk(append(path, e.literal), pass, yield) {
			return false
		}
	}
	return true
}

// supersets appends to found the terms below n that have all of wanted.
func (n *trie) supersets(path, wanted Term, found []Term) []Term {
	if n == nil {
		return found
	}
	if n.end && len(wanted) == 0 {
		found = append(found, slices.Clone(path))
	}
	for _, e := range n.edges {
		rest := wanted
		if len(wanted) > 0 && e.literal > wanted[0] {
			break
		} else if len(wanted) > 0 && e.literal == wanted[0] {
			rest = wanted[1:]
		}
		found = e.to.supersets(append(path, e.literal), rest, found)
	}
	return found
}

// compareTries reports, in ascending order, the terms in just one of a and b.
func compareTries(a, b *trie, path Term, report func(t Term, inB bool)) {
	if a == b {
		return
	}
	var x, y trie
	if a != nil {
		x = *a
	}
	if b != nil {
		y = *b
	}
	if x.end != y.end {
		report(slices.Clone(path), y.end)
	}
	for len(x.edges)+len(y.edges) > 0 {
		switch {
		case len(y.edges) == 0 || len(x.edges) > 0 && x.edges[0].literal < y.edges[0].literal:
			compareTries(x.edges[0].to, nil, append(path, x.edges[0].literal), report)
			x.edges = x.edges[1:]
		case len(x.edges) == 0 || y.edges[0].literal < x.edges[0].literal:
			compareTries(nil, y.edges[0].to, append(path, y.edges[0].literal), report)
			y.edges = y.edges[1:]
		default:
			if x.edges[0].to != y.edges[0].to {
				compareTries(x.edges[0].to, y.edges[0].to, append(path, x.edges[0].literal), report)
			}
			x.edges, y.edges = x.edges[1:], y.edges[1:]
		}
	}
}
