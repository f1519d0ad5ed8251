package course

import (
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"time"
)

// Changes says, a sentence each, how c differs from the course in force. It
// refuses a change that would alter what has been earned on the challenges that
// have been attempted.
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
			harmless := s.key == "description" || s.key == "attempts" && ch.Attempts > was.Attempts
			if attempted[ch.Name] && !harmless {
				return nil, c.locate(ch.lines.errorf(s.key, "changing it from %s would alter results that teams have earned on %s: "+
					"put it back, and add a challenge instead", s.was, ch.Name))
			}
			note("%s: %s is now %s", ch.Name, s.key, s.value)
		}
	}
	return changes, nil
}

type setting struct{ key, value, was string }

func set(key string, value any) setting { return setting{key: key, value: fmt.Sprint(value)} }

func differences(before, after []setting) (changed []setting) {
	for i, s := range after {
		if s.was = before[i].value; s.was != s.value {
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
	return append(c.rules(), set("description", c.Description), set("attempts", c.Attempts), set("par", c.Par), set("weight", c.Weight))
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
