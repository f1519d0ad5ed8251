package web

import (
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/teacher"
)

var endings = map[teacher.State]string{
	teacher.Solved:      "The teacher proved the last hypothesis right.",
	teacher.Abandoned:   "The learner gave up.",
	teacher.Wrong:       "The hypothesis that was handed in is not the target.",
	teacher.Undecided:   "The hypothesis that was handed in could not be judged within the work limit.",
	teacher.BudgetSpent: "The budget ran out before a hypothesis was right.",
	teacher.Expired:     "The lesson was still open when its time ran out.",
}

// story says how a lesson ended, and points to the usual causes of losing one.
func story(r *loaded, last concepts.Concept) []string {
	var lies, believed, undecided int
	var stubborn concepts.Point
	cited := map[concepts.Point]int{}
	for _, step := range r.Steps {
		for _, p := range step.Lies {
			if lies++; last != nil && last.Eval(p) != r.Setup.Target.Eval(p) {
				believed++
			}
		}
		switch p := step.Verdict.Counterexample; {
		case step.Verdict.Outcome == concepts.Undecided:
			undecided++
		case step.Verdict.Outcome == concepts.Different && !step.False:
			if cited[p]++; cited[p] > cited[stubborn] {
				stubborn = p
			}
		}
	}
	sentences := []string{endings[r.State]}
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	if believed > 0 {
		say("The teacher told %s, and the last hypothesis still believes %d.", show.Count(lies, "lie"), believed)
	} else if lies > 0 {
		say("The teacher told %s.", show.Count(lies, "lie"))
	}
	if n := cited[stubborn]; n > 1 && r.State != teacher.Solved {
		say("The counterexample %s came %d times: the learner did not correct its hypothesis there.", point(r.Setup.Rules.Domain, stubborn), n)
	}
	if undecided > 0 {
		say("The teacher reached its work limit on %s.", show.Count(undecided, "EQ"))
	}
	if r.State == teacher.Solved && r.Setup.Rules.Membership == concepts.LMQ {
		say("Under LMQ it may differ from the target where the teacher kept silent.")
	}
	return sentences
}
