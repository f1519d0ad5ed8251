package web

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/plain"
)

const (
	// legible is the size of the largest concept that is shown whole, and brief that
	// of the largest hypothesis that is written out in the list of queries.
	legible, brief = 20_000, 400
	// shownLines bounds the terms or states on one side.
	shownLines = 200
	// rewriting bounds the time spent on making both sides plain.
	rewriting = time.Second
)

// A comparison has the last hypothesis beside the target.
type comparison struct {
	Hypothesis, Truth side
}

type side struct {
	Heading string
	Lines   []line
	More    int
}

type line struct {
	Text string
	// Odd marks a term that the other side lacks.
	Odd bool
}

func compare(ctx context.Context, domain concepts.Domain, h, target concepts.Concept) comparison {
	ctx, cancel := context.WithTimeout(ctx, rewriting)
	defer cancel()
	if _, terms := target.(*concepts.DNF); !terms || !isDNF(h) {
		target, h = plainly(ctx, domain, target), plainly(ctx, domain, h)
	}
	return comparison{describe(domain, h, target), describe(domain, target, h)}
}

func isDNF(c concepts.Concept) bool {
	_, ok := c.(*concepts.DNF)
	return ok
}

// plainly rewrites c, if that is quick, so that equal functions look alike.
func plainly(ctx context.Context, domain concepts.Domain, c concepts.Concept) concepts.Concept {
	if c == nil || c.Shape().Size > legible {
		return c
	}
	if form, err := plain.Form(ctx, domain, c); err == nil {
		return form
	}
	return c
}

func describe(domain concepts.Domain, c, other concepts.Concept) side {
	var s side
	switch c := c.(type) {
	case nil:
		s.Heading = "none was proposed"
	case *concepts.DNF:
		s.Heading = plural(c.Len(), "term")
		theirs, alike := other.(*concepts.DNF)
		var shared []line // first, so that the sides line up, but not so many as to hide the rest
		for _, t := range formula.ShortestFirst(c) {
			l := line{shorten(formula.Term(domain.(concepts.Assignments), t), shownPoint), alike && !theirs.Has(t)}
			if l.Odd {
				s.Lines = append(s.Lines, l)
			} else {
				shared = append(shared, l)
			}
		}
		s.Lines = slices.Concat(shared[:min(len(shared), shownLines/2)], s.Lines, shared[min(len(shared), shownLines/2):])
	case *concepts.DFA:
		s.Heading = plural(c.Len(), "state") + "; it starts in 0, and * accepts"
		for q := range c.Len() {
			s.Lines = append(s.Lines, line{Text: shorten(stateLine(domain, q, c.State(q)), shownPoint)})
		}
	default:
		if s.Heading = fmt.Sprintf("size %d", c.Shape().Size); c.Shape().Size <= legible {
			s.Lines = []line{{Text: shorten(format.Line(domain, c), legible)}}
		}
	}
	s.More = max(0, len(s.Lines)-shownLines)
	s.Lines = s.Lines[:len(s.Lines)-s.More]
	return s
}

func stateLine(domain concepts.Domain, q int, s concepts.State) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%3d%s", q, map[bool]string{false: " ", true: "*"}[s.Accepting])
	for a, to := range s.Next {
		fmt.Fprintf(&text, " %s→%-3d", domain.Format(concepts.Letter(a)), to)
	}
	return text.String()
}

// outline describes a hypothesis within a line or two.
func outline(domain concepts.Domain, h concepts.Concept) string {
	text := fmt.Sprintf("a hypothesis of size %d", h.Shape().Size)
	switch h := h.(type) {
	case *concepts.DFA:
		return "an automaton with " + plural(h.Len(), "state")
	case *concepts.DNF:
		text = plural(h.Len(), "term")
	}
	if h.Shape().Size <= brief {
		return shorten(format.Line(domain, h), shownPoint)
	}
	return text
}
