// Extension is fallible with one more learner and one more adversary.
package main

import (
	"os"

	"github.com/fallible/fallible/cmd/fallible/cli"
)

func main() {
	all := cli.Builtin()
	all.Catalog.Learners = append(all.Catalog.Learners, clauses)
	all.Adversaries.Adversaries = append(all.Adversaries.Adversaries, dense)
	os.Exit(cli.Main(all))
}
