package concepts

import "strings"

// A TraceTree holds answers at words, with one node for each prefix. The zero
// TraceTree is empty.
//
// Reading or adding a word costs its length, less what it shares with the word
// before. So all the prefixes of a word, in order, cost no more than the word.
type TraceTree struct {
	nodes []traceNode // node 0 is the empty word
	word  Point       // the prefix of the latest word that is in the tree
	path  []int32     // the node of each of its prefixes

	answers []Answer // each once; answer 0 is ""
	numbers map[Answer]int32
}

// NewTraceTree returns a tree with all that is known of a machine over the domain
// before it is run. If the domain has no outputs, it returns nil.
func NewTraceTree(d Domain) *TraceTree {
	if !HasOutputs(d) {
		return nil
	}
	t := new(TraceTree)
	if d.(Words).Kind == Mealy {
		t.Add("", Trace{Blank})
	}
	return t
}

// A traceNode has its children in a list, which 0 ends. Most have one or none. It
// holds no pointer, so that the collector passes over the millions that there may be.
type traceNode struct {
	answer, child, sibling int32
	letter                 byte
}

func (t *TraceTree) number(a Answer) int32 {
	n, ok := t.numbers[a]
	if !ok {
		n = int32(len(t.answers))
		t.numbers[a], t.answers = n, append(t.answers, a)
	}
	return n
}

// follow moves the path to the longest prefix of w that is in the tree.
func (t *TraceTree) follow(w Point) {
	if t.nodes == nil {
		t.nodes, t.path = make([]traceNode, 1), make([]int32, 1)
		t.answers, t.numbers = []Answer{""}, map[Answer]int32{"": 0}
	}
	n := min(len(w), len(t.word))
	if w[:n] != t.word[:n] {
		for n = 0; w[n] == t.word[n]; {
			n++
		}
	}
	t.path = t.path[:n+1]
	for ; n < len(w); n++ {
		child := t.nodes[t.path[n]].child
		for child != 0 && t.nodes[child].letter != w[n] {
			child = t.nodes[child].sibling
		}
		if child == 0 {
			break
		}
		t.path = append(t.path, child)
	}
	t.word = w[:n]
}

// Answer returns the answer at w, or "" if there is none.
func (t *TraceTree) Answer(w Point) Answer {
	t.follow(w)
	if len(t.word) < len(w) {
		return ""
	}
	return t.answers[t.nodes[t.path[len(w)]].answer]
}

// Answers returns the answer at each of the words.
func (t *TraceTree) Answers(words []Point) []Answer {
	answers := make([]Answer, len(words))
	for i, w := range words {
		answers[i] = t.Answer(w)
	}
	return answers
}

// Missing returns, in order, the fewest words to run so that each of the given
// ones has an answer: those that have none, and are no prefix of another.
func (t *TraceTree) Missing(words []Point) []Point {
	var unknown []Point
	for i, w := range words {
		extended := i+1 < len(words) && len(words[i+1]) > len(w) && strings.HasPrefix(string(words[i+1]), string(w))
		if !extended && t.Answer(w) == "" {
			unknown = append(unknown, w)
		}
	}
	if len(unknown) <= 1 {
		return unknown
	}
	var batch TraceTree
	ends := make([]int32, len(unknown))
	for i, w := range unknown {
		ends[i] = batch.grow(w)[len(w)]
	}
	leaves := unknown[:0]
	for i, w := range unknown {
		if end := &batch.nodes[ends[i]]; end.child == 0 && end.answer == 0 {
			end.answer = 1 // so that a repeat is passed over
			leaves = append(leaves, w)
		}
	}
	return leaves
}

// Trace returns the answers at the prefixes of w, with "" where there is none.
func (t *TraceTree) Trace(w Point) Trace {
	t.follow(w)
	trace := make(Trace, len(w)+1)
	for i, node := range t.path {
		trace[i] = t.answers[t.nodes[node].answer]
	}
	return trace
}

// Add sets the answers at those prefixes of w that have none.
func (t *TraceTree) Add(w Point, trace Trace) {
	for i, node := range t.grow(w) {
		if t.nodes[node].answer == 0 {
			t.nodes[node].answer = t.number(trace[i])
		}
	}
}

// Overrule sets the answers at all the prefixes of w.
func (t *TraceTree) Overrule(w Point, trace Trace) {
	for i, node := range t.grow(w) {
		t.nodes[node].answer = t.number(trace[i])
	}
}

// grow returns the nodes of the prefixes of w, and makes those that are missing.
func (t *TraceTree) grow(w Point) []int32 {
	t.follow(w)
	for n := len(t.word); n < len(w); n++ {
		parent, node := t.path[n], int32(len(t.nodes))
		t.nodes = append(t.nodes, traceNode{sibling: t.nodes[parent].child, letter: w[n]})
		t.nodes[parent].child = node
		t.path = append(t.path, node)
	}
	t.word = w
	return t.path
}
