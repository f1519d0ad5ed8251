package web_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/learners/catalog"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/contest/contesttest"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/web"
)

func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type site struct {
	*contesttest.Server
	pages *httptest.Server
}

func newSite(t *testing.T, file string) site {
	s := contesttest.New(t, store.NewMemory(), file)
	pages := httptest.NewServer(web.Handler(s.Contest, slog.New(slog.NewTextHandler(t.Output(), nil))))
	t.Cleanup(pages.Close)
	return site{s, pages}
}

type reply struct {
	http.Response
	body string
}

func (s site) send(method, path string, header http.Header) reply {
	request := ok(http.NewRequest(method, s.pages.URL+path, nil))
	request.Header = header
	r, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(err)
	}
	defer r.Body.Close()
	return reply{*r, string(ok(io.ReadAll(r.Body)))}
}

func (s site) get(path string) (status int, body string) {
	r := s.send(http.MethodGet, path, nil)
	return r.StatusCode, r.body
}

// learn plays a lesson with a built-in learner.
func learn(t *testing.T, c *contesttest.Client, id, learner, wrapper string) play.Report {
	lesson := ok(client.Resume(t.Context(), c.Conn, id))
	return ok(play.Lesson(t.Context(), lesson, ok(catalog.Builtin().Choose(lesson.Rules(), learner, wrapper, nil)), 0))
}

func TestStandingsFeed(t *testing.T) {
	s := newSite(t, contesttest.File)
	if _, body := s.get("/standings.json"); !strings.Contains(body, `"teams":[]`) {
		t.Errorf("with no team: %s", body)
	}
	s.Team("Ash")
	elm := s.Team("Elm")
	elm.Solve(elm.Attempt("liar", 1)...)
	var feed struct{ Teams []map[string]any }
	_, body := s.get("/standings.json")
	const want = "[map[challenges:map[liar:75 plain:0] name:Elm points:150 rank:1] map[challenges:map[liar:0 plain:0] name:Ash points:0 rank:2]]"
	if err := json.Unmarshal([]byte(body), &feed); err != nil || fmt.Sprint(feed.Teams) != want {
		t.Errorf("got %s, %v", body, err)
	}
}

func TestFrozenPagesStayTheSameToTheByte(t *testing.T) {
	s := newSite(t, contesttest.File)
	ash, elm := s.Team("Ash"), s.Team("Elm")
	ash.Solve(ash.Attempt("plain", 1)...)
	open := elm.Attempt("plain", 1)
	everything := func() (all string) {
		s.Advance(2 * time.Second)
		for _, path := range []string{"/", "/standings.json", "/challenges/plain", "/challenges/liar", "/challenges/fixed"} {
			status, body := s.get(path)
			if all += body; status != http.StatusOK {
				t.Fatalf("%s: %d", path, status)
			}
		}
		return all
	}
	s.At(90 * time.Minute)
	before := everything()
	ash.Attempt("plain", 2)
	elm.Solve(open[0])
	elm.Solve(elm.Attempt("liar", 1)...)
	if everything() != before {
		t.Error("a page has moved behind the freeze")
	}
	for _, secret := range []string{"x3", "graded-", "mixed"} { // a target, a lesson's id, an adversary
		if strings.Contains(before, secret) {
			t.Errorf("a public page has %q", secret)
		}
	}
	s.At(2 * time.Hour)
	if after := everything(); strings.Contains(before, "198.3") || !strings.Contains(after, "198.3") {
		t.Error("the points should show at the end, and not before")
	}
}

func TestOnlyItsLinkOpensAReplay(t *testing.T) {
	s := newSite(t, contesttest.File)
	ash := s.Team("Ash")
	id := ash.Practise("liar")
	link := ash.GiveUp(id).GetReplayUrl()
	for path, want := range map[string]int{
		link:                     http.StatusOK,
		link[:len(link)/3]:       http.StatusNotFound,
		"/static/":               http.StatusNotFound,
		link[:len(link)-1]:       http.StatusNotFound,
		"/replay/" + id:          http.StatusNotFound,
		"/replay/" + id + "/":    http.StatusNotFound,
		"/challenges/absent":     http.StatusNotFound,
		"/templates/replay.html": http.StatusNotFound,
		strings.Replace(link, id, ash.GiveUp(ash.Practise("liar")).GetId(), 1): http.StatusNotFound,
	} {
		if status, body := s.get(path); status != want || !strings.Contains(body, ">Scoreboard</a>") {
			t.Errorf("%s: got %d, want %d in a page of ours: %.200s", path, status, want, body)
		}
	}
	if reply := s.send(http.MethodPost, "/", nil); reply.StatusCode != http.StatusMethodNotAllowed {
		t.Errorf("POST: got %d", reply.StatusCode)
	}
}

func TestAReplayShowsEveryQueryAndFault(t *testing.T) {
	for _, c := range []struct{ settings, learner, fault string }{
		{"target: 'mdnf:n=80,terms=8,width=4', oracle: 'mmq:lies=5', counterexamples: maximal", "angluin", "lied: the truth"},
		{"target: 'mdnf:n=16,terms=4,width=3', oracle: 'lmq:omissions=3,adversary=first'", "auto", "kept silent: the truth"},
		{"target: 'tree:n=8,leaves=6', false_counterexamples: 2", "auto", "false counterexample:"},
		{"target: 'dfa:states=6', oracle: 'imq:p=0.1'", "auto", "kept silent: the truth"},
		{"target: 'parity:n=12', equivalence: false", "auto", "lied:"},
		{"target: 'parity-addressing:n=3', oracle: 'imq:p=0.2'", "auto", "kept silent: the truth"},
	} {
		s := newSite(t, contesttest.File+"  - {name: it, attempts: 0, "+c.settings+"}\n")
		ash := s.Team("Ash")
		r := learn(t, ash, ash.Practise("it"), c.learner, "auto")
		queries, faults := r.Cost.Membership+r.Cost.Equivalence, r.Told.Unanswered+len(r.Told.Lies)+len(r.Told.FalseCounterexamples)
		_, rows := s.get(r.ReplayURL)
		if got := strings.Count(rows, `{"n":`); got != queries || !r.Solved {
			t.Errorf("%s: %d rows for %d queries; solved: %v", c.settings, got, queries, r.Solved)
		}
		if got := strings.Count(rows, c.fault); got != faults {
			t.Errorf("%s: %d rows are marked, and there were %d faults", c.settings, got, faults)
		}
	}
}

func TestAPageIsSentAgainOnlyIfItHasChanged(t *testing.T) {
	s := newSite(t, contesttest.File)
	header := http.Header{}
	for i, want := range []int{http.StatusOK, http.StatusNotModified, http.StatusOK} {
		reply := s.send(http.MethodGet, "/", header)
		if reply.StatusCode != want || want == http.StatusOK && !reply.Uncompressed {
			t.Errorf("request %d: got %d, want %d; compressed: %v", i+1, reply.StatusCode, want, reply.Uncompressed)
		}
		header.Set("If-None-Match", reply.Header.Get("ETag"))
		if s.Advance(2 * time.Second); i == 1 {
			s.Team("Ash")
		}
	}
}

func (s site) shows(t *testing.T, path string, texts ...string) {
	t.Helper()
	_, body := s.get(path)
	for _, text := range texts {
		if !strings.Contains(body, text) {
			_, main, _ := strings.Cut(body, "<main")
			t.Errorf("%s lacks %q: %.1200s", path, text, main)
		}
	}
}

func TestAReplayTellsTheTrueCause(t *testing.T) {
	s := newSite(t, contesttest.File+"limits: {open_lessons: 1}\n")
	ash := s.Team("Ash")
	link := func(id string) string {
		return ok(ash.GetLesson(t.Context(), &pb.GetLessonRequest{LessonId: id})).GetLesson().GetReplayUrl()
	}

	greedy := &pb.MembershipRequest{LessonId: ash.Practise("plain")}
	for n := range 101 {
		greedy.Points = append(greedy.Points, &pb.Point{Kind: &pb.Point_Assignment{Assignment: fmt.Sprintf("%016b", n)}})
	}
	if _, err := ash.MQ(t.Context(), greedy); err == nil {
		t.Fatal("the batch fits the budget")
	}
	s.shows(t, ash.GiveUp(greedy.GetLessonId()).GetReplayUrl(), ">over budget<", "it costs 101, and 100 of 100 are left")

	crashed := ash.Practise("fixed")
	s.shows(t, link(crashed), "still open", "--lesson "+crashed)
	if _, body := s.get(link(crashed)); strings.Contains(body, "x1&amp;x2") {
		t.Error("the replay of an open lesson shows the target")
	}
	s.Advance(time.Minute)
	ash.Practise("fixed")
	s.shows(t, link(crashed), "to make room", "x1&amp;x2")

	voided, late := ash.Attempt("plain", 1)[0], ash.Attempt("liar", 1)[0]
	ok(s.Instructor.VoidAttempt(t.Context(), &pb.VoidAttemptRequest{Team: "Ash", Challenge: "plain", Number: 1}))
	s.At(3 * time.Hour)
	s.shows(t, link(voided), "voided the attempt")
	s.shows(t, link(late), "its time ran out")
}

func TestAReplayHoldsUpOnlyItsTeam(t *testing.T) {
	s := newSite(t, contesttest.File)
	ash, elm := s.Team("Ash"), s.Team("Elm")
	heavy := ash.GiveUp(ash.Practise("fixed"))
	done := ok(s.TurnToReplay(t.Context(), heavy.GetId(), path.Base(heavy.GetReplayUrl())))
	s.shows(t, elm.GiveUp(elm.Practise("fixed")).GetReplayUrl(), "gave up")
	done()
	s.shows(t, heavy.GetReplayUrl(), "gave up")
}

func TestTimesHaveTheirHoursDaysAndZones(t *testing.T) {
	s := newSite(t, strings.Replace(contesttest.File, "end: 2030-05-17", "end: 2030-05-27", 1))
	s.At(2 * time.Hour)
	s.shows(t, "/", "10 days 0 h left")
	s.At((2 + 240 - 71) * time.Hour)
	s.shows(t, "/", "71 h 00 min left", "Frozen since Fri 17 May 2030, 11:30 UTC<")
}

func TestRulesAreInPlainWords(t *testing.T) {
	s := newSite(t, contesttest.File+"  - {name: shy, attempts: 0, target: 'dfa:states=6', oracle: 'lmq:omissions=3'}\n")
	s.shows(t, "/challenges/liar", "lies on at most 4 points of its choosing (MMQ)", "3 for each hypothesis", "at most 2,000")
	s.shows(t, "/challenges/shy", "keeps silent on at most 3 points", "may be wrong where the teacher keeps silent (non-strict)")
}

func TestTheFirstCommandNamesTheLearnerThatSetsPar(t *testing.T) {
	s := newSite(t, contesttest.File+`  - {name: region, target: 'parity:n=20', oracle: 'lmq:region=mdnf:n=20,terms=2,width=2', equivalence: false,
     budget: 999, par: 99, par_wrapper: 'region:class=M,k=2'}
`)
	s.shows(t, "/challenges/region", "<span>region</span> <span>--wrapper</span> <span>region:class=M,k=2</span></pre>")
}
