package worst

import (
	"fmt"
	"strings"
	"sync"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
)

// A Tally counts the lessons of a search. It is safe for concurrent use.
type Tally struct {
	// Tries is that of the [Search].
	Tries int

	mu             sync.Mutex
	tried, dearest int
	beaten         bool
}

// Add is for [Search.Played].
func (y *Tally) Add(t Trial) {
	y.mu.Lock()
	defer y.mu.Unlock()
	y.tried, y.dearest, y.beaten = y.tried+1, max(y.dearest, t.Total()), y.beaten || !t.Solved
}

// String says how the search stands.
func (y *Tally) String() string {
	y.mu.Lock()
	defer y.mu.Unlock()
	if y.beaten {
		return show.Sprintf("%d lessons; the learner is beaten, and fewer faults may do", y.tried)
	}
	return show.Sprintf("%d of about %d lessons; the dearest cost %d", y.tried, y.Tries, y.dearest)
}

// Fields returns the report's part on a search that has ended so.
func (y *Tally) Fields(found Result, cutShort error) []play.Field {
	honest, points := found.Honest.Total(), found.Worst.written()
	verdict := play.Field{Label: "worst", JSON: map[string]any{"honest_cost": honest, "points": points}}
	if found.Worst.Solved {
		verdict.Text = show.Sprintf("%.2f times the cost of %d with no fault told", float64(found.Worst.Total())/float64(max(honest, 1)), honest)
	} else {
		verdict.Text = "beaten by " + show.Count(len(points), "fault") + ": " + client.Explain(found.Worst.Failure)
	}
	search := play.Field{Label: "search", Text: show.Count(y.tried, "lesson"), JSON: map[string]any{"tries": y.tried, "complete": cutShort == nil}}
	if cutShort != nil {
		search.Text += ", then cut short: " + client.Explain(cutShort)
	}
	if found.Unrepeatable {
		search.Text += "; the same faults gave another cost, so the learner is not deterministic"
		search.JSON["deterministic"] = false
	}
	return []play.Field{verdict, search}
}

func (t Trial) written() []string {
	points := []string{}
	for _, p := range t.Points {
		points = append(points, t.Rules.Domain.Format(p))
	}
	return points
}

// File returns the points, one a line.
func (t Trial) File() []byte { return []byte(strings.Join(append(t.written(), ""), "\n")) }

// FixedOracle returns the --oracle that tells the search's faults at the points in a file.
func (s Search) FixedOracle(file string) string {
	oracle := fmt.Sprintf("mmq:lies=%d", s.Recipe.Faults())
	if s.Recipe.Rules.Membership == concepts.LMQ {
		oracle = fmt.Sprintf("lmq:omissions=%d", s.Recipe.Faults())
	}
	if s.Recipe.Rules.P != 0 {
		oracle += fmt.Sprintf(",silence=%v", s.Recipe.Rules.P)
	}
	return oracle + ",adversary=fixed,points=" + file
}
