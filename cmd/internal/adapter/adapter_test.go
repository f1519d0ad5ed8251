package adapter_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fallible/fallible/cmd/internal/adapter"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/systems"
	"github.com/fallible/fallible/server/teacher"
)

const asSystem = "be-the-system"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == asSystem {
		system(os.Stdin, os.Stdout, os.Args[2])
		fmt.Fprintln(os.Stderr, "last words")
		return
	}
	os.Exit(m.Run())
}

var domain = concepts.Words{Kind: concepts.Mealy, Letters: []string{"count", "age", "die", "bye", "hang", "shrug", "bytes", "nul", "twice", "long"}}

// system counts its inputs since the last reset, and since it began.
func system(in io.Reader, out io.Writer, quirk string) {
	if quirk == "dead" {
		return
	}
	if quirk == "polite" {
		fmt.Fprintln(out, "hello")
	}
	count, age := 0, 0
	for lines := bufio.NewScanner(in); lines.Scan(); {
		count, age = count+1, age+1
		switch line := lines.Text(); {
		case line == "RESET" && quirk == "chatty":
			count = 0
			fmt.Fprintln(out, "done")
		case line == "RESET":
			count = 0
		case line == "hang", quirk == "dumb":
		case line == "die":
			return
		case line == "bye":
			fmt.Fprintln(out, "bye")
			return
		default:
			fmt.Fprintf(out, "%v\r\n", map[string]any{
				"count": count, "age": age, "shrug": "?", "bytes": "\xff", "nul": "\x00", "twice": "one\ntwo", "long": strings.Repeat("x", 1025),
			}[line])
		}
	}
}

// overBoth runs a test on a process, and on a server.
func overBoth(t *testing.T, quirk string, test func(*testing.T, *adapter.Adapter)) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { system(conn, conn, quirk); conn.Close() }()
		}
	}()
	for name, s := range map[string]adapter.Settings{
		"process": {Words: []string{os.Args[0], asSystem, quirk}},
		"server":  {Address: listener.Addr().String()},
	} {
		t.Run(name, func(t *testing.T) {
			s.Domain, s.Reset = domain, "RESET"
			a := &adapter.Adapter{Settings: s, Stderr: new(bytes.Buffer)}
			defer a.Close()
			test(t, a)
		})
	}
}

func run(ctx context.Context, a *adapter.Adapter, letters string) (outputs string, _ error) {
	w := systems.Restart
	for letter := range strings.FieldsSeq(letters) {
		next, err := domain.Parse(letter)
		if err != nil {
			return "", err
		}
		w += next
	}
	r, err := a.Run(ctx, w)
	return strings.Trim(fmt.Sprint(r.Outputs), "[]"), err
}

// expect runs words in order. Each is followed by its outputs.
func expect(t *testing.T, a *adapter.Adapter, script ...string) {
	t.Helper()
	for i := 0; i < len(script); i += 2 {
		if got, err := run(t.Context(), a, script[i]); got != script[i+1] || err != nil {
			t.Errorf("%q gave %q and %v, want %q", script[i], got, err, script[i+1])
		}
	}
}

func expectError(t *testing.T, a *adapter.Adapter, word, want string) {
	t.Helper()
	if _, err := run(t.Context(), a, word); !errors.Is(err, teacher.ErrProgram) || !strings.Contains(err.Error(), want) {
		t.Errorf("%q gave the error %v, want %q", word, err, want)
	}
}

func TestWordsShareASystemUntilARestart(t *testing.T) {
	overBoth(t, "", func(t *testing.T, a *adapter.Adapter) {
		expect(t, a, "count count age", "1 2 4", "count age", "1 7", "", "", "age", "2")
	})
}

func TestSettings(t *testing.T) {
	overBoth(t, "chatty", func(t *testing.T, a *adapter.Adapter) {
		a.ResetReply, a.Unanswered = true, "?"
		expect(t, a, "count shrug count", "1 * 3", "bytes nul", `"\xff" "\x00"`)
	})
	overBoth(t, "", func(t *testing.T, a *adapter.Adapter) {
		a.Restart = true
		expect(t, a, "age age", "1 2", "age", "1")
	})
}

func TestAGreetingIsNoOutput(t *testing.T) {
	overBoth(t, "polite", func(t *testing.T, a *adapter.Adapter) {
		a.Greeting = true
		expect(t, a, "count count", "1 2", "count", "1", "die", "(crashed)", "age", "2")
	})
}

func TestACrashedSystemIsRestarted(t *testing.T) {
	overBoth(t, "", func(t *testing.T, a *adapter.Adapter) {
		expect(t, a, "die count", "(crashed)", "count die count", "1 (crashed)", "age", "2")
		expect(t, a, "bye", "bye", "count", "1") // the exit is not held against the next word
		said := fmt.Sprint(a.Stderr)
		if strings.Count(said, "(crashed) at the word die") != 1 || strings.Contains(said, "last words") != (a.Address == "") {
			t.Errorf("it said %q", said)
		}
	})
}

func TestAHungSystemIsRestarted(t *testing.T) {
	overBoth(t, "", func(t *testing.T, a *adapter.Adapter) {
		expect(t, a, "count", "1") // it has started
		a.Timeout = 20 * time.Millisecond
		expect(t, a, "hang count", "(no reply)")
		a.Timeout = 0
		expect(t, a, "age", "2")
	})
}

func TestTheContextEndsAWait(t *testing.T) {
	overBoth(t, "", func(t *testing.T, a *adapter.Adapter) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if _, err := run(ctx, a, "hang"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestMistakesInTheSetUp(t *testing.T) {
	overBoth(t, "dead", func(t *testing.T, a *adapter.Adapter) { expectError(t, a, "count", "before its first reply") })
	overBoth(t, "dumb", func(t *testing.T, a *adapter.Adapter) {
		a.Timeout = 20 * time.Millisecond
		expectError(t, a, "count", "flush")
	})
	overBoth(t, "", func(t *testing.T, a *adapter.Adapter) {
		expectError(t, a, "count twice", `after count/1 twice/one, it wrote "two\r\n" as well`)
		expectError(t, a, "long", "more than 1024 bytes")
		expectError(t, a, strings.Repeat("count ", 257), "count has had more than 256 outputs")
	})
}

func TestJobsHaveASystemEach(t *testing.T) {
	overBoth(t, "", func(t *testing.T, a *adapter.Adapter) {
		var jobs sync.WaitGroup
		for range 4 {
			jobs.Go(func() {
				for range 20 {
					expect(t, a, "count count count", "1 2 3")
				}
			})
		}
		jobs.Wait()
	})
}
