package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/fallible/fallible/cmd/fallible/cli"
)

func TestDemo(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ctx, interrupt := context.WithTimeout(t.Context(), 3*time.Minute)
	defer interrupt()
	output, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		status <- cli.Run(ctx, cli.Builtin(), []string{"demo", "--listen", "127.0.0.1:0"}, nil, stdout, t.Output())
	}()
	var address, pages string
	if _, err := fmt.Fscanf(output, "listening on %s\nscoreboard at %s", &address, &pages); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(io.Discard, output) }()

	for scores := map[float64]bool{}; len(scores) < 4; time.Sleep(200 * time.Millisecond) {
		reply, err := http.Get(pages + "standings.json")
		if err != nil {
			t.Fatal(err)
		}
		var feed struct{ Teams []struct{ Points float64 } }
		err = json.NewDecoder(reply.Body).Decode(&feed)
		if reply.Body.Close(); err != nil {
			t.Fatal(err)
		}
		clear(scores)
		for _, team := range feed.Teams {
			scores[team.Points] = true
		}
	}
	interrupt()
	if got := <-status; got != 0 {
		t.Errorf("exit status %d", got)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("it leaves %v behind", left)
	}
}
