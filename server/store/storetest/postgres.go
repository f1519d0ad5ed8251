package storetest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
)

// A Server is a PostgreSQL server of a test's own, on loopback.
type Server struct {
	// URL leads to an empty database.
	URL string

	t           testing.TB
	bin, folder string
	port        int
	databases   int
}

// Postgres starts a server that lasts as long as the test. It needs PostgreSQL
// where Debian installs it. Without that it skips the test, or fails it if
// FALLIBLE_TEST_ALL is set.
func Postgres(t testing.TB) *Server {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 && os.Getenv("FALLIBLE_TEST_ALL") == "" {
		t.Skip("PostgreSQL is not installed")
	} else if len(found) == 0 {
		t.Fatal("PostgreSQL is not installed")
	}
	s := &Server{t: t, bin: filepath.Dir(found[len(found)-1])}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.port = listener.Addr().(*net.TCPAddr).Port
	s.must(listener.Close())

	// The server may run as another user, who cannot enter t.TempDir.
	s.folder, err = os.MkdirTemp("", "fallible-postgres-")
	s.must(err)
	t.Cleanup(func() { s.must(os.RemoveAll(s.folder)) })
	if os.Geteuid() == 0 {
		s.must(exec.Command("chown", "postgres", s.folder).Run())
	}
	s.must(s.run("initdb", "--auth=trust", "--username=fallible", "--encoding=UTF8", "--no-locale", "--no-sync"))
	t.Cleanup(func() { _ = s.run("pg_ctl", "stop", "--mode=immediate") }) // it may have stopped
	s.Start()
	s.URL = s.url("postgres")
	return s
}

// Start starts the server again after [Server.Stop], and waits until it is ready.
func (s *Server) Start() {
	s.t.Helper()
	options := fmt.Sprintf("-c listen_addresses=127.0.0.1 -c port=%d -c unix_socket_directories=", s.port)
	s.must(s.run("pg_ctl", "start", "--log", filepath.Join(s.folder, "log"), "--options", options))
}

// Stop ends the server as a crash would, so that it must recover when it starts.
func (s *Server) Stop() {
	s.t.Helper()
	s.must(s.run("pg_ctl", "stop", "--mode=immediate"))
}

// NewDatabase returns the URL of another empty database.
func (s *Server) NewDatabase() string {
	s.t.Helper()
	s.databases++
	name := fmt.Sprint("test", s.databases)
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.URL)
	s.must(err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	s.must(err)
	return s.url(name)
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://fallible@127.0.0.1:%d/%s?sslmode=disable", s.port, database)
}

// run runs one of PostgreSQL's programs, which refuse to run as root.
func (s *Server) run(program string, args ...string) error {
	args = append([]string{filepath.Join(s.bin, program)}, append(args, "--pgdata", filepath.Join(s.folder, "data"))...)
	if os.Geteuid() == 0 {
		args = append([]string{"setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = s.folder
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
