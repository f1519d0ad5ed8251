package adapter

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fallible/fallible/concepts"
)

// replying returns an adapter whose system takes one input. It writes each line of its
// reply after a pause, which under synctest is exact.
func replying(pause time.Duration, lines ...string) *Adapter {
	near, far := net.Pipe()
	go func() {
		_, _ = bufio.NewReader(far).ReadString('\n') // the test fails if it is lost
		for _, line := range lines {
			time.Sleep(pause)
			fmt.Fprintln(far, line)
		}
	}()
	return &Adapter{
		Settings: Settings{Domain: concepts.Words{Letters: []string{"LIST"}}, Restart: true},
		Stderr:   new(strings.Builder), idle: []*link{connected(near)},
	}
}

func TestALateSecondLineIsFound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := replying(time.Second, "150", "226").Run(t.Context(), concepts.Letter(0))
		if want := `after LIST/150, it wrote "226\n" as well`; !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	})
}

func TestALongWaitIsExplained(t *testing.T) {
	for pause, told := range map[time.Duration]bool{stalled - 1: false, stalled + 1: true} {
		synctest.Test(t, func(t *testing.T) {
			a := replying(pause, "226")
			_, err := a.Run(t.Context(), concepts.Letter(0))
			synctest.Wait() // the hint is written by a timer's goroutine
			if said := fmt.Sprint(a.Stderr); err != nil || strings.Contains(said, "flush") != told {
				t.Errorf("after %v it said %q, with the error %v", pause, said, err)
			}
		})
	}
}
