package lessons

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	logpb "github.com/fallible/fallible/proto/fallible/log/v1"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/teacher"
)

// states is indexed by the protocol's enum.
var states = []teacher.State{
	"", teacher.Open, teacher.Solved, teacher.Abandoned, teacher.Wrong, teacher.Undecided, teacher.BudgetSpent, teacher.Expired,
	teacher.Tested,
}

// EncodeState returns the protocol's name for a state.
func EncodeState(s teacher.State) pb.LessonState { return pb.LessonState(slices.Index(states, s)) }

func decodeState(s pb.LessonState) (teacher.State, error) {
	if s <= 0 || int(s) >= len(states) {
		return "", fmt.Errorf("unknown state %d", s)
	}
	return states[s], nil
}

// unlimited is for concepts that come from the log, and not from a learner.
var unlimited = concepts.Limits{HypothesisSize: math.MaxInt, HypothesisDepth: math.MaxInt}

func encodeHeader(d Draft) ([]byte, error) {
	s := d.Setup
	header := &logpb.Header{
		Challenge:            d.Challenge,
		Rules:                wire.EncodeRules(s.Rules),
		Program:              s.Program,
		SharedRuns:           s.SharedRuns,
		Seed:                 s.Seed,
		Faults:               uint32(s.Faults),
		FalseCounterexamples: uint32(s.FalseCounterexamples),
		Adversary:            s.Adversary,
		Counterexample:       s.Counterexample,
		Fixed:                pack(s.Rules.Domain, s.Fixed),
		Reveal:               string(s.Reveal),
		MaxBytes:             uint64(d.MaxBytes),
	}
	if s.Target != nil {
		header.Target = wire.EncodeHypothesis(s.Target)
	}
	if s.Region != nil {
		header.Region = wire.EncodeHypothesis(s.Region)
	}
	return proto.Marshal(header)
}

func decodeHeader(record []byte) (*logpb.Header, teacher.Setup, error) {
	header := new(logpb.Header)
	err := proto.Unmarshal(record, header)
	s := teacher.Setup{
		Program:              header.GetProgram(),
		SharedRuns:           header.GetSharedRuns(),
		Seed:                 header.GetSeed(),
		Faults:               int(header.GetFaults()),
		FalseCounterexamples: int(header.GetFalseCounterexamples()),
		Adversary:            header.GetAdversary(),
		Counterexample:       header.GetCounterexample(),
		Reveal:               teacher.Reveal(header.GetReveal()),
	}
	if err == nil {
		s.Rules, err = wire.DecodeRules(header.GetRules())
	}
	if err == nil {
		s.Fixed, err = unpack(s.Rules.Domain, header.GetFixed())
	}
	if err == nil && !s.Rules.Tested {
		s.Target, err = wire.DecodeHypothesis(s.Rules.Domain, unlimited, header.GetTarget())
	}
	if err == nil && header.GetRegion() != nil {
		s.Region, err = wire.DecodeHypothesis(concepts.Boolean(s.Rules.Domain), unlimited, header.GetRegion())
	}
	return header, s, err
}

// encodeRecord puts r into a step, which has its Guess already if r is an EQ.
func encodeRecord(domain concepts.Domain, r teacher.Record, step *logpb.Step) {
	step.State = EncodeState(r.State)
	step.Points, step.Lies = pack(domain, r.Points), pack(domain, r.Lies)
	if r.Traces != nil {
		step.Traces = wire.EncodeTraces(domain, r.Traces)
	} else {
		step.Answers = []byte(concepts.Spell(r.Answers))
	}
	if r.Verdict.Outcome != "" {
		step.Guess.Outcome, step.Guess.Counterexample, step.Guess.Trace = wire.EncodeVerdict(domain, r.Verdict)
		step.FalseCounterexample, step.Findings = r.False, wire.EncodeFindings(r.Verdict.Findings)
	}
}

func decodeStep(domain concepts.Domain, record []byte) (*logpb.Step, teacher.Record, error) {
	step := new(logpb.Step)
	err := proto.Unmarshal(record, step)
	r := teacher.Record{Answers: unpackAnswers(step.GetAnswers()), False: step.GetFalseCounterexample()}
	if err == nil {
		r.State, err = decodeState(step.GetState())
	}
	if err == nil {
		r.Points, err = unpack(domain, step.GetPoints())
	}
	if err == nil && step.GetTraces() != nil {
		r.Answers, r.Traces, err = wire.DecodeTraces(domain, r.Points, step.GetTraces())
	}
	if err == nil {
		r.Lies, err = unpack(domain, step.GetLies())
	}
	if guess := step.GetGuess(); err == nil && guess.GetRequestId() != "" {
		r.Verdict, err = wire.DecodeVerdict(domain, guess)
	}
	if err == nil {
		r.Verdict.Findings, err = wire.DecodeFindings(domain, step.GetFindings())
	}
	if err == nil && (len(r.Answers) != len(r.Points) || r.Verdict.Outcome != "" && len(step.GetDigest()) != 2) {
		err = errDamaged
	}
	return step, r, err
}

var errDamaged = errors.New("a stored record is damaged")

// unpackAnswers is the inverse of [concepts.Spell].
func unpackAnswers(packed []byte) (answers []concepts.Answer) {
	for i := range packed {
		answers = append(answers, concepts.Answer(packed[i:i+1]))
	}
	return answers
}

// packedSize returns the bytes that a point takes in a log.
func packedSize(domain concepts.Domain, p concepts.Point) int {
	if _, ok := domain.(concepts.Assignments); ok {
		return (len(p) + 7) / 8
	}
	return len(p)
}

func pack(domain concepts.Domain, points []concepts.Point) [][]byte {
	_, bits := domain.(concepts.Assignments)
	packed := make([][]byte, len(points))
	for i, p := range points {
		if !bits {
			packed[i] = []byte(p)
			continue
		}
		b := make([]byte, packedSize(domain, p))
		for v := range len(p) {
			b[v>>3] |= p[v] & 1 << (v & 7)
		}
		packed[i] = b
	}
	return packed
}

func unpack(domain concepts.Domain, packed [][]byte) ([]concepts.Point, error) {
	if len(packed) == 0 {
		return nil, nil
	}
	assignments, bits := domain.(concepts.Assignments)
	points, digits := make([]concepts.Point, len(packed)), make([]byte, assignments.N())
	for i, b := range packed {
		if bits {
			if len(b) != (len(digits)+7)/8 {
				return nil, errDamaged
			}
			for v := range digits {
				digits[v] = '0' | b[v>>3]>>(v&7)&1
			}
			b = digits
		}
		points[i] = concepts.Point(b)
	}
	return points, nil
}
