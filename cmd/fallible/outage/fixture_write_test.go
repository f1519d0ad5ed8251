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

// TestWriteFixture records what this version stores. Run it for each release
// that stores anything new:
//
//	go test ./cmd/fallible/outage -run WriteFixture -fixture v2
func TestWriteFixture(t *testing.T) {
	if *newFixture == "" {
		t.Skip("no -fixture is named")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := must(filepath.Abs(filepath.Join("testdata", *newFixture)))
	check(os.Mkdir(folder, 0o755))
	t.Chdir(folder)
	writeLessons(t)
	check(os.WriteFile("contest.yaml", []byte(fixtureContest), 0o644))
	roster := filepath.Join(t.TempDir(), "roster.csv")
	check(os.WriteFile(roster, []byte("id,team\n1,Owls\n2,Owls\n3,Foxes\n"), 0o644))
	writeContest(t, roster)

	var lines bytes.Buffer
	for _, reply := range replies(t) {
		check(json.Compact(&lines, must(protojson.Marshal(reply))))
		lines.WriteByte('\n')
	}
	check(os.WriteFile(repliesFile, lines.Bytes(), 0o644))
	auditedLessons(t) // closing the store folds its write-ahead log into the file
	check(os.Remove(filepath.Join(dataFolder, "lock")))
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
	} {
		teacher, learner, _ := strings.Cut(line, "; ")
		s := serveOld(t, strings.Fields(teacher)...)
		id := strings.TrimSpace(succeed(t, "lesson", "open", "--server", s.address))
		if status, _, stderr := run(t, append(strings.Fields(learner), "--server", s.address, "--lesson", id)...); status == 2 {
			t.Fatalf("%s: %s", line, stderr)
		}
		kill(t, s.Cmd)
	}
	s := serveOld(t, "x1&x2|x3&x4", "--oracle", "mmq:lies=5,adversary=first", "--lesson-lifetime", "0")
	id := must(s.teacher().OpenLesson(t.Context(), &pb.OpenLessonRequest{RequestId: unfinished})).GetLesson().GetId()
	must(s.teacher().MMQ(t.Context(), batch(id, "0000", "0001", "0010")))
	kill(t, s.Cmd)
}

func writeContest(t *testing.T, roster string) {
	s := serveContest(t)
	s.awaitHealth("SERVING", 0)
	for _, line := range [][]string{
		{"contest", "enrol", roster},
		strings.Fields("learn --ticket tickets/owls.ticket --challenge liar"),
		strings.Fields("learn --ticket tickets/owls.ticket --challenge liar --graded"),
		strings.Fields("learn --ticket tickets/foxes.ticket --challenge liar --graded"),
		strings.Fields("contest void Foxes liar 1"),
		strings.Fields("contest grant Foxes liar"),
		strings.Fields("contest extend Owls 1h"),
		strings.Fields("contest reissue Foxes"),
	} {
		succeed(t, append(line, "--server", s.address)...)
	}
	kill(t, s.Cmd)
}
