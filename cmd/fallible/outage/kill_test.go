package outage

import (
	"bufio"
	"encoding/json"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestKillInMidLesson(t *testing.T) {
	data := []string{"--data", t.TempDir()}
	s := serve(t, anyPort, slices.Concat(liar, data)...)
	w := newWitness(t, s.teacher())
	w.watch(func() {
		for i := range int64(6) {
			w.progress(30 + 7*i)
			kill(t, s.Cmd)
			// The lesson keeps the target and the rules that it opened with.
			s = serve(t, s.address, append(data, "x5", "--oracle", "imq:p=0.5", "--max-queries", "1")...)
		}
		w.progress(30)
	})
	w.drain()
	kill(t, s.Cmd)
	serve(t, s.address, slices.Concat(liar, data)...)
	w.testify()
}

var wide = []string{"mdnf:n=1000,terms=8,width=4", "--oracle", "mmq:lies=2,adversary=first", "--seed", "5"}

// A report is what --json prints, but for the time.
type report struct {
	Solved                        bool
	Membership, Equivalence, Lies int
}

func parse(t *testing.T, output string) (r report) {
	t.Helper()
	if err := json.Unmarshal([]byte(output), &r); err != nil || !r.Solved || r.Lies != 2 {
		t.Fatalf("the learner reports %s, want it solved despite 2 lies (%v)", output, err)
	}
	return r
}

// A learner is a `learn` process in the middle of its lesson. It cannot finish
// until its trace is read, for that is longer than a pipe holds.
type learner struct {
	*exec.Cmd
	id     string
	trace  *bufio.Reader
	output strings.Builder
}

func halfway(t *testing.T, s *server) *learner {
	l := &learner{Cmd: program(t, "learn", "--server", s.address, "--json", "--trace")}
	l.Stdout, l.trace = &l.output, bufio.NewReader(must(l.StderrPipe()))
	if err := l.Start(); err != nil {
		t.Fatal(err)
	}
	l.id = strings.Fields(must(l.trace.ReadString('\n')))[1]
	for range 80 {
		must(l.trace.ReadString('\n'))
	}
	return l
}

func (l *learner) resume(t *testing.T, s *server) report {
	return parse(t, succeed(t, "learn", "--server", s.address, "--lesson", l.id, "--json"))
}

func TestLearnRidesOutARestart(t *testing.T) {
	flags := slices.Concat(wide, []string{"--data", t.TempDir()})
	s := serve(t, anyPort, flags...)
	l := halfway(t, s)
	kill(t, s.Cmd)
	go io.Copy(io.Discard, l.trace) //nolint:errcheck // the learner's exit ends it
	s = serve(t, s.address, flags...)
	if err := l.Wait(); err != nil {
		t.Fatalf("learn ends with %v", err)
	}
	// The log has just one path through the lesson, so a replay costs nothing more.
	if got, again := parse(t, l.output.String()), l.resume(t, s); got != again {
		t.Errorf("the lesson came to %+v, and its replay to %+v", got, again)
	}
}

func TestAKilledLearnerResumesForFree(t *testing.T) {
	want := parse(t, succeed(t, append([]string{"run", "--json"}, wide...)...))
	s := serve(t, anyPort, slices.Concat(wide, []string{"--data", t.TempDir()})...)
	l := halfway(t, s)
	kill(t, l.Cmd)
	if got := l.resume(t, s); got != want {
		t.Errorf("the resumed lesson comes to %+v, and `run` with the same seed to %+v", got, want)
	}
}
