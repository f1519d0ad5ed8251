package client

import (
	"context"

	"github.com/fallible/fallible/concepts"
)

// Rewind readies a resumed lesson for a learner that starts afresh. Whatever
// that asks again is answered from the transcript, free. If it asks something
// new while old replies are unused it has left its old path, and astray is called
// once, before the query is sent and paid for.
func (l *Lesson) Rewind(ctx context.Context, astray func()) error {
	p := &past{points: map[concepts.Point]recollection{}, verdicts: map[string]concepts.Verdict{}, astray: astray}
	for e, err := range l.Transcript(ctx) {
		if err != nil {
			return err
		}
		for i, point := range e.Points {
			r := recollection{answer: e.Answers[i]}
			if e.Traces != nil {
				r.trace = e.Traces[i]
			}
			p.points[point] = r
		}
		if e.RequestID != "" {
			p.verdicts[e.RequestID] = e.Verdict
		}
	}
	p.unused = len(p.points) + len(p.verdicts)
	l.past, l.guesses, l.traces = p, 0, concepts.NewTraceTree(l.rules.Domain)
	return nil
}

// A past holds the replies that an earlier run paid for. The nil past is empty.
type past struct {
	points   map[concepts.Point]recollection
	verdicts map[string]concepts.Verdict
	unused   int // replies that this run has not asked for; 0 once it is astray
	astray   func()
}

type recollection struct {
	answer concepts.Answer
	trace  concepts.Trace // of a machine with outputs
	used   bool
}

// answers returns the old answers, if every point has one. It adds their traces to the tree.
func (p *past) answers(points []concepts.Point, traces *concepts.TraceTree) ([]concepts.Answer, bool) {
	if p == nil {
		return nil, false
	}
	var answers []concepts.Answer
	for _, point := range points {
		if r, ok := p.points[point]; ok {
			answers = append(answers, r.answer)
			if r.trace != nil {
				traces.Add(point, r.trace)
			}
			if !r.used {
				p.points[point] = recollection{r.answer, r.trace, true}
				p.unused--
			}
		}
	}
	return answers, p.free(len(answers) == len(points))
}

func (p *past) verdict(requestID string) (concepts.Verdict, bool) {
	if p == nil {
		return concepts.Verdict{}, false
	}
	v, ok := p.verdicts[requestID]
	if ok {
		p.unused--
	}
	return v, p.free(ok)
}

// free passes on whether a query was known, after the warning if one is due.
func (p *past) free(known bool) bool {
	if !known && p.unused > 0 {
		p.unused = 0
		p.astray()
	}
	return known
}
