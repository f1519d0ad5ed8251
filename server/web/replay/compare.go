package replay

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/teacher"
)

const (
	// legible is the size of the largest concept that is rewritten, or shown as a formula.
	legible = 20_000
	// roomForLines bounds the bytes of one side: thousands of terms or states.
	roomForLines = 1 << 20
	// searchTime bounds each of the searches below. A page does without what they miss.
	searchTime = 2 * time.Second
)

// A comparison has the last hypothesis beside the target.
type comparison struct {
	// Difference is nil unless a point is known at which the hypothesis is wrong.
	Difference         *difference
	Hypothesis, Target side
	// Untested has the settings at which a program gave no answer.
	Untested side
}

// A difference is a point with the answers of both sides.
type difference struct {
	point concepts.Point
	// Shortest says that no shorter word shows one.
	Shortest bool
	// Named is the point for reading, and Written as it is asked, if that is otherwise.
	Named, Written     string
	Hypothesis, Target string
	// Walk follows a word through both machines.
	Walk []stride
}

type side struct {
	Heading string
	// Picture is nil unless the side is a small machine. Key then heads the lines.
	Picture *picture
	Key     string
	Lines   []line
	// More counts the lines that there is no room for.
	More int
}

type line struct {
	Text string
	// Wrong marks what makes the sides differ, and Visited a state on the way there.
	Wrong, Visited bool
	Note           string
}

// Pieces cuts the text where a long term may wrap: between its literals, not inside one.
func (l line) Pieces() []string {
	const narrowest = 24 // characters on a phone's line
	if len(l.Text) <= narrowest {
		return []string{l.Text}
	}
	return strings.SplitAfter(l.Text, "&")
}

// A judge finds differences that count, as the lesson's EQ would.
type judge struct {
	*Lesson
	excused []concepts.Point
}

func compare(ctx context.Context, l *Lesson, h concepts.Concept, a *account) (c comparison) {
	j := judge{Lesson: l}
	if l.Rules.Membership == concepts.LMQ {
		j.excused = slices.Concat(l.Omitted, slices.Sorted(maps.Keys(a.met)))
	}
	if h != nil && l.State != teacher.Solved && l.State != teacher.Tested {
		c.Difference = j.difference(ctx, h, a.refuting)
	}
	if words, ok := l.Rules.Domain.(concepts.Words); ok {
		c.Hypothesis, c.Target = j.machineSides(words, h, c.Difference)
	} else {
		c.Hypothesis, c.Target = j.formulaSides(ctx, h, c.Difference)
	}
	switch {
	case h != nil:
	case slices.Contains([]teacher.State{teacher.Solved, teacher.Wrong, teacher.Undecided}, l.State):
		c.Hypothesis.Heading = "it was handed in, and a transcript has only the queries"
	default:
		c.Hypothesis.Heading = "none was proposed"
	}
	if l.Target == nil {
		c.Target.Heading = "not revealed"
	}
	if untested := l.untested(); untested != nil {
		c.Untested = l.listed(j.plainly(ctx, untested))
	}
	return c
}

// difference returns a least point at which h is wrong or, failing that, the
// counterexample that it got, if any.
func (j judge) difference(ctx context.Context, h concepts.Concept, refuting *concepts.Verdict) *difference {
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	domain, d := j.Rules.Domain, new(difference)
	var truth concepts.Answer
	if j.Target != nil {
		search := equiv.Search{Style: equiv.Minimal, Within: j.Region, Ignore: j.excused}
		if p, found, err := equiv.New(domain, j.Target).Find(ctx, h, search); found && err == nil {
			_, d.Shortest = domain.(concepts.Words)
			d.point, truth = p, j.Target.Answer(p)
		}
	}
	switch {
	case truth != "":
	case refuting == nil || j.secret() && j.Rules.FalseCounterexamples != 0:
		return nil
	default:
		d.point, truth = refuting.Counterexample, refutation(h, *refuting)
	}
	d.Named, d.Hypothesis, d.Target = named(domain, d.point), j.label(h.Answer(d.point)), j.label(truth)
	if written := domain.Format(d.point); written != d.Named {
		d.Written = written
	}
	return d
}

// formulaSides lists both sides, by their terms if they can be had. Unless diff is
// nil, it marks the terms that are to blame, or a diagram's way to the wrong value.
func (j judge) formulaSides(ctx context.Context, h concepts.Concept, diff *difference) (ours, theirs side) {
	differ := diff != nil
	sides := [2]concepts.Concept{j.plainly(ctx, h), j.plainly(ctx, j.Target)}
	f, hasTerms := sides[0].(*concepts.DNF)
	g, targetHasTerms := sides[1].(*concepts.DNF)
	if hasTerms && targetHasTerms {
		ctx, cancel := context.WithTimeout(ctx, searchTime)
		defer cancel()
		ours = j.terms(ctx, f, g, differ, "wrong: true where the target is not", "implied by the target")
		theirs = j.terms(ctx, g, f, differ, "missing", "covered by the hypothesis")
	} else {
		ours, theirs = j.listed(sides[0]), j.listed(sides[1])
	}
	if _, causes := sides[0].(*concepts.DNF); causes && j.Cause != nil {
		ours.Heading = "it fails with " + ours.Heading
		return ours, theirs
	}
	if d, ok := sides[0].(*concepts.Diagram); ok && differ {
		ours.markPath(d, diff.point)
	}
	if sides[0] != h && ours.Heading != show.Kind(h) {
		ours.Heading += ", rewritten from " + show.Kind(h)
	}
	return ours, theirs
}

// markPath marks, in the listing of a diagram, the nodes through which a point goes.
func (s *side) markPath(d *concepts.Diagram, p concepts.Point) {
	s.Heading += ". The way of that point is marked"
	for id := d.Root(); id >= concepts.FirstDecision; {
		if i := int(id - concepts.FirstDecision); i < len(s.Lines) {
			s.Lines[i].Visited = true
		}
		n := d.Node(id)
		id = n.Next[p[n.Var]-'0']
	}
}

// plainly rewrites c by its terms, if it is not so written and that is quick.
func (j judge) plainly(ctx context.Context, c concepts.Concept) concepts.Concept {
	if _, terms := c.(*concepts.DNF); terms || c == nil || c.Shape().Size > legible {
		return c
	}
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	form, err := plain.Form(ctx, j.Rules.Domain, c)
	if _, diagram := form.(*concepts.Diagram); err != nil || diagram { // which is best read under its own numbers
		return c
	}
	return form
}

// terms lists f, with the terms that other lacks first. Such a term is wrong only if
// it holds at a point where other does not: beside x1, the term x1&x2 does no harm.
func (j judge) terms(ctx context.Context, f, other *concepts.DNF, differ bool, wrong, harmless string) side {
	d := j.Rules.Domain.(concepts.Assignments)
	var wrongs, odd, shared []line
	for _, t := range formula.ShortestFirst(f) {
		l := line{Text: formula.Term(d, t)}
		if other.Has(t) {
			shared = append(shared, l)
			continue
		}
		escapes, err := false, error(nil)
		if !other.Covers(t) {
			escapes, err = j.escapes(ctx, t, other)
		}
		switch {
		case escapes && differ:
			l.Wrong, l.Note = true, wrong
			wrongs = append(wrongs, l)
		case escapes || err != nil || len(j.excused) > 0 || j.Region != nil:
			l.Note = "only here"
			odd = append(odd, l)
		default:
			l.Note = harmless
			odd = append(odd, l)
		}
	}
	all := slices.Concat(wrongs, odd, shared)
	return fit(show.Kind(f), len(all), func(i int) line { return all[i] })
}

// escapes reports whether t holds at a point that counts, and at which f does not.
func (j judge) escapes(ctx context.Context, t concepts.Term, f *concepts.DNF) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	_, found, err := equiv.New(j.Rules.Domain, f).Find(ctx, f.With(t), equiv.Search{Within: j.Region, Ignore: j.excused})
	return found, err
}

// listed returns the side that only lists c, which may be nil.
func (l *Lesson) listed(c concepts.Concept) side {
	if c == nil {
		return side{}
	}
	if f, ok := c.(*concepts.DNF); ok && l.Cause != nil {
		d, causes := l.Rules.Domain.(concepts.Assignments), formula.ShortestFirst(f)
		return fit(show.Count(len(causes), "set")+" of switches", len(causes), func(i int) line { return line{Text: l.Cause(d, causes[i])} })
	}
	listing := show.Concept(l.Rules.Domain, c, legible)
	return fit(listing.Heading, listing.Len, func(i int) line { return line{Text: listing.Line(i)} })
}

// fit returns a side with as many of n lines as there is room for.
func fit(heading string, n int, lineAt func(i int) line) side {
	s := side{Heading: heading}
	for bytes := 0; len(s.Lines) < n && bytes < roomForLines; {
		l := lineAt(len(s.Lines))
		s.Lines, bytes = append(s.Lines, l), bytes+len(l.Text)+len("<li></li>")
	}
	s.More = n - len(s.Lines)
	return s
}
