package replay

import (
	"cmp"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/teacher"
)

var endings = map[teacher.State]string{
	teacher.Open:        "The lesson is still open.",
	teacher.Solved:      "The teacher proved the last hypothesis right.",
	teacher.Tested:      "The last hypothesis passed the teacher's tests, which is no proof.",
	teacher.Abandoned:   "The learner gave up.",
	teacher.Wrong:       "The hypothesis that was handed in is not the target.",
	teacher.Undecided:   "The hypothesis that was handed in could not be judged within the work limit.",
	teacher.BudgetSpent: "The budget ran out before a hypothesis was right.",
	teacher.Expired:     "The lesson was still open when its time ran out.",
}

// overBudget reports whether the learner stopped at a call that it could not pay for.
func (p *Page) overBudget() bool {
	return p.State == teacher.Abandoned && strings.HasPrefix(p.refusal, teacher.ErrBudget.Error())
}

// Won reports whether the lesson ended with success.
func (p *Page) Won() bool { return p.State == teacher.Solved || p.State == teacher.Tested }

// Badge says in a word or two how the lesson ended.
func (p *Page) Badge() string {
	if p.overBudget() {
		return "over budget"
	}
	if p.State == teacher.Tested {
		return "tested, not proved"
	}
	return string(p.State)
}

// Story says how a lesson ended, and points to the usual causes of losing one.
func (p *Page) Story() (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, show.Sprintf(format, args...)) }
	switch ending := cmp.Or(p.Ending, endings[p.State]); {
	case p.overBudget():
		say("The learner stopped at a call that was refused because %s.", p.refusal)
	case p.refusal != "":
		say("%s Its last call had been refused: %s.", ending, p.refusal)
	default:
		say("%s", ending)
	}
	switch told := p.lies - p.lateLies; {
	case len(p.Believed) == 0:
	case told == 1:
		say("The last hypothesis believes the one lie told before it.")
	default:
		say("The last hypothesis believes %d of the %d lies told before it.", len(p.Believed), told)
	}
	if p.Won() {
		if p.Rules.Membership == concepts.LMQ && p.misguessed > 0 {
			say("It differs from the target at %s that went unanswered, which this teacher excuses.", show.Count(p.misguessed, "point"))
		} else if p.Rules.Membership == concepts.LMQ {
			say("This teacher excuses a difference at a point that it leaves unanswered.")
		}
		return sentences
	}
	if p.fatalSilence > 0 && p.State != teacher.BudgetSpent && !p.overBudget() {
		say("The learner asked nothing more after the teacher first kept silent, on query %d.", p.fatalSilence)
	}
	if p.misguessed > 0 {
		say("The last hypothesis is wrong at %d of the %s that went unanswered: a silence says nothing of the value.",
			p.misguessed, show.Count(p.silences, "point"))
	}
	if n := p.cited[p.mostCited]; n > 1 {
		const legible = 200 // characters in a sentence; the list of queries has the whole
		say("The counterexample %s came %d times: the learner did not correct its hypothesis there.",
			show.Shorten(named(p.Rules.Domain, p.mostCited), legible), n)
	}
	if p.undecided > 0 {
		say("The teacher reached its work limit on %s.", show.Count(p.undecided, "EQ"))
	}
	return sentences
}

// Faults counts them as the command line's report does: each point once.
func (p *Page) Faults() string {
	var parts []string
	switch {
	case p.lies == 0:
	case p.Rules.Tested:
		parts = append(parts, show.Count(p.lies, "answer")+" that the result contradicts")
	case p.lateLies > 0:
		parts = append(parts, show.Sprintf("%s (%d after the last hypothesis)", show.Count(p.lies, "lie"), p.lateLies))
	default:
		parts = append(parts, show.Count(p.lies, "lie"))
	}
	if p.silences > 0 {
		parts = append(parts, show.Count(p.silences, "point")+" unanswered")
	}
	if len(p.falsehoods) > 0 {
		parts = append(parts, show.Count(len(p.falsehoods), "false counterexample"))
	}
	switch {
	case p.State == teacher.Tested:
		return cmp.Or(strings.Join(parts, ", "), "none in the answers that the learner got")
	case p.Rules.Tested:
		parts = append(parts, "which answers were flaky is not known")
	case p.secret() && (p.Rules.Membership == concepts.MMQ || p.Rules.FalseCounterexamples != 0):
		parts = append(parts, "the teacher has not revealed its lies")
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
