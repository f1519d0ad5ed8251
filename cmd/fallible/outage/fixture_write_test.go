package outage

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/fallible/fallible/proto/fallible/v1"
)

var newFixture = flag.String("fixture", "", "write a fixture to the new folder testdata/`NAME`")

const fixtureContest = `name: Fixture
start: 2020-01-01 00:00 UTC
end: 2200-01-01 00:00 UTC
challenges:
  - name: liar
    target: mdnf:n=16,terms=2,width=3
    oracle: mmq:lies=1
    budget: 2000
    lessons: 2
    attempts: 2
    par: 50
`

// fixtureHomework is put in force later. Its freeze has begun, and its sheet is past due.
const fixtureHomework = fixtureContest + `  - name: sheet
    target: parity:n=40
    equivalence: false
    budget: 100
    lessons: 1
    par: 30
    weight: 2
    end: 2020-01-08 00:00 UTC
    scoring: {thrift: 40%, steepness: 2, counts: best, late: 3d, late_penalty: 10%, submissions_only: true}
  - {name: machine, target: 'mealy:states=5', budget: 5000, lessons: 1, par: 100}
freeze: 2021-01-01 00:00 UTC
`

// fixtureInputs are needed to write a fixture, and are no part of it.
var fixtureInputs = map[string]string{
	"first.csv":           "id,login,team\n1,ash,Owls\n2,elm,Owls\n3,oak,Foxes\n4,yew,Larks\n",
	"second.csv":          "id,login,team\n1,ash,Owls\n2,elm,Foxes\n3,oak,Foxes\n",
	"two.pla":             ".i 2\n.o 2\n.ob and or\n11 11\n01 01\n10 01\n",
	"switches.txt":        "a\nb\nc\n",
	"command.sh":          `case "$*" in "a b"*) echo it failed; exit 1;; "b c") exit 125;; esac`,
	"letters.txt":         "push\nlook\n",
	"system.sh":           `while read -r input; do case $input in RESET) n=0;; push) n=$((1-n)); echo ok;; look) echo $n;; esac; done`,
	"in/foxes/learner.sh": "echo it broke >&2",
	"in/owls/learner.sh": `read rules
point() { for i in $(seq 40); do if [ $i = $1 ]; then printf 1; else printf 0; fi; done; }
echo "? $(point 0)"; read base; h=$base
for v in $(seq 40); do echo "? $(point $v)"; read value; [ $value = $base ] || h="$h ^ x$v"; done
echo "= $h"`,
}

// TestWriteFixture records what this version stores. Run it for each release
// that stores anything new:
//
//	go test ./cmd/fallible/outage -run WriteFixture -fixture v2
func TestWriteFixture(t *testing.T) {
	if *newFixture == "" {
		t.Skip("no -fixture is named")
	}
	folder := must(filepath.Abs(filepath.Join("testdata", *newFixture)))
	must(0, os.Mkdir(folder, 0o755))
	t.Chdir(folder)
	for name, text := range fixtureInputs {
		must(0, os.MkdirAll(filepath.Dir("inputs/"+name), 0o755))
		write(t, "inputs/"+name, text)
	}
	writeLessons(t)
	writeContest(t)
	must(0, os.RemoveAll("inputs"))

	var lines bytes.Buffer
	for _, reply := range replies(t) {
		must(0, json.Compact(&lines, must(protojson.Marshal(reply))))
		lines.WriteByte('\n')
	}
	write(t, repliesFile, lines.String())
	auditedLessons(t) // closing the store folds its write-ahead log into the file
	must(0, os.Remove(filepath.Join(dataFolder, "lock")))
}

// writeLessons plays every domain, form of hypothesis, oracle and ending. A line
// has the flags of serve, then what the learner does.
func writeLessons(t *testing.T) {
	for _, line := range []string{
		"x1&x2|x3&x4 --oracle mmq:lies=1,adversary=first --false-counterexamples 1 --seed 1; learn --learner angluin --wrapper split",
		"x1&x2|x3&x4 --oracle lmq:omissions=1,adversary=boundary; learn --learner angluin --wrapper isolate",
		"x1&x2|x3&x4 --oracle lmq:region=x1|!x2; learn",
		"mdnf:n=9,terms=2,width=2 --oracle imq:p=0.3; learn",
		"tree:n=4,leaves=4; learn --learner cdnf",
		"cnf:n=4,clauses=2,width=2 --oracle none; learn",
		"parity:n=5 --no-equivalence; learn",
		"dfa:states=4,letters=2 --oracle mmq:lies=1,adversary=first; learn",
		"dfa:states=2,letters=2 --oracle lmq:omissions=1,adversary=first; learn --learner kv --wrapper isolate",
		"parity-addressing:n=2,columns=2; learn",
		"mdnf:n=9,terms=3,width=2 --max-queries 3; learn",
		"x1&x2 --no-equivalence; lesson finish x1",
		"x1&x2; lesson finish",
		"x1&x2 --lesson-lifetime 1us; lesson show",
		"x1&x2|x3&x4 --oracle mmq:lies=1,adversary=first,silence=0.2; learn",
		"inputs/two.pla --output or; learn",
		"tree:n=5,leaves=6; learn --learner diagram",
		"mealy:states=3 --oracle mmq:lies=1,silence=0.2,adversary=first; learn",
		"moore:states=3 --oracle lmq:omissions=1,adversary=first; learn --learner kv --wrapper isolate",
		"--switches inputs/switches.txt -- sh inputs/command.sh; learn",
		"--inputs inputs/letters.txt -- sh inputs/system.sh; learn",
	} {
		teacher, learner, _ := strings.Cut(line, "; ")
		s := serveOld(t, strings.Fields(teacher)...)
		id := strings.TrimSpace(succeed(t, "lesson", "open", "--server", s.address))
		if status, _, stderr := run(t, append(strings.Fields(learner), "--server", s.address, "--lesson", id)...); status == 2 {
			t.Fatalf("%s: %s", line, stderr)
		}
		kill(t, s.Cmd)
	}
	succeed(t, strings.Fields("run --data "+dataFolder+" --switches inputs/switches.txt -- sh inputs/command.sh")...) // its runs are shared
	s := serveOld(t, "x1&x2|x3&x4", "--oracle", "mmq:lies=5,adversary=first", "--lesson-lifetime", "0")
	id := must(s.teacher().OpenLesson(t.Context(), &pb.OpenLessonRequest{RequestId: unfinished})).GetLesson().GetId()
	must(s.teacher().MMQ(t.Context(), batch(id, "0000", "0001", "0010")))
	kill(t, s.Cmd)
}

// writeContest has every kind of event in a contest's log.
func writeContest(t *testing.T) {
	write(t, "contest.yaml", fixtureContest)
	s := serveContest(t)
	s.awaitHealth("SERVING", 0)
	write(t, "contest.yaml", fixtureHomework)
	for _, line := range []string{
		"contest enrol inputs/first.csv",
		"learn --ticket tickets/owls.ticket --challenge liar",
		"learn --ticket tickets/owls.ticket --challenge liar --graded",
		"learn --ticket tickets/foxes.ticket --challenge liar --graded",
		"learn --ticket tickets/larks.ticket --challenge liar --graded",
		"contest void Foxes liar 1",
		"contest grant Foxes liar",
		"contest extend Owls 1h",
		"contest reissue Foxes",
		"contest update",
		"contest enrol inputs/second.csv --sync",
		"contest reference --challenge liar",
		"learn --ticket tickets/foxes.ticket --challenge machine --graded",
		"contest extend Owls 2020-01-09T00:00Z --challenge sheet",
		"contest disqualify Larks",
		"contest thaw",
		"contest replays machine",
	} {
		succeed(t, append(strings.Fields(line), "--server", s.address)...)
	}
	succeed(t, "contest", "grade", "inputs/in", "--challenge", "sheet", "--sandbox", "none", "--exec", "sh learner.sh",
		"--handed-in", "2020-01-09 12:00 UTC", "--server", s.address)
	must(0, os.Remove("tickets/larks.ticket")) // it is withdrawn
	kill(t, s.Cmd)
}
