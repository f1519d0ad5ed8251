// Package culprit finds the causes of an effect by noisy tests. A cause is a term:
// switches that have the effect together, unless one of some others is on too.
//
// A learner uses it for the failures of a command, and the teacher of that command
// for the settings at which it gives no answer.
package culprit

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
)

// ErrContradiction says that the same counterexamples undo each other's repairs,
// as they do if a switch hides an effect that was promised to be monotone.
var ErrContradiction = errors.New("no set of causes fits the counterexamples")

const (
	// usualSize is how many new switches a cause is expected to have.
	usualSize = 2.0
	// reuse is the chance that a cause has a given switch of an earlier one, if
	// there are few of those: real causes overlap.
	reuse = 0.3
	// priorShare is the share of the first belief about the noise that each search
	// starts with, since one cause can be flakier than the last.
	priorShare = 0.05
	// searches is how often one mistake is searched. Then it is repaired with no
	// test, so that refining ends whatever the tests say.
	searches = 4
	// widestBatch is as many tests as are worth making at once: they yield four
	// bits, and twice as many would yield five.
	widestBatch = 16
)

// A Theory is a set of causes, which counterexamples refine. Say the effect is a&b&!c.
// The counterexample abd shows it, and is shrunk to the cause a&b. Then abce does not,
// and is shrunk to abc, which narrows the cause to a&b&!c.
type Theory struct {
	// Test says whether the effect shows at each point. It may err, or give no
	// answer, and is taken to give the same answer at a point every time.
	Test func(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error)
	// Noise is what to expect of Test.
	Noise Belief
	// Batch is how many points Test takes in the time of one. It may be 0.
	Batch int
	// Monotone promises that no switch hides the effect.
	Monotone bool
	Random   *rand.Rand

	causes   *concepts.DNF
	learned  Belief       // about the noise, from the searches so far
	blamed   map[int]bool // the switches that have been in a cause
	examples []example
	mistakes map[mistake]int
}

// An example is a counterexample, and whether the effect is there. It counts each time that it comes.
type example struct {
	at    concepts.Point
	shows bool
}

// A mistake is a counterexample, and the causes that held there. One setting, above
// all that with every switch on, may refute many causes in turn.
type mistake struct {
	at     concepts.Point
	causes concepts.Digest
}

// Causes returns the function that is true where the effect is expected.
func (t *Theory) Causes() *concepts.DNF {
	if t.causes == nil {
		t.causes, t.learned, t.blamed, t.mistakes = concepts.NewDNF(), t.Noise, map[int]bool{}, map[mistake]int{}
	}
	return t.causes
}

// Refine makes the causes right at x, where they are wrong. If its tests say that
// they are not, it leaves them as they are, until x has come a few times.
func (t *Theory) Refine(ctx context.Context, x concepts.Point) error {
	wrong := slices.Collect(t.Causes().Satisfied(x))
	t.examples = slices.DeleteFunc(t.examples, func(e example) bool { return e.at == x && e.shows != (wrong == nil) })
	t.examples = append(t.examples, example{x, wrong == nil})
	m := mistake{x, concepts.NewDNF(wrong...).Shape().Digest}
	t.mistakes[m]++
	recurs := t.mistakes[m] > searches
	switch {
	case wrong == nil && !recurs:
		return t.explain(ctx, x)
	case wrong == nil && t.Monotone:
		t.add(concepts.Above(x))
	case wrong == nil:
		t.add(concepts.Only(x))
	case recurs && t.Monotone:
		return ErrContradiction
	case recurs || t.Monotone:
		t.causes = t.causes.Without(wrong...)
	default:
		for _, cause := range wrong {
			if err := t.narrow(ctx, cause, x); err != nil {
				return err
			}
		}
	}
	return nil
}

// explain adds a cause that lies within x.
func (t *Theory) explain(ctx context.Context, x concepts.Point) error {
	least, err := t.least(ctx, zeros(x), x, true)
	if least != "" {
		t.add(concepts.Above(t.hideKnown(least, x)))
	}
	return err
}

// narrow finds the switches of x that together hide a cause. From then on the
// cause needs one of them to be off. If it takes none, it was no cause.
func (t *Theory) narrow(ctx context.Context, cause concepts.Term, x concepts.Point) error {
	least, err := t.least(ctx, cause.Force(zeros(x)), x, false)
	if least == "" {
		return err
	}
	t.causes = t.causes.Without(cause)
	for _, v := range least.Ones() {
		if narrower, ok := concepts.NewTerm(append(slices.Clip(cause), concepts.Lit(v, false))...); ok {
			t.add(narrower)
		}
	}
	return nil
}

func (t *Theory) add(cause concepts.Term) {
	if t.causes.Covers(cause) {
		return
	}
	t.causes = t.causes.Without(t.causes.Implying(cause)...).With(cause)
	for _, l := range cause {
		t.blamed[l.Var()] = true
	}
}

// least returns a least point between bottom and x at which the effect shows or not,
// as it does at x. It returns none after an error, or if the tests say that x was a fluke.
func (t *Theory) least(ctx context.Context, bottom, x concepts.Point, shows bool) (concepts.Point, error) {
	suspects, priors := t.suspects(bottom, x)
	point := func(q set) concepts.Point {
		p := []byte(bottom)
		for i, v := range suspects {
			p[v] = concepts.Digit(q[i])
		}
		return concepts.Point(p)
	}
	// The search is for what x does. If that is to hide the effect, a miss is a false alarm.
	oriented := func(b Belief) Belief {
		if shows {
			return b
		}
		return b.inverted()
	}
	s := search{posterior: newPosterior(priors, oriented(t.learned.mixed(t.Noise, priorShare))), random: t.Random, batch: min(max(t.Batch, 1), widestBatch)}
	s.test = func(ctx context.Context, sets []set) ([]concepts.Answer, error) {
		points := make([]concepts.Point, len(sets))
		for i, q := range sets {
			points[i] = t.hideKnown(point(q), x)
		}
		answers, err := t.Test(ctx, points...)
		for i, a := range answers {
			if a != concepts.Unanswered || points[i] == x {
				answers[i] = concepts.AnswerOf(a == concepts.AnswerOf(shows) || points[i] == x)
			}
		}
		return answers, err
	}
	// Earlier counterexamples are evidence too. That is what ends the work where causes crowd,
	// as when any three switches fail, and twins have the effect for reasons of their own.
	for _, e := range t.examples {
		q := make(set, len(suspects))
		for i, v := range suspects {
			q[i] = e.at.Bit(v)
		}
		if e.shows != shows && (t.Monotone || t.hideKnown(point(q), x) == e.at) {
			s.refute(q)
		}
	}
	found, err := s.run(ctx)
	t.learned = oriented(s.noiseNow())
	if found == nil {
		return "", err
	}
	return point(found), nil
}

func zeros(like concepts.Point) concepts.Point { return concepts.Point(strings.Repeat("0", len(like))) }

// suspects lists the switches that are on in x and not in bottom, and the chance that
// each is needed. Those of earlier causes come first. The rest keep their order, since a
// patch tends to need those before it.
func (t *Theory) suspects(bottom, x concepts.Point) (suspects []int, priors []float64) {
	var old, fresh []int
	for _, v := range x.Ones() {
		switch {
		case bottom.Bit(v):
		case t.blamed[v]:
			old = append(old, v)
		default:
			fresh = append(fresh, v)
		}
	}
	chance := func(among []int) []float64 {
		return slices.Repeat([]float64{min(reuse, usualSize/float64(len(among)))}, len(among))
	}
	return slices.Concat(old, fresh), slices.Concat(chance(old), chance(fresh))
}

// hideKnown returns p, a point within x, with those switches of x turned on that
// keep known causes from showing.
func (t *Theory) hideKnown(p, x concepts.Point) concepts.Point {
	for cause := range t.causes.Satisfied(p) {
		if i := slices.IndexFunc(cause, func(l concepts.Literal) bool { return !l.Eval(x) }); i >= 0 {
			return t.hideKnown(p.Flip(cause[i].Var()), x)
		}
	}
	return p
}
