package course

import (
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"time"
)

// Changes says, a sentence each, how c differs from the course in force. It
// refuses a change that would alter what has been earned on the challenges that
// have been attempted, other than by a corrected weight or more lenient dates.
func (c *Course) Changes(old *Course, attempted map[string]bool, now time.Time) ([]string, error) {
	var changes []string
	note := func(format string, args ...any) { changes = append(changes, fmt.Sprintf(format, args...)) }
	switch {
	case len(attempted) > 0 && c.Start.After(old.Start):
		return nil, c.locate(c.lines.errorf("start", "it cannot move later, as attempts have been made since %s", old.Start.Format(TimeLayout)))
	case len(attempted) > 0 && c.End.Before(old.End) && c.End.Before(now):
		return nil, c.locate(c.lines.errorf("end", "it cannot move into the past, as results up to %s count", old.End.Format(TimeLayout)))
	}
	for _, s := range differences(old.settings(), c.settings()) {
		note("%s is now %s", s.key, s.value)
	}
	if !c.Freeze.IsZero() && c.Freeze.Equal(old.Freeze) && c.End.After(old.End) && now.Before(old.End) {
		note("the freeze now lasts %s instead of %s, unless you move it too", FormatDuration(c.End.Sub(c.Freeze)), FormatDuration(old.End.Sub(old.Freeze)))
	}
	for _, was := range old.Challenges {
		if c.Challenge(was.Name) != nil {
			continue
		} else if attempted[was.Name] {
			return nil, c.locate(c.lines.errorf("challenges", "%s cannot be removed or renamed, as it has been attempted", was.Name))
		}
		note("%s is removed", was.Name)
	}
	for _, ch := range c.Challenges {
		was := old.Challenge(ch.Name)
		if was == nil {
			note("%s is added", ch.Name)
			continue
		}
		for _, s := range differences(was.settings(), ch.settings()) {
			if attempted[ch.Name] && !ch.harmless(s.key, was, now) {
				return nil, c.locate(ch.lines.errorf(s.key, "changing it from %s would alter results that teams have earned on %s: "+
					"put it back, and add a challenge instead", s.was, ch.Name))
			}
			note("%s: %s is now %s", ch.Name, s.key, s.value)
		}
	}
	return changes, nil
}

// harmless reports whether a setting that differs may do so once teams have made attempts.
func (c *Challenge) harmless(key string, was *Challenge, now time.Time) bool {
	// A deadline may come forward, but not past work that has been done.
	spares := func(t, old time.Time) bool { return !t.Before(old) || !t.Before(now) }
	switch key {
	case "description", "weight", "par_learner", "par_wrapper":
		return true
	case "attempts":
		return c.Attempts > was.Attempts
	case "start":
		return !c.Start.After(was.Start)
	case "end", "late":
		return spares(c.End, was.End) && spares(c.Closes(), was.Closes())
	case "late_penalty":
		return c.Scoring.LatePenalty < was.Scoring.LatePenalty || !now.After(was.End) || was.Scoring.Late == 0
	}
	return false
}

type setting struct{ key, value, was string }

func set(key string, value any) setting { return setting{key: key, value: fmt.Sprint(value)} }

func differences(before, after []setting) (changed []setting) {
	for i, s := range after {
		s.was = before[i].value
		if s.was != s.value {
			changed = append(changed, s)
		}
	}
	return changed
}

func (c *Course) settings() []setting {
	freeze := "off"
	if !c.Freeze.IsZero() {
		freeze = c.Freeze.Format(TimeLayout)
	}
	l := c.Limits
	return []setting{
		set("name", c.Name), set("start", c.Start.Format(TimeLayout)), set("end", c.End.Format(TimeLayout)), set("freeze", freeze),
		set("calls_per_second", l.CallsPerSecond), set("open_lessons", l.OpenLessons), set("lesson_megabytes", l.LessonMegabytes),
		set("practice_megabytes", l.PracticeMegabytes), set("eq_seconds", l.EQSeconds), set("eq_share", l.EQShare),
	}
}

func (c *Challenge) settings() []setting {
	date := func(key string, t time.Time) setting {
		if !c.lines.has(key) {
			return set(key, "the contest's")
		}
		return set(key, t.Format(time.RFC3339))
	}
	s, thrift := c.Scoring, "the default"
	if !c.Graded() {
		s = defaultScoring // the contest's means nothing here
	}
	if s.Thrift != likeOneLesson {
		thrift = percent(s.Thrift)
	}
	return append(c.rules(),
		set("description", c.Description), set("attempts", c.Attempts), set("weight", c.Weight),
		set("par", c.Par), set("par_learner", c.ParLearner), set("par_wrapper", c.ParWrapper), date("start", c.Start), date("end", c.End),
		set("thrift", thrift), set("steepness", s.Steepness), set("counts", s.counts()), set("submissions_only", s.SubmissionsOnly),
		set("late", FormatDuration(s.Late)), set("late_penalty", percent(s.LatePenalty)),
	)
}

// rules returns the settings that shape an attempt's lessons. Digests of them are
// stored, so one that is added must be left out while it has its default.
func (c *Challenge) rules() []setting {
	return []setting{
		set("target", c.Target), set("output", c.Output), set("class", c.Class), set("oracle", c.Oracle),
		set("hide_bounds", c.HideBounds), set("equivalence", !c.NoEquivalence), set("proper", c.Proper),
		set("counterexamples", c.Counterexample), set("false_counterexamples", c.FalseCounterexamples),
		set("budget", c.Budget), set("eq_price", c.Price), set("lessons", c.Lessons),
	}
}

func (c *Challenge) terms() string {
	digest := fnv.New64a()
	for _, s := range c.rules() {
		fmt.Fprintf(digest, "%s=%q ", s.key, s.value)
	}
	return hex.EncodeToString(digest.Sum(nil))
}
