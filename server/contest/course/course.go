// Package course reads a contest's file: its times, its limits and its challenges.
// It refuses what cannot be played or would not be fair, and says on which line.
package course

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

// A Course is a contest's file, checked and ready to draw lessons from.
type Course struct {
	Source Source
	Name   string
	// Graded lessons are played from Start to End. Unless Freeze is zero, the
	// scoreboard stands still from then until the end.
	Start, End, Freeze time.Time
	Limits             Limits
	Challenges         []*Challenge
	// Withdrawn says why [Reopen] has left challenges out.
	Withdrawn []error

	scoring Scoring // what each challenge starts from
	lines   lines
}

// Limits hold for each team, so that none can slow the others.
type Limits struct {
	CallsPerSecond int
	// OpenLessons bounds the practice lessons that are open at once.
	OpenLessons int
	// LessonMegabytes bounds what is stored of one lesson, and PracticeMegabytes
	// what is kept of all practice lessons.
	LessonMegabytes, PracticeMegabytes int
	// EQSeconds is the work limit of one EQ, and EQShare the share of one
	// processor that a team's EQs may take in the long run.
	EQSeconds, EQShare float64
}

// A Challenge is a recipe for lessons, and how they are graded.
type Challenge struct {
	*challenge.Recipe
	// Attempts is the number of graded attempts, each of so many Lessons. If it
	// is 0 the challenge is for practice only.
	Attempts, Lessons int
	// Start and End are the contest's, unless the challenge has its own within those.
	Start, End time.Time
	Scoring    Scoring
	// Par is the cost that earns half of the points for thrift. ParLearner and
	// ParWrapper, if set, name the method by which it is measured.
	Par                    int
	ParLearner, ParWrapper string
	Weight                 float64
	// Terms changes whenever the lessons of an attempt would.
	Terms string

	lines lines
}

// Graded reports whether the challenge gives points.
func (c *Challenge) Graded() bool { return c.Attempts > 0 }

// Challenge returns the one of that name, or nil.
func (c *Course) Challenge(name string) *Challenge {
	if i := slices.IndexFunc(c.Challenges, func(ch *Challenge) bool { return ch.Name == name }); i >= 0 {
		return c.Challenges[i]
	}
	return nil
}

// Recipes returns that of each challenge.
func (c *Course) Recipes() (recipes []*challenge.Recipe) {
	for _, ch := range c.Challenges {
		recipes = append(recipes, ch.Recipe)
	}
	return recipes
}

// Graded returns the challenges that give points.
func (c *Course) Graded() []*Challenge {
	return slices.DeleteFunc(slices.Clone(c.Challenges), func(ch *Challenge) bool { return !ch.Graded() })
}

// Parse checks a contest's file, but for [Course.Fair] and [Course.Ready]. Adversaries may be zero.
func Parse(source Source, adversaries adversary.Catalog) (*Course, error) {
	return parse(source, challenge.Env{ReadFile: source.file, Adversaries: adversaries}, false)
}

// Reopen is [Parse] for a file that is in force. A challenge whose target an
// earlier version misread, and this one refuses, is withdrawn, so that the rest of
// the contest opens. Files are targets for practice only, so no points are lost.
func Reopen(source Source, adversaries adversary.Catalog) (*Course, error) {
	return parse(source, challenge.Env{ReadFile: source.file, Adversaries: adversaries}, true)
}

func parse(source Source, env challenge.Env, inForce bool) (*Course, error) {
	c := &Course{Source: source, scoring: defaultScoring, Limits: Limits{
		CallsPerSecond: 2000, OpenLessons: 8, LessonMegabytes: 16, PracticeMegabytes: 256, EQSeconds: 5, EQShare: 0.1,
	}}
	root, err := document(source.Text)
	if err == nil {
		err = c.read(root, env, inForce)
	}
	return c, c.locate(err)
}

// locate puts the file's name before an error.
func (c *Course) locate(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", c.Source.Name, err)
}

func (c *Course) read(root *yaml.Node, env challenge.Env, inForce bool) (err error) {
	var challenges []*yaml.Node
	c.lines, err = mapping(root, "a contest",
		field{"name", text(&c.Name)},
		field{"start", moment(&c.Start)},
		field{"end", moment(&c.End)},
		field{"freeze", moment(&c.Freeze)},
		field{"scoring", c.scoring.read},
		field{"limits", c.Limits.read},
		field{"challenges", sequence(&challenges)},
	)
	if err = cmp.Or(err, c.lines.require("name", "start", "end", "challenges")); err != nil {
		return err
	}
	switch {
	case !c.End.After(c.Start):
		return c.lines.errorf("end", "it is not after the start")
	case !c.Freeze.IsZero() && (c.Freeze.Before(c.Start) || !c.Freeze.Before(c.End)):
		return c.lines.errorf("freeze", "it is not between the start and the end")
	}
	for _, node := range challenges {
		ch, err := readChallenge(node, c, env)
		if bad, ok := errors.AsType[*challenge.FieldError](err); ok && inForce && bad.Field == "Target" && !ch.Graded() {
			c.Withdrawn = append(c.Withdrawn, err)
			continue
		} else if err != nil {
			return err
		}
		if twin := c.Challenge(ch.Name); twin != nil {
			return ch.lines.errorf("name", "%s is taken by the challenge on line %d", ch.Name, twin.lines.of("name"))
		}
		c.Challenges = append(c.Challenges, ch)
	}
	return nil
}

func (l *Limits) read(node *yaml.Node) error {
	at, err := mapping(node, "limits",
		field{"calls_per_second", whole(&l.CallsPerSecond, 1, 1e6)},
		field{"open_lessons", whole(&l.OpenLessons, 1, 1000)},
		field{"lesson_megabytes", whole(&l.LessonMegabytes, 1, 1024)},
		field{"practice_megabytes", whole(&l.PracticeMegabytes, 1, 1<<20)},
		field{"eq_seconds", decimal(&l.EQSeconds, 0.01, 600)},
		field{"eq_share", decimal(&l.EQShare, 0.001, 1)},
	)
	if err == nil && l.PracticeMegabytes < l.OpenLessons*l.LessonMegabytes {
		return at.errorf("practice_megabytes", "%d does not hold %d open lessons of %d each",
			l.PracticeMegabytes, l.OpenLessons, l.LessonMegabytes)
	}
	return err
}

// challengeName keeps a name fit for a command line, an address and a file.
var challengeName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_-]{0,39}$`)

// keyOf gives the key for each field of a [challenge.Challenge] that can be at fault.
var keyOf = map[string]string{
	"Target": "target", "Class": "class", "Oracle": "oracle", "NoEquivalence": "equivalence",
	"FalseCounterexamples": "false_counterexamples", "Counterexample": "counterexamples", "Price": "eq_price", "Budget": "budget",
}

func readChallenge(node *yaml.Node, in *Course, env challenge.Env) (c *Challenge, err error) {
	c = &Challenge{Attempts: 3, Lessons: 5, Weight: 1, Start: in.Start, End: in.End, Scoring: in.scoring}
	spec, equivalence := challenge.Challenge{Price: 1}, true
	c.lines, err = mapping(node, "a challenge",
		field{"name", text(&spec.Name)},
		field{"description", text(&spec.Description)},
		field{"target", text(&spec.Target)},
		field{"output", text(&spec.Output)},
		field{"class", text(&spec.Class)},
		field{"oracle", text(&spec.Oracle)},
		field{"hide_bounds", truth(&spec.HideBounds)},
		field{"equivalence", truth(&equivalence)},
		field{"proper", truth(&spec.Proper)},
		field{"counterexamples", text(&spec.Counterexample)},
		field{"false_counterexamples", whole(&spec.FalseCounterexamples, 0, 1e5)},
		field{"budget", whole(&spec.Budget, 1, 1e9)},
		field{"eq_price", whole(&spec.Price, 1, 1e6)},
		field{"lessons", whole(&c.Lessons, 1, 50)},
		field{"attempts", whole(&c.Attempts, 0, 100)},
		field{"par", whole(&c.Par, 1, 1e9)},
		field{"par_learner", text(&c.ParLearner)},
		field{"par_wrapper", text(&c.ParWrapper)},
		field{"weight", decimal(&c.Weight, 0, 1000)},
		field{"start", moment(&c.Start)},
		field{"end", moment(&c.End)},
		field{"scoring", c.Scoring.read},
	)
	if err = cmp.Or(err, c.lines.require("name", "target")); err != nil {
		return nil, err
	}
	if !challengeName.MatchString(spec.Name) {
		return nil, c.lines.errorf("name", "%q is not up to 40 letters, digits, - and _", spec.Name)
	}
	spec.NoEquivalence, spec.Counterexample, spec.Oracle = !equivalence, cmp.Or(spec.Counterexample, "random"), cmp.Or(spec.Oracle, "mq")
	spec.Limits = concepts.Limits{WordLength: 1 << 12, HypothesisSize: 1 << 20}
	env.DefaultAdversary = "mixed"
	c.Recipe, err = challenge.Compile(spec, env)
	if bad, ok := errors.AsType[*challenge.FieldError](err); ok {
		return c, c.lines.errorf(keyOf[bad.Field], "%w", err)
	} else if err != nil {
		return nil, err
	}
	c.Terms = c.terms()
	return c, c.checkGrading(in)
}

func (c *Challenge) checkGrading(in *Course) error {
	for _, key := range []string{"lessons", "par", "par_learner", "par_wrapper", "weight", "start", "end", "scoring"} {
		if !c.Graded() && c.lines.has(key) {
			return c.lines.errorf(key, "it means nothing with attempts: 0")
		}
	}
	switch {
	case c.Start.Before(in.Start) || !c.Start.Before(in.End):
		return c.lines.errorf("start", "it is not between the contest's start and end")
	case c.End.After(in.End):
		return c.lines.errorf("end", "it is after the contest's end")
	case !c.End.After(c.Start):
		return c.lines.errorf("end", "it is not after the start")
	}
	return nil
}

// longFreeze is the share of a contest beyond which a freeze is likely a mistake.
// The starter's is an eighth, and one hour of five is common.
const longFreeze = 0.25

// LongFreeze points out a freeze that a moved end seems to have stretched, or returns "".
func (c *Course) LongFreeze() string {
	frozen := c.End.Sub(c.Freeze)
	if c.Freeze.IsZero() || float64(frozen) <= longFreeze*float64(c.End.Sub(c.Start)) {
		return ""
	}
	return fmt.Sprintf("line %d: freeze: the scoreboard stands still for %s of the contest's %s; if the end has moved, move the freeze too",
		c.lines.of("freeze"), FormatDuration(frozen), FormatDuration(c.End.Sub(c.Start)))
}

// Ready says which graded challenge has no par, or one that no learner can reach.
func (c *Course) Ready() error {
	for _, ch := range c.Graded() {
		if ch.Par == 0 {
			return c.locate(ch.lines.errorf("name", "%s has no par: measure it with `fallible contest par --write %s`", ch.Name, c.Source.Name))
		} else if ch.Par > ch.Budget {
			return c.locate(ch.lines.errorf("par", "%d is more than the budget of %d", ch.Par, ch.Budget))
		}
	}
	return nil
}

// lines gives the line of each key of a mapping, and for "" that of the mapping.
type lines map[string]int

func (l lines) has(key string) bool { return l[key] > 0 }

func (l lines) of(key string) int { return cmp.Or(l[key], l[""]) }

func (l lines) errorf(key, format string, args ...any) error {
	return &lineError{l.of(key), fmt.Errorf(key+": "+format, args...)}
}

func (l lines) require(keys ...string) error {
	for _, key := range keys {
		if !l.has(key) {
			return l.errorf(key, "this key is missing")
		}
	}
	return nil
}

type lineError struct {
	line int
	error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.error) }
func (e *lineError) Unwrap() error { return e.error }
