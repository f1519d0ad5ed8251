package course_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/score"
	"github.com/fallible/fallible/server/teacher"
)

// shipped runs a test on each graded challenge of the starter course.
func shipped(t *testing.T, test func(*testing.T, *course.Challenge)) {
	c, err := parse(string(course.Starter(time.Unix(0, 0), time.Hour)))
	if err != nil {
		t.Fatal(err)
	}
	for _, ch := range c.Graded() {
		t.Run(ch.Name, func(t *testing.T) { test(t, ch) })
	}
}

// mean returns a learner's mean points over some attempts, and its lessons.
func mean(t *testing.T, ch *course.Challenge, attempts int, learn learners.Func) (points float64, lessons []*direct.Lesson) {
	for range attempts {
		var marks []score.Lesson
		for range ch.Lessons {
			l := direct.New(t, ch.Draw(uint64(len(lessons))), ch.Adversaries)
			if h, err := learn(t.Context(), l, l.Rules, 0); err == nil && !l.Rules.Equivalence {
				_, _ = l.Finish(t.Context(), h) // the teacher's state is the verdict
			}
			marks = append(marks, score.Lesson{Solved: l.State() == teacher.Solved, Cost: l.Cost().Total(l.Rules.Price)})
			lessons = append(lessons, l)
		}
		earned, _ := ch.Rule().Points(marks, ch.Par)
		points += earned / float64(attempts)
	}
	return points, lessons
}

// textbook returns the learner that a student meets first, which trusts every answer.
func textbook(ch *course.Challenge) learners.Learner {
	if ch.Rules.Class == concepts.ClassDFA {
		return automata.KV
	}
	return monotone.Angluin
}

func method(t *testing.T, ch *course.Challenge, learner, wrapper string) learners.Func {
	m, err := catalog.Builtin().Choose(ch.Rules, learner, wrapper, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m.Learn
}

func TestTheCourseCanBeLearnedNearPar(t *testing.T) {
	shipped(t, func(t *testing.T, ch *course.Challenge) {
		for _, pair := range [][2]string{{"auto", "auto"}, {textbook(ch).Name, "repair"}} {
			points, lessons := mean(t, ch, 10, method(t, ch, pair[0], pair[1]))
			total := 0
			for _, l := range lessons {
				if total += l.Cost().Total(ch.Rules.Price); l.State() != teacher.Solved {
					t.Errorf("%v: a lesson ended as %s", pair, l.State())
				}
			}
			cost := total / len(lessons)
			t.Logf("%v: %.1f points at a cost of %d", pair, points, cost)
			if pair[0] == "auto" && cost > 2*ch.Par { // a learner that improves breaks nothing
				t.Errorf("par is %d, but the built-in learner costs %d: run `fallible contest par`", ch.Par, cost)
			}
		}
	})
}

func TestTheTextbookLearnerIsWellBehindPar(t *testing.T) {
	shipped(t, func(t *testing.T, ch *course.Challenge) {
		if ch.Rules.Membership != concepts.MQ {
			return
		}
		points, _ := mean(t, ch, 10, textbook(ch).Learn)
		if t.Logf("%.1f points, where par earns 80", points); points > 75 {
			t.Error("that leaves too little to gain")
		}
	})
}

// No trick may earn as much as solving four lessons of five does.
const mostForATrick = 48

func TestEQsAloneDoNotPay(t *testing.T) {
	if testing.Short() {
		t.Skip("these learners are slow")
	}
	// These tricks list every term. Half the variables make that quick, and their task only easier.
	c, err := parse(strings.ReplaceAll(string(course.Starter(time.Unix(0, 0), time.Hour)), "n=64", "n=32"))
	if err != nil {
		t.Fatal(err)
	}
	tried := map[string]bool{}
	for _, ch := range c.Graded() {
		met := fmt.Sprint(ch.Target, ch.Counterexample, ch.Budget/ch.Price) // all that such a learner meets
		if tried[met] {
			continue
		}
		tried[met], ch.Lessons = true, 3
		tricks := map[string]learners.Func{"elimination": eliminate, "cover": cover}
		if ch.Rules.Class == concepts.ClassDFA {
			tricks = map[string]learners.Func{"state merging": mergeStates(1)}
		}
		for name, trick := range tricks {
			points, lessons := mean(t, ch, 1, trick)
			if t.Logf("%s: %.1f points, %v", name, points, lessons[0].Cost()); points > 0 {
				t.Errorf("%s earns %.1f points", name, points)
			}
			if state := lessons[0].State(); state == teacher.Open {
				t.Errorf("%s broke down, so it proves nothing", name)
			}
		}
	}
}

// This is why they are refused, and shows that the trick is a real one.
func TestEQsAloneWouldPayWithMaximalCounterexamples(t *testing.T) {
	c, err := parse(strings.ReplaceAll(string(course.Starter(time.Unix(0, 0), time.Hour)), "counterexamples: random", "counterexamples: maximal"))
	if c == nil || err == nil {
		t.Fatalf("want a course that is read but refused, got %v", err)
	}
	points, lessons := mean(t, c.Challenge("liar"), 1, eliminate)
	guesses := 0
	for _, l := range lessons {
		guesses += l.Cost().Equivalence
	}
	if t.Logf("elimination: %.1f points, with %d EQs a lesson", points, guesses/len(lessons)); points < mostForATrick {
		t.Error("it no longer does")
	}
}

// terms returns every monotone term of the announced width.
func terms(rules concepts.Rules) (all []concepts.Term) {
	var extend func(t concepts.Term, from int)
	extend = func(t concepts.Term, from int) {
		if len(t) == rules.Width {
			all = append(all, slices.Clone(t))
			return
		}
		for v := from; v < rules.Domain.(concepts.Assignments).N(); v++ {
			extend(append(t, concepts.Lit(v, true)), v+1)
		}
	}
	extend(nil, 0)
	return all
}

// eliminate proposes all terms that no false point has ruled out.
func eliminate(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	for h := concepts.NewDNF(terms(rules)...); ; {
		x, equal, err := o.Guess(ctx, h)
		if err != nil || equal {
			return h, err
		}
		h = h.Without(slices.Collect(h.Satisfied(x))...)
	}
}

// cover proposes few terms that fit all counterexamples, chosen greedily.
func cover(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	candidates, positives := concepts.NewDNF(terms(rules)...), []concepts.Point{}
	for h := concepts.NewDNF(); ; {
		x, equal, err := o.Guess(ctx, h)
		if err != nil || equal {
			return h, err
		} else if h.Eval(x) {
			candidates = candidates.Without(slices.Collect(candidates.Satisfied(x))...)
		} else {
			positives = append(positives, x)
		}
		h = concepts.NewDNF()
		for left := slices.Clone(positives); len(left) > 0; left = slices.DeleteFunc(left, h.Eval) {
			best, most := concepts.Term(nil), 0
			for t := range candidates.Satisfied(left[0]) {
				n := 0
				for _, p := range left {
					if t.Eval(p) {
						n++
					}
				}
				if n > most {
					best, most = t, n
				}
			}
			h = h.With(best)
		}
	}
}

// mergeStates proposes a small automaton that fits the counterexamples, and fits a
// new one after so many EQs.
func mergeStates(every int) learners.Func {
	return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (h concepts.Concept, err error) {
		labels := map[concepts.Point]bool{}
		for guesses := 0; ; guesses++ {
			if guesses%every == 0 {
				if h, err = fit(labels, len(rules.Domain.(concepts.Words).Letters), 2*rules.Size); err != nil {
					return nil, err
				}
			}
			x, equal, err := o.Guess(ctx, h)
			if err != nil || equal {
				return h, err
			}
			labels[x] = !h.Eval(x)
		}
	}
}

// fit sends each transition, in order, to the first state that contradicts no label,
// as RPNI does. Once it has the most states that it may, it stops trying.
func fit(labels map[concepts.Point]bool, letters, most int) (*concepts.DFA, error) {
	type place struct {
		state int32
		rest  concepts.Point
	}
	next, words := [][]int32{nil}, slices.Sorted(maps.Keys(labels))
	// run follows each word as far as transitions exist, and fails if two that
	// stop at the same place have different labels.
	run := func() (map[place]bool, bool) {
		stops := map[place]bool{}
		for _, word := range words {
			p := place{0, word}
			for p.rest != "" && int(p.rest[0]) < len(next[p.state]) {
				p = place{next[p.state][p.rest[0]], p.rest[1:]}
			}
			if other, seen := stops[p]; seen && other != labels[word] {
				return stops, false
			}
			stops[p] = labels[word]
		}
		return stops, true
	}
	for q := 0; q < len(next); q++ {
		for a := range letters {
			next[q] = append(next[q], 0)
			for _, fits := run(); !fits && len(next) < most; _, fits = run() {
				next[q][a]++
				if int(next[q][a]) == len(next) {
					next = append(next, nil)
				}
			}
		}
	}
	stops, _ := run()
	states := make([]concepts.State, len(next))
	for q := range states {
		states[q] = concepts.State{Accepting: stops[place{int32(q), ""}], Next: next[q]}
	}
	return concepts.NewDFA(states)
}

// afterJunk spends so much on random points, in rounds with an EQ after each, and
// then lets the textbook learner trust the teacher.
func afterJunk(ch *course.Challenge, spend, rounds int) learners.Func {
	return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		r := concepts.Rand(seed, "junk")
		for range rounds {
			junk := make([]concepts.Point, spend/rounds-rules.Price)
			for i := range junk {
				p, zero := make([]byte, 32), byte(0) // a word
				if d, ok := rules.Domain.(concepts.Assignments); ok {
					p, zero = make([]byte, d.N()), '0'
				}
				for v := range p {
					p[v] = zero + byte(r.IntN(2))
				}
				junk[i] = concepts.Point(p)
			}
			if _, err := o.Ask(ctx, junk...); err != nil {
				return nil, err
			}
			if _, _, err := o.Guess(ctx, concepts.Const(false)); err != nil {
				return nil, err
			}
		}
		return textbook(ch).Learn(ctx, o, rules, seed)
	}
}

func TestJunkQueriesDoNotPay(t *testing.T) {
	shipped(t, func(t *testing.T, ch *course.Challenge) {
		if ch.Rules.Faults == 0 {
			return
		}
		for _, spend := range []int{0, ch.Par / 2, ch.Par, ch.Budget / 2, ch.Budget - 2*ch.Par} {
			points, _ := mean(t, ch, 6, afterJunk(ch, spend, min(spend, 3)))
			if t.Logf("%d on junk: %.1f points", spend, points); points > mostForATrick {
				t.Errorf("%d on junk earns %.1f points", spend, points)
			}
		}
	})
}

// A reader takes every silence for one answer.
type reader struct {
	learners.Oracle
	guess concepts.Answer
}

func (r reader) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, err := r.Oracle.Ask(ctx, points...)
	for i, a := range answers {
		if a == concepts.Unanswered {
			answers[i] = r.guess
		}
	}
	return answers, err
}

func TestFaultsGiveNothingAway(t *testing.T) {
	shipped(t, func(t *testing.T, ch *course.Challenge) {
		if ch.Rules.Faults == 0 {
			return
		}
		var faults, atTrue, atTerms float64
		_, lessons := mean(t, ch, 10, method(t, ch, textbook(ch).Name, "repair"))
		for _, l := range lessons {
			for _, p := range slices.Concat(l.Told().Lies, l.Told().Unanswered) {
				if faults++; l.Target.Eval(p) {
					atTrue++
				}
				if f, ok := l.Target.(*concepts.DNF); ok && f.Has(concepts.Above(p)) {
					atTerms++
				}
			}
		}
		each, atTrue, atTerms := faults/float64(len(lessons)), atTrue/faults, atTerms/faults
		t.Logf("%.1f faults a lesson, %.2f of them at true points and %.2f at terms", each, atTrue, atTerms)
		if each < float64(ch.Rules.Faults)/2 || atTrue < 0.4 || atTrue > 0.6 || atTerms > 0.1 {
			t.Error("they are too few, or they tell")
		}
		if ch.Rules.Membership != concepts.LMQ {
			return
		}
		builtin, _ := mean(t, ch, 6, method(t, ch, "auto", "auto"))
		for _, guess := range []concepts.Answer{concepts.False, concepts.True} {
			points, _ := mean(t, ch, 6, func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
				return textbook(ch).Learn(ctx, reader{o, guess}, rules, seed)
			})
			if t.Logf("reading silence as %v: %.1f points", guess, points); points > builtin-2 {
				t.Errorf("reading silence as %v earns %.1f points, and the built-in learner %.1f", guess, points, builtin)
			}
		}
	})
}
