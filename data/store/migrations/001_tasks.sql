-- One row names the home folder that belongs to this database.
CREATE TABLE home (id TEXT NOT NULL);

CREATE TABLE tasks (
    id      TEXT PRIMARY KEY,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    created BIGINT NOT NULL, -- Unix microseconds
    spec    TEXT NOT NULL,   -- JSON
    summary TEXT NOT NULL,   -- JSON
    state   TEXT NOT NULL,
    error   TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    job     BIGINT NOT NULL,
    turn    BIGINT NOT NULL,
    beat    BIGINT NOT NULL,
    crashes BIGINT NOT NULL
);
CREATE INDEX tasks_by_kind ON tasks (kind, created);
CREATE INDEX tasks_by_state ON tasks (state);

CREATE TABLE events (
    task TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    seq  BIGINT NOT NULL,
    type TEXT NOT NULL,
    step BIGINT NOT NULL,
    body TEXT NOT NULL, -- JSON, as clients get it
    PRIMARY KEY (task, seq)
);
CREATE INDEX events_by_step ON events (task, type, step, seq);

CREATE TABLE models (
    id      TEXT PRIMARY KEY, -- from the hash of the file
    name    TEXT NOT NULL,
    created BIGINT NOT NULL,
    about   TEXT NOT NULL     -- JSON
);
