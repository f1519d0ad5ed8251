package parity

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Gauss asks equivalence queries alone, so no membership query can fail it. Each
// counterexample is a linear equation in the target's n+1 coefficients, and the
// hypothesis is a solution of those so far. It breaks the new one, which is
// therefore independent of them: the yes comes by query n+2.
var Gauss = learners.Learner{
	Name:        "gauss",
	Summary:     "affine functions, by at most n+2 equivalence queries alone",
	Classes:     []concepts.Class{concepts.ClassParity},
	Equivalence: true,
	Proper:      true,
	Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
		return concepts.Cost{Equivalence: rules.Domain.(concepts.Assignments).N() + 2}, true
	},
	Learn: gauss,
}

func gauss(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	// The solutions are guess plus any sum of the free vectors. Bit n is the constant.
	n := rules.Domain.(concepts.Assignments).N()
	guess, free := new(big.Int), make([]*big.Int, n+1)
	for v := range free {
		free[v] = new(big.Int).SetBit(new(big.Int), v, 1)
	}
	for {
		h := concepts.Parity(n, guess.Bit(n) == 1, func(v int) bool { return guess.Bit(v) == 1 })
		x, equal, err := o.Guess(ctx, h)
		if err != nil {
			return nil, err
		} else if equal {
			return h, nil
		}
		equation := new(big.Int).SetBit(new(big.Int), n, 1)
		for _, v := range x.Ones() {
			equation.SetBit(equation, v, 1)
		}
		// One free vector that changes the value at x mends the guess and the others.
		var pivot *big.Int
		rest := free[:0]
		for _, f := range free {
			switch {
			case !odd(f, equation):
				rest = append(rest, f)
			case pivot == nil:
				pivot = f
			default:
				rest = append(rest, f.Xor(f, pivot))
			}
		}
		if pivot == nil {
			return nil, learners.ErrStuck
		}
		guess, free = guess.Xor(guess, pivot), rest
	}
}

// odd returns the inner product of two vectors over GF(2).
func odd(a, b *big.Int) bool {
	var sum big.Word
	for i := range min(len(a.Bits()), len(b.Bits())) {
		sum ^= a.Bits()[i] & b.Bits()[i]
	}
	return bits.OnesCount(uint(sum))%2 == 1
}
