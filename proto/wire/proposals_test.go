package wire_test

import (
	"runtime"
	"strconv"
	"testing"
	"weak"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

func TestATranscriptMayAmendAnyEarlierHypothesisAndHoldsFew(t *testing.T) {
	const n = 200
	rules := &concepts.Rules{Domain: concepts.Variables(n), Limits: concepts.DefaultLimits()}
	rng := concepts.Rand(1, "bases")
	var proposals wire.Proposals
	var sent []*concepts.DNF
	var resolved []weak.Pointer[concepts.DNF]
	for i := range n {
		h := concepts.NewDNF(concepts.Term{concepts.Lit(i, true)})
		eq := &pb.EquivalenceEntry{RequestId: strconv.Itoa(i), Proposal: &pb.EquivalenceEntry_Hypothesis{Hypothesis: wire.EncodeHypothesis(h)}}
		if i%50 > 0 {
			base := rng.IntN(i)
			h = sent[base].With(concepts.Term{concepts.Lit(i, true)})
			eq.Proposal = &pb.EquivalenceEntry_Amendment{Amendment: wire.EncodeAmendment(strconv.Itoa(base), concepts.Diff(sent[base], h))}
		}
		got, err := proposals.Next(rules, eq)
		if err != nil || got.Shape() != h.Shape() {
			t.Fatalf("EQ %d gives %v, %v, want %v", i, got, err, h)
		}
		sent, resolved = append(sent, h), append(resolved, weak.Make(got.(*concepts.DNF)))
	}
	runtime.GC()
	held := 0
	for _, h := range resolved {
		if h.Value() != nil {
			held++
		}
	}
	if held > 4 {
		t.Errorf("%d hypotheses are still in memory", held)
	}
	orphan := &pb.EquivalenceEntry{Proposal: &pb.EquivalenceEntry_Amendment{Amendment: &pb.Amendment{BaseRequestId: "absent"}}}
	if _, err := proposals.Next(rules, orphan); wire.Reason(err) != wire.UnknownBase {
		t.Errorf("an amendment of nothing gives %v", err)
	}
}
