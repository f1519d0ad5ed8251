package catalog

import (
	"fmt"
	"math"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/bbk"
	"github.com/fallible/fallible/learners/regions"
)

// The wrappers that take settings.

var split = Wrapper{
	Wrapper:  bbk.Split(bbk.Schedule{}),
	Settings: "steps=T or schedule=paper",
	Configure: func(s *spec.Spec, _ concepts.Domain, _ func(string) ([]byte, error)) learners.Wrapper {
		if s.Has("steps") && s.Has("schedule") {
			s.Failf("a schedule guesses the steps, so set only one of steps= and schedule=")
		}
		return bbk.Split(bbk.Schedule{
			Steps: s.Int("steps", 0, 1, math.MaxInt32),
			Paper: s.Text("schedule", "default", "default", "paper") == "paper",
		})
	},
}

var region = Wrapper{
	Wrapper:  bbk.Region(regions.F(0)),
	Settings: "class=F|M|points,k=K",
	Configure: func(s *spec.Spec, domain concepts.Domain, _ func(string) ([]byte, error)) learners.Wrapper {
		if _, boolean := domain.(concepts.Assignments); !boolean && (s.Has("class") || s.Has("k")) {
			s.Failf("class= and k= describe regions of assignments, but the domain is %v", domain)
		}
		classes := map[string]func(int) regions.Class{"F": regions.F, "M": regions.M, "points": regions.Points}
		class := s.Text("class", "F", "F", "M", "points")
		if class == "M" {
			s.Require("k")
		}
		return bbk.Region(classes[class](s.Int("k", 0, 1, math.MaxInt32)))
	},
}

var partition = Wrapper{
	Wrapper:  bbk.Partition(cells.Set{}),
	Settings: "terms=FILE",
	Configure: func(s *spec.Spec, domain concepts.Domain, readFile func(string) ([]byte, error)) learners.Wrapper {
		s.Require("terms")
		set, err := readSet(domain, s.Text("terms", ""), readFile)
		if err != nil {
			s.Failf("%w", err)
		}
		return bbk.Partition(set)
	},
}

// maxTerms bounds a partition. Each term gets a copy of the learner, and checking
// a set that is no tree's compares every pair.
const maxTerms = 1 << 14

func readSet(domain concepts.Domain, name string, readFile func(string) ([]byte, error)) (cells.Set, error) {
	d, boolean := domain.(concepts.Assignments)
	if !boolean {
		return cells.Set{}, fmt.Errorf("terms divide assignments, but the domain is %v", domain)
	}
	data, err := readFile(name)
	if err != nil {
		return cells.Set{}, err
	}
	set := cells.Set{N: d.N()}
	if set.Terms, err = format.ReadTerms(d, name, data); err != nil {
		return set, err
	}
	if len(set.Terms) > maxTerms {
		return set, fmt.Errorf("%s has %d terms, and the limit is %d", name, len(set.Terms), maxTerms)
	}
	if err := set.Check(); err != nil {
		return set, fmt.Errorf("%s: %w", name, err)
	}
	return set, nil
}
