package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/contest/course"
)

// practice returns the files of the practice folder, and the names of the
// challenges that must stay out of it.
func practice(c *course.Course) (files map[string][]byte, omitted []string) {
	files = map[string][]byte{}
	for _, ch := range c.Challenges {
		if secret(ch) {
			omitted = append(omitted, ch.Name)
			continue
		}
		if data, ok := c.Source.Files[ch.Target]; ok {
			files["practice/"+target(c, ch)] = data
		}
		for _, name := range ch.Included {
			files["practice/"+ch.Name+"/"+name] = c.Source.Files[challenge.Folder(ch.Target)+name]
		}
		line, _ := json.Marshal(arguments(c, ch)) // strings cannot fail
		files["practice/"+ch.Name+".json"] = append(line, '\n')
	}
	return files, omitted
}

// secret reports whether a challenge's settings tell of faults that its rules hide.
func secret(ch *course.Challenge) bool {
	return ch.HideBounds || ch.Rules.Region || spec.Parse(ch.Oracle).Has("points")
}

// target returns a challenge's target as it is named in the practice folder.
func target(c *course.Course, ch *course.Challenge) string {
	if len(ch.Included) > 0 {
		return ch.Name + "/" + filepath.Base(ch.Target)
	}
	if _, ok := c.Source.Files[ch.Target]; ok {
		return ch.Name + filepath.Ext(ch.Target)
	}
	return ch.Target
}

// arguments returns those with which "fallible serve" gives lessons like the challenge's.
func arguments(c *course.Course, ch *course.Challenge) []string {
	oracle := ch.Oracle
	if m := ch.Rules.Membership; (m == concepts.LMQ || m == concepts.MMQ) && !spec.Parse(oracle).Has("adversary") {
		oracle += ",adversary=mixed" // a contest's default, but not that of serve
	}
	args := []string{target(c, ch)}
	for _, flag := range []struct {
		name  string
		value any
	}{
		{"output", ch.Output},
		{"class", ch.Class},
		{"oracle", oracle},
		{"counterexample", ch.Counterexample},
		{"false-counterexamples", ch.FalseCounterexamples},
		{"no-equivalence", ch.NoEquivalence},
		{"proper", ch.Proper},
		{"max-queries", ch.Budget},
		{"eq-price", ch.Price},
	} {
		if flag.value != "" && flag.value != 0 && flag.value != false {
			args = append(args, fmt.Sprintf("--%s=%v", flag.name, flag.value))
		}
	}
	return args
}

const introduction = `# %s

Install the Python package (Python 3.10 or newer), and try the starter's learner:

    python -m pip install %s
    python starter.py --practice mdnf:n=8,terms=2,width=3

The teacher then runs on your computer, from bin/. If this folder came as an archive that lost
its permissions, first run "chmod +x bin/*/fallible" on Linux or macOS. Keep your learner here,
beside starter.py, so that it finds bin/. starter.py says how to reach the contest with your
ticket, docs/languages.md describes the package, and docs/student.md the contest.

## Practice challenges

These are the contest's challenges, with targets drawn afresh. For a learner in another language,
see docs/exec.md, and give the arguments in the challenge's file to "fallible run".
`

func readme(c *course.Course, wheel string) []byte {
	text := fmt.Appendf(nil, introduction, c.Name, wheel)
	for _, ch := range c.Challenges {
		if !secret(ch) {
			text = fmt.Appendf(text, "\n### %s\n\n%s\n\n    python starter.py --practice practice/%[1]s.json\n", ch.Name, strings.TrimSpace(ch.Description))
		}
	}
	return text
}
