package store

import (
	"runtime"
	"sync"
)

// A group lets commits that arrive during one sync share the next.
//
// The first to arrive leads: it writes all that wait, itself included, and then
// hands the lead to the first of those that have come since. A lone commit thus
// runs on its caller's goroutine, and waits for nobody.
type group struct {
	mu      sync.Mutex
	waiting []*commit
	led     bool
}

type commit struct {
	appends []Append
	err     error
	// wake receives true if the commit is to lead, and false if it is done.
	wake chan bool
}

func (g *group) commit(appends []Append, write func([]*commit) error) error {
	c := &commit{appends: appends, wake: make(chan bool, 1)}
	g.mu.Lock()
	g.waiting = append(g.waiting, c)
	first := !g.led
	g.led = true
	g.mu.Unlock()
	if first || <-c.wake {
		runtime.Gosched() // lets the calls that are about to commit join
		g.lead(write)
	}
	return c.err
}

func (g *group) lead(write func([]*commit) error) {
	g.mu.Lock()
	commits := g.waiting
	g.waiting = nil
	g.mu.Unlock()

	err := write(commits)
	for _, c := range commits {
		if err != nil {
			c.err = err
		}
		c.wake <- false
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	g.led = len(g.waiting) > 0
	if g.led {
		g.waiting[0].wake <- true
	}
}
