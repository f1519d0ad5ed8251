// Fallible is a teacher for exact learning that may stay silent or lie, and
// learners that recover its target anyway. Run it with --help.
package main

import (
	"os"

	"github.com/fallible/fallible/cmd/fallible/cli"
)

func main() { os.Exit(cli.Main(cli.Builtin())) }
