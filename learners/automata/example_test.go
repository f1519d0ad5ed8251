package automata_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/equiv"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/automata"
)

// counters returns the automaton that counts each letter modulo its own number,
// and accepts when all counts are 0.
func counters(moduli ...int) *concepts.DFA {
	n := 1
	for _, m := range moduli {
		n *= m
	}
	states := make([]concepts.State, n)
	for q := range states {
		states[q].Accepting = q == 0
		unit := 1
		for _, m := range moduli {
			count := q / unit % m
			states[q].Next = append(states[q].Next, int32(q+((count+1)%m-count)*unit))
			unit *= m
		}
	}
	d, _ := concepts.NewDFA(states)
	return d
}

// An honest oracle gives shortest counterexamples, and counts its queries.
type honest struct {
	domain concepts.Words
	target concepts.Concept
	cost   concepts.Cost
}

func (o *honest) Ask(_ context.Context, words ...concepts.Point) (answers []concepts.Answer, _ error) {
	for _, w := range words {
		answers = append(answers, concepts.AnswerOf(o.target.Eval(w)))
	}
	o.cost.Membership += len(words)
	return answers, nil
}

func (o *honest) Guess(ctx context.Context, h concepts.Concept) (concepts.Point, bool, error) {
	o.cost.Equivalence++
	w, found, err := equiv.New(o.domain, o.target).Find(ctx, h, equiv.Search{Style: equiv.Minimal})
	return w, !found, err
}

func show(l learners.Learner, target *concepts.DFA) {
	o := &honest{domain: alphabet(target), target: target}
	h, err := l.Learn(context.Background(), o, concepts.Rules{Domain: o.domain, Price: 1}, 0)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s: %d states, %d MQ, %d EQ\n", l.Name, h.(*concepts.DFA).Len(), o.cost.Membership, o.cost.Equivalence)
}

func alphabet(d *concepts.DFA) concepts.Words {
	return concepts.Words{Letters: strings.Split("abcdefgh"[:d.Letters()], "")}
}

// The example of Angluin's paper: an even number of each of two letters.
func ExampleLStar() {
	show(automata.LStar, counters(2, 2))
	// Output: lstar: 4 states, 17 MQ, 3 EQ
}

func ExampleKV() {
	show(automata.KV, counters(2, 2))
	// Output: kv: 4 states, 12 MQ, 3 EQ
}

// The order of the letters means nothing to three counters, and Hunch notices.
func ExampleHunch() {
	show(automata.KV, counters(3, 4, 5))
	show(automata.Hunch, counters(3, 4, 5))
	// Output:
	// kv: 60 states, 3787 MQ, 56 EQ
	// hunch: 60 states, 1733 MQ, 132 EQ
}
