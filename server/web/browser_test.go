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
			if !strings.HasPrefix(e.Request.URL, origin+"/") {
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
	for !ok(chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition))) {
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

func TestPagesInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	s := newSite(t, string(course.Starter(contesttest.Start, 2*time.Hour)))
	b := newTab(t, s.pages.URL)
	owls := populate(t, s)
	s.Advance(time.Minute)
	lost := learn(t, owls, owls.Practise("liar"), "angluin", "none")
	for lost.Solved {
		lost = learn(t, owls, owls.Practise("liar"), "angluin", "none")
	}
	pages := map[string]string{
		"scoreboard": "/", "challenge": "/challenges/liar", "lost": lost.ReplayURL,
		"automaton": learn(t, owls, owls.Practise("lying-automata"), "auto", "auto").ReplayURL,
	}
	for _, screen := range []struct {
		name, scheme  string
		width, height int64
		least         int // pixels of a team's name
	}{{"projector", "light", 1920, 1080, 28}, {"old-projector", "dark", 1024, 768, 16}, {"phone", "light", 360, 740, 16}} {
		scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}}
		ok(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme}))
		for name, path := range pages {
			b.run(chromedp.EmulateViewport(screen.width, screen.height), chromedp.Navigate(s.pages.URL+path))
			b.expect("document.documentElement.scrollWidth > innerWidth ? location + ' is too wide' : ''", "")
			b.expect("document.images.length", "0")
			if name == "scoreboard" {
				b.expect(fmt.Sprint("parseFloat(getComputedStyle(document.querySelector('tbody .team')).fontSize) >= ", screen.least), "true")
			}
			if *screenshots != "" {
				if name != "scoreboard" {
					b.run(chromedp.EmulateViewport(screen.width, 2*screen.height))
				}
				picture := ok(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))
				if err := os.WriteFile(filepath.Join(*screenshots, screen.name+"-"+name+".png"), picture, 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
	}

	b.run(chromedp.Navigate(s.pages.URL + lost.ReplayURL))
	b.expect("document.getElementById('cost').innerText.replace(',', '')", fmt.Sprint(lost.Cost.Total(lost.Rules.Price)))
	b.expect("document.querySelectorAll('#faults tbody tr').length", fmt.Sprint(len(lost.Told.Lies)))
	b.expect("document.querySelectorAll('.timeline .fault').length", fmt.Sprint(len(lost.Told.Lies)))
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
	b.run(chromedp.EmulateViewport(1024, 768), chromedp.Click(chromedp.CSS("#project")))
	b.await("document.querySelector('nav').offsetHeight == 0")
	s.At(110 * time.Minute)
	b.await("document.querySelector('header').innerText.includes('Frozen at 11:45')")

	b.mu.Lock()
	if len(b.complaints) > 0 {
		t.Errorf("the browser complains: %q", b.complaints)
	}
	b.mu.Unlock()
	s.pages.Close()
	b.await("!document.getElementById('offline').hidden")
}
