package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/fallible/fallible/cmd/fallible/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/learners/catalog"
)

// How much of a long list is shown, so that a report fits one screen.
const (
	shownTerms  = 14
	shownFaults = 4
	shownWidth  = 100
)

// grouped prints numbers with commas between the thousands.
var grouped = message.NewPrinter(language.English)

func printJSON(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) }

// printField prints one labelled line of a report.
func printField(w io.Writer, label, format string, args ...any) {
	fmt.Fprintf(w, "%-8s %s\n", label, grouped.Sprintf(format, args...))
}

// printLines prints the first of total lines under a field, and how many are left.
func printLines(w io.Writer, shown, total int, line func(i int) string, rest string) {
	for i := range min(shown, total) {
		text := []rune(line(i))
		if len(text) > shownWidth {
			text = append(text[:shownWidth-3], []rune("...")...)
		}
		printField(w, "", "  %s", string(text))
	}
	if total > shown {
		printField(w, "", "  and %d more%s", total-shown, rest)
	}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped.Sprintf("%d %s", n, noun)
}

func printReport(w io.Writer, r play.Report) {
	printField(w, "target", "%s", r.Rules.DescribeTarget())
	printField(w, "teacher", "%s", r.Rules.DescribeTeacher())
	if r.Wrapper == catalog.None.Name {
		printField(w, "learner", "%s", r.Learner)
	} else if r.Learner != "" {
		printField(w, "learner", "%s under %s", r.Learner, r.Wrapper)
	}
	switch {
	case r.Learner == "":
		printField(w, "state", "%s", play.StateName(r.State))
	case r.Solved && r.Rules.Membership == concepts.LMQ:
		printField(w, "outcome", "solved in %.2f s: proved equal wherever the teacher answers", r.Elapsed.Seconds())
	case r.Solved:
		printField(w, "outcome", "solved in %.2f s: proved equal", r.Elapsed.Seconds())
	default:
		printField(w, "outcome", "NOT solved after %.2f s", r.Elapsed.Seconds())
	}
	printField(w, "cost", "%d (%d membership, %d equivalence)", r.Cost.Total(r.Rules.Price), r.Cost.Membership, r.Cost.Equivalence)
	if r.Told != nil {
		printFaults(w, r)
	}
	if r.ReplayURL != "" {
		printField(w, "replay", "%s", r.ReplayURL)
	}
}

func printFaults(w io.Writer, r play.Report) {
	list := func(noun string, points []concepts.Point, said bool) {
		printField(w, "told", "%s", plural(len(points), noun))
		printLines(w, shownFaults, len(points), func(i int) string {
			text := r.Rules.Domain.Format(points[i])
			if said && r.Hypothesis != nil {
				return fmt.Sprintf("said %v at %s", concepts.AnswerOf(!r.Hypothesis.Eval(points[i])), text)
			}
			return "at " + text
		}, "")
	}
	switch r.Rules.Membership {
	case concepts.IMQ, concepts.LMQ:
		printField(w, "silent", "at %s", plural(r.Told.Unanswered, "point"))
	case concepts.MMQ:
		list("lie", r.Told.Lies, true)
	}
	if r.Rules.FalseCounterexamples != 0 {
		list("false counterexample", r.Told.FalseCounterexamples, false)
	}
}

// printConcept prints the first screenful of c. If there is more, rest says where.
func printConcept(w io.Writer, label string, domain concepts.Domain, c concepts.Concept, rest string) {
	rest = "; " + rest
	switch c := c.(type) {
	case *concepts.DNF:
		heading := plural(c.Len(), "term")
		if concepts.Monotone(c) {
			heading = plural(c.Len(), "minimal term") + " (cut sets)"
		}
		printField(w, label, "%s", heading)
		terms := formula.ShortestFirst(c)
		printLines(w, shownTerms, len(terms), func(i int) string { return formula.Term(domain.(concepts.Assignments), terms[i]) }, rest)
	case *concepts.DFA:
		printField(w, label, "an automaton with %s; it starts in 0, and * accepts", plural(c.Len(), "state"))
		printLines(w, shownTerms, c.Len(), func(q int) string { return stateLine(domain, q, c.State(q)) }, rest)
	default:
		if text := format.Line(domain, c); len(text) <= 4*shownWidth {
			printField(w, label, "%s", text)
		} else {
			printField(w, label, "a formula of size %d%s", c.Shape().Size, rest)
		}
	}
}

func stateLine(domain concepts.Domain, q int, s concepts.State) string {
	line := fmt.Sprintf("%2d%s", q, map[bool]string{false: " ", true: "*"}[s.Accepting])
	for a, to := range s.Next {
		line += fmt.Sprintf("  %s:%d", domain.Format(concepts.Letter(a)), to)
	}
	return line
}

// printNames prints what a person needs to write points of the domain.
func printNames(w io.Writer, domain concepts.Domain) {
	var names []string
	switch d := domain.(type) {
	case concepts.Assignments:
		for v := range d.Names {
			names = append(names, formula.Name(d, v))
		}
		printField(w, "names", "%s", strings.Join(names, " "))
	case concepts.Words:
		for a := range d.Letters {
			names = append(names, d.Format(concepts.Letter(a)))
		}
		printField(w, "letters", "%s", strings.Join(names, " "))
	}
}

func printAnswers(w io.Writer, domain concepts.Domain, points []concepts.Point, answers []concepts.Answer) {
	for i, a := range answers {
		fmt.Fprintf(w, "? %s -> %v\n", domain.Format(points[i]), a)
	}
}
