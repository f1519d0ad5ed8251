package play

import (
	"context"
	"fmt"
	"iter"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/concepts/show"
)

// MinimalTerms are those of a monotone result. They may be too many to list.
type MinimalTerms struct {
	// BySize says how many have 0, 1, 2… variables, up to the longest.
	BySize        []*big.Int
	ShortestFirst iter.Seq[concepts.Term]
}

// minimalTerms returns those of c, or nil if c is not plainly monotone.
func minimalTerms(ctx context.Context, c concepts.Concept) *MinimalTerms {
	switch c := c.(type) {
	case *concepts.DNF:
		if !concepts.Monotone(c) {
			return nil
		}
		terms := formula.ShortestFirst(c)
		m := &MinimalTerms{ShortestFirst: slices.Values(terms)}
		for _, t := range terms {
			for len(m.BySize) <= len(t) {
				m.BySize = append(m.BySize, new(big.Int))
			}
			m.BySize[len(t)].Add(m.BySize[len(t)], big.NewInt(1))
		}
		return m
	case *concepts.Diagram:
		if terms, err := dd.MinimalTerms(ctx, c); err == nil {
			return &MinimalTerms{terms.BySize(), terms.ShortestFirst()}
		}
		return nil
	default:
		return nil
	}
}

// termsAmong returns the minimal terms of c, which is monotone, whose least points
// are among the given ones.
func termsAmong(c concepts.Concept, points []concepts.Point) *concepts.DNF {
	f := concepts.NewDNF()
	for _, p := range points {
		if c.Eval(p) && !slices.ContainsFunc(p.Ones(), func(v int) bool { return c.Eval(p.Flip(v)) }) {
			f = f.With(concepts.Above(p))
		}
	}
	return f
}

// Count returns their number.
func (m *MinimalTerms) Count() *big.Int { return sum(m.BySize) }

func sum(counts []*big.Int) *big.Int {
	total := new(big.Int)
	for _, count := range counts {
		total.Add(total, count)
	}
	return total
}

// UpTo returns those with at most so many variables, unless they are past [plain.MaxSize].
func (m *MinimalTerms) UpTo(size int) (*concepts.DNF, error) {
	counts, literals := m.BySize[:min(size, len(m.BySize)-1)+1], new(big.Int)
	for k, count := range counts {
		literals.Add(literals, new(big.Int).Mul(count, big.NewInt(int64(k+1))))
	}
	if literals.Cmp(big.NewInt(plain.MaxSize)) > 0 {
		return nil, fmt.Errorf("%s terms of at most %s are too many to list", show.Number(sum(counts)), show.Count(size, "variable"))
	}
	return concepts.NewDNF(m.first(int(sum(counts).Int64()))...), nil
}

func (m *MinimalTerms) first(n int) []concepts.Term {
	var terms []concepts.Term
	for t := range m.ShortestFirst {
		if len(terms) == n {
			break
		}
		terms = append(terms, t)
	}
	return terms
}

// fields lists the smallest terms. If there are more, it says how many there are of
// each size, and then rest.
func (m *MinimalTerms) fields(d concepts.Assignments, rest string) []Field {
	count, smallest := m.Count(), m.first(shownLines)
	result := Field{Label: "result", Text: show.Count(len(smallest), "minimal term") + " (cut sets)"}
	texts := []string{}
	for _, t := range smallest {
		texts = append(texts, formula.Term(d, t))
		result.Lines = append(result.Lines, show.Shorten(formula.Term(d, t), shownWidth))
	}
	bySize, parts := map[string]*big.Int{}, []string(nil)
	for size, n := range m.BySize {
		if n.Sign() > 0 {
			bySize[strconv.Itoa(size)] = n
			parts = append(parts, fmt.Sprintf("%s of %d", show.Number(n), size))
		}
	}
	result.JSON = map[string]any{"minimal_terms": count, "terms_by_size": bySize, "smallest_terms": texts}
	more := new(big.Int).Sub(count, big.NewInt(int64(len(smallest))))
	if more.Sign() == 0 {
		return []Field{result}
	}
	result.Text = show.Number(count) + " minimal terms (cut sets)"
	result.Lines = append(result.Lines, "and "+show.Number(more)+" more; "+rest)
	sizes := Field{Label: "sizes", Text: "how many terms there are of each number of variables"}
	for line := range slices.Chunk(parts, sizesInLine) {
		sizes.Lines = append(sizes.Lines, strings.Join(line, "; "))
	}
	return []Field{result, sizes}
}

// sizesInLine counts of up to twelve digits fill a line.
const sizesInLine = 4
