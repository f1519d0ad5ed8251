// Package repair makes faults cheap. Where the wrappers of package bbk work
// around a wrong answer by starting more copies of the learner, this one finds
// the answer, corrects it, and replays the one copy from memory.
package repair

import (
	"cmp"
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
// leaves its old path. A counterexample overrules the table. If the learner is
// stuck all the same, every small set of labels is overturned in turn.
//
// Say that the target is a&b, and the teacher lies that 01 is true. Angluin's learner
// walks from 11 to 01, and proposes b. The counterexample 01 overrules the lie. The
// replay meets 11 again and proposes a&b, for one new query at 10.
//
// Three parts join that core where the lesson calls for them: votes for missing
// answers, a critic for a learner that cannot take a wrong label for an exception,
// and claims for false counterexamples.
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
				return compose(teacher, base, rules, seed).learn(ctx)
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
	*table
	start func(context.Context) *driver.Run
	// raw says that the learner copes with the teacher's answers as they are, and
	// better than votes would. Only counterexamples are repaired for it.
	raw bool

	// submit asks the teacher about h. It returns what got the yes, or else adds an example.
	submit    func(ctx context.Context, h concepts.Concept) (accepted concepts.Concept, err error)
	votes     *votes
	newCritic func() critic
	critic    critic // of the present run

	latest   func(concepts.Point) concepts.Answer // the last hypothesis that was submitted
	stepCost int                                  // in the race, in parts of freeSteps
	unpaid   int                                  // likewise
}

// compose returns the core with the parts that the learner needs under the rules.
func compose(teacher *race.Race, base learners.Learner, rules concepts.Rules, seed uint64) *repairer {
	t := &table{teacher: teacher, rules: rules, entries: map[concepts.Point]*entry{}}
	r := &repairer{table: t, submit: t.submit, votes: &votes{t, seed, map[*entry]int{}}, newCritic: newCredulous, stepCost: 1}
	r.latest = concepts.Const(false).Answer
	if concepts.HasOutputs(rules.Domain) {
		r.latest = func(concepts.Point) concepts.Answer { return concepts.Blank }
	}
	shielded := learners.FaultsOf(rules)
	if shielded&learners.FalseCounterexamples != 0 {
		r.submit = (&claims{table: t}).submit
	}
	if base.Untolerated(rules) == learners.FalseCounterexamples {
		r.raw, shielded = true, learners.FalseCounterexamples
	}
	// A learner of every function takes a lie for an exception in the target, until a
	// counterexample hits it. That is cheaper than any vote.
	_, words := rules.Domain.(concepts.Words)
	if universal := words || slices.Contains(base.Classes, concepts.ClassBoolean); !universal || base.Requires != nil {
		r.newCritic = r.votes.newSceptic
	}
	r.start = func(ctx context.Context) *driver.Run {
		return driver.Start(ctx, base.Learn, learners.Without(shielded, rules), seed, driver.Options{Misled: true})
	}
	return r
}

func (r *repairer) learn(ctx context.Context) (concepts.Concept, error) {
	for {
		h, err := r.play(ctx)
		if errors.Is(err, learners.ErrStuck) {
			err = r.critic.blame()
		}
		if errors.Is(err, learners.ErrStuck) {
			return r.search(ctx)
		}
		if !errors.Is(err, errRevised) {
			return h, err
		}
	}
}

// play runs the learner from its start until the teacher says yes, a label
// changes under it, or it is stuck.
func (r *repairer) play(ctx context.Context) (concepts.Concept, error) {
	r.rewind()
	r.critic = r.newCritic()
	learner := r.start(ctx)
	defer learner.Close()
	for !learner.Done() {
		q := learner.Pending()
		if err := r.pace(ctx, max(1, len(q.Points))); err != nil {
			return nil, err
		}
		if q.Hypothesis == nil {
			answers, err := r.answer(ctx, q.Points)
			if err != nil {
				return nil, err
			}
			learner.Answer(answers...)
			continue
		}
		accepted, counterexample, err := r.judge(ctx, q.Hypothesis)
		if counterexample == nil {
			return accepted, err
		}
		learner.Refute(counterexample.point)
	}
	conclusion, err := learner.Result()
	if err != nil {
		return nil, err
	}
	accepted, counterexample, err := r.judge(ctx, conclusion)
	if counterexample != nil {
		return nil, learners.ErrRefuted
	}
	return accepted, err
}

// pace counts the learner's steps in the race.
func (r *repairer) pace(ctx context.Context, steps int) error {
	due := r.unpaid + steps*r.stepCost
	r.unpaid = due % freeSteps
	return r.teacher.Count(ctx, due/freeSteps)
}

// answer replies to the learner's membership queries.
func (r *repairer) answer(ctx context.Context, points []concepts.Point) ([]concepts.Answer, error) {
	entries, err := r.ask(ctx, points...)
	if err != nil {
		return nil, err
	}
	answers := make([]concepts.Answer, len(points))
	for i, e := range entries {
		if r.raw && e.answer != "" {
			answers[i] = e.answer
			continue
		}
		if err := r.fill(ctx, e); err != nil {
			return nil, err
		}
		if err := r.critic.review(ctx, e); err != nil {
			return nil, err
		}
		answers[i] = r.use(e)
	}
	return answers, r.outdated()
}

// fill gives a label to a point that went unanswered: that of its neighbours or,
// with none to ask, that of the latest hypothesis, which upsets the learner least.
func (r *repairer) fill(ctx context.Context, e *entry) error {
	if e.label != "" {
		return nil
	}
	e.label = r.latest(e.point)
	return r.votes.poll(ctx, e, firstLead)
}

// judge replies to a hypothesis, with what the teacher said yes to or else with a
// counterexample, a stored one if it can.
func (r *repairer) judge(ctx context.Context, h concepts.Concept) (accepted concepts.Concept, counterexample *entry, err error) {
	for {
		if e := r.refutation(h); e != nil {
			r.critic.refuted(h, e)
			r.use(e)
			return nil, e, nil
		}
		if err := cmp.Or(r.critic.audit(ctx), r.outdated()); err != nil {
			return nil, nil, err
		}
		r.latest = h.Answer
		accepted, err := r.submit(ctx, h)
		if accepted != nil || err != nil || r.revised {
			return accepted, nil, cmp.Or(err, r.outdated())
		}
	}
}
