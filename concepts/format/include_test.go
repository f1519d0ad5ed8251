package format_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fallible/fallible/concepts/format"
)

func TestIncludes(t *testing.T) {
	folder := fstest.MapFS{}
	for name, text := range map[string]string{
		"parts/power.xml": `<opsa-mef><include file="../events.xml"/><define-fault-tree name="power"><include file="lost.xml"/></define-fault-tree></opsa-mef>`,
		"parts/lost.xml":  `<define-gate name="lost"><and><basic-event name="a"/><event name="b"/></and></define-gate>`,
		"events.xml":      "\ufeff" + `<opsa-mef><model-data><define-basic-event name="b"/></model-data></opsa-mef>`,
		"loop.xml":        `<model-data><include file="loop.xml"/></model-data>`,
		"climb.xml":       `<opsa-mef><include file="parts/../../secret.xml"/></opsa-mef>`,
		"clash.xml":       "<opsa-mef>\n<define-gate name='top'/></opsa-mef>",
	} {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for includes, want := range map[string]string{
		`<include file="events.xml"/><include file="parts\power.xml"/>`:         "b a: 0001",
		`<xi:include href="parts/power.xml" xpointer="xpointer(/opsa-mef/*)"/>`: "b a: 0001",
		`<xi:include href="parts/power.xml" xpointer="element(/1/2)"/>`:         "remove the xpointer",
		`<include file="/secret.xml"/>`:                                         "not within the model's folder",
		`<include file="C:\secret.xml"/>`:                                       "not within the model's folder",
		`<include file="climb.xml"/>`:                                           `line 1 of climb.xml: "parts/../../secret.xml" is not within`,
		`<include file="loop.xml"/>`:                                            "does loop.xml include itself?",
		`<include file="none.xml"/>`:                                            "line 1: including none.xml: ",
		`<include file="clash.xml"/>`:                                           `line 2 of clash.xml: "top" is already defined on line 1`,
	} {
		text := `<opsa-mef><define-gate name="top"><event name="power.lost"/></define-gate>` + includes + "</opsa-mef>"
		f, err := format.Options{Include: folder.ReadFile}.Read("plant.xml", []byte(text))
		if err == nil && describe(f.Domain, f.Concept) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want %s", includes, f, err, want)
		}
	}
}

func TestTheOutputIsNamed(t *testing.T) {
	for _, s := range []sample{
		{"named.pla", ".i 1\n.o 2\n.ob sum carry\n", "1", "carry"},
		{"unnamed.pla", ".i 1\n.o 2\n", "1", "#1"},
		{"sole.pla", ".i 1\n.o 1\n", "", ""},
		{"half.aag", "aag 1 1 0 2 0\n2\n2\n3\no0 same\n", "0", "same"},
		{"tree.xml", `<opsa-mef><define-gate name="top"><event name="a"/></define-gate></opsa-mef>`, "", "top"},
		{"mealy.dot", `digraph { __start0 -> s; s -> s [label="a/ok"] }`, "ok", "ok"},
	} {
		if f, err := (format.Options{Output: s.output}).Read(s.name, []byte(s.text)); err != nil || f.Output != s.want {
			t.Errorf("%s: got %q, %v; want %q", s.name, f.Output, err, s.want)
		}
	}
}
