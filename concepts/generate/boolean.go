package generate

import (
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
)

func monotoneDNF(s *spec.Spec) Generator {
	return termSet{n: 64, count: 16, width: 5}.parse(s, "terms", concepts.ClassMonotone)
}

func generalDNF(s *spec.Spec) Generator {
	return termSet{n: 16, count: 4, width: 3, signed: true}.parse(s, "terms", concepts.ClassDNF)
}

func cnf(s *spec.Spec) Generator {
	g := termSet{n: 16, count: 8, width: 3, signed: true}.parse(s, "clauses", concepts.ClassCNF)
	excluded := g.Draw
	g.Draw = func(r *rand.Rand) concepts.Concept { return concepts.Excluding(excluded(r).(*concepts.DNF)) }
	return g
}

// A termSet is the uniform distribution on sets of count terms, each of width
// literals on n variables.
type termSet struct {
	n, count, width int
	signed          bool // literals may be negative
}

// parse overrides the defaults in t. Those that are left give way to a small n.
func (t termSet) parse(s *spec.Spec, noun string, class concepts.Class) Generator {
	t.n = s.Int("n", t.n, 1, concepts.MaxVariables)
	narrowest, widest := s.Range("width", min(t.width, (t.n+1)/2), 1, t.n)
	most := 0
	for t.width = narrowest; t.width <= widest; t.width++ {
		most = max(most, min(t.most(), MaxSize/widest))
	}
	t.width = widest
	t.count = s.Int(noun, min(t.count, most), 1, most)
	g := Generator{concepts.Variables(t.n), class, t.count, t.width, t.draw}
	if narrowest < widest {
		g.Draw = func(r *rand.Rand) concepts.Concept { return t.drawFrom(r, narrowest) }
	}
	return g
}

// most returns how many distinct terms there are, or as many as fit in MaxSize.
func (t termSet) most() int {
	terms := 1
	for i := 0; i < min(t.width, t.n-t.width) && terms < MaxSize; i++ {
		terms = terms * (t.n - i) / (i + 1)
	}
	if t.signed {
		terms <<= min(t.width, 20)
	}
	return min(terms, MaxSize/t.width)
}

func (t termSet) draw(r *rand.Rand) concepts.Concept {
	var terms []concepts.Term
	drawn := map[string]bool{}
	for variables := r.Perm(t.n); len(terms) < t.count; {
		term := t.term(r, variables, t.width)
		if key := term.String(); !drawn[key] {
			terms, drawn[key] = append(terms, term), true
		}
	}
	return concepts.NewDNF(terms...)
}

// drawFrom draws terms whose widths are uniform from narrowest to t.width, and
// keeps each that neither contains an earlier one nor is contained in it. Short
// terms can leave no room for others, so it may end with fewer than t.count.
func (t termSet) drawFrom(r *rand.Rand, narrowest int) concepts.Concept {
	const mostMisses = 1000 // in a row, which shows that hardly a term is left
	f, variables := concepts.NewDNF(), r.Perm(t.n)
	for misses := 0; f.Len() < t.count && misses < mostMisses; {
		term := t.term(r, variables, narrowest+r.IntN(t.width-narrowest+1))
		if !f.Covers(term) && len(f.Implying(term)) == 0 {
			f, misses = f.With(term), 0
		} else {
			misses++
		}
	}
	return f
}

func (t termSet) term(r *rand.Rand, variables []int, width int) concepts.Term {
	term := make(concepts.Term, width)
	for i := range term {
		term[i] = concepts.Lit(pick(r, variables, i), !t.signed || coin(r))
	}
	slices.Sort(term)
	return term
}

// pick moves a random one of variables[i:] to place i, and returns it.
func pick(r *rand.Rand, variables []int, i int) int {
	j := i + r.IntN(len(variables)-i)
	variables[i], variables[j] = variables[j], variables[i]
	return variables[i]
}

// capacity returns the most leaves that a tree on n variables may have.
func capacity(n int) int { return min(1<<min(n, 30), MaxSize) }

func tree(s *spec.Spec) Generator {
	n := s.Int("n", 16, 1, concepts.MaxVariables)
	leaves := s.Int("leaves", min(16, capacity(n)), 1, capacity(n))
	draw := func(r *rand.Rand) concepts.Concept { return grow(r, r.Perm(n), leaves, coin(r)) }
	return Generator{concepts.Variables(n), concepts.ClassTree, leaves, 0, draw}
}

// grow shares the leaves at random between two subtrees on the other variables.
// A lone leaf gets the label, and sibling leaves differ.
func grow(r *rand.Rand, variables []int, leaves int, label bool) concepts.Concept {
	if leaves == 1 {
		return concepts.Const(label)
	}
	v, rest := pick(r, variables, 0), variables[1:]
	fewest := max(1, leaves-capacity(len(rest)))
	left, label := fewest+r.IntN(leaves-2*fewest+1), coin(r)
	return concepts.NewBranch(v, grow(r, rest, left, label), grow(r, rest, leaves-left, !label))
}

func parity(s *spec.Spec) Generator {
	n := s.Int("n", 64, 1, concepts.MaxVariables)
	draw := func(r *rand.Rand) concepts.Concept {
		return concepts.Parity(n, coin(r), func(int) bool { return coin(r) })
	}
	return Generator{Domain: concepts.Variables(n), Class: concepts.ClassParity, Draw: draw}
}
