package roster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/fallible/fallible/server/contest/roster"
)

// enrol merges a roster into the teams, and returns them one a line.
func enrol(old []roster.Team, text string, options roster.Options) (teams []roster.Team, lines, notes string, err error) {
	r, err := roster.Read([]byte(text), options)
	if err != nil {
		return nil, "", "", err
	}
	change, err := roster.Merge(old, r)
	teams = change.Teams
	for _, t := range teams {
		var members []string
		for _, m := range t.Members {
			members = append(members, fmt.Sprintf("{%s %s %s}", m.ID, m.Name, m.Email))
		}
		lines += fmt.Sprintf("%s|%s|%s|%v\n", t.Name, t.Alias, t.File, members)
	}
	return teams, lines, strings.Join(append(r.Notes, change.Notes...), "\n"), err
}

func TestExportsReadAlike(t *testing.T) {
	const plain = "id,name\n007,Érable Rouge\n8,Chêne Vert\n"
	const want = "Érable Rouge|Érable Rouge|erable-rouge|[{007 Érable Rouge }]\nChêne Vert|Chêne Vert|chene-vert|[{8 Chêne Vert }]\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	for name, text := range map[string]string{
		"plain":            plain,
		"mark and CRLF":    "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(plain, "\n", "\r"),
		"UTF-16 with tabs": utf16,
		"semicolons":       "sep=;\n" + strings.ReplaceAll(plain, ",", ";"),
		"title":            "Students\nLearning theory, autumn; \"list\n\n,\n" + plain,
		"empty rows":       "ID , NAME ,,\n,,,\n007, Érable\u00a0 Rouge,,\n \n8,Che\u0302ne Vert\u200b",
		"extra columns":    "Notes,Student_ID,Section,Full Name\n\"a,\n\"\"b\"\"\",007,A,Érable Rouge\n,8,B,\"Chêne Vert\"\n",
		"split names":      "Nachname;Vorname;Matrikelnummer\nRouge;Érable;007\nVert;Chêne;8\n",
		"name is the last": "Nom;Prénom;Matricule\nRouge;Érable;007\nVert;Chêne;8\n",
		"grade book":       "Student,ID,SIS User ID\n   Points Possible,,\nÉrable Rouge,1,007\nChêne Vert,2,8\n\"Student, Test\",3,\n",
		"guarded ids":      "id,name\n=\"007\",Érable Rouge\n\"=\"\"8\"\"\",Chêne Vert\n",
		"ids as decimals":  "id,name\n007,Érable Rouge\n8.0,Chêne Vert\n",
		"hashed ids":       "OrgDefinedId,Username,Name,End-of-Line Indicator\n#007,#er,Érable Rouge,#\n#8,#cv,Chêne Vert,#\n",
		"empty id column":  "Name,SIS User ID,ID\nÉrable Rouge,,007\nChêne Vert,N/A,8\n",
		"staff":            "id,name,Role\n007,Érable Rouge,Student\n1,Ash,Non-editing teacher\n8,Chêne Vert,\n2,Elm,TaEnrollment\n",
		"footer":           plain + "id,name\nTotal,2\nExported on Monday\n---\n",
	} {
		if _, got, _, err := enrol(nil, text, roster.Options{}); err != nil || got != want {
			t.Errorf("%s: got %v\n%s", name, err, got)
		}
	}
	options := roster.Options{Encoding: "windows-1252", Columns: map[string]string{"id": "Kennung", "name": "Wer"}}
	if _, got, _, err := enrol(nil, "KENNUNG;Wer;id\n007;\xc9rable Rouge;1\n8;Ch\xeane Vert;2\n", options); err != nil || got != want {
		t.Errorf("with options: got %v\n%s", err, got)
	}
}

func TestTeams(t *testing.T) {
	for _, c := range []struct{ text, teams, note string }{
		{"name,team\nAsh,Red\nElm,\nOak,ＲＥＤ", "Red|Red|red|[{ Ash } { Oak }]\nElm|Elm|elm|[{ Elm }]\n", ""},
		{"name,alias\nAsh,Owl\nElm,", "Ash|Owl|ash|[{ Ash }]\nElm|Anonymous 2|elm|[{ Elm }]\n", ""},
		{"email\nash@example.org", "ash@example.org|Anonymous 1|ash-example-org|[{  ash@example.org}]\n", ""},
		{"name,team\nAsh,N/A\nElm,N/A\nOak,-\nFir,Not in a group", "Ash|Ash|ash|[{ Ash }]\nElm|Elm|elm|[{ Elm }]\nOak|Oak|oak|[{ Oak }]\nFir|Fir|fir|[{ Fir }]\n", "Elm plays alone"},
		{"team,name\nAverage,Ash\nTotal,Elm\nTotal,2", "Average|Average|average|[{ Ash }]\nTotal|Total|total|[{ Elm }]\n", "line 4 is skipped"},
		{"team,alias\nTeam 2,\nTeam 1,", "Team 2|Anonymous 1|team-2|[]\nTeam 1|Anonymous 2|team-1|[]\n", ""},
		{"Name;Email\nAsh 2;\n3 students\nExported on 12 May 2026", "Ash 2|Ash 2|ash-2|[{ Ash 2 }]\n", "line 4 is skipped"},
		{"team\n3 Larks\nAverage", "3 Larks|3 Larks|3-larks|[]\nAverage|Average|average|[]\n", ""},
		{"name\nAsh, White", "Ash, White|Ash, White|ash-white|[{ Ash, White }]\n", ""},
		{"team\nCON\n../..\nInstructor\n松", "CON|CON|team-con|[]\n../..|../..|team|[]\nInstructor|Instructor|instructor-2|[]\n松|松|松|[]\n", ""},
		{"id,name\n1,Ash\n01,ASH", "Ash|Ash|ash|[{1 Ash }]\n", "line 3: ASH is a duplicate of line 2"},
		{"id,name\n1,Ash\n2,Ash", "Ash|Ash|ash|[{1 Ash }]\nAsh (2)|Ash (2)|ash-2|[{2 Ash }]\n", "two teams are called Ash"},
	} {
		_, teams, notes, err := enrol(nil, c.text, roster.Options{})
		if err != nil || teams != c.teams || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%q: got %v\n%s%s", c.text, err, teams, notes)
		}
	}
}

func TestEnrollingAgainAddsOnlyNewcomers(t *testing.T) {
	const first = "id,name,team\n001,Ash,Red\n002,Elm,\n"
	old, before, _, _ := enrol(nil, first, roster.Options{})
	if _, again, notes, err := enrol(old, first, roster.Options{}); err != nil || again != before || notes != "" {
		t.Errorf("the same roster: got %v\n%s%s", err, again, notes)
	}
	_, got, notes, err := enrol(old, "id,name,team\n4,Fir,\n2,Elm,Red\n1,Ash,Red\n3,Oak,red\n", roster.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := "Red|Red|red|[{001 Ash } {3 Oak }]\nElm|Elm|elm|[{002 Elm }]\nFir|Fir|fir|[{4 Fir }]\n" +
		"line 3: Elm stays in team Elm, as enrolled before; --sync moves people\nline 5: Oak joins team Red"
	if diff := cmp.Diff(want, got+notes); diff != "" {
		t.Error(diff)
	}
	if len(old[0].Members) != 1 {
		t.Errorf("the old teams were changed: %v", old)
	}
}

func TestNumbersSavedAsDecimalsNameTheSamePeopleAndTeams(t *testing.T) {
	old, _, _, _ := enrol(nil, "id,name,team\n10,Ash,3\n", roster.Options{})
	_, got, _, err := enrol(old, "id,name,team\n10.0,Ash,3.0\n11.00,Elm,3.0\n10.01,Oak,Web 3.0\n", roster.Options{})
	const want = "3|3|3|[{10 Ash } {11 Elm }]\nWeb 3.0|Web 3.0|web-3-0|[{10.01 Oak }]\n"
	if err != nil || got != want {
		t.Errorf("got %v\n%s", err, got)
	}
}

func TestRefusals(t *testing.T) {
	section := "name,group\n"
	for i := range 9 {
		section += fmt.Sprintf("Tree %d,Monday\n", i)
	}
	for text, want := range map[string]string{
		"":                                       "no line is a header",
		"Ash\nElm":                               "no line is a header",
		"name\n\n":                               "no one is listed",
		"PK\x03\x04":                             "save it as CSV",
		"name\nAsh\nCh\xeane":                    "line 3 is not utf-8 text",
		"name,Name\nAsh,Elm":                     `line 1: two columns are headed "name"`,
		"name,member 2\nAsh,Elm":                 `line 1: the column "member 2" seems to hold a second person`,
		"name,id\nAsh, White,1":                  "line 2: there are 3 cells, but 2 headings",
		"id,name\n1,\"Ash\n2,Elm\n3,Oak":         "line 2: a quotation mark is not closed",
		"id,name\n1.23457E+11,Ash":               "line 2: a spreadsheet has rounded the id",
		"id,name\n1,Ash\n1,Elm":                  "line 3: Elm has the id or address of Ash on line 2",
		"name,team\nAsh,Red\nAsh,Blue":           "line 3: Ash is on line 2 too",
		"name,team,alias\nAsh,Red,A\nElm,Red,B":  "line 3: team Red has two aliases",
		"name,team,alias\nAsh,Red,A\nElm,Red.,a": `line 3: Red. has the alias "a", which is that of Red`,
		"name\n" + strings.Repeat("Ash", 100):    "line 2: the name is longer",
		section:                                  `group "Monday" has more than 8 people`,
		strings.Repeat("\n", roster.MaxBytes+1):  "larger than 8 MiB",
	} {
		if _, _, _, err := enrol(nil, text, roster.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	for heading, want := range map[string]int{"group": 1, "": 9} {
		if teams, _, _, err := enrol(nil, section, roster.Options{Columns: map[string]string{"team": heading}}); len(teams) != want {
			t.Errorf("team=%s: got %d teams, %v; want %d", heading, len(teams), err, want)
		}
	}
}

func FuzzRoster(f *testing.F) {
	f.Add("Title\nid;name;team;alias\n1;\"Ash\";Red;Owl\n2;Elm;;\n")
	f.Fuzz(func(t *testing.T, text string) {
		teams, before, _, err := enrol(nil, text, roster.Options{})
		if err != nil {
			return
		}
		files := map[string]bool{}
		for _, team := range teams {
			if team.Alias == "" || team.File == "" || files[team.File] || strings.ContainsAny(team.File, `./\ `) {
				t.Fatalf("team %+v", team)
			}
			files[team.File] = true
		}
		if _, after, _, err := enrol(teams, text, roster.Options{}); err == nil && after != before {
			t.Fatalf("enrolling again changed\n%sto\n%s", before, after)
		}
	})
}
