package outage

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/server/contest/certificate"
	"github.com/fallible/fallible/server/store/storetest"
)

const roster = "\ufeffLearning theory\r\n\r\nSTUDENT ID;Name;Team;Alias;Room\r\n" +
	"001;Érable;Red;Owls;1\r\n002;Chêne;Red;;1\r\n;;;;\r\n003;=1+1;;Larks;2\r\n"

// edit rewrites the lines of contest.yaml that start with each key.
func edit(t *testing.T, pairs ...string) {
	text := must(os.ReadFile("contest.yaml"))
	for i := 0; i < len(pairs); i += 2 {
		text = regexp.MustCompile(`(?m)^( *`+pairs[i]+`:).*`).ReplaceAll(text, []byte("$1 "+pairs[i+1]))
	}
	write(t, "contest.yaml", string(text))
}

func write(t *testing.T, name, text string) {
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// says runs a command, and demands its exit status and a pattern in what it prints.
// It returns the pattern's last group.
func says(t *testing.T, status int, pattern, command string) string {
	t.Helper()
	got, stdout, stderr := run(t, strings.Fields(command)...)
	match := regexp.MustCompile(pattern).FindStringSubmatch(stdout + stderr)
	if got != status || match == nil {
		t.Fatalf("fallible %s exits with %d, want %d and %s:\n%s%s", command, got, status, pattern, stdout, stderr)
	}
	return match[len(match)-1]
}

// begin starts a command, and returns once the team's open attempt has cost something.
func begin(t *testing.T, team, command string) (learner *server) {
	learner = &server{Cmd: program(t, strings.Fields(command)...)}
	learner.Stdout, learner.Stderr = &learner.log, &learner.log
	if err := learner.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, team+" is in mid-lesson", func() bool {
		return regexp.MustCompile(`open +cost +[1-9]\d`).MatchString(succeed(t, "contest", "status", team))
	})
	return learner
}

func sheet(name string) (rows []map[string]string) {
	records := must(csv.NewReader(strings.NewReader(strings.TrimPrefix(string(must(os.ReadFile(name))), "\ufeff"))).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, heading := range records[0] {
			row[heading] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func fetch(url string) (status int, body string) {
	reply, err := http.Get(url)
	if err != nil {
		return 0, err.Error()
	}
	defer reply.Body.Close()
	return reply.StatusCode, string(must(io.ReadAll(reply.Body)))
}

// TestAWholeContest goes from a roster to grades, as the guides do.
func TestAWholeContest(t *testing.T) {
	t.Chdir(t.TempDir())
	says(t, 0, "wrote contest.yaml", "contest init")
	edit(t, "lessons", "2", "attempts", "2", "par", "200", "counts", "last")
	write(t, "contest.yaml", strings.Replace(string(must(os.ReadFile("contest.yaml"))), "attempts: 2", "attempts: 0", 1))
	write(t, "roster.csv", roster)
	s := serve(t, anyPort, "contest.yaml", "--data", "data")
	says(t, 0, "enrolled 2 new teams", "contest enrol roster.csv")
	write(t, "roster.csv", roster+"004;Frêne;;;2\r\n")
	says(t, 0, `(?s)^tickets.frene.ticket +Frêne\nenrolled 1 new team;`, "contest enrol roster.csv")
	const red, larks, ash = " --ticket tickets/red.ticket", " --ticket tickets/1-1.ticket", " --ticket tickets/frene.ticket"

	replay := says(t, 0, `replay +(http\S+)`, "learn --challenge liar"+red)
	if status, page := fetch(replay); status != http.StatusOK || !strings.Contains(page, "proved the last hypothesis right") {
		t.Errorf("the practice replay: %d %s", status, page)
	}

	// The daemon dies in mid-attempt, and the learner rides it out.
	learner := begin(t, "Red", "learn --graded --challenge liar --learner angluin"+red)
	kill(t, s.Cmd)
	s = serve(t, s.address, "contest.yaml", "--data", "data")
	if err := learner.Wait(); err != nil {
		t.Fatalf("%v: %s", err, &learner.log)
	}
	// A learner dies in mid-attempt, and goes on with the same one.
	kill(t, begin(t, "003", "learn --graded --challenge honest --learner angluin"+larks).Cmd)
	says(t, 0, `(?s)1 attempt left.*resuming attempt 1 at honest\n(lesson \d of 2: solved.{0,30}\n)+$`, "learn --graded --challenge honest --learner angluin"+larks)
	says(t, 2, "replaces your .* add --yes", "learn --graded --challenge honest"+larks)
	says(t, 0, "0 attempts left", "learn --graded --challenge honest --yes"+larks)
	says(t, 1, "no attempt left", "learn --graded --challenge honest --yes"+larks)
	says(t, 2, "angluin", "learn --graded --challenge automata --learner angluin"+ash)
	says(t, 0, "1 attempt left", "learn --graded --challenge automata"+ash)

	says(t, 0, "0 attempts left", "contest void Larks honest 2")
	says(t, 0, "1 attempt left", "contest grant Larks honest")
	says(t, 0, "Frêne is disqualified", "contest disqualify 004")
	says(t, 0, "built-in: starting attempt 1 at honest", "contest reference --challenge honest")
	says(t, 0, "revoked", "contest revoke Owls")
	says(t, 2, "revoked", "contest status"+red)
	says(t, 0, "red.ticket", "contest reissue Owls")

	// The backup of the running contest is served at another address, and ends there.
	says(t, 0, "wrote saved from the folder data", "contest backup saved --data data")
	kill(t, s.Cmd)
	says(t, 2, "the folder data holds a contest", "serve mdnf --data data --listen "+anyPort)
	says(t, 0, "carried over 0 later changes", "contest restore saved --data restored")
	moved := red + " --server " + serve(t, anyPort, "contest.yaml", "--data", "restored").address
	edit(t, "par", "201")
	says(t, 2, `contest.yaml: line \d+: par: changing it from 200 would alter`, "contest update")
	edit(t, "par", "200", "freeze", time.Now().Add(-time.Millisecond).Format(time.RFC3339Nano))
	says(t, 0, "is in force", "contest update")
	says(t, 0, "frozen at", "contest standings"+moved)
	eventually(t, "the end is brought forward", func() bool {
		edit(t, "end", time.Now().Add(2*time.Second).Format(time.RFC3339))
		status, _, _ := run(t, "contest", "update")
		return status == 0
	})
	eventually(t, "the contest is over", func() bool { return strings.Contains(succeed(t, "contest", "status", "Red"), "http") })
	says(t, 2, "graded attempts ended", "learn --graded --challenge honest"+moved)
	says(t, 2, "graded attempts ended", "learn --graded --challenge liar"+moved)
	says(t, 2, "are for a single one", "learn --graded --challenge liar --out h.pla"+moved)
	replay = says(t, 0, `solved +cost +\S+ +(http\S+)`, "contest status"+moved)
	if status, page := fetch(replay); status != http.StatusOK || !strings.Contains(page, "graded") {
		t.Errorf("the graded replay: %d %s", status, page)
	}
	says(t, 0, "wrote", "contest export")
	_, feed := fetch(replay[:strings.Index(replay, "/replay")] + "/standings.json")
	audit(t, feed)
}

// audit works the grades out again from the exported transcripts alone.
func audit(t *testing.T, feed string) {
	cost, solved, asked := map[string]int{}, map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(string(must(os.ReadFile("results/transcripts.jsonl")))) {
		var call struct {
			Lesson, Outcome, Hypothesis string
			Points                      []string
		}
		if err := json.Unmarshal([]byte(line), &call); err != nil {
			t.Fatal(err)
		}
		if call.Outcome != "" {
			cost[call.Lesson] += 20
			call.Points = []string{"! " + call.Hypothesis}
		} else {
			cost[call.Lesson] += len(call.Points)
		}
		for _, p := range call.Points {
			if asked[call.Lesson+p] {
				t.Errorf("%s paid twice for %s", call.Lesson, p)
			}
			asked[call.Lesson+p] = true
		}
		solved[call.Lesson] = call.Outcome == "yes"
	}
	points := map[string]float64{}
	for _, row := range sheet("results/lessons.csv") {
		id := row["lesson id"]
		if row["cost"] != strconv.Itoa(cost[id]) || !solved[id] || row["state"] != "solved" {
			t.Errorf("the transcript costs %d, and the row is %v", cost[id], row)
		}
		if row["attempt status"] == "counts" {
			weight := map[string]float64{"honest": 1, "automata": 0, "liar": 2}[row["challenge"]] // automata by the disqualified
			points[row["alias"]] += weight * (60 + 40/(1+math.Pow(float64(cost[id])/200, 2))) / 2
		}
	}
	var people []string
	for _, row := range sheet("results/standings.csv") {
		if got := must(strconv.ParseFloat(row["points"], 64)); math.Abs(got-points[row["alias"]]) > 0.0006 {
			t.Errorf("%s has %v points, want %v", row["alias"], got, points[row["alias"]])
		} else if row["id"] != "" {
			people = append(people, fmt.Sprint(row["rank"], ":", row["id"], ":", row["name"]))
		}
	}
	if got := fmt.Sprint(len(cost), people); !regexp.MustCompile(`^10 \[1:001:Érable 1:002:Chêne (2:003:'=1\+1 :004:Frêne|:004:Frêne 2:003:'=1\+1)]$`).MatchString(got) {
		t.Errorf("the lessons and people are %s", got)
	}
	if !strings.Contains(feed, fmt.Sprintf(`"teams":[{"rank":1,"name":"Owls","points":%v,`, math.Round(points["Owls"]*1000)/1000)) || strings.Contains(feed, "Frêne") {
		t.Errorf("the feed is %s", feed)
	}
}

func TestAContestOnReplicas(t *testing.T) {
	database := storetest.Postgres(t)
	t.Chdir(t.TempDir())
	says(t, 0, "wrote", "contest init")
	edit(t, "lessons", "2")
	write(t, "roster.csv", roster)
	a := serve(t, anyPort, "contest.yaml", "--data", database.URL)
	b := serve(t, anyPort, "contest.yaml", "--data", database.URL, "--instructor-ticket", "second.ticket")
	says(t, 0, "enrolled 2", "contest enrol roster.csv --ticket second.ticket --server "+a.address)

	const learn = "learn --graded --challenge liar --learner angluin --ticket tickets/red.ticket --server "
	learner := begin(t, "Red", learn+a.address)
	kill(t, a.Cmd)
	kill(t, learner.Cmd)
	points := says(t, 0, `(?s)liar: ([\d.]+) points, 2 attempts left.*resuming attempt 1 at liar\n(?:lesson \d of 2: solved.{0,30}\n)+$`, learn+b.address)

	says(t, 0, "wrote", "contest backup saved --data "+database.URL)
	says(t, 0, "restored", "contest restore saved --data folder --replaces "+database.URL)
	serve(t, anyPort, "contest.yaml", "--data", "folder")
	says(t, 0, "liar: "+points, "contest status Red")
}

func TestTheInstructorsOwnCertificate(t *testing.T) {
	t.Chdir(t.TempDir())
	own := string(must(certificate.New()))
	write(t, "own.pem", own)
	write(t, "roster.csv", roster)
	says(t, 0, "wrote", "contest init")
	s := serve(t, anyPort, "contest.yaml", "--tls-cert", "own.pem", "--tls-key", "own.pem")
	says(t, 0, "enrolled 2", "contest enrol roster.csv")
	if trusted := must(ticket.Read("tickets/red.ticket")).Certificate; trusted == "" || !strings.HasPrefix(own, trusted) || own == trusted {
		t.Errorf("the ticket has %q", trusted)
	}
	const learn = "learn --challenge warm-up --ticket tickets/red.ticket"
	says(t, 0, "solved", learn)
	kill(t, s.Cmd)
	serve(t, s.address, "contest.yaml")
	says(t, 1, "certificate", learn)
}
