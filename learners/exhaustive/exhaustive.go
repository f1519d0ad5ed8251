// Package exhaustive is the exhaustive search simulation in §3 of Simon, "How
// Many Missing Answers can be Tolerated by Query Learners?".
package exhaustive

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/driver"
)

// Wrapper survives missing answers on any domain, by trying both labels for each.
// Its hypotheses are the base learner's, so it is proper if that is.
//
// The simulations form a tree that branches at each blind spot, and a leaf of
// lowest depth runs next. One path is told only the truth. If it meets S blind
// spots, no path gets deeper, so there are at most 2^S leaves. Under IMQ, over a
// base learner that asks m membership and l equivalence queries, it expects at
// most (1+p)ᵐ·m and (1+p)ᵐ·(l+1) (Theorem 1).
//
// A simulation that runs past the base learner's Bound is aborted. If there is no
// Bound, it is put aside at a guessed one, which doubles when none is left to run.
var Wrapper = learners.Wrapper{
	Name:    "exhaustive",
	Summary: "a few missing answers, by trying both labels for each (Simon, Theorem 1)",
	Fits: func(base learners.Learner, rules concepts.Rules) error {
		if left := base.Untolerated(rules) &^ learners.Missing; left != 0 {
			return fmt.Errorf("neither copes with %v", left)
		}
		if concepts.HasOutputs(rules.Domain) {
			return errors.New("a missing output could be any text, so not all can be tried")
		}
		if !rules.Equivalence {
			return errors.New("only equivalence queries can tell the right simulation, and none are granted")
		}
		return nil
	},
	Wrap: func(base learners.Learner) learners.Func {
		return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
			return learn(ctx, o, base, learners.Without(learners.Missing, rules), seed)
		}
	},
}

// MaxSimulations bounds the simulations of one search, and so its memory.
const MaxSimulations = 1 << 20

// ErrTooMany means that the search would pass [MaxSimulations].
var ErrTooMany = fmt.Errorf("%w too often: there are over %d patterns of answers to try; the wrapper repair copes with more", learners.ErrUnanswered, MaxSimulations)

// firstBound is the first guess at the base learner's steps.
const firstBound = 64

// A leaf is an active simulation: where to resume, and the labels on its path.
type leaf struct {
	at      driver.Checkpoint
	guesses *guess
}

// A guess is the label given to a blind spot, linked to those before it.
type guess struct {
	point  concepts.Point
	label  concepts.Answer
	before *guess
}

func (g *guess) depth() (depth int) {
	for ; g != nil; g = g.before {
		depth++
	}
	return depth
}

func (g *guess) find(p concepts.Point) concepts.Answer {
	for ; g != nil; g = g.before {
		if g.point == p {
			return g.label
		}
	}
	return concepts.Unanswered
}

type search struct {
	oracle  *learners.Cache // for all simulations
	domain  concepts.Domain
	active  [][]leaf // by depth
	aside   []leaf
	bound   int
	started int
}

func learn(ctx context.Context, o learners.Oracle, base learners.Learner, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	s := search{oracle: learners.NewCache(o), domain: rules.Domain, bound: firstBound}
	options := driver.Options{Misled: true, Forkable: true}
	if base.Bound != nil && base.Exposed(rules) == 0 {
		if cost, known := base.Bound(rules); known {
			options.Steps, s.bound = cost.Total(1), math.MaxInt
		}
	}
	h, err := s.simulate(ctx, driver.Start(ctx, base.Learn, rules, seed, options), nil)
	for h == nil && err == nil {
		var v leaf
		var run *driver.Run
		if v, err = s.next(); err != nil {
			break
		}
		if run, err = v.at.Resume(); err != nil {
			break
		}
		h, err = s.simulate(ctx, run, v.guesses)
	}
	return h, err
}

func (s *search) activate(v leaf) {
	depth := v.guesses.depth()
	for len(s.active) <= depth {
		s.active = append(s.active, nil)
	}
	s.active[depth] = append(s.active[depth], v)
}

// next removes an active leaf of lowest depth.
func (s *search) next() (leaf, error) {
	s.started++
	if s.started > MaxSimulations {
		return leaf{}, ErrTooMany
	}
	for {
		if depth := slices.IndexFunc(s.active, func(level []leaf) bool { return len(level) > 0 }); depth >= 0 {
			v := s.active[depth][0]
			s.active[depth][0], s.active[depth] = leaf{}, s.active[depth][1:]
			return v, nil
		}
		if len(s.aside) == 0 {
			return leaf{}, fmt.Errorf("%w, whatever the missing ones are", learners.ErrStuck)
		}
		for _, v := range s.aside {
			s.activate(v)
		}
		s.aside, s.bound = nil, 2*s.bound
	}
}

// simulate is the body of the paper's main loop. It returns the target, or nil
// once the simulation has branched, failed or been put aside. It closes the run.
func (s *search) simulate(ctx context.Context, run *driver.Run, guesses *guess) (concepts.Concept, error) {
	defer run.Close()
	for !run.Done() {
		q := run.Pending()
		if run.Steps().Total(1) > s.bound {
			s.aside = append(s.aside, leaf{run.Checkpoint(), guesses})
			return nil, nil
		}
		if q.Hypothesis != nil {
			x, equal, err := s.oracle.Guess(ctx, q.Hypothesis)
			if equal || err != nil {
				return q.Hypothesis, err
			}
			run.Refute(x)
			continue
		}
		answers, err := s.ask(ctx, q.Points, guesses)
		if err != nil {
			return nil, err
		}
		if blind := slices.Index(answers, concepts.Unanswered); blind >= 0 {
			for _, label := range []concepts.Answer{concepts.False, concepts.True} {
				s.activate(leaf{run.Checkpoint(), &guess{q.Points[blind], label, guesses}})
			}
			return nil, nil
		}
		run.Answer(answers...)
	}
	h, err := run.Result()
	if err == nil {
		err = learners.Confirm(ctx, s.oracle, s.domain, h)
	}
	if errors.Is(err, learners.ErrStuck) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return h, nil
}

// ask returns the teacher's answers, with the guesses in place of missing ones.
func (s *search) ask(ctx context.Context, points []concepts.Point, guesses *guess) ([]concepts.Answer, error) {
	answers, err := s.oracle.Ask(ctx, points...)
	if err != nil {
		return nil, err
	}
	for i, a := range answers {
		if a == concepts.Unanswered {
			answers[i] = guesses.find(points[i])
		}
	}
	return answers, ctx.Err()
}
