// Package storetest has the suite that every [store.Store] must pass, and starts
// PostgreSQL servers for tests.
package storetest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fallible/fallible/server/store"
)

// Run tests a kind of store. Each call of open returns an empty one, which the
// suite closes.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for _, c := range []struct {
		name string
		test func(subject)
	}{
		{"records come back in order", order},
		{"a position is taken once, and without a gap", conflicts},
		{"a commit is all or nothing", atomicity},
		{"names and records are opaque", opacity},
		{"long logs come in pages", pages},
		{"logs are listed by prefix", listing},
		{"the last records are found", last},
		{"logs are deleted whole", deletion},
		{"racing writers cannot fork a log", race},
		{"a conflict spoils no other commit", crowd},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := subject{t, open(t)}
			c.test(s)
			s.must(s.store.Check(t.Context()))
			s.must(s.store.Close())
		})
	}
}

type subject struct {
	*testing.T
	store store.Store
}

func at(log string, position int, record string) store.Append {
	return store.Append{Log: log, At: position, Record: []byte(record)}
}

func (s subject) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s subject) commit(appends ...store.Append) {
	s.Helper()
	s.must(s.store.Commit(s.Context(), appends...))
}

func (s subject) conflict(log string, appends ...store.Append) {
	s.Helper()
	err := s.store.Commit(s.Context(), appends...)
	if c, ok := errors.AsType[*store.ConflictError](err); !ok || c.Log != log {
		s.Fatalf("Commit(%v) = %#v, want a conflict on %q", appends, err, log)
	}
}

func (s subject) read(log string, from int) (records []string) {
	s.Helper()
	s.must(store.Scan(s.Context(), s.store, log, from, func(r []byte) error {
		records = append(records, string(r))
		return nil
	}))
	return records
}

func (s subject) logs(prefix string) []string {
	s.Helper()
	names, err := s.store.Logs(s.Context(), prefix)
	s.must(err)
	return names
}

func (s subject) same(got []string, want ...string) {
	s.Helper()
	if !slices.Equal(got, want) {
		s.Fatalf("got %d strings %.40q, want %d strings %.40q", len(got), got, len(want), want)
	}
}

func order(s subject) {
	s.commit()
	s.commit(at("a", 0, "one"))
	s.commit(at("b", 0, "other"), at("a", 1, "two"), at("a", 2, "three"))
	s.same(s.read("a", 0), "one", "two", "three")
	s.same(s.read("a", 2), "three")
	s.same(s.read("a", 3))
	s.same(s.read("a", 1000))
	s.same(s.read("absent", 0))
}

func conflicts(s subject) {
	s.commit(at("a", 0, "one"))
	s.conflict("a", at("a", 0, "one"))
	s.conflict("a", at("a", 2, "gap"))
	s.conflict("a", at("a", -1, "before"))
	s.conflict("b", at("b", 1, "gap"))
	s.same(s.read("a", 0), "one")
	s.same(s.logs(""), "a")
}

func atomicity(s subject) {
	s.commit(at("m", 0, "one"), at("n", 0, "one"))
	s.conflict("n", at("a", 0, "new"), at("m", 1, "two"), at("n", 0, "taken"), at("z", 0, "new"))
	s.conflict("m", at("m", 1, "two"), at("m", 1, "twice"))
	s.same(s.logs(""), "m", "n")
	s.same(s.read("m", 0), "one")
	s.commit(at("m", 1, "two"))
}

func opacity(s subject) {
	names := []string{`'); DROP TABLE records; --`, "10", "1e1", "A", "a", "a ", `a"\<`, "équipe/😀"}
	for _, name := range names {
		s.commit(at(name, 0, "\x00\xff"+name))
	}
	s.same(s.logs(""), names...)
	for _, name := range names {
		s.same(s.read(name, 0), "\x00\xff"+name)
		if last, err := s.store.Last(s.Context(), name); len(last) != 1 || last[0].Log != name {
			s.Errorf("Last(%q) = %v, %v", name, last, err)
		}
		s.must(s.store.Delete(s.Context(), name))
	}
	s.same(s.logs(""))
}

func pages(s subject) {
	for log, shape := range map[string]struct{ records, size int }{"many": {1500, 1}, "large": {4, 3 << 20}} {
		var appends []store.Append
		var want []string
		for i := range shape.records {
			want = append(want, strconv.Itoa(i)+strings.Repeat("x", shape.size))
			appends = append(appends, at(log, i, want[i]))
		}
		s.commit(appends...)
		if page, err := s.store.Read(s.Context(), log, 0); len(page) == 0 || len(page) == shape.records {
			s.Errorf("the first page of %q has %d of %d records: %v", log, len(page), shape.records, err)
		}
		s.same(s.read(log, 0), want...)
	}
}

func listing(s subject) {
	for _, name := range []string{"b/2", "b/1", "B/3", "b", "b0", "b_", "a/1"} {
		s.commit(at(name, 0, "one"), at(name, 1, "two"))
	}
	s.same(s.logs("b/"), "b/1", "b/2")
	s.same(s.logs("b_"), "b_")
	s.same(s.logs("%"))
}

func last(s subject) {
	s.commit(at("a", 0, "one"), at("a", 1, "two"), at("b", 0, "only"), at("c", 0, "unasked"))
	got, err := s.store.Last(s.Context(), "b", "absent", "a")
	s.must(err)
	byLog := cmpopts.SortSlices(func(a, b store.Append) bool { return a.Log < b.Log })
	if diff := cmp.Diff([]store.Append{at("a", 1, "two"), at("b", 0, "only")}, got, byLog); diff != "" {
		s.Error(diff)
	}
	if got, err := s.store.Last(s.Context()); len(got) > 0 || err != nil {
		s.Errorf("Last of no logs = %v, %v", got, err)
	}
}

func deletion(s subject) {
	s.commit(at("a", 0, "one"), at("a", 1, "two"), at("ab", 0, "kept"))
	s.must(s.store.Delete(s.Context()))
	s.must(s.store.Delete(s.Context(), "a", "absent"))
	s.same(s.logs(""), "ab")
	s.same(s.read("a", 0))
	s.conflict("a", at("a", 2, "late"))
}

// race has writers append to two logs at once, in either order. Both logs must
// end up with just the commits that succeeded.
func race(s subject) {
	const writers, rounds = 6, 20
	var winners []string
	for position := range rounds {
		results := make([]error, writers)
		var all sync.WaitGroup
		for w := range writers {
			pair := []store.Append{at("a", position, strconv.Itoa(w)), at("b", position, strconv.Itoa(w))}
			all.Go(func() { results[w] = s.store.Commit(s.Context(), pair[w%2], pair[1-w%2]) })
		}
		all.Wait()
		for w, err := range results {
			if err == nil {
				winners = append(winners, strconv.Itoa(w))
			} else if !store.IsConflict(err) {
				s.Fatal(err)
			}
		}
	}
	s.same(s.read("a", 0), winners...)
	s.same(s.read("b", 0), winners...)
	if len(winners) != rounds {
		s.Errorf("%d rounds had %d winners", rounds, len(winners))
	}
}

// crowd mixes good and conflicting commits, so that they share transactions in a
// store that groups them.
func crowd(s subject) {
	const writers, rounds = 30, 10
	s.commit(at("taken", 0, "one"))
	var all sync.WaitGroup
	for w := range writers {
		log := fmt.Sprint("own/", w)
		all.Go(func() {
			for i := range rounds {
				if err := s.store.Commit(s.Context(), at(log, i, "bad"), at("taken", 0, "bad")); !store.IsConflict(err) {
					s.Errorf("got %v, want a conflict", err)
				}
				if err := s.store.Commit(s.Context(), at(log, i, "+")); err != nil {
					s.Error(err)
				}
			}
		})
	}
	all.Wait()
	for w := range writers {
		s.same(s.read(fmt.Sprint("own/", w), 0), slices.Repeat([]string{"+"}, rounds)...)
	}
}
