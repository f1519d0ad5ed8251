package roster_test

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/fallible/fallible/server/contest/roster"
)

func rosterOf(t interface{ Fatal(...any) }, text string) roster.Roster {
	r, err := roster.Read([]byte(text), roster.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// outline writes each team as its file, its name and its members' names.
func outline(teams []roster.Team) string {
	var parts []string
	for _, t := range teams {
		var names []string
		for _, m := range t.Members {
			names = append(names, m.Name)
		}
		parts = append(parts, fmt.Sprintf("%s=%s%v", t.File, t.Name, names))
	}
	return strings.Join(parts, " ")
}

const firstWeek = "id,name,team\n1,Ash,Red\n2,Elm,Red\n3,Oak,Blue\n4,Yew,\n"

func TestSync(t *testing.T) {
	old, _, _, _ := enrol(nil, firstWeek, roster.Options{})
	const same = "red=Red[Ash Elm] blue=Blue[Oak] yew=Yew[Yew]"
	for _, c := range []struct{ old, new, want string }{
		{"", "", same},
		{"Elm,Red", "Elm,Blue", "red=Red[Ash] blue=Blue[Oak Elm] yew=Yew[Yew]"},
		{"Elm,Red", "Elm,", "red=Red[Ash] blue=Blue[Oak] yew=Yew[Yew] elm=Elm[Elm]"},
		{"Yew,", "Yew,Blue", "red=Red[Ash Elm] blue=Blue[Oak Yew] yew=Yew[]"},
		{"3,Oak,Blue\n", "", "red=Red[Ash Elm] blue=Blue[] yew=Yew[Yew]"},
		{"Yew", "Fir", "red=Red[Ash Elm] blue=Blue[Oak] yew=Fir[Fir]"},
		{"Red", "Pink", "red=Pink[Ash Elm] blue=Blue[Oak] yew=Yew[Yew]"},
		{"Red\n2,Elm,Red", "Pink\n2,Elm,Rose", "red=Red[] blue=Blue[Oak] yew=Yew[Yew] pink=Pink[Ash] rose=Rose[Elm]"},
		{"team", "room", same},
		{firstWeek, "id,name\nParticipant 1,Ash\nParticipant 2,Elm\n", "no row fits anyone who is enrolled"},
		{"1,Ash,Red\n2,Elm", "1,Elm,Red\n2,Ash", "line 2: Elm has the id or address of Ash"},
	} {
		change, err := roster.Sync(old, rosterOf(t, strings.ReplaceAll(firstWeek, c.old, c.new)))
		if got := outline(change.Teams); got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%q: got %s, %v", c.new, got, err)
		}
		if outline(old) != same {
			t.Fatalf("%q has changed the old teams", c.new)
		}
	}
}

func TestSyncEndsAsTheRosterSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var teams []roster.Team
		for range 4 {
			text, want := "id,name,team\n9,Fir,Red\n", map[string]string{"9": "Red"}
			for _, id := range []string{"1", "2", "3", "4"} {
				if team := rapid.SampledFrom([]string{"gone", "", "Red", "Blue", "Green"}).Draw(t, "team"); team != "gone" {
					text, want[id] = text+id+",Ash"+id+","+team+"\n", cmp.Or(team, "Ash"+id)
				}
			}
			change, err := roster.Sync(teams, rosterOf(t, text))
			got := map[string]string{}
			for _, team := range change.Teams {
				for _, m := range team.Members {
					got[m.ID] += team.Name
				}
			}
			if err != nil || !maps.Equal(got, want) {
				t.Fatalf("got %v, %v; want %v", got, err, want)
			}
			teams = change.Teams
			if again, _ := roster.Sync(teams, rosterOf(t, text)); len(again.Notes)+len(again.Left) > 0 {
				t.Fatalf("a second time: %q", again.Notes)
			}
		}
	})
}

func TestLaterIDsAreKept(t *testing.T) {
	old, _, _, _ := enrol(nil, firstWeek, roster.Options{})
	teams, _, _, err := enrol(old, "id,name,login\n4,Yew,yew7\n", roster.Options{})
	if err != nil || !teams[2].Called("yew7") || old[2].Called("yew7") {
		t.Errorf("got %v, %v", teams, err)
	}
}

func TestFillChangesNoOtherByte(t *testing.T) {
	grades := []roster.Grade{
		{Member: roster.Member{ID: "007", Name: "Érable Rouge"}, Value: 7.5},
		{Member: roster.Member{Name: "Ash", Email: "ash@example.org"}, Value: 10},
		{Member: roster.Member{ID: "8", Name: "Elm", OtherIDs: []string{"elm1"}}, Value: 0},
	}
	// In these, <old|new> is a cell that changes.
	cell := regexp.MustCompile(`<([^|]*)\|([^>]*)>`)
	wide := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for text, unmatched := range map[string]int{
		"Student,ID,SIS User ID,SIS Login ID,Sheet (12),Total\n  Points Possible,,,,10.00,\n\"Rouge, Érable\",51,7,er,<|7.50>,=1\nElm,52,,elm1,<\"3.00\"|0.00>,\nOak,8,,oak,4.00,\n": 2,
		"\ufeffFirst name;Last name;Email address;Note;Sheet\n\nAsh;;ASH@example.org;\"two\nlines\";<1,5|10,00>\nÉrable;Rouge<|;;;7,50>":                                             1,
		"Identifier,Full name,Email address,Assignment: Sheet (Real)\nParticipant 8,Ash Mountain,ash@example.org,<-|10.00>\n":                                                        2,
		"Identifier,Full name,Email address,Sheet\n1,Ash Mountain,ash@example.org,\n2,Ash Green,ash@example.org,\n8,Elm,,<|0.00>\n":                                                  2,
		"Name,SID,Sheet - Max Points,Sheet,Sheet (Percentage)\nElm,008,10.0,<|0.00>,\n":                                                                                              2,
		"Name,Sections,Groups,Sheet\nAsh,\"1,2\",\"3,4\",<|10.00>\n":                                                                                                                 2,
		"Name,Sheet,Other\nAsh, <|\"10,00\">,\"2,5\"\nElm,,\nElm,,\n":                                                                                                                2,
	} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(text, "\n", ending)
			before, after := cell.ReplaceAllString(text, "$1"), cell.ReplaceAllString(text, "$2")
			for before, after := range map[string]string{before: after, wide(strings.TrimPrefix(before, "\ufeff")): wide(strings.TrimPrefix(after, "\ufeff"))} {
				got, notes, err := roster.Fill([]byte(before), roster.Options{}, "sheet", grades)
				if string(got) != after || len(notes) != unmatched || err != nil {
					t.Errorf("%q: got %q, %q, %v", before, got, notes, err)
				}
			}
		}
	}
	for heading, want := range map[string]string{"Name": "is not for grades", "Quiz": "0 columns are headed", "Sheet": "no row fits anyone"} {
		if _, _, err := roster.Fill([]byte("Name,Sheet\nOak,\n"), roster.Options{}, heading, grades); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", heading, err)
		}
	}
}

func TestFillKeepsWhatWasEnteredByHand(t *testing.T) {
	grades := []roster.Grade{
		{Member: roster.Member{Name: "Ash"}, Value: 7},
		{Member: roster.Member{Name: "Elm"}, Value: 7},
		{Member: roster.Member{Name: "Oak"}, Absent: true},
		{Member: roster.Member{Name: "Yew"}, Absent: true},
	}
	got, notes, err := roster.Fill([]byte("Name,Sheet\nAsh,3\nElm,EX\nOak,3\nYew,-\n"), roster.Options{}, "Sheet", grades)
	if string(got) != "Name,Sheet\nAsh,7.00\nElm,EX\nOak,3\nYew,0.00\n" || len(notes) != 3 || err != nil {
		t.Errorf("got %q, %q, %v", got, notes, err)
	}
}

func TestALaterRosterWithoutAliasesShowsNoName(t *testing.T) {
	old, _, _, _ := enrol(nil, "id,name,team,alias\n1,Ash,Red,Owls\n2,Elm,Red,Owls\n", roster.Options{})
	later := rosterOf(t, "id,name,team\n1,Ash,Red\n2,Elm,\n3,Oak,\n")
	for _, apply := range []func([]roster.Team, roster.Roster) (roster.Change, error){roster.Merge, roster.Sync} {
		change, err := apply(old, later)
		if err != nil || len(change.Teams) < 2 || slices.ContainsFunc(change.Teams, func(t roster.Team) bool { return t.Alias == t.Name }) {
			t.Errorf("got %v, %v", change.Teams, err)
		}
	}
}
