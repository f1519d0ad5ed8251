package client_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/challenge"
)

func TestOnlyTheLongestNewWordsAreSent(t *testing.T) {
	calls, sent := 0, 0
	conn := tap{embedded(t, challenge.Challenge{Target: "mealy:states=5"}), func(request any) error {
		if mq, ok := request.(*pb.MembershipRequest); ok {
			calls, sent = calls+1, sent+len(mq.GetPoints())
		}
		return nil
	}}
	l := must(client.Open(t.Context(), conn, ""))
	words := must(concepts.ParsePoints(l.Rules().Domain, []string{"abba", "ab", "b"}))
	traces := must(learners.Traces(t.Context(), l, words...))
	again := must(l.Ask(t.Context(), words[0][:3], ""))
	if c := l.Cost(); calls != 1 || sent != 2 || c.Resets != 2 || c.Symbols != 5 || c.Total(l.Rules().Price) != 7 {
		t.Errorf("%d calls sent %d words, at a cost of %+v", calls, sent, c)
	}
	if want := []concepts.Answer{traces[0][3], concepts.Blank}; !slices.Equal(again, want) || !slices.Equal(traces[1], traces[0][:3]) {
		t.Errorf("the prefixes of %q are %q and %q", traces[0], traces[1], again)
	}

	long := concepts.Point(strings.Repeat("\x00", l.Rules().Limits.WordLength-1))
	if _, err := l.Ask(t.Context(), "\x00"+long, "\x01"+long); err != nil || calls != 3 {
		t.Errorf("two words of the greatest length took %d calls: %v", calls-1, err)
	}
}

func TestACounterexampleOverrulesLiesAndARewoundLessonRepeatsBoth(t *testing.T) {
	for _, target := range []string{"mealy:states=3", "moore:states=3"} {
		conn := embedded(t, challenge.Challenge{Target: target, Oracle: "mmq:lies=9,adversary=first", Counterexample: "minimal"})
		dialogue := func(l *client.Lesson) (before, after concepts.Trace) {
			kind, never := l.Rules().Domain.(concepts.Words).Kind, concepts.Output("never")
			before = must(learners.Traces(t.Context(), l, "\x00\x01"))[0]
			h := must(concepts.NewMachine(kind, []concepts.State{kind.State([]int32{0, 0}, never, never)}))
			v := must(learners.Propose(t.Context(), l, l.Rules().Domain, h))
			after = must(learners.Traces(t.Context(), l, "\x00\x01"))[0]
			if n := len(v.Counterexample); before[n] == v.Trace[n] || after[n] != v.Trace[n] || after[2] != before[2] {
				t.Errorf("%s: told %q, then the truth %q, then %q", target, before, v.Trace, after)
			}
			return before, after
		}
		first := must(client.Open(t.Context(), conn, ""))
		before, after := dialogue(first)

		second := must(client.Resume(t.Context(), conn, first.ID()))
		if err := second.Rewind(t.Context(), func() { t.Errorf("%s: the replay went astray", target) }); err != nil {
			t.Fatal(err)
		}
		if b, a := dialogue(second); !slices.Equal(b, before) || !slices.Equal(a, after) || second.Cost() != first.Cost() || first.Cost().Resets != 2 {
			t.Errorf("%s: the replay gave %q and %q at a cost of %+v, want %q and %q at %+v", target, b, a, second.Cost(), before, after, first.Cost())
		}
	}
}
