package web_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/contest/contesttest"
	"github.com/fallible/fallible/server/contest/course"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page at each size in this `folder`")

// A tab is a headless browser. It notes every error, and every request elsewhere.
type tab struct {
	ctx context.Context
	t   *testing.T

	mu         sync.Mutex
	complaints []string
}

func newTab(t *testing.T, origin string) *tab {
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("FALLIBLE_TEST_ALL") == "" {
		t.Skip("Chromium is not installed")
	} else if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	b := &tab{t: t}
	b.ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	err = chromedp.Listen(b.ctx, func(event any) {
		b.mu.Lock()
		defer b.mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, origin) && e.Request.URL != "data:," {
				b.complaints = append(b.complaints, "fetched "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			b.complaints = append(b.complaints, e.ExceptionDetails.Text)
		case *log.EventEntryAdded:
			b.complaints = append(b.complaints, e.Entry.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *tab) run(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) expect(expression, want string) {
	b.t.Helper()
	if got := ok(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))); got != want {
		b.t.Errorf("%s: got %q, want %q", expression, got, want)
	}
}

func (b *tab) await(condition string) {
	b.t.Helper()
	for {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition)) // it fails while a page reloads
		if holds {
			return
		} else if b.ctx.Err() != nil {
			b.t.Fatalf("gave up waiting until %s: %v", condition, err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

const markup = `<img src=x onerror="alert(1)"> & co`

// populate plays a class with names of every sort, and returns the first team.
func populate(t *testing.T, s site) *contesttest.Client {
	names := []string{"Owls", markup, "Équipe Hérisson", "فريق النسور", "松林", strings.Repeat("Wide", 12), "Larks", "Wrens", "Terns", "Kites", "Swifts"}
	var first *contesttest.Client
	for i, name := range names {
		team := s.Enrol(&pb.EnrolRequest{Rows: []*pb.RosterRow{{Team: name}}, Reference: i == 6})[0]
		if i == 0 {
			first = team
		}
		for j, ch := range ok(s.Board(t.Context())).Course.Graded()[:6-i/2] {
			for k, id := range team.Attempt(ch.Name, 1) {
				for n := range 1 + (i+1)*(k+2)%7*(i+2)/2 { // so that costs differ
					ok(team.Guess(id, wrong(ch.Rules.Domain, n)))
				}
				if (i*j+k)%9 < 7 {
					team.Solve(id)
				} else if i%2 == 0 {
					team.GiveUp(id)
				}
			}
		}
	}
	return first
}

// wrong returns the nth of some hypotheses that are no target of the course.
func wrong(d concepts.Domain, n int) concepts.Concept {
	if _, words := d.(concepts.Words); !words {
		return concepts.NewDNF(concepts.Term{concepts.Lit(n/2, n%2 == 0)})
	}
	states := make([]concepts.State, n+1)
	for q := range states {
		states[q].Next = []int32{0, 0}
	}
	return ok(concepts.NewDFA(states))
}

// A screen is a kind of device.
type screen struct {
	name, scheme  string
	width, height int64
	least         int // pixels of a team's name
}

var screens = []screen{{"projector", "light", 1920, 1080, 28}, {"old-projector", "dark", 1024, 768, 16}, {"phone", "light", 360, 740, 16}}

// look opens a page on a screen, which it must fit.
func (b *tab) look(on screen, name, url string) {
	b.t.Helper()
	scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: on.scheme}}
	ok(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme}))
	b.run(chromedp.EmulateViewport(on.width, on.height), chromedp.Navigate(url))
	b.expect("document.documentElement.scrollWidth > innerWidth ? location + ' is too wide' : ''", "")
	b.expect("document.images.length", "0")
	if *screenshots == "" {
		return
	}
	if !strings.Contains(name, "board") {
		b.run(chromedp.EmulateViewport(on.width, 5*on.height/2))
	}
	picture := ok(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))
	if err := os.WriteFile(filepath.Join(*screenshots, on.name+"-"+name+".png"), picture, 0o666); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) expectNoComplaint() {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.complaints) > 0 {
		b.t.Errorf("the browser complains: %q", b.complaints)
	}
}

// enter types a value into a field, and leaves it.
func (b *tab) enter(selector, value string) {
	b.t.Helper()
	b.expect(fmt.Sprintf(`["input", "change"].every(event => Object.assign(document.querySelector(%q), {value: %q})
		.dispatchEvent(new Event(event, {bubbles: true})))`, selector, value), "true")
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.run(chromedp.Click(chromedp.CSS(selector)))
}

func TestPagesInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	s := newSite(t, string(course.Starter(contesttest.Start, 2*time.Hour)))
	b := newTab(t, s.pages.URL)
	owls := populate(t, s)
	s.Advance(time.Minute)
	lose := func(challenge, learner string) (r play.Report) {
		for r.Lesson == "" || r.Solved {
			r = learn(t, owls, owls.Practise(challenge), learner, "none")
		}
		return r
	}
	lost := lose("liar", "angluin")
	for _, on := range screens {
		b.look(on, "board", s.pages.URL)
		b.expect(fmt.Sprint("parseFloat(getComputedStyle(document.querySelector('tbody .team')).fontSize) >= ", on.least), "true")
		b.look(on, "challenge", s.pages.URL+"/challenges/lying-automata")
		b.expect("[...document.querySelectorAll('.command span, .flag')].every(word => word.getClientRects().length == 1)", "true")
		b.look(on, "lost", s.pages.URL+lost.ReplayURL)
	}
	b.expect("document.getElementById('cost').innerText.replace(',', '')", fmt.Sprint(lost.Cost.Total(lost.Rules.Price)))
	b.expect("[...document.querySelectorAll('.timeline .fault')].reduce((sum, mark) => sum + +mark.dataset.count, 0)", fmt.Sprint(len(lost.Told.Lies)))
	b.enter("#filter", "fault")
	b.expect("document.querySelectorAll('#queries tbody tr').length", fmt.Sprint(len(lost.Told.Lies)))
	b.expect("document.querySelectorAll('#target li').length", "8")
	b.expect("document.querySelectorAll('.sides mark').length > 0", "true")

	// The board follows the contest with no reload, and names stay text as it does.
	b.run(chromedp.Navigate(s.pages.URL + "/"))
	const names = "[...document.querySelectorAll('tbody bdi')].map(e => e.innerText)"
	b.expect(names+".filter(name => name.includes('<'))", markup)
	b.expect("window.stayed = true", "true")
	s.Team("</table><script>stayed = false</script>")
	b.await(names + ".length == 12")
	b.expect(names+".at(-1) + stayed + document.images.length", "</table><script>stayed = false</script>true0")
	s.At(110 * time.Minute)
	b.await("document.querySelector('header').innerText.includes('Frozen since Fri 17 May 2030, 11:45 UTC')")

	b.expectNoComplaint()
	s.pages.Close()
	b.await("!document.getElementById('offline').hidden")
}

func TestACrowdedBoardFitsAProjector(t *testing.T) {
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	file := contesttest.File
	for i := range 10 {
		file += fmt.Sprintf("  - {name: homework-%d-lying-teachers, target: 'mdnf:n=16,terms=4,width=3', budget: 99, lessons: 1, par: 9, weight: %d}\n", i, 1+i%3)
	}
	s := newSite(t, file)
	for i := range 40 {
		team := s.Team(fmt.Sprint("The team of table ", i))
		for _, ch := range ok(s.Board(t.Context())).Course.Graded()[:max(1, 12-i)] {
			team.Solve(team.Attempt(ch.Name, 1)...)
		}
	}
	s.At(100 * time.Minute)
	b := newTab(t, s.pages.URL)
	b.look(screens[2], "crowded-board", s.pages.URL)
	b.expect("getComputedStyle(document.querySelector('td.cell:nth-of-type(3)'), '::before').content", `"liar ×2"`)
	for _, on := range screens[:2] {
		b.look(on, "crowded-board", s.pages.URL+"/projector")
		for range 2 {
			b.expect(`[...document.querySelectorAll('.clock, tr:not([hidden]) .total')].map(e => e.getBoundingClientRect())
				.every(box => box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)`, "true")
			b.expect("[...document.querySelectorAll('tr:not([hidden]) td')].every(cell => cell.scrollWidth <= cell.clientWidth)", "true")
			b.expect("(firstTeam = showTeams(), showTeams() > firstTeam)", "true") // as the timer does
		}
	}
	b.await("document.getElementById('showing').innerText.includes('to 40 of 40') || (firstTeam = showTeams(), showTeams(), false)")
	b.expectNoComplaint()
}

func TestAChallengePageFollowsItsChallenge(t *testing.T) {
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	const extra = "  - {name: extra, target: 'mdnf:n=16,terms=4,width=3', %s}\n"
	s := newSite(t, contesttest.File+fmt.Sprintf(extra, "attempts: 0"))
	update := func(file string) {
		ok(s.Instructor.UpdateContest(t.Context(), &pb.UpdateContestRequest{Name: "contest.yaml", Content: []byte(file)}))
	}
	b := newTab(t, s.pages.URL)
	b.run(chromedp.Navigate(s.pages.URL + "/challenges/extra"))
	const first = "document.querySelector('.command pre').textContent"
	b.expect(first, "fallible learn --ticket *.ticket --challenge extra")
	b.enter("[data-fills=ticket]", "my team.ticket")
	b.expect(first, `fallible learn --ticket "my team.ticket" --challenge extra`)
	b.click(".copy")
	b.await("document.querySelector('.copy').innerText != 'Copy'")
	b.expect("getSelection().toString()", `fallible learn --ticket "my team.ticket" --challenge extra`)

	says := func(text string) { b.await(fmt.Sprintf("document.body?.innerText.includes(%q) ?? false", text)) }
	update(contesttest.File + fmt.Sprintf(extra, "budget: 77, par: 9"))
	says("--graded")
	update(contesttest.File)
	says("There is no such challenge")
	b.look(screens[2], "removed", s.pages.URL+"/challenges/extra")
	update(contesttest.File + fmt.Sprintf(extra, "budget: 88, par: 9"))
	says("at most 88")
}

func TestFindingTheWayThroughALongReplay(t *testing.T) {
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	s := newSite(t, contesttest.File+"  - {name: long, attempts: 0, target: 'mdnf:n=16,terms=4,width=3', oracle: 'imq:p=0.02'}\n")
	ash := s.Team("Ash")
	lesson := ok(client.Resume(t.Context(), ash.Conn, ash.Practise("long")))
	var points []concepts.Point
	for n := range 25_000 {
		points = append(points, concepts.Point(fmt.Sprintf("%016b", n)))
	}
	answers := ok(lesson.Ask(t.Context(), points...))
	ok(ash.Guess(lesson.ID(), concepts.NewDNF()))
	var silences []int // by their numbers
	for i, a := range answers {
		if a == concepts.Unanswered {
			silences = append(silences, i+1)
		}
	}
	link := s.pages.URL + ash.GiveUp(lesson.ID()).GetReplayUrl()

	b := newTab(t, s.pages.URL)
	at := func(number int) {
		t.Helper()
		b.expect("location.hash + ' ' + document.querySelector('.chosen a').innerText.replace(',', '')", fmt.Sprintf("#q%d %[1]d", number))
	}
	for _, on := range screens {
		b.look(on, "long", fmt.Sprint(link, "?", on.name, "#q", silences[150]))
	}
	at(silences[150])
	b.click("[data-seek=fault][data-by='1']")
	at(silences[151])
	b.click("[data-seek=eq][data-by='1']")
	at(25_001)
	b.click("[data-seek=fault][data-by='-1']")
	at(silences[len(silences)-1])
	b.enter("#number", "12345")
	at(12_345)

	const status = "document.getElementById('status').innerText"
	b.enter("#filter", "fault")
	b.expect(status, fmt.Sprint("1 to 200 of ", len(silences)))
	b.enter("#filter", "all")
	b.enter("#find", string(points[20_000]))
	b.click("#queries tbody a")
	at(20_001)
	b.enter("#find", "x2 x3 x8 x9 x16") // the odd numbers from 24,961 on
	b.click("#named")
	b.expect("document.querySelector('#queries code').innerText", "{x2, x3, x8, x9, x16}")
	b.expectNoComplaint()
}
