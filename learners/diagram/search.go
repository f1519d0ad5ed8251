package diagram

import (
	"context"
	"errors"
	"math"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A search learns in the best order so far, the champion, and now and then lets an
// order from the survey challenge it. The size of a diagram is known only once it has
// been learned, so they are judged by how much they get right for the same cost.
//
// It is the oracle of the survey and of all trees but the first, whose bound is proved.
type search struct {
	oracle  learners.Oracle
	teacher teacher // for new trees
	survey  survey

	given, champion *tree
	former          *tree // the champion before this one, if any
	challenges      int
	lost            int // spent by the trees that are not the champion
	asked           int // through the search
}

func newSearch(t teacher, o learners.Oracle, faults learners.Faults) *search {
	given := make(order, t.domain.N())
	for v := range given {
		given[v] = v
	}
	s := &search{oracle: o, teacher: t, given: newTree(t.through(o), given)}
	s.champion = s.given
	if t.monotone && faults&(learners.Lies|learners.Omissions) != 0 {
		// Inference is far cheaper, but has no polynomial bound here: it spreads a wrong
		// label, and each may double the diagram. So the tree with the bound does without.
		s.given.monotone, s.champion = false, newTree(t.through(s), given)
	}
	s.survey = survey{teacher: t.through(s), visits: make([]int, len(given))}
	return s
}

// run ends with [solved], or with the reason why it could not go on. The champion's
// turns grow by a quarter, since a teacher is slow to switch between diagrams.
func (s *search) run() error {
	for {
		if _, err := s.champion.learnUntil(s.champion.spent + s.champion.spent/4 + 1); err != nil {
			return err
		}
		for s.lost+s.survey.spent < s.allowance() {
			if err := s.explore(); err != nil {
				return err
			}
		}
	}
}

// The limits of [search.allowance].
const (
	// maxOdds bounds how far from done a champion is believed to be.
	maxOdds = 3
	// minSurvey stands for a survey's cost where that is less: so little is not worth saving.
	minSurvey = 3000
)

// allowance returns what may have been spent by now on looking for a better order. A
// champion that has spent S and has the accuracy a is taken to need S(1-a)/a more, and
// that much is at stake. But a survey has a cost C, about r² for r relevant variables,
// and the last few mistakes can cost most. So 2(√(SC)-C) is added: that holds the search
// back while S is below C, and after that keeps it going at an ever smaller share.
func (s *search) allowance() int {
	known, _ := s.survey.relevant()
	if len(known) == 0 {
		return 0
	}
	odds := min(1/s.survey.accuracy(s.champion.h)-1, maxOdds)
	spent, cost := float64(s.champion.spent), float64(max(len(known)*len(known), minSurvey))
	return int(odds*spent + 2*(math.Sqrt(spent*cost)-cost))
}

// firstSweeps is how often each variable is swept before the first challenge. With 3,
// shuffled fault trees cost a third more. With 1, some of the larger ones do.
const firstSweeps = 2

// explore takes one step towards a better order. Before each challenge, every variable
// is swept once more. After it the former champion has a rematch, since an early
// win may have been luck.
func (s *search) explore() error {
	if v := s.survey.next(); s.survey.visits[v] < firstSweeps+s.challenges {
		s.survey.sweep(v)
		return s.survey.err
	}
	s.challenges++
	won, err := s.match(newTree(s.teacher.through(s), s.survey.order()))
	if err == nil && !won && s.former != nil {
		_, err = s.match(s.former)
	}
	return err
}

// match lets t challenge the champion, and take its place if it wins.
func (s *search) match(t *tree) (won bool, err error) {
	s.lost -= t.spent
	won, err = s.challenge(t)
	loser := t
	if won {
		loser, s.former, s.champion = s.champion, s.champion, t
	}
	s.lost += loser.spent
	return won, err
}

// The terms of a challenge.
const (
	// The first comparison comes after so many queries a variable, or after an eighth of
	// the champion's if that is more. Before that, accuracy says little about size.
	firstHeat = 60
	// A challenger stays in while it makes at most this share of the champion's mistakes.
	// One that is no better would only repeat its work.
	margin = 0.95
)

// challenge reports whether t overtakes the champion. Each time that t's cost has doubled,
// it must do better than the champion did at that cost.
func (s *search) challenge(t *tree) (bool, error) {
	known, _ := s.survey.relevant()
	for spent := max(firstHeat*len(known), s.champion.spent/8); ; spent *= 2 {
		h, err := t.learnUntil(spent)
		if err != nil {
			return false, unlessUndecided(err)
		}
		toBeat, err := s.champion.learnUntil(spent)
		if err != nil {
			return false, err
		}
		switch accuracy := s.survey.accuracy(h); {
		case 1-accuracy > margin*(1-s.survey.accuracy(toBeat)):
			return false, nil
		case accuracy > s.survey.accuracy(s.champion.h):
			return true, nil
		}
	}
}

// unlessUndecided lets a tree drop out if the teacher cannot decide its hypothesis.
func unlessUndecided(err error) error {
	if errors.Is(err, learners.ErrUndecided) {
		return nil
	}
	return err
}

// lead bounds what the search asks, as a multiple of what the given order has. That
// keeps its proved bound. It catches up to half this lead, so that its turns are few.
const lead = 32

// count counts a query of the search, and first gives the given order its turn if due.
func (s *search) count(cost int) error {
	s.asked += cost
	if s.asked <= lead*s.given.spent {
		return nil
	}
	_, err := s.given.learnUntil(2 * s.asked / lead)
	return unlessUndecided(err)
}

// Ask implements [learners.Oracle].
func (s *search) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	if err := s.count(len(points)); err != nil {
		return nil, err
	}
	return s.oracle.Ask(ctx, points...)
}

// Guess implements [learners.Oracle].
func (s *search) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	if err := s.count(s.teacher.price); err != nil {
		return "", false, err
	}
	return s.oracle.Guess(ctx, h)
}
