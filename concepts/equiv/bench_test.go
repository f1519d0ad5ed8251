package equiv_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/equiv"
)

func perQuery(b *testing.B, queries int) {
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*queries), "µs/EQ")
}

// BenchmarkGrowingDNF learns a threshold circuit term by term. The time for an
// EQ and the memory for a term should stay level as the terms grow tenfold.
func BenchmarkGrowingDNF(b *testing.B) {
	for _, n := range []int{20, 34} {
		b.Run(fmt.Sprint("variables=", n), func(b *testing.B) {
			var checker *equiv.Checker
			var h *concepts.DNF
			for b.Loop() {
				checker = equiv.New(concepts.Variables(n), atLeast(4, n))
				h = learn(b, checker)
			}
			perQuery(b, h.Len()+1)
			with := heap()
			runtime.KeepAlive(checker)
			b.ReportMetric(float64(with-heap())/float64(h.Len()), "kept-B/term")
			b.ReportMetric(float64(h.Len()), "terms")
		})
	}
}

func heap() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

// BenchmarkOneLeafChanges spoils one leaf of a tree that is otherwise right. The
// time should follow the depth of the tree, not its cells.
func BenchmarkOneLeafChanges(b *testing.B) {
	for _, depth := range []int{10, 14} {
		b.Run(fmt.Sprint("cells=", 1<<depth), func(b *testing.B) {
			d := draw(64, 0)
			target := d.DNF(16, 5, true)
			var tree concepts.Concept = target
			for v := range depth {
				tree = concepts.NewBranch(v, tree, tree)
			}
			checker := equiv.New(d.Domain, target)
			find(b, checker, tree, equiv.Search{})
			for b.Loop() {
				edit := concepts.Edit{Path: make([]int, depth), Replace: concepts.Const(false)}
				for i := range edit.Path {
					edit.Path[i] = d.IntN(2)
				}
				h, err := concepts.Amend(tree, edit)
				if err != nil {
					b.Fatal(err)
				}
				find(b, checker, h, equiv.Search{Rand: d.Rand})
			}
			perQuery(b, 1)
		})
	}
}

// BenchmarkParity proves a parity of 1,000 variables equal to one that is summed
// in another order, alone and in each cell of a tree that isolates a point.
func BenchmarkParity(b *testing.B) {
	d := draw(1000, 0)
	target, same, p := parity(d.Perm(1000), xorGate), parity(d.Perm(1000), xorGate), d.Bits(1000)
	for i, h := range []concepts.Concept{same, isolate(same, p)} {
		b.Run([]string{"alone", "cells=1001"}[i], func(b *testing.B) {
			for b.Loop() {
				if _, found := find(b, equiv.New(d.Domain, target), h, equiv.Search{Ignore: []concepts.Point{p}}); found {
					b.Fatal("found a difference")
				}
			}
			perQuery(b, 1)
		})
	}
}

// BenchmarkAutomaton redirects one transition of an automaton over 10 letters.
func BenchmarkAutomaton(b *testing.B) {
	domain := concepts.Words{Letters: []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}}
	for _, states := range []int{1000, 10000} {
		b.Run(fmt.Sprint("states=", states), func(b *testing.B) {
			d := concepttest.New(domain, 0)
			target := d.DFA(states)
			checker := equiv.New(domain, target)
			for b.Loop() {
				find(b, checker, d.Revise(target), equiv.Search{Rand: d.Rand})
			}
			perQuery(b, 1)
		})
	}
}

// BenchmarkOverrun reports how long a hopeless query runs on after its deadline.
func BenchmarkOverrun(b *testing.B) {
	domain, hard := pigeons(16)
	var late time.Duration
	for b.Loop() {
		deadline := time.Now().Add(200 * time.Millisecond)
		ctx, cancel := context.WithDeadline(b.Context(), deadline)
		_, err := equiv.Equal(ctx, domain, hard, concepts.Const(false))
		late += time.Since(deadline)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			b.Fatalf("got %v, want the deadline", err)
		}
	}
	b.ReportMetric(late.Seconds()*1000/float64(b.N), "late-ms/op")
}

// BenchmarkOneNodeChanges proves a threshold function again and again, each time with
// one edge moved to a copy of its target. The time should follow the variables, not the nodes.
func BenchmarkOneNodeChanges(b *testing.B) {
	for _, n := range []int{64, 256} {
		domain := concepts.Variables(n)
		var builder concepts.Builder
		target := builder.Circuit(builder.AtLeast(n/2, builder.Literals(concepts.Above(domain.Fill(true)))...))
		order := domain.Fill(true).Ones()
		slices.Reverse(order) // each gate of the counter is then one step
		first := diagram(target, order)
		b.Run(fmt.Sprint("nodes=", first.Len()), func(b *testing.B) {
			h, checker, random := first, equiv.New(domain, first), stream(n)
			if _, found, err := checker.Find(b.Context(), h, equiv.Search{}); found || err != nil { // the whole proof
				b.Fatal(found, err)
			}
			for b.Loop() {
				id := concepts.FirstDecision + random.Int32N(first.Len()-concepts.FirstDecision)
				node := h.Node(id)
				changes := map[int32]concepts.Decision{}
				if node.Next[1] >= concepts.FirstDecision {
					changes[h.Len()], node.Next[1] = h.Node(node.Next[1]), h.Len()
					changes[id] = node
				}
				h, _ = h.With(changes, h.Root())
				if _, found, err := checker.Find(b.Context(), h, equiv.Search{}); found || err != nil {
					b.Fatal(found, err)
				}
			}
			perQuery(b, 1)
		})
	}
}
