package teacher_test

import (
	"testing"

	"github.com/fallible/fallible/cmd/fallible/direct"
	"github.com/fallible/fallible/concepts/concepttest"
	"github.com/fallible/fallible/server/challenge"
)

// Silence neither uses up the lies nor hides the coins on which they would fall.
func TestSilenceAndLiesKeepTheirOwnRates(t *testing.T) {
	for oracle, lies := range map[string][2]int{
		"mmq:lies=1000,silence=0.5,rate=0.25":    {96, 160}, // a quarter of half of 1,024 points
		"mmq:lies=7,silence=0.5,adversary=mixed": {3, 7},
	} {
		lesson := direct.Open(t, challenge.Challenge{Target: "mdnf:n=10,terms=4,width=3", Oracle: oracle}, 1)
		for _, p := range concepttest.Points(lesson.Rules.Domain) {
			if _, err := lesson.Ask(t.Context(), p); err != nil {
				t.Fatal(err)
			}
		}
		told := lesson.Told()
		if silent, lied := len(told.Unanswered), len(told.Lies); silent < 450 || silent > 574 || lied < lies[0] || lied > lies[1] {
			t.Errorf("%s: %d silences and %d lies", oracle, silent, lied)
		}
	}
}
