package roster_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/server/contest/roster"
)

// shape gives each team's name and size, or the error.
func shape(old []roster.Team, text string, options roster.Options) string {
	teams, _, _, err := enrol(old, text, options)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, t := range teams {
		parts = append(parts, fmt.Sprintf("%s:%d", t.Name, len(t.Members)))
	}
	return strings.Join(parts, " ")
}

func column(role, heading string) roster.Options {
	return roster.Options{Columns: map[string]string{role: heading}}
}

func TestNoOneIsLostOrGroupedOnAGuess(t *testing.T) {
	for text, want := range map[string]string{
		"Student,ID,SIS User ID\nPoints Possible\nAsh,1,\nElm,2,92\nAsh,3,":            "Ash:1 Elm:1 Ash (2):1",
		"name,sid,login\nAsh,1,\nAsh,,ash2\nElm,3,":                                    "Ash:1 Ash (2):1 Elm:1",
		"name,id,email\nAsh,-,a@example.org\nAsh,-,b@example.org":                      "Ash:1 Ash (2):1",
		"identifier,github_username,name,group_name\nAsh White,aw,,owls\nElm Red,,,":   "owls:1 Elm Red:1",
		"Name,Group\nAsh,Default group\nElm,Default group\nOak,Standard-Gruppe":        "Ash:1 Elm:1 Oak:1",
		"Name,Team\nAsh,no team yet\nElm,no team yet\nOak,#N/A\nFir,#N/A":              "Ash:1 Elm:1 Oak:1 Fir:1",
		"Name,Team\nAsh,🦉\nElm,🦉\nOak,\"Salt, Pepper\"\nFir,\"Salt, Pepper\"":          "🦉:2 Salt, Pepper:2",
		"Name,Team\nAsh,R2D2\nElm,Catch 22\nOak,Nomads\nFir,Nomads":                    "R2D2:1 Catch 22:1 Nomads:2",
		"Group Code,User Name\np1,ash\np1,elm":                                         "p1:2",
		"name,team,section\nAsh,1,A\nElm,1,B\nOak,2,A\nFir,2,B":                        "1:2 2:2",
		"name,Role\nAsh,Learner\nElm,Teaching Assistant\nOak,\"Teacher, Manager\"\n,,": "Ash:1",
	} {
		if got := shape(nil, text, roster.Options{}); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestARefusalNamesTheFlagThatSettlesIt(t *testing.T) {
	const (
		lists    = "name,Groups\nAsh,\"Lab 1, Pair 1\"\nElm,\"Lab 2, Pair 1\"\nOak,Lab 1\nFir,Lab 1"
		sections = "name,team,section\nAsh,1,A\nElm,1,A\nOak,1,B\nFir,1,B\nBay,2,A\nBox,2,A\nYew,2,B\nFig,2,B"
	)
	for _, c := range []struct {
		text, flag string
		options    roster.Options
		want       string
	}{
		{lists, `--no-team "Lab 1"`, roster.Options{NoTeams: []string{"lab*"}}, "Pair 1:2 Oak:1 Fir:1"},
		{"name,group\nAsh,\"A, B\"\nElm,\"A, B\"", `--team "A, B"`, roster.Options{Teams: []string{"A, B"}}, "A, B:2"},
		{"name,group\nAsh,Monday\nElm,Monday", `--team "*"`, roster.Options{Teams: []string{"*"}}, "Monday:2"},
		{"name,team\nAsh,0\nElm,0\nOak,1", `--no-team "0"`, roster.Options{NoTeams: []string{"0"}}, "Ash:1 Elm:1 1:1"},
		{"name,team\nAsh,no partner found\nElm,no partner found", `--no-team "no partner found"`, roster.Options{NoTeams: []string{"no partner found"}}, "Ash:1 Elm:1"},
		{"name,team\nAsh,Pari 1\nElm,Pari 2\nOak,yksin\nFir,yksin", `--no-team "yksin"`, roster.Options{NoTeams: []string{"yksin"}}, "Pari 1:1 Pari 2:1 Oak:1 Fir:1"},
		{"name,team\nAsh,owls\nElm,owls\nOak,bats\nA,pool\nB,pool\nC,pool\nD,pool\nE,pool", `--team "pool"`, roster.Options{Teams: []string{"pool"}}, "owls:2 bats:1 pool:5"},
		{"name,Project Groups\nAsh,1\nElm,1", `--column team="Project Groups"`, column("team", "Project Groups"), "1:2"},
		{sections, `--column section="section"`, column("section", "section"), "A 1:2 B 1:2 A 2:2 B 2:2"},
		{sections, `--column section=`, column("section", ""), "1:4 2:4"},
		{"name,role\nAsh,Student\nElm,Auditor", "--students", roster.Options{Students: []string{"student"}}, "Ash:1"},
		{"name,role\nAsh,\"Student, Teacher\"\nElm,TA", "--column role=", column("role", ""), "Ash:1 Elm:1"},
		{"name\nAsh\nAsh", "--namesakes", roster.Options{Namesakes: true}, "Ash:1 Ash (2):1"},
		{"Kennung,name\n1,Ash\n2,\n3,Elm", "--column id=HEADING", column("id", "Kennung"), "Ash:1 2:1 Elm:1"},
		{"name,id,email\nAsh,0,a@example.org\nAsh,0,b@example.org", "--column id=", column("id", ""), "Ash:1 Ash (2):1"},
	} {
		if got := shape(nil, c.text, roster.Options{}); !strings.HasPrefix(got, "line ") || !strings.Contains(got, c.flag) {
			t.Errorf("%q: got %s, want a refusal with %s", c.text, got, c.flag)
		}
		teams, _, _, _ := enrol(nil, c.text, c.options)
		for _, old := range [][]roster.Team{nil, teams} {
			if got := shape(old, c.text, c.options); got != c.want {
				t.Errorf("%q with %+v after %d teams:\n got %s\nwant %s", c.text, c.options, len(old), got, c.want)
			}
		}
	}
}

func TestPeopleAreKnownAcrossExports(t *testing.T) {
	old, _, _, _ := enrol(nil, "name,canvas_user_id,user_id,login_id\n\"White, Ash\",11,,ash\n\"Red, Elm\",12,902,elm\n", roster.Options{})
	if m := old[1].Members[0]; m.ID != "elm" || !slices.Equal(m.OtherIDs, []string{"12", "902"}) {
		t.Errorf("not every id is kept: %+v", m)
	}
	const same = "White, Ash:1 Red, Elm:1"
	for text, want := range map[string]string{
		"Student,ID,SIS User ID\nAsh White,11,901\nElm Green,12,902": same,
		"name,SID\nElm Red,0902":                                     same,
		"name,SID\nElm Red,\"0,902\"":                                same,
		"name\nAsh White":                                            same,
		"name,SID\nOak Grey,12":                                      same + " Oak Grey:1",
		"name,SID\nAsh White,77":                                     same + " Ash White:1",
		"name,login\nOak Grey,elm": "line 2: Oak Grey has the id or address of Red, Elm, who is enrolled already: " +
			"correct it, use 'fallible contest rename' or, if ids only number the rows, add --column id=",
	} {
		if got := shape(old, text, roster.Options{}); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTheStandingsImportUnchanged(t *testing.T) {
	const standings = "\ufeffrank,id,name,email,team,alias,status,points\n" +
		"1,,Ash,,Ash,Ash,ranked,9\n2,,Ash,,Ash (2),Ash (2),ranked,8\n" +
		"3,1,'=Elm,,'-None,'-None,ranked,7\n3,2,Oak,,'-None,'-None,ranked,7\n" +
		",,,,built-in,built-in,reference,5\n"
	options := roster.Options{Namesakes: true, Teams: []string{"*"}}
	old, want, _, _ := enrol(nil, "id,name,team\n,Ash,\n,Ash,\n1,=Elm,-None\n2,Oak,-None\n", options)
	for _, teams := range [][]roster.Team{nil, old} {
		if _, got, _, err := enrol(teams, standings, roster.Options{}); err != nil || got != want || len(old) != 3 {
			t.Errorf("got %v\n%swant\n%s", err, got, want)
		}
	}
}

func TestAPhraseAmongFreelyNamedTeams(t *testing.T) {
	read := func(cell string) string {
		return shape(nil, fmt.Sprintf("name,team\nA,Owls\nB,Owls\nC,Red Kites\nD,Red Kites\nE,%s\nF,%[1]s\n", cell), roster.Options{})
	}
	for _, phrase := range []string{
		"still looking", "To be assigned", "please put me anywhere", "TBC", "working on my own", "free agent", "unmatched", "Einzelabgabe",
		"(select)", "-- choose --", "who?", "Privzeta skupina", "Standardgrupp", "預設群組", "Nhóm mặc định", "Grup per omissió",
	} {
		if got := read(phrase); !strings.Contains(got, "--no-team") {
			t.Errorf("%q: got %s", phrase, got)
		}
	}
	for _, name := range []string{"Dream Team", "Unicorns", "night owls", "Nomads (A)", "Singletons"} {
		if got := read(name); got != "Owls:2 Red Kites:2 "+name+":2" {
			t.Errorf("%q: got %s", name, got)
		}
	}
}

func TestAnExportWithOtherIDsEnrolsNoOneTwice(t *testing.T) {
	old, _, _, _ := enrol(nil, "Identifier,Full name\nParticipant 1,Ash\nParticipant 2,Elm\n", roster.Options{})
	const next = "Identifier,Full name\nParticipant 7,Ash\nParticipant 8,Elm\nParticipant 9,Oak\n"
	if got := shape(old, next, roster.Options{}); !strings.Contains(got, "--column id=") {
		t.Errorf("got %s", got)
	}
	if got := shape(old, next, column("id", "")); got != "Ash:1 Elm:1 Oak:1" {
		t.Errorf("by names: got %s", got)
	}
}
