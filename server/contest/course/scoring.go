package course

import (
	"cmp"
	"fmt"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/contest/score"
)

// Scoring says which play earns points, and how many. A contest sets it for all
// its challenges, and each may change any part.
type Scoring struct {
	// Thrift is the share of the points that low costs earn, or [likeOneLesson].
	Thrift float64
	// Steepness is that of [score.Rule].
	Steepness float64
	// Best says that a team's best attempt counts, instead of its last.
	Best bool
	// Late is how long after the deadline work is accepted, and LatePenalty the
	// share of the points that each day of that takes, once it has begun.
	Late        time.Duration
	LatePenalty float64
	// SubmissionsOnly leaves teams no attempt: only the instructor's runs of their programs count.
	SubmissionsOnly bool
}

// likeOneLesson is the default share of thrift: as much as one solved lesson has.
const likeOneLesson = -1

var defaultScoring = Scoring{Thrift: likeOneLesson, Steepness: 1}

// mostThrift leaves some points for solving.
const mostThrift = 0.9

func (s *Scoring) read(node *yaml.Node) error {
	at, err := mapping(node, "scoring",
		field{"thrift", share(&s.Thrift, mostThrift)},
		field{"steepness", decimal(&s.Steepness, 0.5, 4)},
		field{"counts", scalar(&s.Best, parseCounts)},
		field{"late", scalar(&s.Late, ParseDuration)},
		field{"late_penalty", share(&s.LatePenalty, 1)},
		field{"submissions_only", truth(&s.SubmissionsOnly)},
	)
	if err == nil && at.has("late_penalty") && s.LatePenalty > 0 && s.Late == 0 {
		return at.errorf("late_penalty", "no late work is accepted: say for how long, as in late: 3d")
	}
	return err
}

func parseCounts(text string) (best bool, err error) {
	if text != "best" && text != "last" {
		err = fmt.Errorf("%q is neither best nor last", text)
	}
	return text == "best", err
}

func (s Scoring) counts() string {
	if s.Best {
		return "best"
	}
	return "last"
}

// Rule returns what turns the lessons of an attempt into points.
func (c *Challenge) Rule() score.Rule {
	s := c.Scoring
	rule := score.Rule{Worth: 1, Steepness: s.Steepness, LatePenalty: s.LatePenalty}
	if s.Thrift != likeOneLesson {
		rule.Worth = float64(c.Lessons) * s.Thrift / (1 - s.Thrift)
	}
	return rule
}

// Closes returns when the lessons end for a team that has no extension.
func (c *Challenge) Closes() time.Time { return c.End.Add(c.Scoring.Late) }

// A Fact is one of the terms on which a challenge is graded, in plain words.
type Fact struct{ Label, Text string }

// Grading tells people how the challenge gives points, if it does.
func (c *Challenge) Grading() []Fact {
	if !c.Graded() {
		return nil
	}
	s, lessons := c.Scoring, show.Count(c.Lessons, "lesson")
	dates := fmt.Sprintf("From %s, due %s.", c.Start.Format("Mon "+TimeLayout), c.End.Format("Mon "+TimeLayout))
	if s.Late > 0 {
		dates += fmt.Sprintf(" Late work is accepted for %s, and loses %s for each day begun.", FormatDuration(s.Late), percent(s.LatePenalty))
	}
	attempts := fmt.Sprintf("%s of %s. The %s counts.", show.Count(c.Attempts, "attempt"), lessons, s.counts())
	if s.SubmissionsOnly {
		attempts = fmt.Sprintf("Hand in your program. The instructor runs it on %s, and the %s such run counts.", lessons, s.counts())
	}
	par := show.Sprintf("%d, the mean cost of a reference learner", c.Par)
	if c.ParLearner != "" || c.ParWrapper != "" {
		par += fmt.Sprintf(": %s under the wrapper %s", cmp.Or(c.ParLearner, "auto"), cmp.Or(c.ParWrapper, "auto"))
	}
	return []Fact{{"Dates", dates}, {"Attempts", attempts}, {"Points", c.examples()}, {"Par", par}, {"Weight", fmt.Sprint(c.Weight)}}
}

// examples explains the rule by what some attempts earn.
func (c *Challenge) examples() string {
	rule := c.Rule()
	earns := func(solved, halvesOfPar int) float64 {
		lessons := make([]score.Lesson, c.Lessons)
		for i := range solved {
			lessons[i] = score.Lesson{Solved: true, Cost: halvesOfPar}
		}
		points, _ := rule.Points(lessons, 2)
		return points
	}
	return fmt.Sprintf("Of 100, %.0f are for low costs. Solving every lesson earns %.1f at half of par, %.1f at par and %.1f at twice par. "+
		"With one lesson unsolved, the most is %.1f.",
		100*rule.Worth/(float64(c.Lessons)+rule.Worth), earns(c.Lessons, 1), earns(c.Lessons, 2), earns(c.Lessons, 4), earns(c.Lessons-1, 0))
}

func percent(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) }
