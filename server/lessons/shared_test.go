package lessons

import (
	"runtime"
	"testing"
	"weak"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

func TestLessonsOnOneTargetShareItWhileTheyAreInMemory(t *testing.T) {
	b := New(store.NewMemory(), Options{})
	load := func(variable int) *concepts.DNF {
		id, appends, err := b.Prepare(Draft{Setup: teacher.Setup{
			Rules:  concepts.Rules{Domain: concepts.Variables(2), Membership: concepts.MQ},
			Target: concepts.NewDNF(concepts.Term{concepts.Lit(variable, true)}),
		}})
		if err == nil {
			err = b.store.Commit(t.Context(), appends...)
		}
		if err == nil {
			_, err = b.Get(t.Context(), id)
		}
		if err != nil {
			t.Fatal(err)
		}
		runtime.GC()
		return b.slots[id].lesson.setup.Target.(*concepts.DNF)
	}
	first := weak.Make(load(0))
	if load(0) != first.Value() || load(1) == first.Value() {
		t.Error("just the lessons on one target should share it")
	}
	b.Close()
	runtime.GC()
	if first.Value() != nil {
		t.Error("a target has outlived its lessons")
	}
	runtime.KeepAlive(b)
}
