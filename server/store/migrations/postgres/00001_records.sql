-- +goose Up
-- The key refuses a second record at a position, and the reference a gap.
CREATE TABLE records (
    log      text COLLATE "C" NOT NULL,
    position bigint NOT NULL,
    record   bytea  NOT NULL,
    previous bigint GENERATED ALWAYS AS (NULLIF(position - 1, -1)) STORED,
    PRIMARY KEY (log, position),
    FOREIGN KEY (log, previous) REFERENCES records (log, position)
);

-- One row, rewritten to see whether writes succeed.
CREATE TABLE probe (filler bytea NOT NULL);
INSERT INTO probe VALUES ('');
