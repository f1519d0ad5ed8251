package cli

import (
	"crypto/rand"
	"encoding/binary"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/teacher"
)

const targetHelp = `TARGET is one of:
  a file        plant.xml, or any .pla, .aig, .aag, .cnf, .dot, .jff or .txt
  a formula     'pump&valve | !power'
  a generator   mdnf:n=32,terms=8,width=4
'fallible list' names the generators, adversaries, learners and wrappers.`

// teacherFlags describe a challenge.
type teacherFlags struct {
	set       *pflag.FlagSet
	challenge challenge.Challenge
	program   *programFlags
	seed      uint64
}

func addTeacherFlags(app *app, cmd *cobra.Command) *teacherFlags {
	f := &teacherFlags{set: pflag.NewFlagSet("teacher", pflag.ContinueOnError)}
	c, set := &f.challenge, f.set
	set.SortFlags, cmd.Flags().SortFlags = false, false
	set.StringVar(&c.Oracle, "oracle", "mq", "membership `queries`: mq, none, imq:p=P, lmq:omissions=N, lmq:region=TARGET or mmq:lies=N;\nafter N may come ,adversary=NAME and, for mmq, ,silence=P")
	set.StringVar(&c.Counterexample, "counterexample", "random", "`strategy` for counterexamples: random, minimal, maximal or blind")
	set.IntVar(&c.FalseCounterexamples, "false-counterexamples", 0, "let EQ lie on `N` points")
	set.BoolVar(&c.NoEquivalence, "no-equivalence", false, "grant no EQ: the learner hands in one hypothesis")
	set.StringVar(&c.Output, "output", "", "the `output` of a circuit, fault tree or Mealy machine, by name or index from 0")
	set.StringVar(&c.Class, "class", "", "announce this `class`: boolean, monotone, dnf, cnf, tree or parity")
	set.BoolVar(&c.Proper, "proper", false, "demand hypotheses that are written as members of the class")
	set.BoolVar(&c.HideBounds, "hide-bounds", false, "keep the bounds on faults secret")
	set.IntVar(&c.Budget, "max-queries", 0, "end a lesson that has cost `N` (default no limit)")
	set.IntVar(&c.Price, "eq-price", 0, "charge `N` for an EQ, where a new point costs 1 (default 1, or for a machine with outputs just its counterexample)")
	set.Uint64Var(&f.seed, "seed", 0, "the teacher's `seed` (default random)")
	cmd.Flags().AddFlagSet(set)

	var strategies []string
	for _, s := range app.Adversaries.Strategies {
		strategies = append(strategies, cobra.CompletionWithDesc(s.Name, s.Summary))
	}
	suggest(cmd, "counterexample", strategies...)
	suggest(cmd, "oracle", "mq", "none", "imq:p=0.5", "lmq:omissions=16", "mmq:lies=4")
	suggest(cmd, "class", "boolean", "monotone", "dnf", "cnf", "tree", "parity")
	return f
}

// compile returns the recipe for a target, which is empty if the challenge has a
// program. Its lessons reveal their faults afterwards.
func (f *teacherFlags) compile(app *app, target string) (*challenge.Recipe, error) {
	c := f.challenge
	c.Name, c.Target, c.Reveal = "default", target, teacher.RevealFaults
	recipe, err := challenge.Compile(c, challenge.Env{ReadFile: app.readFile, Adversaries: app.Adversaries})
	if err != nil {
		return nil, err
	}
	app.inputs = append(app.inputs, recipe.Files()...)
	return recipe, nil
}

// chosenSeed returns the seed that the user gave, or else a new random one.
func (f *teacherFlags) chosenSeed() uint64 {
	if f.set.Changed("seed") {
		return f.seed
	}
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:])
}
