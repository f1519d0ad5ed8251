package lessons_test

import (
	"fmt"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/lessons"
)

func TestAnAdversaryThatAsksSeesTheTranscriptAfterARestart(t *testing.T) {
	for asks, want := range map[bool]string{true: "point;point;EQ of false;point;", false: ""} {
		var seen string
		watch := adversary.Func(func(q adversary.Query) bool {
			seen = ""
			for _, e := range q.Past.Transcript {
				if e.Hypothesis == nil {
					seen += "point;"
				} else if e.Verdict.Outcome == concepts.Different {
					seen += fmt.Sprintf("EQ of %v;", e.Hypothesis)
				}
			}
			return false
		})
		options := lessons.Options{Adversaries: adversary.Builtin()}
		options.Adversaries.Adversaries = []adversary.Entry[adversary.Adversary]{{
			Name: "watch", Transcript: asks, New: func(*spec.Spec, adversary.Scene) adversary.Adversary { return watch },
		}}
		b, d := newBook(t, newStore(), options), draft(concepts.MMQ)
		d.Setup.Adversary = "watch"
		id := open(t, b, d)
		must(b.Ask(t.Context(), concepts.MMQ, batch(id, 5, 6, 5)))
		must(b.Guess(t.Context(), &pb.EQRequest{LessonId: id, RequestId: "1", Proposal: &pb.EQRequest_Hypothesis{Hypothesis: wire.EncodeHypothesis(concepts.Const(false))}}))
		must(b.Ask(t.Context(), concepts.MMQ, batch(id, 7, 8)))
		wantSame(t, seen, want)
		must(newBook(t, b.Store(), options).Ask(t.Context(), concepts.MMQ, batch(id, 9)))
		if asks {
			want += "point;"
		}
		wantSame(t, seen, want)
	}
}
