package switches

import (
	"cmp"
	"slices"

	"github.com/fallible/fallible/concepts"
)

const (
	// mostAtOnce is as many tests as a flaky command's result usually takes in all.
	mostAtOnce = 64
	// detours bounds the attempts to get round settings that give no answer.
	detours = 16
)

// tests returns a setting for each job, or none if the risk is low enough. Each is for
// the family with the highest odds, supposing that those before it bear out the hypothesis.
func (s *rivalSet) tests() (tests []concepts.Point) {
	for len(tests) < min(s.jobs, mostAtOnce) {
		var heaviest *family
		total, most := 0.0, 0.0
		for _, f := range s.families {
			odds := f.odds()
			total += odds
			if odds > most {
				heaviest, most = f, odds
			}
		}
		if total <= s.risk && len(tests) == 0 || heaviest == nil {
			break
		}
		slices.SortFunc(heaviest.rivals, func(a, b rival) int { return cmp.Compare(b.odds, a.odds) })
		p, ok := s.design(heaviest)
		if !ok {
			heaviest.rivals = heaviest.rivals[1:]
			continue
		}
		tests = append(tests, p)
		for i, r := range heaviest.rivals {
			if concepts.Term(r.literals).Eval(p) {
				heaviest.rivals[i] = s.refuted(r)
			}
		}
	}
	return tests
}

// refuted returns a rival as it will be if one more test bears out the hypothesis.
func (s *rivalSet) refuted(r rival) rival {
	if r.change == narrower {
		r.fails++
	} else {
		r.passes++
	}
	r.odds = r.prior * s.bayesFactor(r.evidence)
	return r
}

// design returns a setting that tests a family's first rival, and as many of the
// next as fit. It fails if all such settings seem to give no answer.
func (s *rivalSet) design(f *family) (concepts.Point, bool) {
	d := f.draft
	defer d.undo(0)
	for detour := range detours {
		d.undo(0)
		d.require(f.rivals[0].literals...)
		for range detour {
			d.require(concepts.Lit(s.random.IntN(s.domain.N()), s.random.IntN(2) == 0))
		}
		for _, r := range f.rivals[1:] {
			d.require(r.literals...)
		}
		if p := d.fill(f.density, s.random); !s.ledger.silent(p) {
			return p, true
		}
	}
	return "", false
}
