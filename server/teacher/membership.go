package teacher

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/adversary"
)

// Ask answers a batch by the membership query that the rules grant. The record
// is nil if every point had been asked before.
func (t *Teacher) Ask(ctx context.Context, points []concepts.Point) ([]concepts.Answer, *Record, error) {
	if err := t.checkBatch(points); err != nil {
		return nil, nil, err
	}
	if t.traces != nil {
		return t.askWords(ctx, points)
	}
	n := len(points)
	keys, listed := make([]key, n), make(map[key]bool, n)
	fresh := batch{make([]concepts.Point, 0, n), make([]key, 0, n), make([]float64, 0, n)}
	for i, p := range points {
		k, coin := t.hash(p)
		keys[i] = k
		if _, asked := t.answers[k]; !asked && !listed[k] {
			listed[k] = true
			fresh.points, fresh.keys, fresh.coins = append(fresh.points, p), append(fresh.keys, k), append(fresh.coins, coin)
		}
	}
	r, err := t.answerFresh(ctx, fresh)
	if err != nil {
		return nil, nil, err
	}
	answers := make([]concepts.Answer, len(points))
	for i, k := range keys {
		answers[i] = concepts.Answer([]byte{t.answers[k]})
	}
	return answers, r, nil
}

// A batch holds distinct points that have not been asked before, and their hashes.
type batch struct {
	points []concepts.Point
	keys   []key
	coins  []float64
}

func (t *Teacher) answerFresh(ctx context.Context, b batch) (*Record, error) {
	if len(b.points) == 0 {
		return nil, nil
	}
	values, err := t.fetch(ctx, b.points, len(b.points))
	if err != nil {
		return nil, err
	}
	r := &Record{Points: b.points, Answers: values}
	for i, p := range b.points {
		answer, lie := t.decide(p, values[i], b.coins[i])
		t.answered(p, answer, lie)
		t.answers[b.keys[i]], r.Answers[i] = answer[0], answer
		if lie {
			r.Lies = append(r.Lies, p)
		}
	}
	r.State = t.settle()
	return r, nil
}

// fetch returns the target's values, if the lesson can pay the price.
func (t *Teacher) fetch(ctx context.Context, points []concepts.Point, price int) ([]concepts.Answer, error) {
	if err := t.afford(price); err != nil {
		return nil, err
	}
	if err := t.arm(); err != nil {
		return nil, err
	}
	return t.target.Values(ctx, points)
}

// Answered reports whether all of the points have been asked before, and so are free.
func (t *Teacher) Answered(points []concepts.Point) bool {
	if t.traces != nil {
		return len(t.traces.Missing(points)) == 0
	}
	for _, p := range points {
		k, _ := t.hash(p)
		if _, asked := t.answers[k]; !asked {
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
func (t *Teacher) decide(p concepts.Point, value concepts.Answer, coin float64) (answer concepts.Answer, lie bool) {
	silence := t.silence()
	if value == concepts.Unanswered || coin < silence {
		return concepts.Unanswered, false
	}
	// The coin is stretched, so that the adversary's is uniform where there is an answer.
	q := adversary.Query{Point: p, Value: value == concepts.True, Answer: value, Coin: (coin - silence) / (1 - silence), Past: t.past}
	strikes := func() bool { return t.past.Faults() < t.setup.Faults && t.adversary.Strikes(q) }
	switch t.setup.Rules.Membership {
	case concepts.LMQ:
		if t.outside(q.Point) || !t.cited[q.Point] && strikes() {
			return concepts.Unanswered, false
		}
	case concepts.MMQ:
		if strikes() {
			return t.misreport(value, coin)
		}
	}
	return value, false
}

// silence returns the chance that a new point stays unanswered at random.
func (t *Teacher) silence() float64 {
	if r := t.setup.Rules; r.Membership == concepts.IMQ || r.Membership == concepts.MMQ {
		return max(0, r.P)
	}
	return 0
}

func (t *Teacher) outside(p concepts.Point) bool {
	return t.setup.Region != nil && !t.setup.Region.Eval(p)
}

// answered counts a new point, and its fault if it has one.
func (t *Teacher) answered(p concepts.Point, answer concepts.Answer, lie bool) {
	t.past.Cost.Membership++
	t.transcribe(adversary.Exchange{Point: p, Answer: answer})
	switch {
	case lie:
		t.past.Lies = append(t.past.Lies, p)
	case answer == concepts.Unanswered:
		t.past.Unanswered = append(t.past.Unanswered, p)
		if t.setup.Rules.Membership == concepts.MMQ {
			t.past.Incidental++
			return
		}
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
	return key(sum[:16]), coinOf(sum[:])
}

// coinOf takes the 53 bits of a float64 from the half of a hash that is not the key.
func coinOf(sum []byte) float64 { return float64(binary.LittleEndian.Uint64(sum[16:])>>11) / (1 << 53) }
