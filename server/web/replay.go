package web

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
)

const (
	// pageRows is the number of queries on one page of a replay.
	pageRows = 500
	// shownFaults bounds the faults that are listed, and marked on the chart.
	shownFaults = 100
	// shownPoint bounds the characters of a point.
	shownPoint = 300
)

type loaded struct {
	*contest.Replay
	Steps []lessons.Step
}

type replayPage struct {
	frame
	Team, Challenge, Target, Teacher string
	Graded, Solved                   bool
	State                            teacher.State
	Cost                             concepts.Cost
	Total, Budget, Par               int
	// Story says, a sentence each, how the lesson went.
	Story []string
	Chart timeChart
	comparison
	Faults     []query
	FaultCount int
	Queries    []query
	Page       int
	Pages      []int
}

// A query is one point asked, or one EQ.
type query struct {
	Number, Page, Cost int
	Seconds            float64
	EQ                 bool
	// Asked is the point or hypothesis, Reply what the teacher said, and Fault what
	// was wrong with that.
	Asked, Reply, Counterexample, Fault string
}

func (s *site) replay(w http.ResponseWriter, r *http.Request) error {
	if err := s.replaying.Acquire(r.Context(), 1); err != nil {
		return err
	}
	view, err := s.prepareReplay(r)
	if err != nil {
		return err
	}
	return render(w, http.StatusOK, "replay.html", view)
}

// prepareReplay gives up the turn before a slow reader can hold on to it.
func (s *site) prepareReplay(r *http.Request) (*replayPage, error) {
	defer s.replaying.Release(1)
	found, err := s.contest.Replay(r.Context(), r.PathValue("lesson"), r.PathValue("key"))
	if err != nil {
		return nil, err
	}
	if found.State == teacher.Open {
		return nil, wire.Errorf(wire.NotAllowed, "a lesson can be replayed once it has ended")
	}
	replay := &loaded{Replay: found}
	for step, err := range found.Steps(r.Context()) {
		if err != nil {
			return nil, err
		}
		replay.Steps = append(replay.Steps, step)
	}
	rules := replay.Setup.Rules
	v := &replayPage{
		frame: frame{Title: "Replay of " + replay.Challenge, Contest: replay.Contest},
		Team:  replay.Team, Challenge: replay.Challenge, Target: rules.DescribeTarget(), Teacher: rules.DescribeTeacher(),
		Graded: replay.Graded, Solved: replay.State == teacher.Solved, State: replay.State, Budget: rules.Budget, Par: replay.Par,
	}
	var last concepts.Concept
	for _, step := range replay.Steps {
		if v.Cost = step.Cost; step.Hypothesis != nil {
			last = step.Hypothesis
		}
	}
	v.Total = v.Cost.Total(rules.Price)
	for page := range (v.Cost.Membership + v.Cost.Equivalence + pageRows - 1) / pageRows {
		v.Pages = append(v.Pages, page+1)
	}
	v.Page, _ = strconv.Atoi(r.FormValue("page"))
	v.Page = max(1, min(v.Page, len(v.Pages)))
	v.list(replay)
	v.Chart = chartTime(replay, v.Faults)
	v.Story = story(replay, last)
	v.comparison = compare(r.Context(), rules.Domain, last, replay.Setup.Target)
	return v, nil
}

// list fills in the queries of the page, and the first faults of the whole lesson.
func (v *replayPage) list(r *loaded) {
	domain, target, number := r.Setup.Rules.Domain, r.Setup.Target, 0
	add := func(faulty bool, describe func() query) {
		number++
		if faulty {
			v.FaultCount++
		}
		page := (number-1)/pageRows + 1
		listed := faulty && v.FaultCount <= shownFaults
		if page != v.Page && !listed {
			return
		}
		q := describe()
		if q.Number, q.Page = number, page; listed {
			v.Faults = append(v.Faults, q)
		}
		if page == v.Page {
			v.Queries = append(v.Queries, q)
		}
	}
	for _, step := range r.Steps {
		cost, seconds := step.Cost.Total(r.Setup.Rules.Price), step.Time.Sub(r.Opened).Seconds()
		for i, p := range step.Points {
			silent, lie := step.Answers[i] == concepts.Unanswered, slices.Contains(step.Lies, p)
			add(silent || lie, func() query {
				q := query{Cost: cost - len(step.Points) + i + 1, Seconds: seconds, Asked: point(domain, p), Reply: step.Answers[i].String()}
				if truth := concepts.AnswerOf(target.Eval(p)); silent {
					q.Fault = fmt.Sprintf("kept silent: the value is %v", truth)
				} else if lie {
					q.Fault = fmt.Sprintf("lied: the value is %v", truth)
				}
				return q
			})
		}
		if verdict := step.Verdict; verdict.Outcome != "" {
			add(step.False, func() query {
				q := query{Cost: cost, Seconds: seconds, EQ: true, Asked: outline(domain, step.Hypothesis), Reply: string(verdict.Outcome)}
				if verdict.Outcome == concepts.Different {
					q.Counterexample = fmt.Sprintf("%s, where the target is %v",
						point(domain, verdict.Counterexample), concepts.AnswerOf(target.Eval(verdict.Counterexample)))
				}
				if step.False {
					q.Fault = "false counterexample: the hypothesis was right there"
				}
				return q
			})
		}
	}
}

func point(domain concepts.Domain, p concepts.Point) string {
	return show.Shorten(domain.Format(p), shownPoint)
}
