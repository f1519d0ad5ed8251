package bbk_test

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/automata"
	"github.com/fallible/fallible/learners/bbk"
	"github.com/fallible/fallible/learners/cdnf"
	"github.com/fallible/fallible/learners/elimination"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/parity"
	"github.com/fallible/fallible/learners/regions"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

// The bounds are held against steps, so a repeated query counts again.

const n = 8

// A subject is a base learner and targets for which it declares a Bound.
type subject struct {
	learners.Learner
	target string
}

var (
	angluin  = subject{monotone.Angluin, "mdnf:n=8,terms=3,width=3"}
	affine   = subject{parity.Learner, "parity:n=8"}
	clauses  = subject{elimination.Learner, "cnf:n=8,clauses=3,width=2"}
	subjects = []subject{angluin, affine, {cdnf.Learner, "tree:n=8,leaves=5"}}
)

// against calls check for each adversary with 1, 2 and 5 faults of a kind, such as
// "mmq:lies". Each adversary must strike at some time.
func against(t *testing.T, kind string, check func(oracle string, faults int) (told int)) {
	for _, a := range adversary.Builtin().Adversaries {
		told := 0
		for _, faults := range []int{1, 2, 5} {
			told += check(fmt.Sprintf("%s=%d,adversary=%s", kind, faults, a.Name), faults)
		}
		if told == 0 {
			t.Errorf("the adversary %s never struck", a.Name)
		}
	}
}

func TestPropositions8And9(t *testing.T) {
	five := cells.Set{N: n} // Lemma 4's, which is that of no tree
	for _, c := range []cells.Cube{"000", "111", "1-0", "01-", "-01"} {
		five.Terms = append(five.Terms, c.Term())
	}
	for _, set := range []cells.Set{five, cells.Isolating(n), cells.Isolating(n, "01100101", "11100100")} {
		size := len(set.Terms)
		for _, s := range append(subjects, clauses) {
			for r := range runs(t, s, bbk.Partition(set), challenge.Challenge{NoEquivalence: !s.Equivalence}) {
				r.atMost(t, "membership queries", r.steps.Membership, size*r.m)
				r.atMost(t, "equivalence queries", r.steps.Equivalence, size*r.e)
				r.atMost(t, "copies", r.copies, size)
			}
		}
	}
}

// theorem10 holds a run to the bound for a region learner that asks m1 and e1
// queries with at most s terms.
func theorem10(t *testing.T, r run, s, m1, e1 int) {
	t.Helper()
	r.atMost(t, "membership queries", r.steps.Membership, (e1+1)*s*r.m+m1)
	r.atMost(t, "equivalence queries", r.steps.Equivalence, (e1+1)*(s*max(r.e, 1)+1))
}

func TestTheorem10AndCorollary13(t *testing.T) {
	omitted := 0
	for k := 1; k <= 2; k++ {
		s := int(regions.Leaves(n, k))
		for _, region := range []string{"cnf:n=8,width=3,clauses=", "dnf:n=8,width=2,terms="} {
			for _, subject := range subjects {
				for r := range runs(t, subject, bbk.Region(regions.F(k)), challenge.Challenge{Oracle: fmt.Sprint("lmq:region=", region, k)}) {
					theorem10(t, r, s, 1+s*bits.Len(n-1), s)
					omitted += r.told
				}
			}
		}
	}
	if omitted == 0 {
		t.Error("no query fell outside a region")
	}
}

func TestCorollaries11And14(t *testing.T) {
	for region, k := range map[string]int{"mdnf:n=8,width=2,terms=1": 1, "mdnf:n=8,width=3,terms=2": 2, "!(x1&x8)": 1, "(x1&x2)^(x2&x7)": 2} {
		s := int(regions.Leaves(n, k))
		for r := range runs(t, affine, bbk.Region(regions.M(k)), challenge.Challenge{Oracle: "lmq:region=" + region, NoEquivalence: true}) {
			r.atMost(t, "membership queries", r.steps.Membership, s*r.m+(2*s-1)*s)
			if r.told == 0 {
				t.Errorf("%s: no query fell outside the region", r.name)
			}
		}
	}
}

func TestCorollary12(t *testing.T) {
	against(t, "lmq:omissions", func(oracle string, faults int) (told int) {
		for _, s := range subjects {
			for r := range runs(t, s, bbk.Region(regions.Points(faults)), challenge.Challenge{Oracle: oracle}) {
				theorem10(t, r, n*faults, 0, faults)
				told += r.told
			}
		}
		return told
	})
}

// Corollary 16 is the case of the parity, which is granted no EQ here.
func TestTheorem15AndCorollary16(t *testing.T) {
	against(t, "lmq:omissions", func(oracle string, _ int) (told int) {
		for _, s := range subjects {
			for r := range runs(t, s, bbk.Isolate, challenge.Challenge{Oracle: oracle, NoEquivalence: !s.Equivalence}) {
				copies := n*r.told + 2
				r.atMost(t, "copies", r.copies, copies)
				r.atMost(t, "membership queries", r.steps.Membership, copies*r.m)
				r.atMost(t, "equivalence queries", r.steps.Equivalence, copies*r.e)
				if s.Equivalence {
					r.atMost(t, "omitted points that were asked again", r.askedAgain, 0)
				}
				told += r.told
			}
		}
		return told
	})
}

// The example of §5.1, with a learner that meets the omissions one at a time.
func TestSection51(t *testing.T) {
	reader := learners.Learner{Membership: true, Learn: func(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
		for _, p := range concepttest.Points(rules.Domain) {
			if _, err := learners.Label(ctx, o, p); err != nil {
				return nil, err
			}
		}
		return concepts.Const(false), nil
	}}
	omitted := []concepts.Point{"001100", "010000", "011100"}
	for i, size := range []int{7, 10, 11} {
		lesson := omitting(t, concepts.Variables(6), concepts.Const(false), omitted[:i+1])
		h, err := bbk.Isolate.Wrap(reader)(t.Context(), lesson, lesson.Rules, 0)
		if err != nil {
			t.Fatal(err)
		}
		got, err := cells.OfTree(6, h)
		if want := cells.Isolating(6, omitted[:i+1]...); err != nil || len(got.Terms) != size || !slices.EqualFunc(got.Terms, want.Terms, slices.Equal) {
			t.Errorf("after %d omissions the cells are %v (%v), want the %d of %v", i+1, got.Terms, err, size, want.Terms)
		}
	}
}

// levels counts the inner nodes on each level of a tree of cells.
func levels(h concepts.Concept, depth int, counts map[int]int) map[int]int {
	switch h.(type) {
	case *concepts.Branch, *concepts.Prefix:
		counts[depth]++
		for _, part := range h.(concepts.Tree).Parts() {
			levels(part, depth+1, counts)
		}
	default: // a leaf
	}
	return counts
}

// claims holds a run with t known to Claims 21 to 23.
func claims(t *testing.T, r run) {
	t.Helper()
	lies, nodes := r.told, 1
	for _, inner := range levels(r.h, 0, map[int]int{}) {
		r.atMost(t, "splits on one level", inner, lies)
		nodes += 2 * inner
	}
	if lies > 0 {
		r.atMost(t, "nodes", nodes, 2*n*lies-2*lies*(bits.Len(uint(lies))-1)+2*lies-1)
	}
	r.atMost(t, "copies", r.copies, nodes)
	r.atMost(t, "steps", r.steps.Total(1), (2*n*lies+1)*(r.m+r.e+1))
}

func TestClaims21To23(t *testing.T) {
	against(t, "mmq:lies", func(oracle string, faults int) (told int) {
		for _, s := range subjects {
			for r := range runs(t, s, bbk.Split(bbk.Schedule{}), challenge.Challenge{Oracle: oracle, FalseCounterexamples: faults / 2}) {
				claims(t, r)
				told += len(r.lesson.Told().Lies)
			}
		}
		return told
	})
}

func TestMaliciousEquivalenceAlone(t *testing.T) {
	for _, lies := range []int{1, 2, 5} {
		for r := range runs(t, clauses, bbk.Split(bbk.Schedule{}), challenge.Challenge{Oracle: "none", FalseCounterexamples: lies}) {
			claims(t, r)
			if r.told == 0 {
				t.Errorf("%s: no false counterexample was told", r.name)
			}
		}
	}
}

// Here neither t nor ℓ is disclosed. Each schedule ends at the latest in the first
// stage that has reached both, and no stage costs more than Claim 23 allows.
func TestTheorem17(t *testing.T) {
	secretive := angluin
	secretive.Bound = nil
	const steps = 3*n + 4
	against(t, "mmq:lies", func(oracle string, faults int) (told int) {
		c := challenge.Challenge{Oracle: oracle, FalseCounterexamples: faults / 2, HideBounds: true}
		for r := range runs(t, secretive, bbk.Split(bbk.Schedule{Paper: true}), c) {
			bound := 0
			for guess := 1; guess < 2*max(steps, r.told); guess *= 2 {
				bound += (2*n*guess + 1) * (guess + 2)
			}
			r.atMost(t, "steps", r.steps.Total(1), bound)
			told += len(r.lesson.Told().Lies)
		}
		for r := range runs(t, secretive, bbk.Split(bbk.Schedule{}), c) {
			bound := 0
			for k := 0; k == 0 || 4*n<<(2*k-2) < steps || 1<<(k-1) < r.told; k++ {
				bound += (2*n*(r.told+1<<k) + 1) * (4*n<<(2*k) + 1)
			}
			r.atMost(t, "steps", r.steps.Total(1), bound)
		}
		return told
	})
}

func TestTheorems15And17OnWords(t *testing.T) {
	const letters = 3
	for _, l := range []learners.Learner{automata.KV, automata.LStar} {
		s, told := subject{l, "dfa:states=8,letters=3"}, 0
		for _, a := range []string{"first", "random,rate=0.1", "mixed"} {
			for r := range runs(t, s, bbk.Isolate, challenge.Challenge{Oracle: "lmq:omissions=3,adversary=" + a}) {
				copies := 1
				for _, w := range r.lesson.Told().Unanswered {
					copies += letters * (len(w) + 1)
				}
				r.atMost(t, "copies", r.copies, copies)
				r.atMost(t, "steps", r.steps.Total(1), copies*(r.m+r.e))
				r.atMost(t, "omitted words that were asked again", r.askedAgain, 0)
				told += r.told
			}
			for r := range runs(t, s, bbk.Split(bbk.Schedule{}), challenge.Challenge{Oracle: "mmq:lies=2,adversary=" + a, FalseCounterexamples: 1}) {
				// Only the cells on the way to a faulty word are split.
				faulty := slices.Concat(r.lesson.Told().Lies, r.lesson.Told().FalseCounterexamples)
				for depth, inner := range levels(r.h, 0, map[int]int{}) {
					faulty := slices.DeleteFunc(slices.Clone(faulty), func(w concepts.Point) bool { return len(w) < depth })
					r.atMost(t, "splits on one level", inner, len(faulty))
				}
				told += r.told
			}
		}
		if told == 0 {
			t.Error("no fault was told")
		}
	}
}
