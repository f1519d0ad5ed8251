package wire

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// Each table is indexed by the protocol's enum.
var (
	memberships = []concepts.Membership{"", concepts.NoMembership, concepts.MQ, concepts.IMQ, concepts.LMQ, concepts.MMQ}
	answers     = []concepts.Answer{"", concepts.False, concepts.True, concepts.Unanswered}
	outcomes    = []concepts.Outcome{"", concepts.Equal, concepts.Different, concepts.Undecided, concepts.Passed}
)

// ErrUnknown means that a message holds a value from a later version of the protocol.
var ErrUnknown = errors.New("unknown to this version of fallible: upgrade it")

type enum interface {
	~int32
	protoreflect.Enum
}

func decodeEnum[T any, E enum](table []T, e E) (T, error) {
	if e <= 0 || int(e) >= len(table) {
		return table[0], unknown(e)
	}
	return table[e], nil
}

// CheckState says that a state is unknown, if it is.
func CheckState(s pb.LessonState) error {
	if s == 0 || s.Descriptor().Values().ByNumber(s.Number()) == nil {
		return unknown(s)
	}
	return nil
}

func unknown(e protoreflect.Enum) error {
	return fmt.Errorf("%s %d is %w", e.Descriptor().Name(), e.Number(), ErrUnknown)
}

// EncodeAnswers returns the protocol's names for the answers.
func EncodeAnswers(from []concepts.Answer) []pb.Answer {
	return each(from, func(a concepts.Answer) pb.Answer { return pb.Answer(slices.Index(answers, a)) })
}

// DecodeAnswers is the inverse of [EncodeAnswers].
func DecodeAnswers(from []pb.Answer) (to []concepts.Answer, err error) {
	to = make([]concepts.Answer, len(from))
	for i := 0; i < len(from) && err == nil; i++ {
		to[i], err = decodeEnum(answers, from[i])
	}
	return to, err
}

// DecodeMembership returns the answer at each point and, for a machine with
// outputs, the trace that ends in it.
func DecodeMembership(d concepts.Domain, points []concepts.Point, m interface {
	GetAnswers() []pb.Answer
	GetTraces() []*pb.Trace
}) ([]concepts.Answer, []concepts.Trace, error) {
	if concepts.HasOutputs(d) {
		return DecodeTraces(d, points, m.GetTraces())
	}
	if len(m.GetAnswers()) != len(points) {
		return nil, nil, fmt.Errorf("there are %d answers for %d points", len(m.GetAnswers()), len(points))
	}
	answers, err := DecodeAnswers(m.GetAnswers())
	return answers, nil, err
}

// EncodeVerdict returns the outcome and, where there are any, the counterexample and its trace.
func EncodeVerdict(d concepts.Domain, v concepts.Verdict) (pb.Outcome, *pb.Point, *pb.Trace) {
	outcome := pb.Outcome(slices.Index(outcomes, v.Outcome))
	if v.Outcome != concepts.Different {
		return outcome, nil, nil
	}
	return outcome, EncodePoint(d, v.Counterexample), EncodeTrace(d, v.Trace)
}

// DecodeVerdict is the inverse of [EncodeVerdict], for a reply or an entry of a transcript.
func DecodeVerdict(d concepts.Domain, m interface {
	GetOutcome() pb.Outcome
	GetCounterexample() *pb.Point
	GetTrace() *pb.Trace
}) (v concepts.Verdict, err error) {
	v.Outcome, err = decodeEnum(outcomes, m.GetOutcome())
	if v.Outcome != concepts.Different {
		return v, err
	}
	v.Counterexample, err = DecodePoint(d, m.GetCounterexample())
	if err == nil && concepts.HasOutputs(d) {
		v.Trace, err = DecodeTrace(d, v.Counterexample, m.GetTrace())
	}
	return v, err
}

// EncodeCost returns the message for c.
func EncodeCost(c concepts.Cost) *pb.Cost {
	return &pb.Cost{Membership: uint64(c.Membership), Equivalence: uint64(c.Equivalence), Resets: uint64(c.Resets), Symbols: uint64(c.Symbols)}
}

// DecodeCost is the inverse of [EncodeCost]. A step of a log has the same fields.
func DecodeCost(m interface {
	GetMembership() uint64
	GetEquivalence() uint64
	GetResets() uint64
	GetSymbols() uint64
}) concepts.Cost {
	return concepts.Cost{Membership: int(m.GetMembership()), Equivalence: int(m.GetEquivalence()), Resets: int(m.GetResets()), Symbols: int(m.GetSymbols())}
}

// EncodeDomain returns the message for d.
func EncodeDomain(d concepts.Domain) *pb.Domain {
	switch d := d.(type) {
	case concepts.Assignments:
		return &pb.Domain{Kind: &pb.Domain_Assignments{Assignments: &pb.Assignments{Names: d.Names}}}
	case concepts.Words:
		words := &pb.Words{Letters: d.Letters}
		switch d.Kind {
		case concepts.Mealy:
			return &pb.Domain{Kind: &pb.Domain_Mealy{Mealy: words}}
		case concepts.Moore:
			return &pb.Domain{Kind: &pb.Domain_Moore{Moore: words}}
		}
		return &pb.Domain{Kind: &pb.Domain_Words{Words: words}}
	case concepts.Addresses:
		return &pb.Domain{Kind: &pb.Domain_Addresses{Addresses: &pb.Addresses{Bits: uint32(d.Bits), Columns: uint32(d.Columns)}}}
	}
	return nil
}

// DecodeDomain is the inverse of [EncodeDomain].
func DecodeDomain(m *pb.Domain) (concepts.Domain, error) {
	switch m := m.GetKind().(type) {
	case *pb.Domain_Assignments:
		return concepts.Assignments{Names: m.Assignments.GetNames()}, nil
	case *pb.Domain_Words:
		return concepts.Words{Letters: m.Words.GetLetters()}, nil
	case *pb.Domain_Mealy:
		return concepts.Words{Letters: m.Mealy.GetLetters(), Kind: concepts.Mealy}, nil
	case *pb.Domain_Moore:
		return concepts.Words{Letters: m.Moore.GetLetters(), Kind: concepts.Moore}, nil
	case *pb.Domain_Addresses:
		return concepts.Addresses{Bits: int(m.Addresses.GetBits()), Columns: int(m.Addresses.GetColumns())}, nil
	}
	return nil, fmt.Errorf("the kind of domain is %w", ErrUnknown)
}

// EncodeRules returns the message for r.
func EncodeRules(r concepts.Rules) *pb.Rules {
	return &pb.Rules{
		Domain:                   EncodeDomain(r.Domain),
		Output:                   r.Output,
		ConceptClass:             string(r.Class),
		SizeBound:                uint32(r.Size),
		WidthBound:               uint32(r.Width),
		Membership:               pb.Membership(slices.Index(memberships, r.Membership)),
		UnansweredProbability:    r.P,
		FaultBound:               encodeBound(r.Faults),
		Region:                   r.Region,
		Equivalence:              r.Equivalence,
		FalseCounterexampleBound: encodeBound(r.FalseCounterexamples),
		Proper:                   r.Proper,
		Tested:                   r.Tested,
		Jobs:                     uint32(r.Jobs),
		Budget:                   uint64(r.Budget),
		EquivalencePrice:         uint32(r.Price),
		Limits: &pb.Limits{
			Batch:           uint32(r.Limits.Batch),
			WordLength:      uint32(r.Limits.WordLength),
			HypothesisSize:  uint32(r.Limits.HypothesisSize),
			HypothesisDepth: uint32(r.Limits.HypothesisDepth),
		},
	}
}

// DecodeRules is the inverse of [EncodeRules].
func DecodeRules(m *pb.Rules) (concepts.Rules, error) {
	domain, err := DecodeDomain(m.GetDomain())
	if err != nil {
		return concepts.Rules{}, err
	}
	membership, err := decodeEnum(memberships, m.GetMembership())
	return concepts.Rules{
		Domain:               domain,
		Output:               m.GetOutput(),
		Class:                concepts.Class(m.GetConceptClass()),
		Size:                 int(m.GetSizeBound()),
		Width:                int(m.GetWidthBound()),
		Membership:           membership,
		P:                    m.GetUnansweredProbability(),
		Faults:               decodeBound(m.FaultBound),
		Region:               m.GetRegion(),
		Equivalence:          m.GetEquivalence(),
		FalseCounterexamples: decodeBound(m.FalseCounterexampleBound),
		Proper:               m.GetProper(),
		Tested:               m.GetTested(),
		Jobs:                 int(m.GetJobs()),
		Budget:               int(m.GetBudget()),
		Price:                int(m.GetEquivalencePrice()),
		Limits: concepts.Limits{
			Batch:           int(m.GetLimits().GetBatch()),
			WordLength:      int(m.GetLimits().GetWordLength()),
			HypothesisSize:  int(m.GetLimits().GetHypothesisSize()),
			HypothesisDepth: int(m.GetLimits().GetHypothesisDepth()),
		},
	}, err
}

func encodeBound(bound int) *uint32 {
	if bound == concepts.Undisclosed {
		return nil
	}
	return new(uint32(bound))
}

func decodeBound(bound *uint32) int {
	if bound == nil {
		return concepts.Undisclosed
	}
	return int(*bound)
}
