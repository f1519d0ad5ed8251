package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

// The files of a data folder, beside those that SQLite adds.
const (
	databaseFile = "fallible.db"
	lockFile     = "lock"
)

// Options of a connection. With these a commit returns once the write-ahead log
// is synced; on macOS that takes fullfsync.
const (
	durable  = "_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)"
	readOnly = "mode=ro&_pragma=busy_timeout(10000)"
)

type sqlite struct {
	tables
	lock   *flock.Flock
	insert *sql.Stmt
	group  group
	// commits counts them, seen is that count at the last Check, and folded that
	// at the last checkpoint.
	commits, seen, folded atomic.Int64
}

// connectSQLite returns a pool of connections to an existing file.
func connectSQLite(file, options string, connections int) (*sql.DB, error) {
	if _, err := os.Stat(file); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(file))+"?"+options)
	if err == nil {
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
	}
	return db, err
}

// createPrivate makes sure that a file exists and that only its owner can read
// it. SQLite gives its side files the same mode.
func createPrivate(file string) error {
	f, err := os.OpenFile(file, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(f.Chmod(0o600), f.Close())
}

func sqliteTables() tables {
	return tables{
		selectLast: `
				SELECT log, position, record FROM json_each($1) CROSS JOIN records
				ON records.rowid = (SELECT rowid FROM records WHERE log = value ORDER BY position DESC LIMIT 1)`,
		deleteLogs: `DELETE FROM records WHERE log IN (SELECT value FROM json_each($1))`,
		timeout:    time.Minute,
	}
}

func openSQLite(ctx context.Context, folder string) (Store, error) {
	if err := checkCurrent(folder); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	// The system releases the lock when the process ends, however it ends.
	s := &sqlite{tables: sqliteTables(), lock: flock.New(filepath.Join(folder, lockFile))}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another daemon is using the data folder %s", folder)
	}
	s.folded.Store(-1) // a crash may have left a log
	file := filepath.Join(folder, databaseFile)
	if err := s.connect(ctx, file); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", file, err), s.Close())
	}
	return s, nil
}

func (s *sqlite) connect(ctx context.Context, file string) (err error) {
	if err := createPrivate(file); err != nil {
		return err
	}
	if s.writer, err = connectSQLite(file, durable, 1); err != nil {
		return err
	}
	if err := migrate(ctx, s.writer, goose.DialectSQLite3, "sqlite"); err != nil {
		return err
	}
	if s.insert, err = s.writer.PrepareContext(ctx, appendRecord); err != nil {
		return err
	}
	s.reader, err = connectSQLite(file, readOnly, 4)
	return err
}

// Commit ignores its context: a commit shares its fate with the rest of its group.
func (s *sqlite) Commit(_ context.Context, appends ...Append) error {
	defer s.commits.Add(1)
	return s.health.note(s.group.commit(appends, s.write))
}

// Check also folds the write-ahead log into the database file, if nothing has been
// committed since the last Check. People copy that file alone, and SQLite by itself
// would leave up to 4 MB of replies out of it for as long as the daemon runs.
func (s *sqlite) Check(ctx context.Context) error {
	commits := s.commits.Load()
	quiet := s.seen.Swap(commits) == commits
	if quiet && s.folded.Load() != commits {
		var busy, pages, done int
		// A failure loses nothing, as the log stays, and the next Check tries again.
		err := s.writer.QueryRowContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`).Scan(&busy, &pages, &done)
		if err == nil && busy == 0 && done == pages {
			s.folded.Store(commits)
		}
	}
	return s.tables.Check(ctx)
}

// write makes the commits in one transaction, and so with one sync. It marks
// those that conflict, and leaves them out.
func (s *sqlite) write(commits []*commit) error {
	ctx := context.Background()
	if len(commits) == 1 && len(commits[0].appends) == 1 {
		return commits[0].insert(ctx, s.insert)
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		insert := tx.StmtContext(ctx, s.insert)
		for _, c := range commits {
			if err := c.insertWhole(ctx, tx, insert); err != nil {
				return err
			}
		}
		return nil
	})
}

// insertWhole inserts all of c's records or, after a conflict, none.
func (c *commit) insertWhole(ctx context.Context, tx *sql.Tx, insert *sql.Stmt) error {
	if len(c.appends) == 1 {
		return c.insert(ctx, insert)
	}
	if _, err := tx.ExecContext(ctx, `SAVEPOINT whole`); err != nil {
		return err
	}
	if err := c.insert(ctx, insert); err != nil {
		return err
	}
	end := `RELEASE whole`
	if c.err != nil {
		end = `ROLLBACK TO whole; RELEASE whole`
	}
	_, err := tx.ExecContext(ctx, end)
	return err
}

// insert inserts c's records up to the first conflict, which it notes in c.
func (c *commit) insert(ctx context.Context, insert *sql.Stmt) error {
	for _, a := range c.appends {
		err := a.check(insert.ExecContext(ctx, a.values()...))
		if IsConflict(err) {
			c.err = err
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (*sqlite) Shared() bool { return false }

// Close closes the writer last, which folds the write-ahead log into the file.
func (s *sqlite) Close() error {
	var err error
	for _, db := range []*sql.DB{s.reader, s.writer} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return errors.Join(err, s.lock.Unlock())
}
