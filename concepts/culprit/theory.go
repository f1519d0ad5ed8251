// Package culprit finds the causes of an effect by noisy tests. A cause is a term:
// switches that have the effect together, unless one of some others is on too.
//
// A learner uses it for the failures of a command, and the teacher of that command
// for the settings at which it gives no answer.
package culprit

import (
	"cmp"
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
	// searches is how often one mistake is searched. Then it is repaired in the
	// narrowest way, so that refining ends whatever the tests say.
	searches = 4
	// A plain bisection keeps a switch for each failure that a test misses. So it is given
	// up if it keeps more than longestCrowded, of an effect that seems to be oftenMissed.
	longestCrowded, oftenMissed = 6, 0.25
	// widestBatch is as many tests as are worth making at once: they yield four
	// bits, and twice as many would yield five.
	widestBatch = 16
)

// A Theory is a set of causes, which counterexamples refine.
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
	learned  Belief                             // about the noise, from the searches so far
	blamed   map[int]bool                       // the switches that have been in a cause
	examples map[concepts.Point]concepts.Answer // the counterexamples, which overrule Test
	searched map[mistake]int                    // how often each was searched
	repaired map[concepts.Point]int             // how often it was repaired since the last search
	again    bool                               // the current mistake has been searched before
	// crowded says that searches take every answer at its word: see [Theory.refute].
	crowded bool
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
		t.causes, t.learned = concepts.NewDNF(), t.Noise
		t.blamed, t.examples = map[int]bool{}, map[concepts.Point]concepts.Answer{}
		t.searched, t.repaired = map[mistake]int{}, map[concepts.Point]int{}
	}
	return t.causes
}

// Refine makes the causes right at x, where they are wrong. If its tests say that
// they are not, it leaves them as they are, until x has come a few times.
func (t *Theory) Refine(ctx context.Context, x concepts.Point) error {
	wrong := slices.Collect(t.Causes().Satisfied(x))
	t.examples[x] = concepts.AnswerOf(wrong == nil)
	m := mistake{x, concepts.NewDNF(wrong...).Shape().Digest}
	if t.searched[m] == searches || t.Monotone && wrong != nil {
		return t.repair(x, wrong)
	}
	t.searched[m]++
	t.again = t.searched[m] > 1
	clear(t.repaired)
	if wrong == nil {
		return t.explain(ctx, x)
	}
	for _, cause := range wrong {
		if err := t.narrow(ctx, cause, x); err != nil {
			return err
		}
	}
	return nil
}

// explain adds a cause that lies within x.
func (t *Theory) explain(ctx context.Context, x concepts.Point) error {
	least, err := t.least(ctx, nil, x, true)
	if len(least.Ones()) > longestCrowded && t.learned.missed() > oftenMissed {
		t.crowded = false
	}
	if least != "" {
		t.add(concepts.Above(t.hideKnown(least, x)))
	}
	return err
}

// narrow finds the switches of x that together hide a cause. From then on the
// cause needs one of them to be off. If it takes none, it was no cause.
func (t *Theory) narrow(ctx context.Context, cause concepts.Term, x concepts.Point) error {
	least, err := t.least(ctx, cause, x, false)
	if least == "" {
		return err
	}
	if least == cause.Force(zeros(x)) {
		t.refute(cause)
		return nil
	}
	t.causes = t.causes.Without(cause)
	for _, v := range least.Ones() {
		if narrower, ok := concepts.NewTerm(append(slices.Clip(cause), concepts.Lit(v, false))...); ok {
			t.add(narrower)
		}
	}
	return nil
}

// repair makes the causes right at x with no test.
func (t *Theory) repair(x concepts.Point, wrong []concepts.Term) error {
	t.repaired[x]++
	switch {
	case t.repaired[x] > searches:
		return ErrContradiction
	case wrong != nil:
		t.refute(wrong...)
	case t.Monotone:
		t.add(concepts.Above(x))
	default:
		t.add(concepts.Only(x))
	}
	return nil
}

// refute drops terms that were no causes, and changes how the next are searched.
//
// A search allows for noise by testing twins of a set. Where causes crowd, as when
// any three switches fail, the twins have the effect for reasons of their own, and
// the search ends at too small a set, every time. Plain bisection needs no twins, and
// is right there. If that is wrong in its turn, there is noise after all.
func (t *Theory) refute(terms ...concepts.Term) {
	t.causes, t.crowded = t.causes.Without(terms...), !t.crowded
}

func (t *Theory) add(cause concepts.Term) {
	if t.causes.Covers(cause) {
		return
	}
	tooLong := t.causes.Implying(cause)
	t.causes, t.crowded = t.causes.Without(tooLong...).With(cause), t.crowded && tooLong == nil
	for _, l := range cause {
		t.blamed[l.Var()] = true
	}
}

// least returns a least point that satisfies base, lies within x, and at which
// the effect shows or not, as it does at x. It returns none after an error, or if
// the tests say that x was a fluke.
func (t *Theory) least(ctx context.Context, base concepts.Term, x concepts.Point, shows bool) (concepts.Point, error) {
	bottom := base.Force(zeros(x))
	suspects, priors := t.suspects(bottom, x)
	point := func(q set) concepts.Point {
		p := []byte(bottom)
		for i, v := range suspects {
			p[v] = concepts.Digit(q[i])
		}
		return concepts.Point(p)
	}
	s := search{priors: priors, noise: slices.Clone(t.learned), random: t.Random, batch: min(max(t.Batch, 1), widestBatch)}
	for i, n := range t.Noise {
		s.noise[i].Weight = (1-priorShare)*s.noise[i].Weight + priorShare*n.Weight
	}
	s.test = func(ctx context.Context, sets []set) ([]concepts.Answer, error) {
		points := make([]concepts.Point, len(sets))
		for i, q := range sets {
			points[i] = t.hideKnown(point(q), x)
		}
		answers, err := t.Test(ctx, points...)
		for i, a := range answers {
			a = cmp.Or(t.examples[points[i]], a)
			if a != concepts.Unanswered {
				answers[i] = concepts.AnswerOf((a == concepts.True) == shows)
			}
		}
		return answers, err
	}
	plain := t.crowded && shows
	switch {
	case plain:
		s.noise, s.batch = Belief{{Missed: Rare, Spurious: Rare, Weight: 1}}, 1 // a batch is filled with twins
	case !shows:
		s.noise = s.noise.Inverted()
	}
	found, noise, err := s.run(ctx)
	if err != nil {
		return "", err
	}
	switch {
	case !shows:
		t.learned = noise.Inverted()
	case !plain:
		t.learned = noise
	}
	if found == nil {
		return "", nil
	}
	return point(found), nil
}

func zeros(like concepts.Point) concepts.Point { return concepts.Point(strings.Repeat("0", len(like))) }

// suspects lists the switches that are on in x and not in bottom, those of earlier
// causes first, and the chance that each is needed. The first search from x keeps
// their order, since a patch tends to need those before it.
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
	if t.again {
		t.Random.Shuffle(len(fresh), func(i, j int) { fresh[i], fresh[j] = fresh[j], fresh[i] })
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
