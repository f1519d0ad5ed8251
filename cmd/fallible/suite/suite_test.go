package suite_test

import (
	"flag"
	"testing"

	"go.uber.org/goleak"

	"github.com/fallible/fallible/cmd/fallible/suite"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var seeds = flag.Int("seeds", 1, "lessons for each target and teacher")

func TestBuiltin(t *testing.T) {
	s := suite.Builtin()
	s.Seeds = *seeds
	if testing.Short() {
		s.Targets = []string{"mdnf:n=4,terms=2,width=2", "parity:n=4", "dfa:states=2", "addressing:n=2", "parity-addressing:n=2"}
	}
	s.Run(t)
}
