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
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	// postgresConnections lets six replicas share a server's default of 100.
	postgresConnections = 16
	// postgresTimeout bounds a call, because a network may fail in silence.
	postgresTimeout = 10 * time.Second
)

// postgresSettings start every transaction that writes, whatever the server's defaults are.
var postgresSettings = []string{
	// The primary key settles races. A stricter level would report them as failures.
	`SET TRANSACTION ISOLATION LEVEL READ COMMITTED`,
	`SET LOCAL synchronous_commit = on`,
	// A replica that vanishes in mid-commit must not hold its positions for long.
	`SET LOCAL idle_in_transaction_session_timeout = '30s'`,
}

// postgres needs no group commit: the server groups the syncs of its sessions.
//
// It leaves nothing in a session: no setting, lock or prepared statement. A pooler
// such as PgBouncer may thus give each transaction another one.
type postgres struct {
	tables
	pool *pgxpool.Pool
}

func configurePostgres(location string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(location)
	if malformed, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		malformed.ConnString = "the database's address" // pgx hides only some ways to write a password
	}
	if err != nil {
		return nil, err
	}
	config.MaxConns = postgresConnections
	config.ConnConfig.ConnectTimeout = postgresTimeout
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	return config, nil
}

// connectPostgres returns connections for reading.
func connectPostgres(location string) (*sql.DB, error) {
	config, err := configurePostgres(location)
	if err != nil {
		return nil, err
	}
	return stdlib.OpenDB(*config.ConnConfig), nil
}

func openPostgres(ctx context.Context, location string) (Store, error) {
	config, err := configurePostgres(location)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDBFromPool(pool)
	p := &postgres{pool: pool, tables: tables{
		reader: db,
		writer: db,
		selectLast: `
			SELECT last.* FROM json_array_elements_text($1::text::json) AS name, LATERAL (
				SELECT log, position, record FROM records WHERE log = name ORDER BY position DESC LIMIT 1
			) AS last`,
		deleteLogs: `DELETE FROM records WHERE log = ANY (ARRAY(SELECT json_array_elements_text($1::text::json)))`,
		settings:   strings.Join(postgresSettings, ";"),
		timeout:    postgresTimeout,
	}}
	// After a failover the open connections lead to the old primary, and stay read-only.
	p.health.reconnect = pool.Reset
	if err := p.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database: %w", err), p.Close())
	}
	return p, nil
}

// migrate lets replicas that start together take turns. A transaction holds the turn
// while another connection migrates. Those who wait hold nothing, as a pooler may
// have few connections to give.
func (p *postgres) migrate(ctx context.Context) error {
	const pause = 200 * time.Millisecond // about what a migration takes
	for {
		var turn bool
		err := pgx.BeginFunc(ctx, p.pool, func(tx pgx.Tx) error {
			err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1)`, lock.DefaultLockID).Scan(&turn)
			if err != nil || !turn {
				return err
			}
			return migrate(ctx, p.writer, goose.DialectPostgres, "postgres")
		})
		if err != nil || turn {
			return err
		}
		time.Sleep(pause)
	}
}

func (p *postgres) Commit(ctx context.Context, appends ...Append) error {
	return p.call(ctx, func(ctx context.Context) error {
		if len(appends) == 1 {
			return p.commitOne(ctx, appends[0])
		}
		// Commits that take their logs in one order cannot deadlock.
		byLog := func(a, b Append) int { return strings.Compare(a.Log, b.Log) }
		return p.transact(ctx, func(tx *sql.Tx) error {
			for _, a := range slices.SortedStableFunc(slices.Values(appends), byLog) {
				if err := a.check(tx.ExecContext(ctx, appendRecord, a.values()...)); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// commitOne is the commit of every query. It takes one round trip, since a lone
// append that conflicts leaves nothing to roll back.
func (p *postgres) commitOne(ctx context.Context, a Append) error {
	var batch pgx.Batch
	batch.Queue(`BEGIN`)
	for _, setting := range postgresSettings {
		batch.Queue(setting)
	}
	var inserted bool
	batch.Queue(appendRecord, a.values()...).Exec(func(result pgconn.CommandTag) error {
		inserted = result.RowsAffected() > 0
		return nil
	})
	batch.Queue(`COMMIT`)
	if err := p.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	if !inserted {
		return &ConflictError{a.Log}
	}
	return nil
}

func (*postgres) Shared() bool { return true }

func (p *postgres) Close() error {
	defer p.pool.Close()
	return p.writer.Close()
}
