package teacher

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/adversary"
)

// Ask answers a batch by the membership query that the rules grant. The record
// is nil if every point had been asked before.
func (t *Teacher) Ask(points []concepts.Point) ([]concepts.Answer, *Record, error) {
	if err := t.checkBatch(points); err != nil {
		return nil, nil, err
	}
	keys, coins, fresh := make([]key, len(points)), make([]float64, len(points)), map[key]bool{}
	for i, p := range points {
		if keys[i], coins[i] = t.hash(p); t.answers[keys[i]] == 0 {
			fresh[keys[i]] = true
		}
	}
	var r *Record
	if len(fresh) > 0 {
		if err := t.afford(len(fresh)); err != nil {
			return nil, nil, err
		}
		r = &Record{Points: make([]concepts.Point, 0, len(fresh)), Answers: make([]concepts.Answer, 0, len(fresh))}
	}
	answers := make([]concepts.Answer, len(points))
	for i, p := range points {
		if answers[i] = t.answers[keys[i]]; answers[i] != 0 {
			continue
		}
		answer, lie := t.decide(adversary.Query{Point: p, Value: t.setup.Target.Eval(p), Coin: coins[i], Past: t.past})
		t.answered(keys[i], p, answer, lie)
		answers[i], r.Points, r.Answers = answer, append(r.Points, p), append(r.Answers, answer)
		if lie {
			r.Lies = append(r.Lies, p)
		}
		r.State = t.settle()
	}
	return answers, r, nil
}

// Answered reports whether all of the points have been asked before, and so are free.
func (t *Teacher) Answered(points []concepts.Point) bool {
	for _, p := range points {
		if k, _ := t.hash(p); t.answers[k] == 0 {
			return false
		}
	}
	return true
}

func (t *Teacher) checkBatch(points []concepts.Point) error {
	rules := t.setup.Rules
	if rules.Membership == concepts.NoMembership {
		return fmt.Errorf("%w: they grant only EQ", ErrNotGranted)
	}
	if len(points) > rules.Limits.Batch {
		return fmt.Errorf("%w: the batch has %d points, and the limit is %d", ErrLimit, len(points), rules.Limits.Batch)
	}
	_, words := rules.Domain.(concepts.Words)
	for i, p := range points {
		if words && len(p) > rules.Limits.WordLength {
			return fmt.Errorf("%w: word %d has %d letters, and the limit is %d", ErrLimit, i+1, len(p), rules.Limits.WordLength)
		}
		if err := rules.Domain.Check(p); err != nil {
			return fmt.Errorf("%w: point %d: %w", ErrPoint, i+1, err)
		}
	}
	return nil
}

// decide answers a new point. These few lines are the four membership queries.
func (t *Teacher) decide(q adversary.Query) (answer concepts.Answer, lie bool) {
	strikes := func() bool { return t.past.Faults() < t.setup.Faults && t.adversary.Strikes(q) }
	switch t.setup.Rules.Membership {
	case concepts.IMQ:
		if q.Coin < t.setup.Rules.P {
			return concepts.Unanswered, false
		}
	case concepts.LMQ:
		if t.outside(q.Point) || !t.cited[q.Point] && strikes() {
			return concepts.Unanswered, false
		}
	case concepts.MMQ:
		lie = strikes()
	}
	return concepts.AnswerOf(q.Value != lie), lie
}

func (t *Teacher) outside(p concepts.Point) bool {
	return t.setup.Region != nil && !t.setup.Region.Eval(p)
}

// answered charges for a new point and remembers its answer.
func (t *Teacher) answered(k key, p concepts.Point, answer concepts.Answer, lie bool) {
	t.answers[k] = answer
	t.past.Cost.Membership++
	switch {
	case lie:
		t.past.Lies = append(t.past.Lies, p)
	case answer == concepts.Unanswered:
		t.past.Unanswered = append(t.past.Unanswered, p)
		if t.setup.Rules.Membership == concepts.LMQ && t.setup.Adversary != "" {
			t.omitted = append(t.omitted, p)
		}
	default:
		return
	}
	t.past.RoundFaults++
}

// A key stands for a point in 16 bytes, however long the point is. It depends on
// the secret seed, so a learner cannot look for two points that share one.
type key [16]byte

// hash returns the key of p and its coin, which is uniform in [0, 1).
func (t *Teacher) hash(p concepts.Point) (key, float64) {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(make([]byte, 0, 512), t.setup.Seed), p...))
	return key(sum[:16]), float64(binary.LittleEndian.Uint64(sum[16:])>>11) / (1 << 53)
}
