package storetest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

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
	need(t, "PostgreSQL", len(found) > 0)
	s := &Server{t: t, bin: filepath.Dir(found[len(found)-1])}

	s.port = s.freePort()

	// The server may run as another user, who cannot enter t.TempDir.
	var err error
	s.folder, err = os.MkdirTemp("", "fallible-postgres-")
	s.must(err)
	t.Cleanup(func() { s.must(os.RemoveAll(s.folder)) })
	if os.Geteuid() == 0 {
		s.must(exec.Command("chown", "postgres", s.folder).Run())
	}
	s.must(s.run("initdb", "--auth=trust", "--username=fallible", "--encoding=UTF8", "--no-locale", "--no-sync"))
	t.Cleanup(func() { _ = s.run("pg_ctl", "stop", "--mode=immediate") }) // it may have stopped
	s.Start()
	s.URL = url(s.port, "postgres")
	return s
}

func need(t testing.TB, program string, installed bool) {
	t.Helper()
	if !installed && os.Getenv("FALLIBLE_TEST_ALL") == "" {
		t.Skip(program, "is not installed")
	} else if !installed {
		t.Fatal(program, "is not installed")
	}
}

func (s *Server) freePort() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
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
func (s *Server) NewDatabase() string { return url(s.port, s.create()) }

func (s *Server) create() (database string) {
	s.t.Helper()
	s.databases++
	database = fmt.Sprint("test", s.databases)
	s.Exec("CREATE DATABASE " + database)
	return database
}

// Exec runs a statement as the server's administrator.
func (s *Server) Exec(statement string) {
	s.t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.URL)
	s.must(err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	s.must(err)
}

// Pooler starts PgBouncer in front of the server, in the mode that gives each
// transaction another session, and with only two of those. It returns a function
// like [Server.NewDatabase], whose URLs lead through it.
func (s *Server) Pooler(t testing.TB) (newDatabase func() string) {
	t.Helper()
	const program = "/usr/sbin/pgbouncer"
	_, err := os.Stat(program)
	need(t, "PgBouncer", err == nil)
	port, file := s.freePort(), filepath.Join(s.folder, "pgbouncer.ini")
	s.must(os.WriteFile(file, fmt.Appendf(nil, `[databases]
* = host=127.0.0.1 port=%d user=fallible
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
`, s.port, port), 0o644))
	cmd := s.command(program, file)
	s.must(cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
		if err == nil {
			conn.Close()
			return func() string { return url(port, s.create()) }
		} else if time.Since(began) > time.Minute {
			t.Fatal("PgBouncer does not listen:", err)
		}
	}
}

func url(port int, database string) string {
	return fmt.Sprintf("postgres://fallible@127.0.0.1:%d/%s?sslmode=disable", port, database)
}

// run runs one of PostgreSQL's programs.
func (s *Server) run(program string, args ...string) error {
	cmd := s.command(filepath.Join(s.bin, program), append(args, "--pgdata", filepath.Join(s.folder, "data"))...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

// command returns a command for a program that refuses to run as root.
func (s *Server) command(program string, args ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		program, args = "setpriv", append([]string{"--reuid=postgres", "--regid=postgres", "--init-groups", program}, args...)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = s.folder
	return cmd
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
