package main

import (
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/server/adversary"
)

// dense spends its faults near the top of the cube, where clauses ends its walks.
var dense = adversary.Entry[adversary.Adversary]{
	Name:    "dense",
	Summary: "assignments with at most zeros= zeros (default 3)",
	New: func(s *spec.Spec, scene adversary.Scene) adversary.Adversary {
		if _, ok := scene.Rules.Domain.(concepts.Assignments); !ok {
			s.Failf("works on assignments, not on %v", scene.Rules.Domain)
		}
		zeros := s.Int("zeros", 3, 0, concepts.MaxVariables)
		return adversary.Func(func(q adversary.Query) bool { return len(q.Point)-len(q.Point.Ones()) <= zeros })
	},
}
