package diagram

import (
	"slices"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/concepttest"
)

// The labels are random, as a liar's might be, and every tenth overrules the others.
func TestBoundsSettleWhatAListWould(t *testing.T) {
	type bound struct {
		w     word
		label bool
	}
	settles := func(b bound, w word) bool {
		return b.label && concepts.Above(b.w).Eval(w) || !b.label && concepts.Above(w).Eval(b.w)
	}
	for n := 1; n <= 20; n++ {
		random := concepttest.New(concepts.Variables(n), n)
		var b bounds
		var list []bound
		var likely *block
		for step := range 600 {
			w, label := concepts.Variables(n).Fill(false).Flip(random.Perm(n)[:n/2+random.IntN(2)]...), random.Coin()
			i := slices.IndexFunc(list, func(old bound) bool { return settles(old, w) })
			likely = b.find(w, likely)
			if (likely != nil) != (i >= 0) || i >= 0 && likely.label != list[i].label {
				t.Fatalf("n = %d, step %d: %s is settled by %+v, and in the list by number %d", n, step, w, likely, i)
			}
			if step%10 == 0 {
				b.overrule(w, label)
				list = slices.DeleteFunc(list, func(old bound) bool { return old.label != label && settles(old, w) })
				list = append(list, bound{w, label})
			} else if i < 0 {
				b.add(w, label)
				list = append(list, bound{w, label})
			}
		}
	}
}

func TestABlockThatIsDroppedSettlesNothing(t *testing.T) {
	var b bounds
	b.add("10", true)
	first := b.find("11", nil)
	for range maxBlocks * blockSize {
		b.add("00", false)
	}
	b.overrule("00", false)
	if first == nil || b.find("11", first) != nil {
		t.Error("11 should be settled before the true word is dropped, and not after")
	}
}
