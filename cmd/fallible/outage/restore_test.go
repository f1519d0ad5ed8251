package outage

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

// afterABackup has three teams, and rulings and play that the file saved lacks.
func afterABackup(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "contest.yaml", fixtureContest)
	write(t, "roster.csv", "team\nOwls\nFoxes\nLarks\n")
	s := serve(t, anyPort, "contest.yaml", "--data", "live")
	says(t, 0, "enrolled 3", "contest enrol roster.csv")
	says(t, 1, "still open", "learn --graded --exec false --ticket tickets/larks.ticket")
	says(t, 0, "wrote", "contest backup saved --data live")

	says(t, 0, "solved", "learn --graded --ticket tickets/larks.ticket")
	says(t, 0, "solved", "learn --graded --ticket tickets/foxes.ticket")
	says(t, 0, "Foxes", "contest void Foxes liar 1")
	says(t, 0, "disqualified", "contest disqualify Foxes")
	write(t, "leaked.ticket", string(must(os.ReadFile("tickets/owls.ticket"))))
	must(0, os.Chmod("tickets/owls.ticket", 0o644))
	says(t, 0, "owls.ticket", "contest reissue Owls")
	if mode := must(os.Stat("tickets/owls.ticket")).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the reissued ticket has mode %v", mode)
	}
	kill(t, s.Cmd)
}

func TestServeSaysWhenAContestIsNew(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "contest.yaml", fixtureContest)
	for _, want := range []bool{true, false} {
		s, greeting := serve(t, anyPort, "contest.yaml", "--data", "live"), ""
		for !strings.Contains(greeting, "the instructor's ticket") {
			greeting += must(s.output.ReadString('\n'))
		}
		if strings.Contains(greeting, "this is a new contest") != want {
			t.Errorf("new is %v, and serve says:\n%s", want, greeting)
		}
		kill(t, s.Cmd)
	}
}

func TestARestoreCarriesRulingsOver(t *testing.T) {
	afterABackup(t)
	says(t, 0, "restored", "contest restore saved --data rehearsal --copy")
	says(t, 0, "carried over 2 later changes .* left behind 1 later attempt\n", "contest restore saved --data restored")
	says(t, 2, "has replaced the folder live", "serve contest.yaml --data live --listen "+anyPort)
	says(t, 2, "has replaced the folder live", "contest backup again --data live")
	says(t, 2, "has replaced the folder .*--replaces", "contest restore saved --data twice")

	at := " --server " + serve(t, anyPort, "contest.yaml", "--data", "restored").address
	says(t, 2, "revoked", "contest status --ticket leaked.ticket"+at)
	says(t, 0, "Owls; ranked", "contest status --ticket tickets/owls.ticket"+at)
	says(t, 0, "(?s)disqualified.*2 attempts left", "contest status Foxes"+at)
	says(t, 0, "(?s)1 attempt left.*solved.*solved", "contest status Larks"+at)
	says(t, 0, "wrote", "contest backup again --data restored")
}

func TestARestoreWithoutTheOldStoreNeedsAChoice(t *testing.T) {
	afterABackup(t)
	write(t, "live/fallible.db", "damaged")
	must(0, os.Remove("live/fallible.db-wal"))
	says(t, 2, "choose --tickets revoke or --tickets keep", "contest restore saved --data kept")
	says(t, 0, "(?s)Larks: attempt 1 at liar was open.*marked as replaced", "contest restore saved --data kept --tickets keep")
	at := " --server " + serve(t, anyPort, "contest.yaml", "--data", "kept").address
	says(t, 0, "Owls", "contest status --ticket leaked.ticket"+at)
	says(t, 0, "(?s)2 attempts left.*expired.*expired", "contest status Larks"+at)

	says(t, 0, "every ticket is revoked", "contest restore saved --data revoked --tickets revoke")
	must(0, os.Remove("instructor.ticket"))
	at = " --server " + serve(t, anyPort, "contest.yaml", "--data", "revoked").address
	says(t, 2, "revoked", "contest status --ticket leaked.ticket"+at)
	says(t, 0, "(?s)(ticket revoked.*){3}", "contest teams")
}
