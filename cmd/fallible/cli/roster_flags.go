package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/contest/roster"
)

// rosterFlags settle what a roster leaves open.
type rosterFlags struct {
	roster.Options
	columns []string
}

func addRosterFlags(cmd *cobra.Command) *rosterFlags {
	f, set := new(rosterFlags), cmd.Flags()
	set.StringArrayVar(&f.columns, "column", nil, "`role=heading` names the column for id, name, first, last, email, team, alias, role or section")
	set.StringVar(&f.Encoding, "encoding", "utf-8", "the file's `encoding`, unless it has a byte-order mark")
	set.StringArrayVar(&f.NoTeams, "no-team", nil, "this `group` is no team; * stands for any text")
	set.StringArrayVar(&f.Teams, "team", nil, "this `cell` names one team, whatever it looks like; * for all")
	set.StringSliceVar(&f.Students, "students", nil, "enrol only those with these `roles` in the course")
	set.BoolVar(&f.Namesakes, "namesakes", false, "rows that have one name and no id are different people")
	return f
}

// read returns a roster, and says how it was read.
func (f *rosterFlags) read(app *app, file string) (roster.Roster, error) {
	f.Columns = map[string]string{}
	for _, column := range f.columns {
		role, heading, ok := strings.Cut(column, "=")
		if !ok {
			return roster.Roster{}, fmt.Errorf("--column wants role=heading, not %q", column)
		}
		f.Columns[role] = heading
	}
	data, err := challenge.ReadFile(file)
	if err != nil {
		return roster.Roster{}, err
	}
	list, err := roster.Read(data, f.Options)
	if err != nil {
		return roster.Roster{}, fmt.Errorf("%s: %w", file, err)
	}
	printNotes(app, file, append([]string{"the columns are " + list.Columns}, list.Notes...))
	return list, nil
}
