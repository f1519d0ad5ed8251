package switches_test

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A shape is a kind of command, of which each seed gives one.
type shape struct {
	name string
	draw func(seed uint64) box
}

// goals are the shapes on which other tools are compared.
func goals(n int) (shapes []shape) {
	for _, name := range []string{"one", "apart", "overlapping"} {
		shapes = append(shapes, shape{name, func(seed uint64) box { return box{n: n, fails: drawCauses(name, n, seed)} }})
	}
	return shapes
}

// varied are the shapes that differ from those in size, or break their assumptions.
var varied = []shape{
	{"few", func(seed uint64) box { return drawDNF(seed, 10, 10, 0) }},
	{"hiding-few", func(seed uint64) box { return drawDNF(seed, 10, 10, 0.25) }},
	{"hiding", func(seed uint64) box { return drawDNF(seed, 48, 10, 0.25) }},
	{"cleaners", func(seed uint64) box { // a cause of one or two switches that any of several hides, and another
		random := concepts.Rand(seed, "cleaners")
		pool, on := random.Perm(40), 1+random.IntN(2)
		return box{n: 40, fails: concepts.NewDNF(term(pool[:on], pool[2:][:1+random.IntN(4)]), term(pool[10:][:1+random.IntN(2)], nil))}
	}},
	{"buried", func(seed uint64) box { // the only cause has two switches, and any of two to four hides it
		random := concepts.Rand(seed, "buried")
		pool := random.Perm(40)
		return box{n: 40, fails: concepts.NewDNF(term(pool[:2], pool[2:][:2+random.IntN(3)]))}
	}},
	{"long", func(seed uint64) box {
		pool := concepts.Rand(seed, "long").Perm(100)
		return box{n: 100, fails: concepts.NewDNF(term(pool[:6], nil), term(pool[5:7], nil))}
	}},
	{"crowded", func(seed uint64) box { // any two or three of five or six
		random := concepts.Rand(seed, "crowded")
		n := 6 << random.IntN(3)
		return box{n: n, fails: anyOf(2+random.IntN(2), random.Perm(n)[:5+random.IntN(2)])}
	}},
	{"conflicts", func(seed uint64) box { // two switches exclude each other, and one needs another
		b, pool := drawDNF(seed, 48, 48, 0), concepts.Rand(seed, "conflicts").Perm(48)
		b.conflicts = concepts.NewDNF(term(pool[:2], nil), term(pool[2:3], pool[3:4]))
		return b
	}},
}

func term(on, off []int) concepts.Term {
	var literals []concepts.Literal
	for i, v := range slices.Concat(on, off) {
		literals = append(literals, concepts.Lit(v, i < len(on)))
	}
	t, _ := concepts.NewTerm(literals...)
	return t
}

// anyOf returns the failure that takes any k of the switches.
func anyOf(k int, switches []int) *concepts.DNF {
	causes := concepts.NewDNF()
	for subset := range uint(1) << len(switches) {
		if bits.OnesCount(subset) != k {
			continue
		}
		var on []int
		for i, v := range switches {
			if subset>>i&1 == 1 {
				on = append(on, v)
			}
		}
		causes = causes.With(term(on, nil))
	}
	return causes
}

// drawDNF returns a command with one to four causes. Each has one to four switches
// from a pool, of which any but the first must be off with the given chance.
func drawDNF(seed uint64, n, poolSize int, off float64) box {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	pool, causes := random.Perm(n)[:poolSize], concepts.NewDNF()
	for range 1 + random.IntN(4) {
		random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		size, on := 1+random.IntN(4), 1
		for range size - 1 {
			if random.Float64() >= off {
				on++
			}
		}
		causes = causes.With(term(pool[:on], pool[on:size]))
	}
	return box{n: n, fails: causes}
}

// drawCauses returns one cause of three switches, or four of one to three, which
// lie apart or overlap.
func drawCauses(shape string, n int, seed uint64) *concepts.DNF {
	random := concepts.Rand(seed, shape)
	pool := random.Perm(n)[:12]
	for {
		causes, literals, used := concepts.NewDNF(), 0, map[int]bool{}
		for i := range 4 {
			switches := pool[3*i:][:1+random.IntN(3)]
			if shape == "overlapping" {
				random.Shuffle(7, func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
				switches = pool[:len(switches)]
			}
			if t := term(switches, nil); !causes.Covers(t) && causes.Implying(t) == nil {
				causes, literals = causes.With(t), literals+len(t)
			}
			for _, v := range switches {
				used[v] = true
			}
		}
		switch {
		case shape == "one":
			return concepts.NewDNF(term(pool[:3], nil))
		case causes.Len() == 4 && (shape == "apart" || literals > len(used)):
			return causes
		}
	}
}
