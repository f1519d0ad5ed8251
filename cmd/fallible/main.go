// Fallible hides a function behind an unreliable teacher, and learns it exactly.
// Run it with --help.
package main

import (
	"os"

	"github.com/fallible/fallible/cmd/fallible/cli"
)

func main() { os.Exit(cli.Main(cli.Builtin())) }
