package attempt

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts/show"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// Standing says how a team stands at a challenge.
func Standing(t *pb.Team, p *pb.Progress) string {
	switch {
	case t.GetReference():
		return fmt.Sprintf("%.3f points", p.GetPoints())
	case p.GetSubmissionsOnly():
		return fmt.Sprintf("%.3f points; only a program that is handed in counts", p.GetPoints())
	}
	return fmt.Sprintf("%.3f points, %s left", p.GetPoints(), show.Count(int(p.GetAttemptsLeft()), "attempt"))
}

// Print writes an attempt, with a line for each lesson.
func Print(w io.Writer, a *pb.Attempt) {
	remark := ""
	if a.GetVoided() {
		remark = ", void"
	} else if a.GetOpen() {
		remark = " so far"
	}
	remark += Lateness(a)
	if a.GetSubmitted() {
		remark += " (the instructor's run of the submitted program)"
	}
	fmt.Fprintf(w, "  attempt %d: %.3f points%s\n", a.GetNumber(), a.GetPoints(), remark)
	for i, l := range a.GetLessons() {
		where := cmp.Or(l.GetReplayUrl(), l.GetLessonId())
		fmt.Fprintln(w, show.Sprintf("    %2d  %-12s  cost %6d  %s", i+1, play.StateName(l.GetState()), l.GetTotalCost(), where))
	}
	fmt.Fprint(w, Errors(a))
}

// Lateness returns what follows the points of an attempt that was late.
func Lateness(a *pb.Attempt) string {
	if a.GetLatePenalty() == 0 {
		return ""
	}
	return fmt.Sprintf(", after %.4g%% off for being late", 100*a.GetLatePenalty())
}

// Errors returns those of a submitted program, as indented lines.
func Errors(a *pb.Attempt) (text string) {
	for line := range strings.Lines(a.GetErrors()) {
		text += "    " + strings.TrimSuffix(line, "\n") + "\n"
	}
	return text
}

// JSON returns an attempt as an object for --json.
func JSON(p *pb.Progress, a *pb.Attempt) map[string]any {
	var lessons []map[string]any
	for _, l := range a.GetLessons() {
		lessons = append(lessons, map[string]any{
			"lesson": l.GetLessonId(), "state": play.StateName(l.GetState()), "cost": l.GetTotalCost(),
			"membership": l.GetCost().GetMembership(), "equivalence": l.GetCost().GetEquivalence(),
		})
	}
	return map[string]any{
		"challenge": p.GetChallenge(), "attempt": a.GetNumber(), "attempts_left": p.GetAttemptsLeft(), "points": a.GetPoints(),
		"solved": Unsolved(a) == nil, "open": a.GetOpen(), "lessons": lessons,
	}
}

// Unsolved returns an error unless every lesson of an attempt is solved.
func Unsolved(a *pb.Attempt) error {
	solved := 0
	for _, l := range a.GetLessons() {
		if l.GetState() == pb.LessonState_LESSON_STATE_SOLVED {
			solved++
		}
	}
	switch {
	case a.GetOpen():
		return errors.New("the attempt is still open: run this again to resume it, or give a lesson up with 'fallible lesson finish --lesson ID'")
	case solved < len(a.GetLessons()):
		return fmt.Errorf("solved %d of %s", solved, show.Count(len(a.GetLessons()), "lesson"))
	}
	return nil
}
