package web

import (
	"context"
	"slices"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/concepts/show"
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
	if c == nil {
		return side{Heading: "none was proposed"}
	}
	ours := show.Concept(domain, c, legible)
	var theirs map[string]bool // nil unless the sides can be compared
	if ours.Set && other != nil {
		theirs = lineSet(show.Concept(domain, other, legible))
	}
	width := shownPoint
	if ours.Formula {
		width = legible
	}
	var odd, shared []line
	for i := range ours.Len {
		text := ours.Line(i)
		if theirs != nil && !theirs[text] {
			odd = append(odd, line{show.Shorten(text, width), true})
		} else {
			shared = append(shared, line{show.Shorten(text, width), false})
		}
	}
	// Shared lines come first, so that the sides line up, but not so many as to hide the rest.
	first := min(len(shared), shownLines/2)
	lines := slices.Concat(shared[:first], odd, shared[first:])
	shown := min(len(lines), shownLines)
	return side{ours.Heading, lines[:shown], len(lines) - shown}
}

// lineSet returns the lines of a listing, or nil if their order matters.
func lineSet(l show.Listing) map[string]bool {
	if !l.Set {
		return nil
	}
	set := map[string]bool{}
	for i := range l.Len {
		set[l.Line(i)] = true
	}
	return set
}

// outline describes a hypothesis within a line or two.
func outline(domain concepts.Domain, h concepts.Concept) string {
	if _, automaton := h.(*concepts.DFA); automaton || h.Shape().Size > brief {
		return show.Kind(h)
	}
	return show.Shorten(format.Line(domain, h), shownPoint)
}
