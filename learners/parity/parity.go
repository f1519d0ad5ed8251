// Package parity learns affine functions over GF(2).
package parity

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// Learner asks the zero point and its n neighbours in one batch, and no
// equivalence query. A variable is in the parity if flipping it changes the
// value. Every set of answers fits some parity, so it cannot notice a lie.
var Learner = learners.Learner{
	Name:       "parity",
	Summary:    "affine functions, by n+1 membership queries alone",
	Classes:    []concepts.Class{concepts.ClassParity},
	Membership: true,
	Proper:     true,
	Bound: func(rules concepts.Rules) (concepts.Cost, bool) {
		return concepts.Cost{Membership: rules.Domain.(concepts.Assignments).N() + 1}, true
	},
	Learn: learn,
}

func learn(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	domain := rules.Domain.(concepts.Assignments)
	zero := domain.Fill(false)
	points := []concepts.Point{zero}
	for v := range domain.N() {
		points = append(points, zero.Flip(v))
	}
	labels, err := learners.Labels(ctx, o, points...)
	if err != nil {
		return nil, err
	}
	return concepts.Parity(domain.N(), labels[0], func(v int) bool { return labels[1+v] != labels[0] }), nil
}
