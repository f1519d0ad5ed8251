// Package repair makes faults cheap. Where the wrappers of package bbk work
// around a wrong answer by starting more copies of the learner, this one finds
// the answer, corrects it, and replays the one copy from memory.
package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/driver"
	"github.com/fallible/fallible/learners/race"
)

// Wrapper survives missing answers, lies and false counterexamples, over any
// deterministic base learner.
//
// It answers the learner from a table of labels and from the counterexamples so
// far, and goes to the teacher only for what is new. When a label that the
// learner has used changes, the learner restarts, which costs nothing until it
// leaves its old path. Labels change in three ways: a counterexample overrules
// the table; on assignments, the neighbours of a suspect point outvote it; and
// when all else has failed, every small set of suspects is overturned in turn.
//
// It ends only on the teacher's yes, so its result is exact. Its cost has no
// proved bound of its own, but it races the paper's wrapper as [race.Fallback] does.
var Wrapper = learners.Wrapper{
	Name:    "repair",
	Summary: "missing answers, lies and false counterexamples, cheaply, by correcting answers and replaying the learner",
	Fits: func(base learners.Learner, rules concepts.Rules) error {
		switch faults := base.Exposed(rules); {
		case !rules.Equivalence:
			return errors.New("only equivalence queries can tell a right result, and none are granted")
		case faults&learners.Region != 0:
			return fmt.Errorf("repair does not cope with %v", learners.Region)
		case learners.FaultsOf(rules)&learners.FalseCounterexamples != 0 && rules.Proper:
			return errors.New("a false counterexample may be repeated until a hypothesis makes an exception of it, and hypotheses must be proper")
		}
		return nil
	},
	Rank: func(base learners.Learner, rules concepts.Rules) learners.Rank {
		// Without a true answer somewhere, nothing tells which counterexample is false.
		checkable := rules.Membership == concepts.MQ || rules.Membership == concepts.LMQ
		return learners.Dear.If(!base.Membership && !checkable)
	},
	Wrap: func(base learners.Learner) learners.Func {
		return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
			return race.Run(ctx, o, base, rules, seed, func(teacher *race.Race) (concepts.Concept, error) {
				return newRepairer(teacher, base, rules, seed).learn(ctx)
			})
		}
	},
}

// freeSteps is how many steps answered from the table count as one in the race.
// They must count, or a learner that loops would starve its rival.
const freeSteps = 64

// errRevised ends a run in which the learner was told a label that has changed.
var errRevised = errors.New("a label has changed")

type repairer struct {
	table
	base  learners.Learner
	rules concepts.Rules
	// shielded is the faults that the learner does not get to see.
	shielded learners.Faults
	// flexible says that the learner can learn any function on the domain. It then
	// takes a lie for an exception in the target, until a counterexample hits it.
	flexible bool
	// examples are the counterexamples, in the order in which they came.
	examples []*entry
	claims   []claim
	// latest is the last hypothesis that the teacher saw.
	latest    concepts.Concept
	searching bool
	replayed  int
}

func newRepairer(teacher *race.Race, base learners.Learner, rules concepts.Rules, seed uint64) *repairer {
	anything := slices.Contains(base.Classes, concepts.ClassBoolean) || slices.Contains(base.Classes, concepts.ClassDFA)
	shielded := learners.FaultsOf(rules)
	if base.Untolerated(rules) == learners.FalseCounterexamples {
		shielded = learners.FalseCounterexamples // it copes with the rest better than votes would
	}
	return &repairer{
		shielded: shielded,
		table:    newTable(teacher, rules, seed),
		base:     base,
		rules:    rules,
		flexible: anything && base.Requires == nil,
		latest:   concepts.Const(false),
	}
}

// A run is one pass of the learner over the table. It is cut into rounds, each
// of which ends in a hypothesis.
type run struct {
	used   []*entry // what the learner was told, in order and once each
	rounds []round
	fatal  *entry // the last counterexample

	next     int // the examples from here on have not been tried yet
	streak   streak
	lastTrue concepts.Point
}

type round struct {
	hypothesis concepts.Concept
	end        int // in used
}

func (r *repairer) learn(ctx context.Context) (concepts.Concept, error) {
	for {
		var past run
		h, err := r.play(ctx, &past)
		if errors.Is(err, learners.ErrStuck) {
			err = r.blame(ctx, &past)
		}
		if errors.Is(err, learners.ErrStuck) {
			return r.search(ctx)
		} else if !errors.Is(err, errRevised) {
			return h, err
		}
	}
}

// play runs the learner from its start until the teacher says yes, a label
// changes under it, or it is stuck.
func (r *repairer) play(ctx context.Context, past *run) (concepts.Concept, error) {
	r.runs, r.revised = r.runs+1, false
	learner := driver.Start(ctx, r.base.Learn, learners.Without(r.shielded, r.rules), r.seed, driver.Options{Misled: true})
	defer learner.Close()
	for !learner.Done() {
		q := learner.Pending()
		if err := r.pace(ctx, max(1, len(q.Points))); err != nil {
			return nil, err
		}
		if q.Hypothesis == nil {
			answers, err := r.answer(ctx, past, q.Points)
			if err != nil {
				return nil, err
			}
			learner.Answer(answers...)
		} else if accepted, err := r.judge(ctx, past, q.Hypothesis); accepted != nil || err != nil {
			return accepted, err
		} else {
			learner.Refute(past.fatal.point)
		}
	}
	conclusion, err := learner.Result()
	if err != nil {
		return nil, err
	}
	if accepted, err := r.judge(ctx, past, conclusion); accepted != nil || err != nil {
		return accepted, err
	}
	return nil, learners.ErrRefuted
}

// pace counts the learner's steps in the race, in full once it is down to search.
func (r *repairer) pace(ctx context.Context, steps int) error {
	if !r.searching {
		steps, r.replayed = (r.replayed+steps)/freeSteps, (r.replayed+steps)%freeSteps
	}
	return r.teacher.Count(ctx, steps)
}

// answer replies to the learner's membership queries.
func (r *repairer) answer(ctx context.Context, past *run, points []concepts.Point) ([]concepts.Answer, error) {
	entries, err := r.ask(ctx, points...)
	if err != nil {
		return nil, err
	}
	answers := make([]concepts.Answer, len(points))
	for i, e := range entries {
		if answers[i] = e.answer; e.answer != "" && r.shielded == learners.FalseCounterexamples {
			continue
		}
		if err := r.fill(ctx, e); err != nil {
			return nil, err
		}
		if err := r.watch(ctx, past, e); err != nil {
			return nil, err
		}
		// Votes along idle variables lean towards true. Only a flexible learner forgives that.
		if r.voting && r.flexible && e.label {
			r.noteIdle(past.lastTrue, e.point)
			past.lastTrue = e.point
		}
		r.use(past, e)
		answers[i] = concepts.AnswerOf(e.label)
	}
	if r.revised {
		return nil, errRevised
	}
	return answers, nil
}

// fill gives a label to a point that went unanswered: that of its neighbours or,
// with none to ask, that of the latest hypothesis, which upsets the learner least.
func (r *repairer) fill(ctx context.Context, e *entry) error {
	if e.labelled {
		return nil
	}
	e.label, e.labelled = r.latest.Eval(e.point), true
	return r.vote(ctx, e, firstLead)
}

// use notes that the learner has been told the label of e.
func (r *repairer) use(past *run, e *entry) {
	if e.run != r.runs {
		e.run, e.round, e.rounds = r.runs, -1, 0
		past.used = append(past.used, e)
	}
	if round := int32(len(past.rounds)); e.round != round {
		e.round, e.rounds = round, e.rounds+1
	}
}

// judge replies to a hypothesis. It returns what the teacher said yes to, or else
// sets past.fatal to a counterexample, a stored one if it can.
func (r *repairer) judge(ctx context.Context, past *run, h concepts.Concept) (accepted concepts.Concept, err error) {
	for past.fatal = r.stored(past, h); past.fatal == nil; past.fatal = r.stored(past, h) {
		if err := r.audit(ctx, past); err != nil {
			return nil, err
		}
		if accepted, err := r.submit(ctx, h); accepted != nil || err != nil {
			return accepted, err
		}
	}
	if !r.voting {
		h = nil // only blame looks back, and old automata take much memory
	}
	past.rounds = append(past.rounds, round{h, len(past.used)})
	r.use(past, past.fatal)
	return nil, nil
}

// stored returns the next counterexample that h gets wrong. A run goes through them
// once, so a replay takes linear time and meets them where the first run did.
func (r *repairer) stored(past *run, h concepts.Concept) *entry {
	for past.next < len(r.examples) {
		e := r.examples[past.next]
		if past.next++; h.Eval(e.point) != e.label {
			return e
		}
	}
	return nil
}
