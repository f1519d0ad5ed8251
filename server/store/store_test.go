package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/store/storetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one that says %q", err, text)
	}
}

func open(t testing.TB, location string) store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), location)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func length(t *testing.T, s store.Store, log string) (n int) {
	t.Helper()
	must(t, store.Scan(t.Context(), s, log, 0, func([]byte) error { n++; return nil }))
	return n
}

func record(log string, position int) store.Append {
	return store.Append{Log: log, At: position, Record: []byte("record")}
}

func TestMemory(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return store.NewMemory() })
}

func TestSQLite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, t.TempDir()) })
	t.Run("backup", func(t *testing.T) { testBackup(t, t.TempDir) })
}

func TestPostgres(t *testing.T) {
	server := storetest.Postgres(t)
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, server.NewDatabase()) })
	t.Run("backup", func(t *testing.T) { testBackup(t, server.NewDatabase) })

	t.Run("replicas may start together", func(t *testing.T) { startTogether(t, server.URL) })

	t.Run("behind PgBouncer", func(t *testing.T) {
		newDatabase := server.Pooler(t)
		storetest.Run(t, func(t *testing.T) store.Store { return open(t, newDatabase()) })
		testBackup(t, newDatabase)
		startTogether(t, newDatabase())
	})

	t.Run("keywords name a database too", func(t *testing.T) {
		location := server.NewDatabase()
		config, err := pgx.ParseConfig(location)
		must(t, err)
		keywords := fmt.Sprintf("connect_timeout=9 host=%s port=%d user=fallible dbname=%s", config.Host, config.Port, config.Database)
		must(t, open(t, keywords).Commit(t.Context(), record("a", 0)))
		if n := length(t, open(t, location), "a"); n != 1 || store.Describe(keywords) != "the database" {
			t.Errorf("the database has %d records, want 1", n)
		}
	})

	t.Run("races are no failures under a serializable default", func(t *testing.T) {
		server.Exec(`ALTER ROLE fallible SET default_transaction_isolation = serializable`)
		defer server.Exec(`ALTER ROLE fallible RESET ALL`)
		s := open(t, server.NewDatabase())
		for i := range 20 {
			log := fmt.Sprint("log", i)
			together(t, func() error { return unlessConflict(s.Commit(t.Context(), record(log, 0))) })
			together(t, func() error { return unlessConflict(s.Commit(t.Context(), record(log, 1), record(log, 2))) })
			together(t, func() error { return s.Delete(t.Context(), log) })
		}
		must(t, s.Check(t.Context()))
	})

	t.Run("it recovers from having been read-only", func(t *testing.T) {
		location := server.NewDatabase()
		must(t, open(t, location).Close())
		server.Exec(`ALTER ROLE fallible SET default_transaction_read_only = on`)
		s := open(t, location)
		fillPool := func() { together(t, func() error { _, err := s.Logs(t.Context(), ""); return err }) }
		fillPool()
		wantError(t, s.Commit(t.Context(), record("a", 0)), "read-only")
		wantError(t, s.Check(t.Context()), "read-only")
		fillPool()
		server.Exec(`BEGIN READ WRITE; ALTER ROLE fallible RESET ALL; COMMIT`)
		wantError(t, s.Check(t.Context()), "read-only") // on a session from before
		must(t, s.Check(t.Context()))
		together(t, func() error { return unlessConflict(s.Commit(t.Context(), record("a", 0))) })
	})

	t.Run("it recovers from a crash of the server", func(t *testing.T) {
		s := open(t, server.URL)
		must(t, s.Commit(t.Context(), record("a", 0)))
		server.Stop()
		if s.Check(t.Context()) == nil {
			t.Error("the check passes with no server")
		}
		if err := s.Commit(t.Context(), record("a", 1)); err == nil || store.IsConflict(err) {
			t.Errorf("with no server, a commit returns %v", err)
		}
		server.Start()
		wantError(t, s.Check(t.Context()), "connect")
		must(t, s.Check(t.Context()))
		must(t, s.Commit(t.Context(), record("a", 1)))
	})
}

// together makes several calls at once, none of which may fail.
func together(t *testing.T, call func() error) {
	var all sync.WaitGroup
	for range 6 {
		all.Go(func() {
			if err := call(); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

func unlessConflict(err error) error {
	if store.IsConflict(err) {
		return nil
	}
	return err
}

func startTogether(t *testing.T, location string) {
	together(t, func() error {
		s, err := store.Open(t.Context(), location)
		if err != nil {
			return err
		}
		return s.Close()
	})
}

// testBackup copies a store while a writer keeps two logs at the same length.
func testBackup(t *testing.T, fresh func() string) {
	location, file := fresh(), filepath.Join(t.TempDir(), "class backup?.db")
	live := open(t, location)
	const before = 50
	written, done := make(chan struct{}), make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		for i := 0; ; i++ {
			if i == before {
				close(written)
			}
			select {
			case <-done:
				return
			default:
				if err := live.Commit(t.Context(), record("a", i), record("z", i)); err != nil {
					t.Error(err)
				}
			}
		}
	})
	<-written
	err := store.Backup(t.Context(), location, file)
	close(done)
	writer.Wait()
	must(t, err)
	wantPrivate(t, file)
	if err := store.Backup(t.Context(), location, file); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second backup to one file returns %v", err)
	}
	if files, _ := os.ReadDir(filepath.Dir(file)); len(files) != 1 {
		t.Errorf("the backups left %v", files)
	}

	for _, to := range []string{fresh(), t.TempDir()} {
		must(t, restore(t, file, to))
		wantError(t, restore(t, file, to), "holds data already")
		restored := open(t, to)
		if a, z := length(t, restored, "a"), length(t, restored, "z"); a != z || a < before {
			t.Errorf("the restored logs have %d and %d records, want the same and at least %d", a, z, before)
		}
	}
}

func TestRestoreRefusesWhatIsNoWholeBackup(t *testing.T) {
	location, folder := t.TempDir(), t.TempDir()
	s := open(t, location)
	for i := range 20 {
		must(t, s.Commit(t.Context(), store.Append{Log: "a", At: i, Record: make([]byte, 3000)}))
	}
	must(t, store.Backup(t.Context(), location, filepath.Join(folder, "whole")))
	whole, err := os.ReadFile(filepath.Join(folder, "whole"))
	must(t, err)
	for name, data := range map[string][]byte{
		"empty": nil, "text": []byte("name;team\n"), "half": whole[:len(whole)/2], "all but the end": whole[:len(whole)-100],
	} {
		file, to := filepath.Join(folder, name), filepath.Join(folder, "restored")
		must(t, os.WriteFile(file, data, 0o600))
		wantError(t, restore(t, file, to), file+" is not a whole backup")
		if _, err := os.Stat(to); err == nil {
			t.Fatalf("restoring %q made a data folder", name)
		}
	}
	wantError(t, store.Backup(t.Context(), t.TempDir(), filepath.Join(folder, "none")), "no data to back up")
}

func wantPrivate(t *testing.T, file string) {
	t.Helper()
	info, err := os.Stat(file)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		t.Errorf("%s has mode %v", file, info.Mode())
	}
}

func TestDataFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "année 100% #1 host=a me@home")
	s := open(t, folder)
	must(t, s.Commit(t.Context(), record("a", 0)))
	must(t, filepath.WalkDir(folder, func(file string, _ fs.DirEntry, err error) error {
		wantPrivate(t, file)
		return err
	}))

	_, err := store.Open(t.Context(), folder)
	wantError(t, err, "another daemon is using")
	must(t, s.Close())
	if n := length(t, open(t, folder), "a"); n != 1 {
		t.Errorf("the reopened log has %d records, want 1", n)
	}
}

func TestTheFileOfAQuietStoreIsWhole(t *testing.T) {
	folder, other := t.TempDir(), t.TempDir()
	s := open(t, folder)
	must(t, s.Commit(t.Context(), record("a", 0)))
	must(t, s.Check(t.Context()))
	must(t, s.Check(t.Context()))
	file, err := os.ReadFile(filepath.Join(folder, "fallible.db"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(other, "fallible.db"), file, 0o600))
	if n := length(t, open(t, other), "a"); n != 1 {
		t.Errorf("a copy of the file has %d records, want 1", n)
	}
}

func TestOpenRefuses(t *testing.T) {
	t.Chdir(t.TempDir())
	later := t.TempDir()
	must(t, open(t, later).Close())
	db, err := sql.Open("sqlite", filepath.Join(later, "fallible.db"))
	must(t, err)
	_, err = db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`)
	must(t, errors.Join(err, db.Close()))

	junk := t.TempDir()
	must(t, os.WriteFile(filepath.Join(junk, "fallible.db"), []byte("not a database"), 0o600))

	for location, want := range map[string]string{
		later:                                   "a later version",
		junk:                                    "not a database",
		filepath.Join(junk, "fallible.db"):      "not a directory",
		"mysql://user:hunter2@localhost":        "give a folder or a postgres:// URL",
		"postgres://user:hunter2@:port":         "cannot parse",
		"password=hunter2 port=port":            "cannot parse",
		"password = 'hunter2://' port=port":     "cannot parse",
		"'host=db password=hunter2'":            "looks like a database's address",
		"host=db;password=hunter2":              "looks like a database's address",
		"Server=db;Uid=user;Pwd=hunter2":        "looks like a database's address",
		"postgres:/user:hunter2@db":             "looks like a database's address",
		"jdbc:postgresql://db?password=hunter2": "at a jdbc:postgresql:// address",
	} {
		_, err := store.Open(t.Context(), location)
		if wantError(t, err, want); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error shows the password: %v", err)
		}
	}
}

func restore(t *testing.T, file, location string) error {
	a, err := store.OpenArchive(t.Context(), file)
	if err != nil {
		return err
	}
	defer a.Close()
	return a.Restore(t.Context(), location)
}
