package race_test

import (
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners/monotone"
	"github.com/fallible/fallible/learners/race"
	"github.com/fallible/fallible/server/challenge"
)

// Group has a proved bound under an honest teacher, and under lies needs a rival for one.
func ExampleNeeded() {
	for _, oracle := range []string{"mq", "mmq:lies=3"} {
		recipe, _ := challenge.Compile(challenge.Challenge{Target: "a&b | c", Class: string(concepts.ClassMonotone), Oracle: oracle}, challenge.Env{})
		fmt.Println(oracle, race.Needed(monotone.Group, recipe.Rules))
	}
	// Output:
	// mq false
	// mmq:lies=3 true
}
