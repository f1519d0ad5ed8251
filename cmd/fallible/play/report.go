package play

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// A Report says how a lesson went. Its state and cost are the teacher's word.
type Report struct {
	Lesson    string
	Rules     concepts.Rules
	State     pb.LessonState
	Solved    bool
	Cost      concepts.Cost
	ReplayURL string
	// Told is nil unless the teacher has revealed its faults.
	Told *Told
	// Hypothesis is the one that the teacher proved right in this run, if any.
	Hypothesis concepts.Concept

	Learner, Wrapper string
	Elapsed          time.Duration
	// Failure says why the learner did not solve the lesson. If that was for lack
	// of budget, it is [learners.ErrBudget].
	Failure error
}

// Told is the faults that the teacher admits to, and the target if it shows that.
type Told struct {
	Unanswered                 int
	Lies, FalseCounterexamples []concepts.Point
	Target                     concepts.Concept
}

// Describe reports on a lesson as [client.Lesson.Info] has it.
func Describe(lesson *client.Lesson) (r Report, err error) {
	info, rules := lesson.Info(), lesson.Rules()
	r = Report{
		Lesson: info.GetId(), Rules: rules, State: info.GetState(), Solved: info.GetState() == pb.LessonState_LESSON_STATE_SOLVED,
		Cost: lesson.Cost(), ReplayURL: info.GetReplayUrl(), Hypothesis: lesson.Accepted(),
	}
	d := info.GetDisclosure()
	if d == nil {
		return r, nil
	}
	r.Told = &Told{Unanswered: int(d.GetUnanswered())}
	if r.Told.Lies, err = wire.DecodePoints(rules.Domain, d.GetLies()); err == nil {
		r.Told.FalseCounterexamples, err = wire.DecodePoints(rules.Domain, d.GetFalseCounterexamples())
	}
	if err == nil && d.GetTarget() != nil {
		r.Told.Target, err = wire.DecodeHypothesis(rules.Domain, concepts.DefaultLimits(), d.GetTarget())
	}
	return r, err
}

// StateName returns a state in plain words, such as "budget spent".
func StateName(s pb.LessonState) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(s.String(), "LESSON_STATE_"), "_", " "))
}

// MarshalJSON returns the object that --json prints.
func (r Report) MarshalJSON() ([]byte, error) {
	fields := map[string]any{
		"lesson": r.Lesson, "state": StateName(r.State), "solved": r.Solved,
		"membership": r.Cost.Membership, "equivalence": r.Cost.Equivalence, "cost": r.Cost.Total(r.Rules.Price),
	}
	if t := r.Told; t != nil {
		fields["unanswered"], fields["lies"], fields["false_counterexamples"] = t.Unanswered, len(t.Lies), len(t.FalseCounterexamples)
	}
	if r.Learner != "" {
		fields["learner"], fields["wrapper"], fields["seconds"] = r.Learner, r.Wrapper, r.Elapsed.Seconds()
	}
	if r.Failure != nil {
		fields["failure"] = r.Failure.Error()
	}
	if r.ReplayURL != "" {
		fields["replay_url"] = r.ReplayURL
	}
	return json.Marshal(fields)
}
