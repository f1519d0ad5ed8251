package driver_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/driver"
	"github.com/fallible/fallible/learners/monotone"
)

var rewrite = flag.Bool("rewrite", false, "rewrite the scripts in testdata with the output that they give")

// TestScripts drives copies of Angluin's learner on three variables. A line
// "> RUN COMMAND ARGUMENT" is followed by the state in which it leaves RUN.
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			script, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var got strings.Builder
			runs := map[string]*driver.Run{}
			for line := range strings.Lines(string(script)) {
				if words := strings.Fields(line); len(words) == 0 || words[0] == "#" {
					got.WriteString(line)
				} else if words[0] == ">" {
					execute(t, runs, words[1], words[2], strings.Join(words[3:], ""))
					fmt.Fprintf(&got, "%s%s\n", line, state(runs[words[1]]))
				}
			}
			if *rewrite {
				if err := os.WriteFile(file, []byte(got.String()), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(script), got.String()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func execute(t *testing.T, runs map[string]*driver.Run, name, command, argument string) {
	var err error
	switch command {
	case "start":
		options := driver.Options{Forkable: true}
		options.Steps, err = strconv.Atoi(argument)
		runs[name] = driver.Start(t.Context(), monotone.Angluin.Learn, rules, 0, options)
	case "fork":
		runs[name], err = runs[argument].Fork()
	case "answer":
		var answers []concepts.Answer
		for _, a := range argument {
			answers = append(answers, concepts.Answer(a))
		}
		runs[name].Answer(answers...)
	case "refute":
		runs[name].Refute(concepts.Point(argument))
	case "accept":
		runs[name].Accept()
	case "discard":
		runs[name].Close()
	default:
		t.Fatalf("unknown command %q", command)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runs[name].Close)
}

func state(run *driver.Run) string {
	h, err := run.Result()
	steps := run.Steps().Total(1)
	switch q := run.Pending(); {
	case err != nil:
		return fmt.Sprintf("step %d: fails: %v", steps, err)
	case run.Done():
		return fmt.Sprintf("step %d: returns %v", steps, h)
	case q.Hypothesis != nil:
		return fmt.Sprintf("step %d: guesses %v", steps, q.Hypothesis)
	default:
		return fmt.Sprintf("step %d: asks %v", steps, q.Points)
	}
}
