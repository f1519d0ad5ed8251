package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// migrate brings the schema up to date from the migrations in a folder.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, folder string, options ...goose.ProviderOption) error {
	files, err := fs.Sub(migrations, "migrations/"+folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, options...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err == nil && found > known {
		err = fmt.Errorf("a later version of fallible wrote the data: its schema is %d, and this version knows %d", found, known)
	}
	return err
}

const insertRecord = `INSERT INTO records (log, position, record) VALUES ($1, $2, $3)`

// tables does what is the same in both SQL databases.
type tables struct{ reader, writer *sql.DB }

func (t tables) Read(ctx context.Context, log string, from int) ([][]byte, error) {
	return column[[]byte](t.reader.QueryContext(ctx, `
		SELECT record FROM records WHERE log = $1 AND position >= $2 AND position <= (
			SELECT max(position) FROM (
				SELECT position, sum(length(record)) OVER (ORDER BY position) - length(record) AS before
				FROM records WHERE log = $1 AND position >= $2 AND position < $3
			) AS page WHERE before < $4
		) ORDER BY position`, log, from, from+pageRecords, pageBytes))
}

func (t tables) Logs(ctx context.Context, prefix string) ([]string, error) {
	return column[string](t.reader.QueryContext(ctx,
		`SELECT log FROM records WHERE log >= $1 AND log < $2 AND position = 0 ORDER BY log`,
		prefix, prefix+"\U0010FFFF"))
}

// Probe writes more than a usual commit does, so that the last free bytes of a
// disk do not pass for room.
func (t tables) Probe(ctx context.Context) error {
	filler := make([]byte, 256<<10)
	rand.Read(filler)
	_, err := t.writer.ExecContext(ctx, `UPDATE probe SET filler = $1`, filler)
	return err
}

func column[T any](rows *sql.Rows, err error) ([]T, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// transact commits what body does, unless it fails.
func transact(ctx context.Context, db *sql.DB, body func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := body(tx); err != nil {
		_ = tx.Rollback() // if this fails, the database has rolled back already
		return err
	}
	return tx.Commit()
}
