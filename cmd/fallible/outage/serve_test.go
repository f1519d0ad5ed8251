package outage

import (
	"os"
	"path/filepath"
	"testing"
)

func TestServeRefuses(t *testing.T) {
	taken, unused := t.TempDir(), filepath.Join(t.TempDir(), "unused")
	s := serve(t, anyPort, "x1", "--data", taken)
	refuses := func(want string, flags ...string) {
		t.Helper()
		status, stdout, stderr := run(t, append([]string{"serve", "x1", "--listen", anyPort, "--data", unused}, flags...)...)
		if wantText(t, stderr, want); status != 2 || stdout != "" {
			t.Errorf("serve %q exits with %d and prints %q, want 2 and nothing", flags, status, stdout)
		}
	}
	refuses("another daemon is using", "--data", taken)
	// With the folder taken, nothing listens there even if this guard fails.
	refuses("add --public", "--listen", ":0", "--data", taken)
	refuses("add --public", "--listen", "0.0.0.0:0", "--data", taken)
	refuses("HOST:PORT", "--listen", "7400")
	refuses("negative", "--max-lessons", "-1")
	refuses("--work-limit", "--work-limit", "0")
	refuses("lies", "--oracle", "mmq:lies=many")
	if _, err := os.Stat(unused); err == nil {
		t.Error("a daemon that did not start has left a data folder")
	}
	refuses("--listen", "--listen", s.address)
	refuses("--metrics", "--metrics", s.address)
}

func TestHealth(t *testing.T) {
	s := serve(t, anyPort, "x1", "--data", t.TempDir())
	wantText(t, succeed(t, "health", "--server", s.address, "--wait", "1m"), "SERVING")
	kill(t, s.Cmd)
	status, _, stderr := run(t, "health", "--server", s.address, "--wait", "200ms")
	if wantText(t, stderr, "cannot reach"); status != 1 {
		t.Errorf("with no daemon, health exits with %d, want 1", status)
	}
}
