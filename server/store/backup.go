package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/pressly/goose/v3"
)

// originLog, in a backup of a folder, names that. It is not restored.
const originLog = "origin"

// Backup copies the store at a location, as it is at one moment, to a new file
// that only its owner can read. Daemons may go on using the store. The file is
// an SQLite database, whatever the store is.
func Backup(ctx context.Context, location, file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s: %w", file, fs.ErrExist)
	}
	from, err := connectLive(location)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no data to back up: %w", err)
	} else if err != nil {
		return err
	}
	defer from.Close()

	var origin []Append
	if folder, err := filepath.Abs(location); err == nil && isFolder(location) {
		origin = append(origin, Append{Log: originLog, Record: []byte(folder)})
	}
	// The file gets its name only once it is whole.
	partial, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(partial.Close(), fill(ctx, partial.Name(), from, origin)); err != nil {
		return fmt.Errorf("writing %s: %w", file, err)
	}
	return os.Rename(partial.Name(), file)
}

func connectLive(location string) (*sql.DB, error) {
	if isPostgres(location) {
		return connectPostgres(location)
	}
	if err := cmp.Or(checkFolder(location), checkCurrent(location)); err != nil {
		return nil, err
	}
	return connectSQLite(filepath.Join(location, databaseFile), readOnly, 1)
}

func fill(ctx context.Context, file string, from *sql.DB, more []Append) error {
	to, err := connectSQLite(file, "_pragma=fullfsync(1)", 1)
	if err != nil {
		return err
	}
	err = migrate(ctx, to, goose.DialectSQLite3, "sqlite")
	if err == nil {
		err = (&tables{writer: to}).load(ctx, from, more)
	}
	return errors.Join(err, to.Close())
}

// A view reads a store that may be in use, and changes nothing.
type view struct{ tables }

// Peek opens the store at a location for reading.
func Peek(location string) (interface {
	Reader
	io.Closer
}, error) {
	db, err := connectLive(location)
	if err != nil {
		return nil, err
	}
	return &view{tables{reader: db, timeout: time.Minute}}, nil
}

func (v *view) Close() error { return v.reader.Close() }

// An Archive is a backup that has been found whole. It is a [Store] that takes no change.
type Archive struct {
	view
	// Origin is the folder of which it was taken, if that is known.
	Origin string
}

// OpenArchive opens a file that [Backup] wrote.
func OpenArchive(ctx context.Context, file string) (_ *Archive, err error) {
	a := &Archive{view: view{sqliteTables()}}
	if a.reader, err = connectSQLite(file, readOnly, 1); err != nil {
		return nil, err
	}
	a.writer = a.reader
	if err := verify(ctx, file, a.reader); err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not a whole backup: %w", file, err), a.Close())
	}
	if origin, _ := a.Read(ctx, originLog, 0); len(origin) > 0 { // it is only a hint
		a.Origin = string(origin[0])
	}
	return a, nil
}

// Commit implements [Store].
func (*Archive) Commit(context.Context, ...Append) error { return errors.ErrUnsupported }

// Shared implements [Store].
func (*Archive) Shared() bool { return false }

// Restore copies all of the backup and more appends, or nothing, into the store at
// a location. It refuses a store that has any data.
func (a *Archive) Restore(ctx context.Context, location string, more ...Append) error {
	to, err := Open(ctx, location)
	if err != nil {
		return err
	}
	return errors.Join(to.(loader).load(ctx, a.reader, more), to.Close())
}

func verify(ctx context.Context, file string, db *sql.DB) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	var verdict string
	var page, records int64
	err = db.QueryRowContext(ctx, `SELECT * FROM pragma_quick_check, pragma_page_size, (SELECT count(*) FROM records)`).Scan(&verdict, &page, &records)
	switch {
	case err != nil:
		return err
	case verdict != "ok":
		return errors.New(verdict)
	case info.Size()%page != 0: // SQLite would read the missing bytes as zeros
		return errors.New("its end is cut off")
	}
	return nil
}

// A loader is a store that [Open] returns.
type loader interface {
	load(ctx context.Context, from *sql.DB, more []Append) error
}

// load copies every record in one transaction. One SELECT sees one moment.
func (t *tables) load(ctx context.Context, from *sql.DB, more []Append) error {
	rows, err := from.QueryContext(ctx, `SELECT log, position, record FROM records WHERE log <> $1 ORDER BY log, position`, originLog)
	if err != nil {
		return err
	}
	defer rows.Close()
	return t.transact(ctx, func(tx *sql.Tx) error {
		var used bool
		if err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM records)`).Scan(&used); err != nil {
			return err
		} else if used {
			return errors.New("the place to restore to holds data already: give a new folder or an empty database")
		}
		for rows.Next() {
			var a Append
			if err := rows.Scan(&a.Log, &a.At, &a.Record); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `INSERT INTO records (log, position, record) VALUES ($1, $2, $3)`, a.values()...); err != nil {
				return err
			}
		}
		for _, a := range more {
			if err := a.check(tx.ExecContext(ctx, appendRecord, a.values()...)); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}
