package gradebook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/catalog"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

const (
	// fewestSteps is the length below which two learners may well agree by chance.
	fewestSteps = 12
	// seedsTried of a learner that draws at random: those that someone would type.
	seedsTried = 100
	// seedsAlike that leave a transcript in the same way show that the seed plays no part.
	seedsAlike = 10
	// replayLimit bounds the search on one lesson, since a learner may compute long between queries.
	replayLimit = time.Minute
)

// Recognise returns, by lesson id, the method of the catalog that asks the very
// queries of a graded lesson when it is given the same replies. Most lessons have none.
func Recognise(ctx context.Context, conn grpc.ClientConnInterface, c catalog.Catalog, teams []*pb.ListTeamsResponse) (map[string]string, error) {
	methods := map[string]string{}
	for _, l := range gradedLessons(teams...) {
		lesson, err := client.Resume(ctx, conn, l.GetLessonId())
		if err == nil {
			methods[l.GetLessonId()], err = recognise(ctx, c, lesson)
		}
		if err != nil {
			return nil, fmt.Errorf("lesson %s: %w", l.GetLessonId(), err)
		}
	}
	return methods, nil
}

// Marks says, a line for each attempt that counts, in how many of its lessons
// [Recognise] has found a method. It leaves reference teams out.
func Marks(teams []*pb.ListTeamsResponse, builtin map[string]string) (lines []string) {
	for _, entry := range teams {
		t := entry.GetTeam()
		for _, p := range t.GetProgress() {
			if t.GetReference() || p.GetCountedAttempt() == 0 {
				continue
			}
			var methods []string
			for _, l := range p.GetAttempts()[p.GetCountedAttempt()-1].GetLessons() {
				if method := builtin[l.GetLessonId()]; method != "" {
					methods = append(methods, method)
				}
			}
			if len(methods) > 0 {
				lines = append(lines, fmt.Sprintf("%s on %s: the very queries of the built-in %s, in %s",
					t.GetName(), p.GetChallenge(), methods[0], show.Count(len(methods), "lesson")))
			}
		}
	}
	return lines
}

func recognise(ctx context.Context, c catalog.Catalog, lesson *client.Lesson) (string, error) {
	steps, err := stepsOf(ctx, lesson)
	if err != nil || len(steps) < fewestSteps {
		return "", err
	}
	rules := lesson.Rules()
	pairs := c.Sound(rules)
	for _, l := range c.Learners { // one may have tried its luck with no wrapper
		pairs = append(pairs, catalog.Pair{Learner: l, Wrapper: catalog.None})
	}
	limited, cancel := context.WithTimeout(ctx, replayLimit)
	defer cancel()
	for _, pair := range pairs {
		method, err := c.Choose(rules, pair.Learner.Name, pair.Wrapper.Name, nil)
		ways := map[string]bool{}
		for seed := uint64(0); err == nil && (seed < seedsAlike || seed < seedsTried && len(ways) > 1); seed++ {
			e := &playback{rest: steps, known: map[concepts.Point]concepts.Answer{}, traces: concepts.NewTraceTree(rules.Domain)}
			h, failure := method.Learn(limited, e, rules, seed)
			if failure == nil && h != nil && len(e.rest) > 0 {
				_, _, _ = e.Guess(limited, h) // its conclusion was put to EQ for it
			}
			if len(e.rest) == 0 {
				return method.Learner + " under " + method.Wrapper, nil
			}
			ways[e.astray] = true
		}
	}
	return "", ctx.Err()
}

// A step is one charged point or EQ, with its reply.
type step struct {
	point   concepts.Point
	answer  concepts.Answer
	trace   concepts.Trace // of a machine with outputs
	verdict concepts.Verdict
	// hypothesis is set only in a lesson of nothing but EQs. Elsewhere the points
	// tell enough, and do so however a hypothesis was written.
	hypothesis concepts.Digest
}

func stepsOf(ctx context.Context, lesson *client.Lesson) (steps []step, err error) {
	entries := lesson.Transcript(ctx)
	if lesson.Cost().Membership == 0 {
		entries = lesson.FullTranscript(ctx)
	}
	for e, err := range entries {
		if err != nil {
			return nil, err
		}
		for i, p := range e.Points {
			s := step{point: p, answer: e.Answers[i]}
			if e.Traces != nil {
				s.trace = e.Traces[i]
			}
			steps = append(steps, s)
		}
		if e.Hypothesis != nil {
			steps = append(steps, step{verdict: e.Verdict, hypothesis: e.Hypothesis.Shape().Digest})
		} else if e.Verdict.Outcome != "" {
			steps = append(steps, step{verdict: e.Verdict})
		}
	}
	return steps, nil
}

// A playback answers from a transcript, for as long as the learner keeps to it.
type playback struct {
	rest   []step
	known  map[concepts.Point]concepts.Answer
	traces *concepts.TraceTree // of a machine with outputs, kept as a [client.Lesson] does
	astray string              // where, and with which query, the learner left
}

var errAstray = errors.New("the learner has left the transcript")

// next takes the next step, if the query fits it.
func (e *playback) next(query any, fits func(step) bool) (step, error) {
	if e.astray == "" && (len(e.rest) == 0 || !fits(e.rest[0])) {
		e.astray = fmt.Sprint(len(e.rest), query)
	}
	if e.astray != "" {
		return step{}, errAstray
	}
	s := e.rest[0]
	e.rest = e.rest[1:]
	return s, nil
}

func (e *playback) Ask(_ context.Context, points ...concepts.Point) (answers []concepts.Answer, err error) {
	if e.traces != nil {
		for _, p := range e.traces.Missing(points) {
			s, err := e.nextPoint(p)
			if err != nil {
				return nil, err
			}
			e.traces.Add(p, s.trace)
		}
		return e.traces.Answers(points), nil
	}
	for _, p := range points {
		if _, repeat := e.known[p]; !repeat {
			s, err := e.nextPoint(p)
			if err != nil {
				return nil, err
			}
			e.known[p] = s.answer
		}
		answers = append(answers, e.known[p])
	}
	return answers, nil
}

func (e *playback) nextPoint(p concepts.Point) (step, error) {
	return e.next(p, func(s step) bool { return s.verdict.Outcome == "" && s.point == p })
}

func (e *playback) Guess(_ context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	digest := h.Shape().Digest
	s, err := e.next(digest, func(s step) bool { return s.verdict.Outcome != "" && cmp.Or(s.hypothesis, digest) == digest })
	if s.verdict.Outcome == concepts.Undecided {
		err = learners.ErrUndecided
	}
	if s.verdict.Trace != nil {
		e.traces.Overrule(s.verdict.Counterexample, s.verdict.Trace)
	}
	return s.verdict.Counterexample, s.verdict.Outcome.Accepts(), err
}
