package dd

import (
	"iter"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// Terms is a set of terms that can be counted, and listed by size, however many
// they are. It is immutable.
type Terms struct {
	nodes []termNode // each after its successors; the first two are the terminals
	root  int
}

// A termNode has the terms of without, and those of with plus a literal.
type termNode struct {
	literal       concepts.Literal
	without, with int
	sizes         *big.Int // bit k says that one of them has k literals
}

// terms takes f out of the table.
func (t *families) terms(f Ref, order []int) (*Terms, error) {
	if t.err != nil {
		return nil, t.err
	}
	s := &Terms{nodes: []termNode{{sizes: big.NewInt(0)}, {sizes: big.NewInt(1)}}}
	places := map[Ref]int{noTerm: 0, emptyTerm: 1}
	var place func(f Ref) int
	place = func(f Ref) int {
		if _, ok := places[f]; !ok {
			n := t.nodes[f.Gate()]
			without, with := place(n.low), place(n.high)
			sizes := new(big.Int).Lsh(s.nodes[with].sizes, 1)
			sizes.Or(sizes, s.nodes[without].sizes)
			places[f] = len(s.nodes)
			s.nodes = append(s.nodes, termNode{concepts.Lit(order[n.level/2], n.level%2 == 0), without, with, sizes})
		}
		return places[f]
	}
	s.root = place(f)
	return s, nil
}

// BySize returns how many terms have 0, 1, 2… literals, up to the longest.
func (s *Terms) BySize() []*big.Int {
	counts := make([]*big.Int, s.nodes[s.root].sizes.BitLen())
	// By node, the terms of this size and those that are one shorter.
	now, shorter := make([]big.Int, len(s.nodes)), make([]big.Int, len(s.nodes))
	for size := range counts {
		now, shorter = shorter, now
		now[1].SetUint64(uint64(s.nodes[1].sizes.Bit(size)))
		for i := 2; i < len(s.nodes); i++ {
			now[i].Add(&now[s.nodes[i].without], &shorter[s.nodes[i].with])
		}
		counts[size] = new(big.Int).Set(&now[s.root])
	}
	return counts
}

// Within reports whether the terms and their literals are together at most limit.
func (s *Terms) Within(limit int) bool {
	// No node has more than the root, so the first to pass the limit decides.
	terms, literals := make([]int, len(s.nodes)), make([]int, len(s.nodes))
	terms[1] = 1
	for i := 2; i < len(s.nodes); i++ {
		n := s.nodes[i]
		terms[i], literals[i] = terms[n.without]+terms[n.with], literals[n.without]+literals[n.with]+terms[n.with]
		if terms[i]+literals[i] > limit {
			return false
		}
	}
	return true
}

// Sample returns k terms, each drawn uniformly, and about how many there are in all.
func (s *Terms) Sample(k int, random *rand.Rand) (sample []concepts.Term, count float64) {
	counts := make([]float64, len(s.nodes))
	counts[1] = 1
	for i := 2; i < len(s.nodes); i++ {
		counts[i] = min(counts[s.nodes[i].without]+counts[s.nodes[i].with], math.MaxFloat64)
	}
	for s.root != 0 && len(sample) < k {
		var t concepts.Term
		for i := s.root; i > 1; {
			if n := s.nodes[i]; random.Float64()*counts[i] < counts[n.without] {
				i = n.without
			} else {
				t, i = append(t, n.literal), n.with
			}
		}
		slices.Sort(t)
		sample = append(sample, t)
	}
	return sample, counts[s.root]
}

// All yields the terms, in an order that is fixed by that of the variables.
func (s *Terms) All() iter.Seq[concepts.Term] {
	return func(yield func(concepts.Term) bool) {
		s.list(s.root, nil, func(node, _ int) bool { return node != 0 }, yield)
	}
}

// ShortestFirst yields the terms by size. The work follows what is taken.
func (s *Terms) ShortestFirst() iter.Seq[concepts.Term] {
	return func(yield func(concepts.Term) bool) {
		for size := range s.nodes[s.root].sizes.BitLen() {
			completes := func(node, have int) bool { return have <= size && s.nodes[node].sizes.Bit(size-have) == 1 }
			if !s.list(s.root, nil, completes, yield) {
				return
			}
		}
	}
}

// list yields the terms of a node, each with the literals of path, and reports
// whether it got through. It enters only nodes that are wanted after so many literals.
func (s *Terms) list(node int, path concepts.Term, wanted func(node, literals int) bool, yield func(concepts.Term) bool) bool {
	switch n := &s.nodes[node]; {
	case !wanted(node, len(path)):
		return true
	case node == 1:
		t := slices.Clone(path)
		slices.Sort(t)
		return yield(t)
	default:
		return s.list(n.without, path, wanted, yield) && s.list(n.with, append(path, n.literal), wanted, yield)
	}
}
