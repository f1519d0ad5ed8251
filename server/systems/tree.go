package systems

import (
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/teacher"
)

// A tree has a node for each prefix of a word that has been run.
type tree struct {
	root node
	// runs counts those of the record that are in the tree, and steps their outputs.
	runs, steps int
	// repeats counts the votes at nodes that already had one, and dissent those of
	// all votes that are not for their node's leader.
	repeats, dissent int
	// conflicts counts the runs that went against a leader, and latest is the last of them.
	conflicts int
	latest    conflict
	// afresh has the words that were run right after a [Restart].
	afresh []concepts.Point
}

// A conflict is a run that went against the tree.
type conflict struct {
	word   concepts.Point // up to the first step that did
	before concepts.Point // the word that was run before it
}

// A node holds the votes on the output of a word's last step.
type node struct {
	children []*node
	letter   byte
	tallies  []tally // the leader first
	votes    int
	fair     int // of the votes
	silences int // runs that gave no answer here
	// streak has the output of the latest vote, and how many in a row were for it.
	streak tally
	// established is the first output that had a streak of [longStreak] votes.
	established concepts.Answer
}

// A tally counts the votes for one output.
type tally struct {
	output concepts.Answer
	votes  int
	fair   int
}

// child returns nil if the letter has not been run after n.
func (n *node) child(letter byte) *node {
	for _, c := range n.children {
		if c.letter == letter {
			return c
		}
	}
	return nil
}

// attempts is how many runs with no answer outweigh one that had an answer. If
// each fails with probability 0.2, a step is given up once in 600 times.
const attempts = 4

// givenUp reports whether runs are too unlikely to give an answer here to go on with them.
func (n *node) givenUp() bool { return n.silences >= attempts*(n.votes+1) }

// output returns the leader, if the node has one to speak of.
func (n *node) output() concepts.Answer {
	if n.votes == 0 || n.givenUp() {
		return concepts.Unanswered
	}
	return n.tallies[0].output
}

// dissent counts the votes that are not for the leader.
func (n *node) dissent() int {
	if n.votes == 0 {
		return 0
	}
	return n.votes - n.tallies[0].votes
}

// lead returns by how many votes the leader is ahead of the next.
func (n *node) lead() int {
	if len(n.tallies) < 2 {
		return n.votes
	}
	return n.tallies[0].votes - n.tallies[1].votes
}

// A vote is fair if its run went against no earlier step. Any other run may have been in
// the wrong state, as after a lost input, and on a long word most may be. So other votes
// only stand in until a node has enoughFair, the fewest that can outvote an accident.
// Without them, a long word would wait for ever for runs with no late reply.
const enoughFair = 3

func (n *node) vote(output concepts.Answer, fair bool) {
	if !fair && n.fair >= enoughFair {
		return
	}
	i := slices.IndexFunc(n.tallies, func(t tally) bool { return t.output == output })
	if i < 0 {
		i, n.tallies = len(n.tallies), append(n.tallies, tally{output: output})
	}
	n.votes++
	n.tallies[i].votes++
	if fair {
		n.fair++
		n.tallies[i].fair++
	}
	if n.fair == enoughFair {
		n.votes, n.tallies = n.fair, slices.DeleteFunc(n.tallies, func(t tally) bool { return t.fair == 0 })
		for i, t := range n.tallies {
			n.tallies[i].votes = t.fair
		}
	}
	slices.SortStableFunc(n.tallies, func(a, b tally) int { return b.votes - a.votes })
	if n.streak.output != output {
		n.streak = tally{output: output}
	}
	n.streak.votes++
	if n.established == "" && n.streak.votes == longStreak {
		n.established = output
	}
}

// catchUp takes in the runs that the record has gained.
func (t *tree) catchUp(record []teacher.Run) {
	for ; t.runs < len(record); t.runs++ {
		r := record[t.runs]
		if t.runs > 0 && record[t.runs-1].Point == Restart {
			t.afresh = append(t.afresh, r.Point)
		}
		if against := t.add(r); against != "" {
			t.conflicts++
			t.latest = conflict{word: against, before: record[t.runs-1].Point}
		}
	}
}

// add counts the votes of a run. It returns the word up to the first that goes
// against a leader, or "".
func (t *tree) add(r teacher.Run) (against concepts.Point) {
	n := &t.root
	for i, output := range r.Outputs {
		next := n.child(r.Point[i])
		if next == nil {
			next = &node{letter: r.Point[i]}
			n.children = append(n.children, next)
		}
		n = next
		t.steps++
		if output == concepts.Unanswered {
			n.silences++
			continue
		}
		fair := against == ""
		if n.votes > 0 {
			t.repeats++
			if fair && output != n.tallies[0].output {
				against = r.Point[:i+1]
			}
		}
		t.dissent -= n.dissent()
		n.vote(output, fair)
		t.dissent += n.dissent()
	}
	return against
}

// noise estimates the chance that a step of a run has the wrong output.
func (t *tree) noise() float64 { return float64(t.dissent) / float64(max(1, t.repeats)) }

// path returns the node of each step of w, as far as it has been run. The node at
// which runs break off stands for all later steps too.
func (t *tree) path(w concepts.Point) []*node {
	path := make([]*node, 0, len(w))
	for n := &t.root; len(path) < len(w); path = append(path, n) {
		if !BreaksOff(n.output()) {
			n = n.child(w[len(path)])
		}
		if n == nil {
			break
		}
	}
	return path
}

// trace returns the outputs along a word that has been run.
func (t *tree) trace(w concepts.Point) concepts.Trace {
	trace := concepts.Trace{concepts.Blank}
	for _, n := range t.path(w) {
		trace = append(trace, n.output())
	}
	return trace
}

// follow visits each node with its word and the state from which m takes its last
// letter. It goes below those for which visit returns true. The word is only lent.
func (t *tree) follow(m *concepts.Machine, visit func(n *node, word []byte, from int) bool) {
	var below func(n *node, word []byte, q int)
	below = func(n *node, word []byte, q int) {
		for _, c := range n.children {
			longer := append(word, c.letter)
			if visit(c, longer, q) && !BreaksOff(c.output()) {
				next, _ := m.Step(q, int(c.letter))
				below(c, longer, next)
			}
		}
	}
	below(&t.root, make([]byte, 0, 1024), 0)
}

// contradicts reports whether the node's leader is another output than the given one.
func (n *node) contradicts(expected concepts.Answer) bool {
	output := n.output()
	return output != expected && output != concepts.Unanswered
}

// shortest returns a shortest word whose node is wanted, given the output of m there.
func (t *tree) shortest(m *concepts.Machine, wanted func(n *node, expected concepts.Answer) bool) (shortest concepts.Point) {
	t.follow(m, func(n *node, word []byte, from int) bool {
		if shortest != "" && len(word) >= len(shortest) {
			return false
		}
		if _, expected := m.Step(from, int(n.letter)); wanted(n, expected) {
			shortest = concepts.Point(word)
		}
		return true
	})
	return shortest
}

// noiseAt is [tree.noise] for the nodes that one transition of m explains.
func (t *tree) noiseAt(m *concepts.Machine, state int, letter byte) float64 {
	votes, dissent := 0, 0
	t.follow(m, func(n *node, _ []byte, from int) bool {
		_, expected := m.Step(from, int(n.letter))
		if from == state && n.letter == letter && n.output() == expected {
			votes, dissent = votes+n.votes, dissent+n.dissent()
		}
		return !n.contradicts(expected)
	})
	return float64(dissent) / float64(max(1, votes))
}
