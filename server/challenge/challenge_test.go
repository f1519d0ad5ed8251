package challenge_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/challenge"
)

type c = challenge.Challenge

var env = challenge.Env{ReadFile: fstest.MapFS{
	"two.pla":    {Data: []byte(".i 2\n.o 1\n1- 1\n01 1\n")},
	`C:\two.PLA`: {Data: []byte(".i 2\n.o 1\n11 1\n")},
	"points.txt": {Data: []byte("01\r\n11\r\n01\r\n")},
}.ReadFile}

func TestPublicRules(t *testing.T) {
	for want, challenged := range map[string]c{
		"monotone, 3 variables; honest MQ; EQ":                                                    {Target: "x1&x2|x3"},
		"boolean, 2 variables; honest MQ; no EQ":                                                  {Target: "two.pla", NoEquivalence: true},
		"monotone, 2 variables; honest MQ; proper EQ":                                             {Target: "two.pla", Class: "monotone", Proper: true},
		"monotone, 2 variables; MMQ with at most 2 lies; EQ":                                      {Target: `C:\two.PLA`, Oracle: "mmq:adversary=fixed,points=points.txt"},
		"parity, 2 variables; IMQ, silent with probability 0.5; EQ":                               {Target: "x1&!x2|!x1&x2", Class: "parity", Oracle: "imq:p=0.5"},
		"boolean, 4 variables; LMQ, silent outside a secret region; non-strict EQ":                {Target: "mdnf:n=4,terms=2,width=2", Class: "boolean", Oracle: "lmq:region=cnf:n=4,clauses=1,width=2"},
		"monotone, 1 variable; MMQ with a secret number of lies; EQ":                              {Target: "x1", Oracle: "mmq:lies=3", HideBounds: true},
		"monotone, 1 variable; MMQ with at most 1 lie, silent with probability 0.2; EQ":           {Target: "x1", Oracle: "mmq:lies=1,silence=0.2"},
		"addressing, 3 address bits in 1 column; honest MQ; proper EQ":                            {Target: "addressing:n=3"},
		"dfa, words over 2 letters, size at most 5; honest MQ; EQ at a price of 3; a budget of 9": {Target: "dfa:states=5", Price: 3, Budget: 9},
	} {
		r, err := challenge.Compile(challenged, env)
		if err != nil {
			t.Errorf("%+v: %v", challenged, err)
		} else if got := show.Target(r.Rules) + "; " + show.Teacher(r.Rules); got != want {
			t.Errorf("%+v gives %q, want %q", challenged, got, want)
		}
	}
}

func TestMistakesNameFieldAndCause(t *testing.T) {
	for want, challenged := range map[string]c{
		"Target: there is no target":              {},
		"Target: open gone.pla":                   {Target: "gone.pla"},
		"Target: the target formula":              {Target: "x1 &"},
		"Target: only a file has outputs":         {Target: "x1", Output: "0"},
		"Class: the target is not in the class m": {Target: "x1&!x2", Class: "monotone"},
		"Class: the target is not in the class p": {Target: "x1&x2", Class: "parity"},
		"Class: the generator draws":              {Target: "dnf:n=8", Class: "monotone"},
		`Class: the class "dfa" does not fit`:     {Target: "x1", Class: "dfa"},
		`Oracle: there is no oracle "liar"`:       {Target: "x1", Oracle: "liar"},
		"Oracle: mmq: lies= is missing":           {Target: "x1", Oracle: "mmq:omissions=1"},
		`Oracle: imq: p is "2"`:                   {Target: "x1", Oracle: "imq:p=2"},
		`Oracle: first: takes no settings`:        {Target: "x1", Oracle: "mmq:lies=1,adversary=first,rate=1"},
		`Oracle: there is no adversary "sly"`:     {Target: "x1", Oracle: "mmq:lies=1,adversary=sly"},
		"Oracle: poison: works on assignments":    {Target: "dfa:states=3", Oracle: "mmq:lies=1,adversary=poison"},
		"Oracle: points.txt lists 2 points":       {Target: "x2", Oracle: "lmq:omissions=1,points=points.txt"},
		"Oracle: lmq: the region: it is over 4":   {Target: "x1", Oracle: "lmq:region=parity:n=4"},
		"NoEquivalence: with no membership":       {Target: "x1", Oracle: "none", NoEquivalence: true},
		"FalseCounterexamples: false":             {Target: "x1", FalseCounterexamples: 1, NoEquivalence: true},
		"Counterexample: there is no":             {Target: "x1", Counterexample: "worst"},
		"Budget: the budget of 2 does not cover":  {Target: "x1", Budget: 2, Price: 3},
	} {
		_, err := challenge.Compile(challenged, env)
		if e, ok := errors.AsType[*challenge.FieldError](err); !ok || !strings.HasPrefix(e.Field+": "+e.Error(), want) {
			t.Errorf("%+v: %v, want %q", challenged, err, want)
		}
	}
}

func TestTheSeedFixesTheDraw(t *testing.T) {
	r, err := challenge.Compile(c{Target: "mdnf:n=8,terms=3,width=3"}, env)
	if err != nil {
		t.Fatal(err)
	}
	table := func(seed uint64) string { return concepttest.Table(r.Rules.Domain, r.Draw(seed).Target) }
	if first, again, other := table(1), table(1), table(2); first != again || first == other || !r.Generated {
		t.Errorf("seeds 1, 1 and 2 give\n%s\n%s\n%s", first, again, other)
	}
}
