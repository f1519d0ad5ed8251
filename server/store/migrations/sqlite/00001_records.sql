-- +goose Up
-- The table keeps its rowid: without one, a search would read through the large
-- records on its way.
CREATE TABLE records (
    log      TEXT    NOT NULL,
    position INTEGER NOT NULL,
    record   BLOB    NOT NULL,
    PRIMARY KEY (log, position)
) STRICT;

-- One row, rewritten to see whether writes succeed.
CREATE TABLE probe (filler BLOB NOT NULL) STRICT;
INSERT INTO probe VALUES (x'');
