package spec_test

import (
	"fmt"
	"testing"

	"github.com/fallible/fallible/concepts/spec"
)

func TestSpec(t *testing.T) {
	for text, want := range map[string]string{
		"g:n=3":                     "3 0.5 a  <nil>",
		" g : p=0.25 , n=1,mode=b,": "1 0.25 b  <nil>",
		"g:n=1,rest=h:x=1,y=2":      "1 0.5 a h:x=1,y=2 <nil>",
		"g":                         "g: n= is missing",
		"g:m=3":                     `g: unknown setting "m"; it takes n, p, mode, rest`,
		"g:n=10":                    `g: n is "10", want a whole number from 1 to 9`,
		"g:n=1,p=NaN":               `g: p is "NaN", want a number from 0 to 1`,
		"g:n=1,n=2":                 "g: n is set twice",
		"g:n=1,loud":                `g: "loud" is not of the form key=value`,
		"g:n=1,mode=c":              `g: mode is "c", want one of a, b`,
	} {
		s := spec.Parse(text, "rest")
		s.Require("n")
		got := fmt.Sprintf("%v %v %v %v %v", s.Int("n", 0, 1, 9), s.Float("p", 0.5, 0, 1), s.Text("mode", "a", "a", "b"), s.Text("rest", ""), s.Err())
		if err := s.Err(); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestPassHandsOnWhatIsUnread(t *testing.T) {
	s := spec.Parse("mmq:rate=0.1,lies=2,burst=3")
	s.Int("lies", 0, 0, 9)
	if got := s.Pass("random"); got != "random:burst=3,rate=0.1" || s.Err() != nil {
		t.Errorf("passed on %q, with error %v", got, s.Err())
	}
}
