package play

import (
	"cmp"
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
	// Seed is the teacher's, if the caller knows it.
	Seed *uint64
	// Told is nil unless the teacher has revealed its faults.
	Told *Told
	// Testing is nil unless the target is a program.
	Testing *Testing
	// Hypothesis is the one that the teacher said yes to in this run, if any.
	Hypothesis concepts.Concept
	// Latest is the last that the learner proposed, right or not.
	Latest concepts.Concept
	// Omitted has the points at which LMQ gave the learner no answer.
	Omitted []concepts.Point

	Learner, Wrapper string
	Elapsed          time.Duration
	// Failure says why the learner did not solve the lesson. If that was for lack
	// of budget, it is [learners.ErrBudget].
	Failure error

	// Extra is what the caller knows besides. It is printed last.
	Extra []Field
}

// Succeeded reports whether a hypothesis was proved right, or passed the tests of a program.
func (r Report) Succeeded() bool { return r.Solved || r.State == pb.LessonState_LESSON_STATE_TESTED }

// Told is the faults that the teacher admits to, and the target if it shows that.
type Told struct {
	Unanswered                 int
	Lies, FalseCounterexamples []concepts.Point
	Target                     concepts.Concept
	// Omissions is nil unless the teacher has revealed them all.
	Omissions *Omissions
}

// Omissions are the points that a non-strict EQ passed over, by the target's value.
type Omissions struct{ True, False []concepts.Point }

// Describe reports on a lesson as [client.Lesson.Info] has it.
func Describe(lesson *client.Lesson) (r Report, err error) {
	info, rules := lesson.Info(), lesson.Rules()
	r = Report{
		Lesson: info.GetId(), Rules: rules, State: info.GetState(), Solved: info.GetState() == pb.LessonState_LESSON_STATE_SOLVED,
		Cost: lesson.Cost(), ReplayURL: info.GetReplayUrl(), Hypothesis: lesson.Accepted(),
	}
	if rules.Tested {
		t := info.GetTesting()
		r.Testing = &Testing{Runs: int(t.GetRuns()), Tests: int(t.GetTests()), Unanswered: int(t.GetUnanswered())}
		r.Testing.CostToResult = wire.DecodeCost(t.GetCostToResult())
		r.Testing.Findings, err = wire.DecodeFindings(rules.Domain, t.GetFindings())
		return r, err
	}
	d := info.GetDisclosure()
	if d == nil {
		return r, nil
	}
	decode := func(messages []*pb.Point) []concepts.Point {
		points, bad := wire.DecodePoints(rules.Domain, messages)
		err = cmp.Or(err, bad)
		return points
	}
	r.Told = &Told{Unanswered: int(d.GetUnanswered()), Lies: decode(d.GetLies()), FalseCounterexamples: decode(d.GetFalseCounterexamples())}
	if o := d.GetOmissions(); o != nil {
		r.Told.Omissions = &Omissions{decode(o.GetTruePoints()), decode(o.GetFalsePoints())}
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
