-- +goose Up
-- The key refuses a second record at a position, and the reference a gap.
CREATE TABLE records (
    log      TEXT    NOT NULL,
    position INTEGER NOT NULL,
    record   BLOB    NOT NULL,
    previous INTEGER GENERATED ALWAYS AS (NULLIF(position - 1, -1)) VIRTUAL,
    PRIMARY KEY (log, position),
    FOREIGN KEY (log, previous) REFERENCES records (log, position)
) STRICT;

-- One row, rewritten to see whether writes succeed.
CREATE TABLE probe (filler BLOB NOT NULL) STRICT;
INSERT INTO probe VALUES (x'');
