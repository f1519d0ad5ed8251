// Package addressing learns the two classes of §4 of Simon, "How Many Missing
// Answers can be Tolerated by Query Learners?", which are easy with every
// answer and hard with a few missing.
//
// One algorithm serves both. It asks all address points in one batch, and then
// guesses, in seeded random order, the data points that the answers leave open.
// If the teacher may lie, it goes on to those that are one lie away, then two.
package addressing

import (
	"bytes"
	"context"
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Learner learns ADDRESSING (§4.1) with n membership queries and the yes. Under
// IMQ, against a teacher who returns the hypothesis's own data point, it expects
// ((1+p)ⁿ + 1)/2 equivalence queries, which meets the lower bound of Lemma 2.
var Learner = learner("addressing", "Simon's ADDRESSING, by reading the address (§4.1)", concepts.ClassAddressing)

// Parity learns PARITY-ADDRESSING (§4.2) with nq membership queries and at most
// q equivalence queries, the yes included (Lemma 3).
var Parity = learner("parity-addressing", "Simon's PARITY-ADDRESSING, by reading the matrix (Lemma 3)", concepts.ClassParityAddressing)

func learner(name, summary string, class concepts.Class) learners.Learner {
	return learners.Learner{
		Name:        name,
		Summary:     summary,
		Classes:     []concepts.Class{class},
		Membership:  true,
		Equivalence: true,
		Proper:      true,
		Tolerates:   learners.Silence | learners.Omissions | learners.Lies,
		Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
			d := rules.Domain.(concepts.Addresses)
			return concepts.Cost{Membership: d.Bits * d.Columns, Equivalence: d.Columns}, true
		},
		Learn: learn,
	}
}

func learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	d := rules.Domain.(concepts.Addresses)
	points := make([]concepts.Point, d.Bits*d.Columns)
	for i := range points {
		points[i] = concepts.AddressPoint(i/d.Columns, i%d.Columns)
	}
	answers, err := o.Ask(ctx, points...)
	if err != nil {
		return nil, err
	}
	k := knowledge{Addresses: d, refuted: map[concepts.Point]bool{}}
	lying := learners.FaultsOf(rules)&learners.Lies != 0
	for _, a := range answers {
		if k.hearsay = append(k.hearsay, byte(a)); lying {
			a = concepts.Unanswered
		}
		k.matrix = append(k.matrix, byte(a))
	}
	random := concepts.Rand(seed, "addressing")
	for {
		h, err := k.draw(random)
		if err != nil {
			return nil, err
		}
		x, equal, err := o.Guess(ctx, h)
		switch {
		case err != nil:
			return nil, err
		case equal:
			return h, nil
		case !k.note(x, !h.Eval(x)):
			return nil, learners.ErrStuck
		}
		if k.aim = k.data; k.aim == "" && !lying && !k.refuted[h.Data()] && k.allows(h.Data()) {
			k.aim = h.Data()
		}
	}
}

// knowledge is what the replies have told of the target.
type knowledge struct {
	concepts.Addresses
	matrix  []byte                  // the entries that are certain, row by row
	hearsay []byte                  // the answers, which may be lies
	data    concepts.Point          // the true data point, once it is seen
	aim     concepts.Point          // that, or else the last one guessed until it is ruled out
	refuted map[concepts.Point]bool // false data points that the matrix allows
}

const unknown = byte(concepts.Unanswered)

// patience is how many draws in a column must fail for one more lie to be assumed.
const patience = 16

func (k *knowledge) row(matrix []byte, bit int) []byte { return matrix[bit*k.Columns:][:k.Columns] }

func odd(row []byte) bool { return bytes.Count(row, []byte{'1'})%2 == 1 }

// allows reports whether the data point p can be the true one, by the matrix.
func (k *knowledge) allows(p concepts.Point) bool {
	address := concepts.Point(concepts.Locate(p).Address)
	for bit := range k.Bits {
		if row := k.row(k.matrix, bit); bytes.IndexByte(row, unknown) < 0 && odd(row) != address.Bit(bit) {
			return false
		}
	}
	return true
}

// note records the label of a counterexample, unless it contradicts the rest.
func (k *knowledge) note(x concepts.Point, label bool) bool {
	switch l := concepts.Locate(x); {
	case l.Data && k.data != "":
		return false
	case l.Data && label:
		k.data = x
		return k.allows(x) && !k.refuted[x]
	case l.Data:
		k.refuted[x] = true
	default:
		entry := &k.row(k.matrix, l.Bit)[l.Column]
		if *entry != unknown {
			return false
		}
		*entry = concepts.Digit(label)
		for p := range k.refuted {
			if !k.allows(p) {
				delete(k.refuted, p)
			}
		}
		return k.data == "" || k.allows(k.data)
	}
	return true
}

// exhausted reports whether every data point that the matrix allows is refuted.
func (k *knowledge) exhausted() bool {
	allowed := k.Columns
	for bit := 0; bit < k.Bits && allowed <= len(k.refuted); bit++ {
		if bytes.IndexByte(k.row(k.matrix, bit), unknown) >= 0 {
			allowed *= 2
		}
	}
	return allowed <= len(k.refuted)
}

// draw returns a concept that fits all that is certain. Each that also fits the
// hearsay has an equal chance. The more of its draws turn out to be refuted, the
// more of the hearsay it overturns.
func (k *knowledge) draw(random *rand.Rand) (*concepts.Address, error) {
	for draws := 0; !k.exhausted(); draws++ {
		matrix, column := bytes.Clone(k.hearsay), random.IntN(k.Columns)
		for range random.IntN(1 + draws/(patience*k.Columns)) {
			matrix[random.IntN(len(matrix))] = unknown
		}
		for i, certain := range k.matrix {
			if certain != unknown {
				matrix[i] = certain
			} else if matrix[i] == unknown {
				matrix[i] = concepts.Digit(random.IntN(2) == 1)
			}
		}
		if k.aim != "" {
			l := concepts.Locate(k.aim)
			column = l.Column
			for bit := range k.Bits {
				if row := k.row(matrix, bit); odd(row) != concepts.Point(l.Address).Bit(bit) {
					row[bytes.IndexByte(k.row(k.matrix, bit), unknown)] ^= 1
				}
			}
		}
		if h, err := concepts.NewAddress(k.Addresses, string(matrix), column); err != nil || !k.refuted[h.Data()] {
			return h, err
		}
	}
	return nil, learners.ErrStuck
}
