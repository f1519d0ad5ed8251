package wire_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

var limits = concepts.DefaultLimits()

// The teacher's copy, kept up by amendments alone, must stay the function that
// the learner has, and be written as it would be if sent whole.
func TestAmendmentsTrackAHypothesis(t *testing.T) {
	for _, domain := range concepttest.Domains() {
		for seed := range 60 {
			d := concepttest.New(domain, seed)
			h := d.Concept(3)
			held, err := wire.DecodeHypothesis(domain, limits, wire.EncodeHypothesis(h))
			for step := range 20 {
				whole, wholeErr := wire.DecodeHypothesis(domain, limits, wire.EncodeHypothesis(h))
				if err != nil || wholeErr != nil {
					t.Fatalf("%v, seed %d, step %d: %v, %v", domain, seed, step, err, wholeErr)
				}
				if concepttest.Table(domain, held) != concepttest.Table(domain, h) || held.Shape().Digest != whole.Shape().Digest {
					t.Fatalf("%v, seed %d, step %d: the copy of a %T has drifted", domain, seed, step, h)
				}
				next := d.Revise(d.Revise(h))
				held, err = wire.DecodeAmendment(domain, limits, held, wire.EncodeAmendment("", concepts.Diff(h, next)))
				h = next
			}
		}
	}
}

func TestPointsAndRulesSurviveTheWire(t *testing.T) {
	for _, d := range concepttest.Domains() {
		points := concepttest.Points(d)
		if back, err := wire.DecodePoints(d, wire.EncodePoints(d, points)); err != nil || !slices.Equal(back, points) {
			t.Errorf("%v: the points changed: %v", d, err)
		}
		rules := concepts.Rules{
			Domain: d, Class: concepts.ClassDFA, Size: 1, Width: 2, Membership: concepts.LMQ, P: 0.5, Faults: concepts.Undisclosed,
			Region: true, Equivalence: true, FalseCounterexamples: 3, Proper: true, Budget: 4, Price: 5, Limits: limits,
		}
		if back, err := wire.DecodeRules(wire.EncodeRules(rules)); err != nil || !reflect.DeepEqual(back, rules) {
			t.Errorf("the rules came back as %+v, %v", back, err)
		}
	}
}

func TestBadHypothesesNameThePlace(t *testing.T) {
	small := concepts.Limits{HypothesisSize: 12, HypothesisDepth: 1}
	const leaf = "nodes{leaf{constant:true}}"
	for _, c := range []struct {
		domain     int
		text, want string
	}{
		{0, "", "BAD_HYPOTHESIS: hypothesis: no form is set"},
		{0, "dnf{terms{literals:1} terms{literals:[2,-6]}}", "term 2: there is no variable 6"},
		{0, "cnf{clauses{literals:0}}", "clause 1: there is no variable 0"},
		{0, "dnf{terms{literals:-2147483648}}", "there is no variable 2147483648"},
		{0, "circuit{gates{operator:OPERATOR_AND inputs:1} output:1}", "gate 1: reads gate 1, but only 0 come before it"},
		{0, "circuit{gates{operator:OPERATOR_AND}}", "output: reads gate 0"},
		{0, "tree{nodes{branch:1}" + leaf + "}", "with parts missing"},
		{0, "tree{" + leaf + leaf + "}", "node 2 comes after the end"},
		{0, "tree{nodes{conjunction:4000000000}}", "with parts missing"},
		{0, "tree{nodes{branch:1} nodes{branch:2}" + leaf + leaf + leaf + "}", "LIMIT_EXCEEDED"},
		{0, "dnf{terms{literals:[1,1,1,1,1,1,1,1,1,1,1,1]}}", "LIMIT_EXCEEDED: the hypothesis has size 13"},
		{0, "automaton{states{next:0}}", "not a function of assignments"},
		{1, "automaton{states{next:[0,1]}}", "state 0 goes to state 1"},
		{1, "automaton{states{next:0}}", "each of the 2 letters"},
		{1, "automaton{}", "needs a state"},
		{2, "constant:true", "not an addressing concept"},
		{2, `addressing{matrix:"010101" column:2}`, "column 3, want 1 to 2"},
	} {
		var m pb.Hypothesis
		if err := prototext.Unmarshal([]byte(c.text), &m); err != nil {
			t.Fatal(err)
		}
		_, err := wire.DecodeHypothesis(concepttest.Domains()[c.domain], small, &m)
		if s := status.Convert(err); s.Code() != codes.InvalidArgument || !strings.Contains(s.Message(), c.want) {
			t.Errorf("%s: %v, want %q", c.text, s, c.want)
		}
	}
}

func TestEveryReasonCrossesTheNetwork(t *testing.T) {
	for number := range pb.ErrorReason_name {
		if reason := pb.ErrorReason(number); reason != 0 {
			received := status.ErrorProto(status.Convert(wire.Errorf(reason, "why")).Proto())
			if r := wire.AsRefusal(received); r == nil || *r != (wire.Refusal{Reason: reason, Message: "why"}) {
				t.Errorf("%v arrived as %v", reason, received)
			}
		}
	}
}

// Whatever an amendment holds, it is refused or gives a function on the domain.
func FuzzDecodeAmendment(f *testing.F) {
	domains := concepttest.Domains()
	for seed := range uint8(30) {
		d := concepttest.New(domains[seed%3], int(seed))
		base := d.Concept(2)
		data, err := proto.Marshal(wire.EncodeAmendment("", concepts.Diff(base, d.Revise(base))))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed, data)
	}
	f.Fuzz(func(t *testing.T, seed uint8, data []byte) {
		var m pb.Amendment
		if proto.Unmarshal(data, &m) != nil {
			t.Skip()
		}
		domain := domains[seed%3]
		c, err := wire.DecodeAmendment(domain, limits, concepttest.New(domain, int(seed)).Concept(2), &m)
		if err == nil {
			concepttest.Table(domain, c) // panics if c reads outside the domain
		} else if status.Code(err) != codes.InvalidArgument {
			t.Errorf("%v is no refusal", err)
		}
	})
}
