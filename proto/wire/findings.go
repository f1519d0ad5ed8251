package wire

import (
	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// EncodeFindings returns the message for f. Either may be nil.
func EncodeFindings(f *concepts.Findings) *pb.Findings {
	if f == nil {
		return nil
	}
	m := &pb.Findings{Risk: f.Risk, RulesOut: f.RulesOut}
	for _, flake := range f.Flakiness {
		m.Flakiness = append(m.Flakiness, &pb.Flake{Kind: flake.Kind, Seen: uint64(flake.Seen), Of: uint64(flake.Of)})
	}
	if f.Silent != nil {
		m.Silent = EncodeHypothesis(f.Silent)
	}
	return m
}

// DecodeFindings is the inverse of [EncodeFindings].
func DecodeFindings(d concepts.Domain, m *pb.Findings) (f *concepts.Findings, err error) {
	if m == nil {
		return nil, nil
	}
	f = &concepts.Findings{Risk: m.GetRisk(), RulesOut: m.GetRulesOut()}
	for _, flake := range m.GetFlakiness() {
		f.Flakiness = append(f.Flakiness, concepts.Flake{Kind: flake.GetKind(), Seen: int(flake.GetSeen()), Of: int(flake.GetOf())})
	}
	if m.GetSilent() != nil {
		f.Silent, err = DecodeHypothesis(d, concepts.DefaultLimits(), m.GetSilent())
	}
	return f, err
}
