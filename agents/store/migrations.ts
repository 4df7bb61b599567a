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
  `
  CREATE TABLE setups (
    id TEXT PRIMARY KEY,
    body TEXT NOT NULL
  ) STRICT;

  ALTER TABLE runs ADD COLUMN search_key INTEGER;
  ALTER TABLE runs ADD COLUMN indexed_seq INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE runs ADD COLUMN indexed_at INTEGER;
  CREATE UNIQUE INDEX runs_by_search_key ON runs (search_key);
  CREATE INDEX unindexed_runs ON runs (updated_at)
    WHERE (indexed_at IS NOT updated_at OR status IN ('working', 'waiting'));
  CREATE INDEX checkpoint_events ON events (run_id)
    WHERE type IN ('checkpoint.taken', 'checkpoint.changed', 'checkpoint.copy', 'undo.applied');
  CREATE VIRTUAL TABLE run_words USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii, prefix = '2 3'
  );
  INSERT INTO run_words (run_words, rank) VALUES ('deletemerge', 0);

  CREATE TABLE tallies (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    at INTEGER NOT NULL,
    agent_id TEXT NOT NULL,
    agent TEXT NOT NULL,
    model TEXT NOT NULL,
    input REAL NOT NULL,
    cache_read REAL NOT NULL,
    cache_write REAL NOT NULL,
    output REAL NOT NULL,
    cost REAL NOT NULL,
    unpriced INTEGER NOT NULL,
    succeeded INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    turns_succeeded INTEGER NOT NULL,
    turns_failed INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX tallies_by_run ON tallies (run_id);
  CREATE INDEX tallies_by_time ON tallies (at);

  CREATE TABLE erasures (
    run_id TEXT NOT NULL,
    workspace TEXT NOT NULL,
    stage TEXT NOT NULL
  ) STRICT;
  CREATE TRIGGER run_deleted AFTER DELETE ON runs BEGIN
    DELETE FROM run_words WHERE rowid >= old.search_key << 32 AND rowid < (old.search_key + 1) << 32;
    INSERT INTO erasures VALUES (old.id, old.workspace, 'files'), (old.id, '', 'pages');
  END;
  `,
  `
  CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    topic TEXT,
    subject TEXT,
    at INTEGER NOT NULL,
    run_id TEXT REFERENCES runs ON DELETE SET NULL,
    files TEXT NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    superseded INTEGER NOT NULL DEFAULT 0,
    unconfirmed INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX memories_by_project ON memories (project, kind, id);
  CREATE INDEX memories_by_run ON memories (run_id);
  CREATE INDEX memories_by_topic ON memories (project, topic) WHERE topic IS NOT NULL;
  CREATE INDEX memories_by_subject ON memories (project, subject) WHERE subject IS NOT NULL;
  CREATE INDEX pinned_memories ON memories (project) WHERE pinned;

  CREATE VIRTUAL TABLE memory_words USING fts5 (terms, detail = none, columnsize = 0, tokenize = 'porter ascii');
  INSERT INTO memory_words (memory_words, rank) VALUES ('secure-delete', 1);

  CREATE TABLE memory_vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    project TEXT NOT NULL,
    model TEXT NOT NULL,
    signs BLOB NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (memory_id, model)
  ) STRICT;
  CREATE INDEX vectors_by_project ON memory_vectors (project, model, id, signs);

  CREATE TRIGGER memory_deleted AFTER DELETE ON memories BEGIN
    DELETE FROM memory_words WHERE rowid = old.id;
  END;
  CREATE TRIGGER episodes_go_with_run BEFORE DELETE ON runs BEGIN
    DELETE FROM memories WHERE run_id = old.id AND kind = 'episode';
  END;
  `,
  `
  CREATE TABLE trusted_servers (
    workspace TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (workspace, digest)
  ) STRICT;
  `,
];
