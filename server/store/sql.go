package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"
)

// tables does what is the same in both SQL databases.
type tables struct {
	reader, writer *sql.DB
	// These two statements take a JSON array of logs' names. Each database needs
	// its own wording to look them up by its index.
	selectLast, deleteLogs string
	// settings, unless empty, are the first statements of each transaction that writes.
	settings string
	// timeout bounds a call.
	timeout time.Duration
	health  health
}

// call runs a call on the database, and notes a failure that is not the caller's.
func (t *tables) call(ctx context.Context, body func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	err := body(bounded)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return t.health.note(err)
}

// appendRecord inserts nothing if the position is taken, or would leave a gap.
const appendRecord = `
	INSERT INTO records (log, position, record)
	SELECT $1, CAST($2 AS bigint), $3
	WHERE $2 = 0 OR EXISTS (SELECT 1 FROM records WHERE log = $1 AND position = $2 - 1)
	ON CONFLICT DO NOTHING`

func (a Append) values() []any { return []any{a.Log, a.At, a.Record} }

// check interprets the result of appendRecord.
func (a Append) check(result sql.Result, err error) error {
	if err != nil {
		return err
	}
	n, err := result.RowsAffected()
	if err == nil && n == 0 {
		return &ConflictError{a.Log}
	}
	return err
}

// Read finds the end of the page by the records' lengths, before it fetches any.
// The page is empty unless it starts at from: an append that races with Delete
// may leave a stray record.
func (t *tables) Read(ctx context.Context, log string, from int) ([][]byte, error) {
	return query(ctx, t, one[[]byte], `
		SELECT record FROM records WHERE log = $1 AND position >= $2 AND position <= (
			SELECT max(position) FROM (
				SELECT position, sum(length(record)) OVER (ORDER BY position) - length(record) AS earlier
				FROM records WHERE log = $1 AND position >= $2 AND position < $3
			) AS page WHERE earlier < $4 HAVING min(position) = $2
		) ORDER BY position`, log, from, from+pageRecords, pageBytes)
}

func (t *tables) Logs(ctx context.Context, prefix string) ([]string, error) {
	return query(ctx, t, one[string],
		`SELECT log FROM records WHERE log >= $1 AND log < $2 AND position = 0 ORDER BY log`,
		prefix, prefix+"\U0010FFFF")
}

func (t *tables) Last(ctx context.Context, logs ...string) ([]Append, error) {
	return query(ctx, t, func(a *Append) []any { return []any{&a.Log, &a.At, &a.Record} }, t.selectLast, array(logs))
}

func (t *tables) Delete(ctx context.Context, logs ...string) error {
	return t.call(ctx, func(ctx context.Context) error { return t.exec(ctx, t.deleteLogs, array(logs)) })
}

func array(names []string) string {
	text, _ := json.Marshal(append([]string{}, names...)) // strings always marshal
	return string(text)
}

func one[T any](value *T) []any { return []any{value} }

// query returns a T for each row, whose columns go to the T's fields.
func query[T any](ctx context.Context, t *tables, fields func(*T) []any, text string, args ...any) (values []T, err error) {
	err = t.call(ctx, func(ctx context.Context) error {
		rows, err := t.reader.QueryContext(ctx, text, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var value T
			if err := rows.Scan(fields(&value)...); err != nil {
				return err
			}
			values = append(values, value)
		}
		return rows.Err()
	})
	return values, err
}

// exec commits one statement.
func (t *tables) exec(ctx context.Context, statement string, args ...any) error {
	return t.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, statement, args...)
		return err
	})
}

// transact commits what body does, unless it fails.
func (t *tables) transact(ctx context.Context, body func(*sql.Tx) error) error {
	tx, err := t.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if t.settings != "" {
		_, err = tx.ExecContext(ctx, t.settings)
	}
	if err == nil {
		err = body(tx)
	}
	if err != nil {
		_ = tx.Rollback() // if this fails, the database has rolled back already
		return err
	}
	return tx.Commit()
}
