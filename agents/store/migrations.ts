/** Entry N takes the database from version N to N + 1. Add to the end, and never change a released one. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE workspaces (
    path TEXT PRIMARY KEY,
    opened_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE trusted_workspaces (
    path TEXT PRIMARY KEY
  ) STRICT;

  CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    access TEXT NOT NULL,
    UNIQUE (workspace, access)
  ) STRICT;

  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    title TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    owner_pid INTEGER
  ) STRICT;
  CREATE INDEX runs_by_workspace ON runs (workspace, updated_at);

  CREATE TABLE events (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (run_id, seq)
  ) STRICT;

  CREATE TABLE images (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    media_type TEXT NOT NULL,
    bytes BLOB NOT NULL
  ) STRICT;
  CREATE INDEX images_by_run ON images (run_id);
  `,
  `
  CREATE INDEX team_events ON events (run_id) WHERE type IN ('team.started', 'team.ended');
  ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT 'chat';
  `,
  `
  CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name_key TEXT NOT NULL UNIQUE,
    spec TEXT NOT NULL,
    enabled INTEGER NOT NULL DEFAULT 1,
    due_at INTEGER,
    seen TEXT,
    failures INTEGER NOT NULL DEFAULT 0,
    back_off_until INTEGER,
    blocked_by TEXT
  ) STRICT;

  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    state TEXT NOT NULL,
    cause TEXT NOT NULL,
    occasion TEXT,
    not_before INTEGER NOT NULL,
    run_id TEXT REFERENCES runs ON DELETE CASCADE,
    owner_pid INTEGER,
    claimed_at INTEGER,
    cycles INTEGER NOT NULL DEFAULT 0,
    resumes INTEGER NOT NULL DEFAULT 0,
    ended_at INTEGER,
    problem TEXT,
    called_model INTEGER NOT NULL DEFAULT 0,
    dollars REAL
  ) STRICT;
  CREATE INDEX jobs_by_task ON jobs (task_id, id);
  CREATE INDEX jobs_by_run ON jobs (run_id);
  CREATE UNIQUE INDEX one_queued_job ON jobs (task_id) WHERE state = 'queued';
  CREATE UNIQUE INDEX one_active_job ON jobs (task_id) WHERE ended_at IS NULL AND state != 'queued';
  CREATE INDEX open_jobs ON jobs (id) WHERE ended_at IS NULL;

  CREATE TABLE job_orders (
    id INTEGER PRIMARY KEY,
    job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    body TEXT NOT NULL
  ) STRICT;

  CREATE TABLE inbox (
    run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    at INTEGER NOT NULL,
    files INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE switches (
    name TEXT PRIMARY KEY
  ) STRICT;
  `,
];
