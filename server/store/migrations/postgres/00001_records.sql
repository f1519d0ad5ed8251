-- +goose Up
CREATE TABLE records (
    log      text COLLATE "C" NOT NULL,
    position bigint NOT NULL,
    record   bytea  NOT NULL,
    PRIMARY KEY (log, position)
);

-- One row, rewritten to see whether writes succeed.
CREATE TABLE probe (filler bytea NOT NULL);
INSERT INTO probe VALUES ('');
