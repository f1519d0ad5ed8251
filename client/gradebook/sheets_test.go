package gradebook

import (
	"strings"
	"testing"
)

func TestSheetsHoldNoFormula(t *testing.T) {
	var sheet strings.Builder
	if err := WriteSheet(&sheet, [][]string{{"=1+1", "@A1", "-2", "+2", "\t=1", "a;=1", `a;"=1`, "007", "a-b", "Zoë"}}); err != nil {
		t.Fatal(err)
	}
	if want := "\ufeff'=1+1,'@A1,'-2,'+2,'\t=1,a;'=1,\"a;'\"\"=1\",007,a-b,Zoë\n"; sheet.String() != want {
		t.Errorf("got %q, want %q", &sheet, want)
	}
}
