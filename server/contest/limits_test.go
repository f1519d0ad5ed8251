package contest_test

import (
	"testing"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// hard returns a hypothesis that is false everywhere, as there is no way to put 14
// pigeons in 13 holes, and that no SAT solver proves so in any useful time. It uses
// 182 variables. Each salt gives another.
func hard(salt int) concepts.Concept {
	const holes = 13
	var b concepts.Builder
	var clauses []concepts.Wire
	in := func(pigeon, hole int) concepts.Wire {
		return b.Var((pigeon*holes + hole + salt) % ((holes + 1) * holes))
	}
	for p := range holes + 1 {
		var somewhere []concepts.Wire
		for h := range holes {
			somewhere = append(somewhere, in(p, h))
			for q := range p {
				clauses = append(clauses, b.And(in(p, h), in(q, h)).Not())
			}
		}
		clauses = append(clauses, b.Or(somewhere...))
	}
	return b.Circuit(b.And(clauses...))
}

// hardTarget is false everywhere too, so that only a proof can answer [hard].
const hardTarget = "x182 & !x182"

// In these tests the debts take minutes to pay off, so no timing can change the outcome.

func TestOneTeamsEQsCannotTakeTheProcessor(t *testing.T) {
	t.Parallel()
	s := limited(t, "eq_seconds: 0.2, eq_share: 0.001", "x1&x2 | x3", hardTarget)
	ash, elm := s.Team("Ash"), s.Team("Elm")
	id, undecided := ash.Practise("fixed"), uint64(0)
	reply, err := ash.Guess(id, hard(0))
	for ; err == nil && undecided < 3; reply, err = ash.Guess(id, hard(int(undecided))) {
		expect(t, "a hard EQ", reply.GetOutcome(), pb.Outcome_OUTCOME_UNDECIDED)
		undecided++
	}
	expect(t, "the next", wire.Reason(err), wire.Overloaded)
	expect(t, "EQs charged", ash.GiveUp(id).GetCost().GetEquivalence(), undecided)
	ash.Solve(ash.Attempt("liar", 1)...)
	elm.Solve(elm.Practise("plain"))
}

func TestTrafficCountsAgainstTheRate(t *testing.T) {
	t.Parallel()
	s, ctx := limited(t, "calls_per_second: 50"), t.Context()
	ash, elm := s.Team("Ash"), s.Team("Elm")
	huge := &pb.GetLessonRequest{LessonId: string(make([]byte, 15<<20))}
	expect(t, "a huge request", refusal(ash.GetLesson(ctx, huge)), wire.LessonNotFound)
	expect(t, "the next", refusal(ash.ListChallenges(ctx, new(pb.ListChallengesRequest))), wire.Overloaded)
	ash.Solve(ash.Attempt("liar", 1)...)
	elm.Solve(elm.Practise("plain"))
}
