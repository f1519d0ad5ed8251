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
	return &postgres{tables{
		reader: db,
		writer: db,
		selectLast: `
			SELECT last.* FROM json_array_elements_text($1::text::json) AS name, LATERAL (
				SELECT log, position, record FROM records WHERE log = name ORDER BY position DESC LIMIT 1
			) AS last`,
		deleteLogs: `DELETE FROM records WHERE log = ANY (ARRAY(SELECT json_array_elements_text($1::text::json)))`,
		patience:   postgresPatience,
	}}, nil
}

func (p *postgres) Commit(ctx context.Context, appends ...Append) error {
	return p.call(ctx, func(ctx context.Context) error {
		if len(appends) == 1 {
			return appends[0].check(p.writer.ExecContext(ctx, appendRecord, appends[0].values()...))
		}
		// Commits that take their logs in one order cannot deadlock.
		byLog := func(a, b Append) int { return strings.Compare(a.Log, b.Log) }
		return transact(ctx, p.writer, func(tx *sql.Tx) error {
			for _, a := range slices.SortedStableFunc(slices.Values(appends), byLog) {
				if err := a.check(tx.ExecContext(ctx, appendRecord, a.values()...)); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (*postgres) Shared() bool   { return true }
func (p *postgres) Close() error { return p.writer.Close() }
