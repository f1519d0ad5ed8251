package automata

import (
	"context"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// An output is an answer by its number, which is quicker to compare than its text.
type output int32

// What a word may have in place of a real output. The real ones are numbered on from here.
const (
	unasked output = iota
	silent
)

// A node is a word in the observation tree. A nil node is a word that is not in it.
type node struct {
	children []*node // in the order of their letters
	output   output
	letter   byte // the word's last
	certain  bool // the output came with a counterexample, and so is no lie
}

// asked reports whether the teacher has replied at n, if only with silence.
func (n *node) asked() bool { return n != nil && n.output != unasked }

// known reports whether n has a real output.
func (n *node) known() bool { return n != nil && n.output > silent }

func (n *node) child(letter byte) *node {
	if n == nil {
		return nil
	}
	if int(letter) < len(n.children) && n.children[letter].letter == letter {
		return n.children[letter] // a state has every child, each at its letter's index
	}
	for _, c := range n.children {
		if c.letter == letter {
			return c
		}
	}
	return nil
}

// after returns the node of n's word followed by the suffix.
func (n *node) after(suffix word) *node {
	for i := 0; i < len(suffix) && n != nil; i++ {
		n = n.child(suffix[i])
	}
	return n
}

// grow returns the child for a letter, and makes it if it is missing.
func (n *node) grow(letter byte) *node {
	if c := n.child(letter); c != nil {
		return c
	}
	i, _ := slices.BinarySearchFunc(n.children, letter, func(c *node, letter byte) int { return int(c.letter) - int(letter) })
	n.children = slices.Insert(n.children, i, &node{letter: letter})
	return n.children[i]
}

// Observations are the observation tree of L#: all that the teacher has said, with
// a node for each prefix of a word asked. No word is sent twice.
type observations struct {
	oracle learners.Oracle
	domain concepts.Words
	root   *node

	// The zero values suit a learner that needs every answer, and a true one.
	maySilence, mayLie bool
	// tested says that counterexamples come from runs, so that even one of them may be overruled.
	tested bool
	// traces says to ask a word's prefixes with it.
	traces bool

	numbers map[concepts.Answer]output
	answers []concepts.Answer // by output
	counts  []int             // by output, the words that have it
	total   int               // words with a real output
	spent   int               // on membership queries
}

func newObservations(o learners.Oracle, rules concepts.Rules) *observations {
	return &observations{
		oracle:  o,
		domain:  rules.Domain.(concepts.Words),
		root:    new(node),
		numbers: map[concepts.Answer]output{"": unasked, concepts.Unanswered: silent},
		answers: []concepts.Answer{unasked: "", silent: concepts.Unanswered},
		counts:  []int{unasked: 0, silent: 0},
	}
}

func (o *observations) number(a concepts.Answer) output {
	number, old := o.numbers[a]
	if !old {
		number = output(len(o.answers))
		o.numbers[a], o.answers, o.counts = number, append(o.answers, a), append(o.counts, 0)
	}
	return number
}

// price returns what the teacher charges for a new word of the given length.
func (o *observations) price(length int) int {
	if o.domain.Kind == concepts.Acceptor {
		return 1
	}
	return 1 + length // a reset, and the symbols
}

// ask puts the words that are new to the teacher, in one batch.
func (o *observations) ask(ctx context.Context, words ...word) error {
	var fresh []word
	var nodes []*node
	add := func(n *node, w word) {
		if !n.asked() {
			n.output = silent // until the reply, so that the batch has no repeat
			fresh, nodes = append(fresh, w), append(nodes, n)
		}
	}
	for _, w := range words {
		n := o.root
		for i := range len(w) {
			if o.traces {
				add(n, w[:i])
			}
			n = n.grow(w[i])
		}
		if !n.asked() {
			o.spent += o.price(len(w))
		}
		add(n, w)
	}
	if len(fresh) == 0 {
		return ctx.Err()
	}
	answers, err := o.oracle.Ask(ctx, fresh...)
	if err != nil {
		return err
	}
	for i, a := range answers {
		if a != concepts.Unanswered {
			o.record(nodes[i], o.number(a))
		} else if !o.maySilence {
			return learners.ErrUnanswered
		}
	}
	return nil
}

func (o *observations) record(n *node, said output) {
	if !n.known() {
		o.counts[said]++
		o.total++
	}
	n.output = said
}

// certify records an output that came with a counterexample. It may overrule an
// answer, if that could be a lie.
func (o *observations) certify(n *node, truth output) error {
	revocable := o.mayLie && (!n.certain || o.tested)
	if n.known() && n.output != truth && !revocable {
		return learners.ErrStuck
	}
	o.record(n, truth)
	n.certain = true
	return nil
}
