package concepts

import (
	"iter"
	"slices"
)

// pageSize is the number of items that a revision copies to change one. It copies
// a pointer for each page too, and the two balance at 16,000 items or more.
const pageSize = 128

// A paged list shares most of its memory with the lists that it was revised from.
// So making a revision, and finding its changes again, cost far less than its length.
type paged[T comparable] struct {
	pages []*[pageSize]T
	len   int
}

func (p *paged[T]) at(i int) T { return p.pages[uint(i)/pageSize][uint(i)%pageSize] }

func (p *paged[T]) all(yield func(int, T) bool) {
	for i := 0; i < p.len && yield(i, p.at(i)); {
		i++
	}
}

// differences yields the places that old lacks, or at which it has another item.
func (p *paged[T]) differences(old *paged[T]) iter.Seq[int] {
	return func(yield func(int) bool) {
		for n, page := range p.pages {
			if n < len(old.pages) && page == old.pages[n] {
				continue
			}
			for i := n * pageSize; i < min((n+1)*pageSize, p.len); i++ {
				if (i >= old.len || p.at(i) != old.at(i)) && !yield(i) {
					return
				}
			}
		}
	}
}

// revise makes p a list of its own, and returns the only way to change that. The
// function replaces an item or, at the list's length, adds one.
func (p *paged[T]) revise() (set func(i int, item T)) {
	shared := p.pages
	p.pages = slices.Clone(shared)
	return func(i int, item T) {
		switch n := i / pageSize; {
		case n == len(p.pages):
			p.pages = append(p.pages, new([pageSize]T))
		case n < len(shared) && p.pages[n] == shared[n]:
			p.pages[n] = new(*shared[n])
		}
		p.pages[i/pageSize][i%pageSize], p.len = item, max(p.len, i+1)
	}
}
