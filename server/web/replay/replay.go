// Package replay writes the page that explains a lesson: how it ended, where the
// last hypothesis is wrong, and every query. The page is one file that loads
// nothing, so a contest can serve it and a command can save it.
//
// It reads a lesson twice and keeps no step, so its memory does not follow the
// lesson's length. The first reading finds the last hypothesis and the totals. The
// second, knowing those, writes the queries out as data for the page's script.
package replay

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed" // for the template and the script
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
	"github.com/fallible/fallible/server/web/internal/style"
)

// A Lesson is what a replay shows.
type Lesson struct {
	// Learner names who played, and Subject on what.
	Learner, Subject string
	// Kind, unless empty, is a word such as "practice".
	Kind string
	// Links lead to other pages.
	Links []Link

	Rules concepts.Rules
	State teacher.State
	// Steps can be read more than once.
	Steps iter.Seq2[lessons.Step, error]
	// Conclusion, unless nil, was handed in after the last step.
	Conclusion concepts.Concept
	// Ending, unless empty, says how the lesson ended where its state does not tell.
	// Command, unless empty, is one that it recommends.
	Ending, Command string
	// Refusal is that of [lessons.Step], if the steps lack the ending.
	Refusal string
	// Charged, unless zero, is the lesson's cost. It may pass that of the last step, as
	// a program's runs are paid for even if their call gets no reply.
	Charged concepts.Cost
	// Par is 0 if there is none.
	Par int

	// Target is nil if it is secret, or a program.
	Target concepts.Concept
	// Region and Omitted are those of [teacher.Setup], in which Omitted is Fixed.
	Region  concepts.Concept
	Omitted []concepts.Point
	// Told has the lies and false counterexamples, for want of a target to show them
	// up. If both are nil, the page calls no reply false: it ignores what the steps say.
	Told *teacher.Told
	// Findings says what was tested, if a hypothesis passed the tests of a program.
	Findings *concepts.Findings
	// Cause, unless nil, words a term in place of a formula.
	Cause func(concepts.Assignments, concepts.Term) string
	// Facts go below the cost.
	Facts []show.Fact
}

// Outputs reports whether the target is a machine with outputs.
func (l *Lesson) Outputs() bool { return concepts.HasOutputs(l.Rules.Domain) }

// Switches reports whether the target is a command, and the variables its switches.
func (l *Lesson) Switches() bool {
	_, assignments := l.Rules.Domain.(concepts.Assignments)
	return assignments && l.Rules.Tested
}

// untested returns what is true where a program never gave an answer, or nil.
func (l *Lesson) untested() concepts.Concept {
	if l.Findings == nil {
		return nil
	}
	return l.Findings.Silent
}

// secret reports whether it is unknown which replies were false.
func (l *Lesson) secret() bool { return l.Target == nil && l.Told == nil }

// A Link is an entry in the page's menu.
type Link struct{ Text, URL string }

var (
	//go:embed replay.html
	layout string
	//go:embed replay.js
	script string

	templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(template.FuncMap{
			"count":  func(n int) string { return show.Sprintf("%d", n) },
			"style":  func() template.CSS { return template.CSS(style.Sheet) },
			"script": func() template.JS { return template.JS(script) },
			"policy": Policy,
			"rules":  show.Rules,
			"words":  strings.Fields,
			"isFlag": func(word string) bool { return strings.HasPrefix(word, "--") },
		}).Parse(layout))
	})
)

// Policy returns the Content-Security-Policy of the page, which allows its own
// style and script, and nothing else.
func Policy() string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return fmt.Sprintf("default-src 'none'; img-src data:; style-src 'sha256-%s'; script-src 'sha256-%s'; base-uri 'none'; form-action 'none'",
		hash(style.Sheet), hash(script))
}

// A Page is a replay that is ready to be written, once.
type Page struct {
	*Lesson
	outline
	*account
	Chart      *chart
	Comparison comparison
}

// Read is the first reading of a lesson.
func Read(l *Lesson) (*Page, error) {
	o, err := skim(l)
	if err != nil {
		return nil, err
	}
	return &Page{Lesson: l, outline: o, account: newAccount(l, o), Chart: newChart(o.seconds, o.Cost.Total(l.Rules.Price), l.Par)}, nil
}

// Write reads the lesson again, and writes the page as it goes.
func (p *Page) Write(ctx context.Context, w io.Writer) error {
	if err := templates().ExecuteTemplate(w, "head", p); err != nil {
		return err
	}
	if err := p.writeQueries(w); err != nil {
		return err
	}
	p.Comparison = compare(ctx, p.Lesson, p.last, p.account)
	return templates().ExecuteTemplate(w, "body", p)
}

// Names returns those of the variables, or nil if points are no assignments.
func (p *Page) Names() (names []string) {
	d, _ := p.Rules.Domain.(concepts.Assignments)
	for _, name := range d.Names {
		names = append(names, member(name))
	}
	return names
}

// roomForQueries bounds the bytes of a page's queries at what a browser still opens
// at once: some 300,000 on 64 variables. Faults and EQs have as much room again.
const roomForQueries = 32 << 20

// writeQueries is the second reading. It writes the queries as a JSON array, and charts them.
func (p *Page) writeQueries(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps its first error for Flush
	fmt.Fprint(out, `<script type="application/json" id="data">[`)
	bytes, separator := 0, "\n"
	for q, err := range p.queries() {
		if err != nil {
			return err
		}
		p.Chart.add(q)
		if notable := q.EQ || q.Faults > 0; bytes > 2*roomForQueries || bytes > roomForQueries && !notable {
			p.Unlisted++
			continue
		}
		text, err := json.Marshal(q) // it escapes "<", so no name can end the element
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s%s", separator, text)
		bytes, separator = bytes+len(text), ",\n"
	}
	fmt.Fprint(out, "]</script>\n")
	return out.Flush()
}

// An outline is what the first reading finds.
type outline struct {
	Cost concepts.Cost
	// began is the time of the first query, and seconds how much later the last came.
	// The opening and the ending may be hours away.
	began   time.Time
	seconds float64
	// last is the last hypothesis, or nil, and lastStep the index of its step.
	last     concepts.Concept
	lastStep int
	// steps counts the steps, and refusal is that of the last.
	steps   int
	refusal string
}

func skim(l *Lesson) (o outline, err error) {
	for step, err := range l.Steps {
		if err != nil {
			return o, err
		}
		if o.steps == 0 {
			o.began = step.Time
		}
		if step.Hypothesis != nil {
			o.last, o.lastStep = step.Hypothesis, o.steps
		}
		if step.Cost != o.Cost {
			o.seconds = step.Time.Sub(o.began).Seconds()
		}
		o.Cost, o.refusal = step.Cost, step.Refusal
		o.steps++
	}
	if l.Conclusion != nil {
		o.lastStep = o.steps
	}
	o.last, o.refusal = cmp.Or(l.Conclusion, o.last), cmp.Or(l.Refusal, o.refusal)
	o.Cost = cmp.Or(l.Charged, o.Cost)
	return o, nil
}
