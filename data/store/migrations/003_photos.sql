ALTER TABLE tasks RENAME COLUMN turn TO attempt;

-- A photo lasts while it is in the history or belongs to a task.
CREATE TABLE photos (
    id        TEXT PRIMARY KEY,
    task      TEXT REFERENCES tasks (id) ON DELETE SET NULL, -- a batch or a data set
    number    BIGINT NOT NULL, -- in the task, from 1, in the order of the names
    listed    BIGINT NOT NULL, -- when it entered the history, in Unix microseconds; or 0
    name      TEXT NOT NULL,
    model     TEXT NOT NULL,
    state     TEXT NOT NULL,
    error     TEXT NOT NULL,
    starts    BIGINT NOT NULL, -- of work on it that has not ended
    revision  BIGINT NOT NULL,
    taken     TEXT NOT NULL,   -- RFC 3339, by the camera's clock; or empty
    latitude  DOUBLE PRECISION,
    longitude DOUBLE PRECISION,
    details   TEXT NOT NULL    -- JSON
);
CREATE UNIQUE INDEX photos_by_number ON photos (task, number);
CREATE INDEX photos_by_state ON photos (task, state, number);
CREATE INDEX photos_by_listing ON photos (listed) WHERE listed > 0;
CREATE INDEX photos_by_model ON photos (model);

-- What a task's photos are sorted by. A class that a photo does not show has no row.
CREATE TABLE figures (
    photo     TEXT NOT NULL REFERENCES photos (id) ON DELETE CASCADE,
    class     BIGINT NOT NULL,
    share     DOUBLE PRECISION NOT NULL,
    instances BIGINT NOT NULL,
    PRIMARY KEY (photo, class)
);
