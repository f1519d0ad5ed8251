package grade_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/client/grade"
	"github.com/fallible/fallible/client/sandbox"
	"github.com/fallible/fallible/server/contest/contesttest"
	"github.com/fallible/fallible/server/store"
)

const file = `name: Trial
start: 2030-05-17 10:00 UTC
end: 2030-05-17 12:00 UTC
challenges:
  - {name: c, target: 'parity:n=40', equivalence: false, budget: 100, par: 41, lessons: 2}
`

// solver learns a parity of 40 variables with one query for each, and one more.
const solver = `read rules
point() { i=1; while [ $i -le 40 ]; do if [ $i = $1 ]; then printf 1; else printf 0; fi; i=$((i+1)); done; }
echo "? $(point 0)"; read base; h=$base
for v in $(seq 40); do echo "? $(point $v)"; read value; [ $value = $base ] || h="$h ^ x$v"; done
echo "= $h"; read done
`

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestGrade(t *testing.T) {
	if _, err := sandbox.New(t.Context(), "sh", sandbox.Options{Memory: 1 << 20}); err != nil && os.Getenv("FALLIBLE_TEST_ALL") == "" {
		t.Skip(err)
	}
	s, home := contesttest.New(t, store.NewMemory(), file), t.TempDir()
	secret, shared := filepath.Join(home, "instructor.ticket"), filepath.Join(home, "library")
	for _, name := range []string{secret, shared} {
		must(0, os.WriteFile(name, []byte("text"), 0o644))
	}
	limits := grade.Limits{Time: time.Minute, Memory: 64 << 20, Output: 1 << 20}
	confined := sandbox.Options{Shared: []string{home}, Hidden: []string{secret}, Memory: limits.Memory}
	for _, c := range []struct {
		name, program, errors string
		box                   sandbox.Options
		time                  time.Duration
	}{
		{name: "right", program: solver},
		{name: "fresh-copy", program: "[ -e mark ] && exit; touch mark\n" + solver},
		{name: "shared", program: "grep -q text " + shared + " || exit\n" + solver},
		{name: "hidden", program: "grep -qs text " + secret + " && exit\n" + solver},
		{name: "unshared", program: "[ -e " + shared + " ] && exit\n" + solver, box: sandbox.Options{Memory: limits.Memory}},
		{name: "own-network", program: "[ $(readlink /proc/self/ns/net) = '" + must(os.Readlink("/proc/self/ns/net")) + "' ] && exit\n" + solver},
		{name: "unconfined", program: "grep -q text " + secret + " || exit\n" + solver, box: sandbox.Options{Wrapper: sandbox.None}},
		{name: "wrapped", program: "[ -e $MINE/learner.sh ] || exit\n" + solver, box: sandbox.Options{Wrapper: "env MINE={}"}},
		{name: "crash", program: `printf 'oops\033[2J\n' >&2; exit 3`, errors: "(exit status 3) before the lesson did\n  oops\ufffd[2J\nlesson 2: the same\n"},
		{name: "wrong", program: "echo = x1 \\& x2; read done", errors: "lesson 1: the lesson has ended as"},
		{name: "slow", program: "sleep 100", errors: "time limit of 300ms", time: 300 * time.Millisecond},
		{name: "repeats", program: "while :; do echo '? " + strings.Repeat("0", 40) + "'; read a; done", errors: "time limit", time: 300 * time.Millisecond},
		{name: "chatty", program: "yes >&2", errors: "more than 1 MiB to standard error"},
		{name: "greedy", program: "{ head -c 100000000 /dev/zero; sleep 100; } | tail", errors: "memory limit of 64 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			team, dir := s.Team(c.name), t.TempDir()
			must(0, os.Mkdir(filepath.Join(dir, c.name), 0o700))
			must(0, os.WriteFile(filepath.Join(dir, c.name, "learner.sh"), []byte(c.program), 0o400))
			found, _, err := grade.Find(t.Context(), s.Instructor.Conn, dir)
			if err != nil || len(found) != 1 {
				t.Fatalf("found %v, %v", found, err)
			}
			if c.box.Wrapper == "" && c.box.Memory == 0 {
				c.box = confined
			}
			g := grade.Grader{Conn: s.Instructor.Conn, Challenge: "c", Sandbox: must(sandbox.New(t.Context(), "sh learner.sh", c.box)), Limits: limits}
			g.Limits.Time = cmp.Or(c.time, limits.Time)
			must(g.Grade(t.Context(), found[0]))

			p := must(team.GetTeam(t.Context(), nil)).GetTeam().GetProgress()[0]
			want, told := 83.333, p.GetAttempts()[0].GetErrors() // 100 × (2 + 1/2) / 3
			if c.errors != "" {
				want = 0
			}
			if p.GetPoints() != want || !strings.Contains(told, c.errors) || p.GetAttemptsLeft() != 3 || p.GetCountedAttempt() != 1 {
				t.Errorf("got %v", p)
			}
		})
	}
	if _, err := sandbox.New(t.Context(), "no-such-interpreter learner", confined); err == nil {
		t.Error("a program that the sandbox lacks is accepted")
	}
}
