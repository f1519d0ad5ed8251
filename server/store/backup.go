package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

// Backup copies the store at a location, as it is at one moment, to a new file
// that only its owner can read. Daemons may go on using the store. The file is
// an SQLite database, whatever the store is.
func Backup(ctx context.Context, location, file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s: %w", file, fs.ErrExist)
	}
	from, err := connectLive(location)
	if err != nil {
		return fmt.Errorf("there is no data to back up: %w", err)
	}
	defer from.Close()

	// The file gets its name only once it is whole.
	partial, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(partial.Close(), fill(ctx, partial.Name(), from)); err != nil {
		return fmt.Errorf("writing %s: %w", file, err)
	}
	return os.Rename(partial.Name(), file)
}

func connectLive(location string) (*sql.DB, error) {
	if isPostgres(location) {
		return connectPostgres(location)
	}
	if err := checkFolder(location); err != nil {
		return nil, err
	}
	return connectSQLite(filepath.Join(location, databaseFile), readOnly, 1)
}

func fill(ctx context.Context, file string, from *sql.DB) error {
	to, err := connectSQLite(file, "_pragma=fullfsync(1)", 1)
	if err != nil {
		return err
	}
	if err = migrate(ctx, to, goose.DialectSQLite3, "sqlite"); err == nil {
		err = (&tables{writer: to}).load(ctx, from)
	}
	return errors.Join(err, to.Close())
}

// Restore copies all of a backup, or nothing, into the store at a location. It
// refuses a store that has any data.
func Restore(ctx context.Context, file, location string) error {
	from, err := connectSQLite(file, readOnly, 1)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := verify(ctx, file, from); err != nil {
		return fmt.Errorf("%s is not a whole backup: %w", file, err)
	}
	to, err := Open(ctx, location)
	if err != nil {
		return err
	}
	return errors.Join(to.(loader).load(ctx, from), to.Close())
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
	load(ctx context.Context, from *sql.DB) error
}

// load copies every record in one transaction. One SELECT sees one moment.
func (t *tables) load(ctx context.Context, from *sql.DB) error {
	rows, err := from.QueryContext(ctx, `SELECT log, position, record FROM records ORDER BY log, position`)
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
		return rows.Err()
	})
}
