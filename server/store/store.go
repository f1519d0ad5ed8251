// Package store keeps named, append-only logs of opaque records: in memory, in
// an SQLite file, or in a PostgreSQL database that many daemons share.
//
// An append names the position that it expects, and a commit may span logs.
// That is all the concurrency control there is: read a log, decide, append at
// the length that was read, and on a [*ConflictError] read again.
package store

import (
	"context"
	"errors"
)

// A Reader reads logs.
type Reader interface {
	// Read returns the records of a log from position from on, counting from 0.
	// It returns a page of modest size, which is empty only at the log's end; see
	// [Scan]. The records must not be changed.
	Read(ctx context.Context, log string, from int) ([][]byte, error)
}

// A Store holds logs. A log exists once it has a record, and a record never
// changes. A Store is safe for concurrent use.
type Store interface {
	Reader
	// Commit makes all of the appends or none, and returns nil only once they are
	// durable. After a [*ConflictError] none was made. After any other error it
	// is unknown whether they were.
	Commit(ctx context.Context, appends ...Append) error
	// Logs returns, in byte order, the names that start with the prefix.
	Logs(ctx context.Context, prefix string) ([]string, error)
	// Last returns the last append to each of the logs that exists, in any order.
	Last(ctx context.Context, logs ...string) ([]Append, error)
	// Delete removes whole logs. Their names should not be used again.
	Delete(ctx context.Context, logs ...string) error
	// Check says why the store is not working, if it is not. Once a call has
	// failed, only a write that succeeds counts as recovery, and Check tries one.
	Check(ctx context.Context) error
	// Shared reports whether other processes may commit too, so that what was
	// read earlier may be out of date.
	Shared() bool
	// Close releases the store. No call may be in progress.
	Close() error
}

// An Append adds one record to a log.
type Append struct {
	// Log is valid UTF-8 with no NUL.
	Log string
	// At is the position of the record, which must be the length of the log.
	At int
	// Record is not empty, and must not change afterwards.
	Record []byte
}

// A ConflictError says that a log did not have the length that an append
// expected, most likely because another writer came first.
type ConflictError struct{ Log string }

// Error leaves out the log's name, which may be a key to a lesson.
func (*ConflictError) Error() string { return "another writer has appended to the log" }

// IsConflict reports whether err is a [*ConflictError].
func IsConflict(err error) bool {
	return err != nil && errors.As(err, new(*ConflictError))
}

// A page ends after pageRecords records, or with the one that passes pageBytes.
const (
	pageRecords = 512
	pageBytes   = 4 << 20
)

// Open opens the store at a location, and brings its schema up to date. The
// location is a folder for an SQLite file, or a PostgreSQL database: a postgres://
// URL, or keywords such as "host=db user=fallible".
func Open(ctx context.Context, location string) (Store, error) {
	if isPostgres(location) {
		return openPostgres(ctx, location)
	}
	if err := checkFolder(location); err != nil {
		return nil, err
	}
	return openSQLite(ctx, location)
}

// Scan calls visit with each record of a log from position from on, until the
// log ends or visit fails.
func Scan(ctx context.Context, s Reader, log string, from int, visit func(record []byte) error) error {
	for {
		page, err := s.Read(ctx, log, from)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, record := range page {
			if err := visit(record); err != nil {
				return err
			}
		}
		from += len(page)
	}
}
