package wire

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// Proposals turns the EQs of one lesson into whole hypotheses. It holds only the
// last few of those, as a few bytes of amendment can stand for megabytes. The zero
// value has seen no EQ.
type Proposals struct {
	// recent has the newest first. A learner amends its last hypothesis, and a
	// wrapper the last of one of a few copies.
	recent [4]proposal
	// sent has, by request id, each EQ that Next has read, as it was encoded.
	sent map[string][]byte
}

type proposal struct {
	id         string
	hypothesis concepts.Concept
}

func (p *Proposals) find(id string) concepts.Concept {
	for _, r := range p.recent {
		if r.id == id {
			return r.hypothesis
		}
	}
	return nil
}

// Keep makes the hypothesis of an EQ a base for the next few amendments.
func (p *Proposals) Keep(requestID string, h concepts.Concept) {
	if p.find(requestID) == nil {
		copy(p.recent[1:], p.recent[:])
		p.recent[0] = proposal{requestID, h}
	}
}

// Resolve returns the whole of what an EQ proposes. It fails with UNKNOWN_BASE on
// an amendment of a hypothesis that is not among those last kept.
func (p *Proposals) Resolve(rules *concepts.Rules, eq *pb.EquivalenceEntry) (concepts.Concept, error) {
	return resolve(rules, p.find(eq.GetAmendment().GetBaseRequestId()), eq)
}

func resolve(rules *concepts.Rules, base concepts.Concept, eq *pb.EquivalenceEntry) (concepts.Concept, error) {
	switch {
	case eq.GetAmendment() == nil:
		return DecodeHypothesis(rules.Domain, rules.Limits, eq.GetHypothesis())
	case base == nil:
		return nil, Errorf(UnknownBase, "the base of the amendment is not at hand: send the whole hypothesis, with the same request_id")
	}
	return DecodeAmendment(rules.Domain, rules.Limits, base, eq.GetAmendment())
}

// Next resolves and keeps the next EQ of a transcript. There a base may be of any
// age: a free repeat brings it back to the teacher's mind, and leaves no entry.
func (p *Proposals) Next(rules *concepts.Rules, eq *pb.EquivalenceEntry) (h concepts.Concept, err error) {
	if amendment := eq.GetAmendment(); amendment != nil {
		if err := p.recall(rules, amendment.GetBaseRequestId()); err != nil {
			return nil, err
		}
	}
	if h, err = p.Resolve(rules, eq); err != nil {
		return nil, err
	}
	p.Keep(eq.GetRequestId(), h)
	if p.sent == nil {
		p.sent = map[string][]byte{}
	}
	if p.sent[eq.GetRequestId()] == nil { // so that every chain of bases leads back in time
		p.sent[eq.GetRequestId()], err = proto.Marshal(eq)
	}
	return h, err
}

// recall builds an earlier hypothesis again, from the nearest of its ancestors that
// is at hand or was sent whole, and keeps it.
func (p *Proposals) recall(rules *concepts.Rules, requestID string) (err error) {
	var chain []*pb.EquivalenceEntry
	id := requestID
	for p.find(id) == nil && p.sent[id] != nil {
		eq := new(pb.EquivalenceEntry)
		if err := proto.Unmarshal(p.sent[id], eq); err != nil {
			return err
		}
		chain = append(chain, eq)
		if eq.GetAmendment() == nil {
			break
		}
		id = eq.GetAmendment().GetBaseRequestId()
	}
	h := p.find(id)
	for _, eq := range slices.Backward(chain) {
		if h, err = resolve(rules, h, eq); err != nil {
			return err
		}
	}
	p.Keep(requestID, h)
	return nil
}
