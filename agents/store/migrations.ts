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
];
