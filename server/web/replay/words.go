package replay

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/show"
)

// The words for the answers of a command, and for those of a DFA.
var (
	ofCommand  = map[concepts.Answer]string{concepts.False: "passes", concepts.True: "fails", concepts.Unanswered: "no answer"}
	ofAcceptor = map[concepts.Answer]string{concepts.False: "reject", concepts.True: "accept"}
)

// reply words an answer for the list of queries.
func (l *Lesson) reply(answer concepts.Answer) string {
	if l.Switches() {
		return ofCommand[answer]
	}
	return answer.String()
}

// label words an answer for the comparison, in the terms of automata if it is a DFA's.
func (l *Lesson) label(answer concepts.Answer) string {
	if _, words := l.Rules.Domain.(concepts.Words); words && !l.Outputs() {
		return ofAcceptor[answer]
	}
	return l.reply(answer)
}

// note words a fault. A program is not said to lie, nor its result to be the truth.
func (l *Lesson) note(s statement) string {
	wrong, silent, standard := "lied", "kept silent", "the truth is"
	if l.Rules.Tested {
		wrong, silent, standard = "flaky, it seems", "unanswered", "the result says"
	}
	note := wrong
	if s.told == concepts.Unanswered {
		note = silent
	}
	if l.Outputs() {
		note += fmt.Sprintf(" at step %d", len(s.point))
	}
	if s.truth != "" {
		note += ": " + standard + " " + l.reply(s.truth)
	}
	return note
}

// outputs words a machine's trace.
func outputs(d concepts.Domain, trace concepts.Trace) string {
	var texts []string
	for _, answer := range d.(concepts.Words).Steps(trace) {
		texts = append(texts, show.Output(answer))
	}
	return strings.Join(texts, " · ")
}

// sketch describes a hypothesis within a few lines.
func sketch(domain concepts.Domain, h concepts.Concept) string {
	const brief = 120 // about twenty terms
	_, words := domain.(concepts.Words)
	if _, diagram := h.(*concepts.Diagram); words || diagram || h.Shape().Size > brief {
		return show.Kind(h)
	}
	return format.Line(domain, h)
}

// named words a point for reading: an assignment as the set of its variables that are 1.
func named(domain concepts.Domain, p concepts.Point) string {
	d, ok := domain.(concepts.Assignments)
	if !ok {
		return domain.Format(p)
	}
	var names []string
	for _, v := range p.Ones() {
		names = append(names, member(d.Names[v]))
	}
	return "{" + strings.Join(names, ", ") + "}"
}

// member returns a variable's name, in quotes if a set or a search would split it.
func member(name string) string {
	if strings.ContainsAny(name, " \t,&{}\"") {
		return strconv.Quote(name)
	}
	return name
}
