package wire

import (
	"fmt"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

func encodeMachine(m *concepts.Machine) *pb.Hypothesis {
	automaton := &pb.Automaton{States: make([]*pb.State, m.Len())}
	for q := range m.Len() {
		automaton.States[q] = encodeState(m.State(q))
	}
	switch m.Kind() {
	case concepts.Mealy:
		return &pb.Hypothesis{Form: &pb.Hypothesis_Mealy{Mealy: automaton}}
	case concepts.Moore:
		return &pb.Hypothesis{Form: &pb.Hypothesis_Moore{Moore: automaton}}
	}
	return &pb.Hypothesis{Form: &pb.Hypothesis_Automaton{Automaton: automaton}}
}

func decodeMachine(kind concepts.Kind, m *pb.Automaton) (concepts.Concept, error) {
	return built(concepts.NewMachine(kind, each(m.GetStates(), func(s *pb.State) concepts.State { return decodeState(kind, s) })))
}

func encodeState(s concepts.State) *pb.State {
	return &pb.State{
		Accepting: s.Accepting,
		Next:      each(s.Next, func(q int32) uint32 { return uint32(q) }),
		Output:    s.Output.String(),
		Outputs:   each(s.Outputs, concepts.Answer.String),
	}
}

// decodeState keeps the fields that do not suit the kind, so that they are refused.
func decodeState(kind concepts.Kind, m *pb.State) concepts.State {
	const beyond = 1<<31 - 1 // no automaton has this state, so it is refused by name
	s := concepts.State{
		Accepting: m.GetAccepting(),
		Next:      each(m.GetNext(), func(q uint32) int32 { return int32(min(q, beyond)) }),
		Outputs:   each(m.GetOutputs(), concepts.Output),
	}
	if kind == concepts.Moore || m.GetOutput() != "" {
		s.Output = concepts.Output(m.GetOutput())
	}
	return s
}

// EncodeTrace returns the message for a trace of a machine over d, or nil if there is none.
func EncodeTrace(d concepts.Domain, t concepts.Trace) *pb.Trace {
	if t == nil {
		return nil
	}
	steps := d.(concepts.Words).Steps(t)
	m := &pb.Trace{Outputs: make([]string, len(steps))}
	for i, a := range steps {
		if a == concepts.Unanswered {
			m.Unanswered = append(m.Unanswered, uint32(i))
		} else {
			m.Outputs[i] = a.String()
		}
	}
	return m
}

// EncodeTraces returns the messages for traces of a machine over d.
func EncodeTraces(d concepts.Domain, traces []concepts.Trace) []*pb.Trace {
	return each(traces, func(t concepts.Trace) *pb.Trace { return EncodeTrace(d, t) })
}

// EncodeMembership returns the answers or, if there are traces, those in their place.
func EncodeMembership(d concepts.Domain, answers []concepts.Answer, traces []concepts.Trace) ([]pb.Answer, []*pb.Trace) {
	if traces != nil {
		return nil, EncodeTraces(d, traces)
	}
	return EncodeAnswers(answers), nil
}

// DecodeTrace returns the trace on w of a machine over d, which has outputs.
func DecodeTrace(d concepts.Domain, w concepts.Point, m *pb.Trace) (concepts.Trace, error) {
	t := make(concepts.Trace, len(w)+1)
	t[0] = concepts.Blank
	steps := d.(concepts.Words).Steps(t)
	if len(m.GetOutputs()) != len(steps) {
		return nil, fmt.Errorf("a trace has %d outputs, want %d", len(m.GetOutputs()), len(steps))
	}
	for i, output := range m.GetOutputs() {
		steps[i] = concepts.Output(output)
	}
	for _, i := range m.GetUnanswered() {
		if int(i) >= len(steps) {
			return nil, fmt.Errorf("a trace of %d outputs leaves place %d unanswered", len(steps), i)
		}
		steps[i] = concepts.Unanswered
	}
	return t, nil
}

// DecodeTraces is [DecodeTrace] for each of the words. It first returns the answers
// at the words themselves.
func DecodeTraces(d concepts.Domain, words []concepts.Point, messages []*pb.Trace) ([]concepts.Answer, []concepts.Trace, error) {
	if len(messages) != len(words) {
		return nil, nil, fmt.Errorf("there are %d traces for %d words", len(messages), len(words))
	}
	traces := make([]concepts.Trace, len(words))
	for i, w := range words {
		var err error
		if traces[i], err = DecodeTrace(d, w, messages[i]); err != nil {
			return nil, nil, err
		}
	}
	return each(traces, concepts.Trace.Last), traces, nil
}
