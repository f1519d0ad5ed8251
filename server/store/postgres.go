package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	// postgresConnections lets six replicas share a server's default of 100.
	postgresConnections = 16
	// postgresPatience bounds a call, because a network may fail in silence.
	postgresPatience = 10 * time.Second
)

// postgres needs no group commit: the server groups the syncs of its sessions.
type postgres struct{ tables }

func isPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

func connectPostgres(url string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = postgresPatience
	config.RuntimeParams["synchronous_commit"] = "on"
	// A replica that vanishes in mid-commit must not hold its positions for long.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "30s"
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	return db, nil
}

func openPostgres(ctx context.Context, url string) (Store, error) {
	db, err := connectPostgres(url)
	if err != nil {
		return nil, err
	}
	// Replicas that start together take turns, trying each second for five minutes.
	turns, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
	if err == nil {
		err = migrate(ctx, db, goose.DialectPostgres, "postgres", goose.WithSessionLocker(turns))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database: %w", err), db.Close())
	}
	return postgres{tables{db, db}}, nil
}

func (p postgres) Read(ctx context.Context, log string, from int) ([][]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, postgresPatience)
	defer cancel()
	return p.tables.Read(ctx, log, from)
}

func (p postgres) Commit(ctx context.Context, appends ...Append) error {
	ctx, cancel := context.WithTimeout(ctx, postgresPatience)
	defer cancel()
	if len(appends) == 1 {
		return insertPostgres(ctx, p.writer.ExecContext, appends[0])
	}
	// Commits that take their logs in one order cannot deadlock.
	appends = slices.SortedStableFunc(slices.Values(appends), func(a, b Append) int { return strings.Compare(a.Log, b.Log) })
	return transact(ctx, p.writer, func(tx *sql.Tx) error {
		for _, a := range appends {
			if err := insertPostgres(ctx, tx.ExecContext, a); err != nil {
				return err
			}
		}
		return nil
	})
}

func insertPostgres(ctx context.Context, exec func(context.Context, string, ...any) (sql.Result, error), a Append) error {
	const foreignKeyViolation, uniqueViolation = "23503", "23505"
	_, err := exec(ctx, insertRecord, a.Log, a.At, a.Record)
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && (e.Code == foreignKeyViolation || e.Code == uniqueViolation) {
		return &ConflictError{a.Log}
	}
	return err
}

func (postgres) Shared() bool   { return true }
func (p postgres) Close() error { return p.writer.Close() }
