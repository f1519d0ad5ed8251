package play

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners/catalog"
)

// How much of a long list is shown, so that a report fits one screen.
const (
	shownLines  = 14
	shownFaults = 4
	shownWidth  = 100
	// shownSize is that of a formula which fills about four lines.
	shownSize = 100
)

// A Field is one fact of a report, for people and for programs. Either half may
// be empty.
type Field struct {
	// Label is a word of at most eight letters, and Text the rest of its line.
	Label, Text string
	// Lines go under it, indented.
	Lines []string
	// JSON joins the object that --json prints.
	JSON map[string]any
}

// Print writes the fields as text.
func Print(w io.Writer, fields ...Field) {
	for _, f := range fields {
		if f.Label != "" {
			fmt.Fprintf(w, "%-8s %s\n", f.Label, f.Text)
		}
		for _, line := range f.Lines {
			fmt.Fprintf(w, "%-8s   %s\n", "", line)
		}
	}
}

// Printf writes one labelled line.
func Printf(w io.Writer, label, format string, args ...any) {
	Print(w, Field{Label: label, Text: show.Sprintf(format, args...)})
}

// MarshalJSON returns the object that --json prints.
func (r Report) MarshalJSON() ([]byte, error) {
	object := map[string]any{}
	for _, f := range r.Fields() {
		maps.Copy(object, f.JSON)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // terms are full of &
	err := encoder.Encode(object)
	return text.Bytes(), err
}

// Fields returns all that the report says, in the order in which it is printed.
func (r Report) Fields() []Field {
	return slices.Concat([]Field{
		{JSON: map[string]any{"lesson": r.Lesson, "state": StateName(r.State), "solved": r.Solved}},
		r.seed(),
		{Label: "target", Text: show.Target(r.Rules)},
		Output(r.Rules.Output),
		Letters(r.Rules.Domain),
		{Label: "teacher", Text: show.Teacher(r.Rules)},
		r.learner(), r.outcome(), r.cost(),
	}, r.testing(), r.faults(), []Field{r.replay()}, r.Extra)
}

// seed is text in JSON too, where many readers would round so large a number.
func (r Report) seed() Field {
	if r.Seed == nil {
		return Field{}
	}
	text := strconv.FormatUint(*r.Seed, 10)
	return Field{Label: "seed", Text: text, JSON: map[string]any{"seed": text}}
}

func (r Report) learner() Field {
	if r.Learner == "" {
		return Field{}
	}
	f := Field{Label: "learner", Text: r.Learner, JSON: map[string]any{"learner": r.Learner, "wrapper": r.Wrapper, "seconds": r.Elapsed.Seconds()}}
	if r.Wrapper != catalog.None.Name {
		f.Text += " under " + r.Wrapper
	}
	return f
}

func (r Report) outcome() Field {
	f, seconds := Field{Label: "outcome"}, r.Elapsed.Seconds()
	switch {
	case r.Learner == "":
		f.Label, f.Text = "state", StateName(r.State)
	case r.Succeeded() && r.Rules.Tested:
		f.Text = show.Sprintf("passed the tests in %.2f s, which is no proof", seconds)
	case r.Solved && r.Rules.Membership == concepts.LMQ:
		f.Text = show.Sprintf("solved in %.2f s: proved equal wherever the teacher answers", seconds)
	case r.Solved:
		f.Text = show.Sprintf("solved in %.2f s: proved equal", seconds)
	default:
		f.Text = show.Sprintf("NOT solved after %.2f s", seconds)
	}
	if r.Failure != nil {
		f.JSON = map[string]any{"failure": r.Failure.Error()}
	}
	return f
}

func (r Report) cost() Field {
	c, total := r.Cost, r.Cost.Total(r.Rules.Price)
	if concepts.HasOutputs(r.Rules.Domain) {
		return Field{
			Label: "cost", Text: show.Sprintf("%d (%d resets, %d symbols; %d equivalence)", total, c.Resets, c.Symbols, c.Equivalence),
			JSON: map[string]any{"cost": total, "resets": c.Resets, "symbols": c.Symbols, "membership": c.Membership, "equivalence": c.Equivalence},
		}
	}
	return Field{
		Label: "cost", Text: show.Sprintf("%d (%d membership, %d equivalence)", total, c.Membership, c.Equivalence),
		JSON: map[string]any{"cost": total, "membership": c.Membership, "equivalence": c.Equivalence},
	}
}

func (r Report) faults() []Field {
	t := r.Told
	if t == nil {
		return nil
	}
	fields := []Field{{JSON: map[string]any{"unanswered": t.Unanswered, "lies": len(t.Lies), "false_counterexamples": len(t.FalseCounterexamples)}}}
	if m := r.Rules.Membership; m == concepts.IMQ || m == concepts.LMQ || r.Rules.P != 0 {
		fields = append(fields, Field{Label: "silent", Text: "at " + show.Count(t.Unanswered, "point")})
	}
	if r.Rules.Membership == concepts.MMQ {
		fields = append(fields, r.told("lie", t.Lies, r.Hypothesis))
	}
	if r.Rules.FalseCounterexamples != 0 {
		fields = append(fields, r.told("false counterexample", t.FalseCounterexamples, nil))
	}
	return append(fields, r.unspent())
}

// Unspent returns how many omissions or lies the teacher had left at the end, or
// 0 if that is secret.
func (r Report) Unspent() int {
	if r.Told == nil {
		return 0
	}
	spent := len(r.Told.Lies)
	if r.Rules.Membership == concepts.LMQ {
		spent = r.Told.Unanswered
	}
	return max(0, r.Rules.Faults-spent)
}

// unspent warns that the cost is not that of a teacher who does its worst.
func (r Report) unspent() Field {
	if r.Unspent() == 0 || !r.Solved {
		return Field{}
	}
	return Field{
		Label: "unspent", Text: show.Sprintf("%d of the teacher's %s, so it could have been harder", r.Unspent(), show.Count(r.Rules.Faults, "fault")),
		JSON: map[string]any{"unspent": r.Unspent()},
	}
}

// told lists the first faults, and what was said there if the truth is given.
func (r Report) told(noun string, points []concepts.Point, truth concepts.Concept) Field {
	line := func(i int) string {
		at := "at " + r.Rules.Domain.Format(points[i])
		if truth == nil || concepts.HasOutputs(r.Rules.Domain) {
			return at
		}
		return fmt.Sprintf("said %v %s", concepts.AnswerOf(!truth.Eval(points[i])), at)
	}
	return List("told", show.Listing{Heading: show.Count(len(points), noun), Len: len(points), Line: line}, shownFaults, "")
}

func (r Report) replay() Field {
	if r.ReplayURL == "" {
		return Field{}
	}
	return Field{Label: "replay", Text: r.ReplayURL, JSON: map[string]any{"replay_url": r.ReplayURL}}
}

// List returns a field with the first lines of a listing. If there are more, it
// says how many, and then rest.
func List(label string, l show.Listing, shown int, rest string) Field {
	f := Field{Label: label, Text: l.Heading}
	for i := range min(shown, l.Len) {
		f.Lines = append(f.Lines, show.Shorten(l.Line(i), shownWidth))
	}
	if l.Len > shown {
		f.Lines = append(f.Lines, show.Sprintf("and %d more%s", l.Len-shown, rest))
	}
	return f
}

// Concept returns a field with the first screenful of c. If there is more, rest
// says where.
func Concept(label string, domain concepts.Domain, c concepts.Concept, rest string) Field {
	l := show.Concept(domain, c, shownSize)
	switch {
	case l.Set && concepts.Monotone(c):
		l.Heading = show.Count(l.Len, "minimal term") + " (cut sets)"
	case l.Formula && l.Len == 0:
		l.Heading += "; " + rest
	case l.Formula:
		return Field{Label: label, Text: l.Line(0)}
	}
	return List(label, l, shownLines, "; "+rest)
}

// Output returns a field that says which of a file's outputs is the target.
func Output(name string) Field {
	if name == "" {
		return Field{}
	}
	return Field{Label: "output", Text: strconv.Quote(name), JSON: map[string]any{"output": name}}
}

// Letters returns a field with the whole alphabet, if the domain has one. A label
// that was read otherwise than its author meant shows here.
func Letters(domain concepts.Domain) Field {
	d, ok := domain.(concepts.Words)
	if !ok {
		return Field{}
	}
	f := Names(d)
	f.JSON = map[string]any{"letters": d.Letters}
	return f
}

// Names returns a field with what a person needs to write points of the domain.
func Names(domain concepts.Domain) Field {
	noun, names := show.Names(domain)
	return Field{Label: noun, Text: strings.Join(names, " ")}
}
