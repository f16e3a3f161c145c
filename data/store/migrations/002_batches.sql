CREATE TABLE batch_photos (
    task    TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    number  BIGINT NOT NULL, -- from 1, in the order of the names
    name    TEXT NOT NULL,
    stem    TEXT NOT NULL,
    file    TEXT NOT NULL,
    state   TEXT NOT NULL,
    error   TEXT NOT NULL,
    result  TEXT NOT NULL,
    figures TEXT NOT NULL,   -- JSON
    ranks   TEXT NOT NULL,   -- numbers of a fixed width, which both databases can sort by
    entry   TEXT NOT NULL,
    step    TEXT NOT NULL,
    PRIMARY KEY (task, number)
);
CREATE INDEX batch_photos_by_state ON batch_photos (task, state, number);
