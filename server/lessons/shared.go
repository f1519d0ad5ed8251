package lessons

import (
	"crypto/sha256"
	"runtime"
	"sync"
	"weak"

	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	logpb "github.com/fallible/fallible/proto/fallible/log/v1"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// sharedTargets lets the lessons on one file hold one copy of its concept, which
// is some ten times as large as the file.
type sharedTargets struct {
	// held maps the hash of a domain and a target to a weak.Pointer[concepts.Concept].
	held sync.Map
}

// share returns the copy of a header's target that lessons in memory have, or makes
// the decoded one that copy. It stays so for as long as one of them keeps the pointer.
func (s *sharedTargets) share(header *logpb.Header, decoded concepts.Concept) (*concepts.Concept, error) {
	// A concept's own digest will not do: it can be made to collide.
	text, err := proto.Marshal(&logpb.Header{Rules: &pb.Rules{Domain: header.GetRules().GetDomain()}, Target: header.GetTarget()})
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(text)
	if pointer, ok := s.held.Load(key); ok {
		if target := pointer.(weak.Pointer[concepts.Concept]).Value(); target != nil {
			return target, nil
		}
	}
	pointer := weak.Make(&decoded)
	s.held.Store(key, pointer)
	runtime.AddCleanup(&decoded, func(held *sync.Map) { held.CompareAndDelete(key, pointer) }, &s.held)
	return &decoded, nil
}
