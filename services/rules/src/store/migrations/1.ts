/** Format version 1. It is released, and never changes. */
export const VERSION_1 = `
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE sources (name TEXT PRIMARY KEY, progress TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE positions (source TEXT, part TEXT, position TEXT NOT NULL, PRIMARY KEY (source, part)) WITHOUT ROWID;

  -- A source's snapshot and then its journal, in order of id.
  CREATE TABLE state (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    journal INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    bytes BLOB NOT NULL
  );
  CREATE INDEX state_by_source ON state (source);

  -- All that history is filtered by, but time. Kinds are few, so one small index serves every mix of filters.
  CREATE TABLE kinds (
    kind INTEGER PRIMARY KEY,
    source TEXT,
    alert TEXT,
    status TEXT,
    severity TEXT,
    UNIQUE (source, alert, status, severity)
  );
  -- How many notifications of a kind have their time in one minute or hour, and between which seqs they lie.
  CREATE TABLE tallies (
    grain INTEGER,
    start INTEGER,
    kind INTEGER,
    count INTEGER NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    PRIMARY KEY (grain, start, kind)
  ) WITHOUT ROWID;

  CREATE TABLE notifications (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    kind INTEGER NOT NULL,
    time INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    silenced INTEGER NOT NULL,
    endpoints TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX notifications_by_id ON notifications (id);
  CREATE INDEX notifications_by_kind ON notifications (kind, seq, time);
  CREATE TABLE firing (
    key TEXT PRIMARY KEY,
    notification INTEGER NOT NULL,
    silenced INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    time INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX firing_by_notification ON firing (notification, kind, time);

  -- A delivery's message is in notifications or, for a digest and for one that outlives history, in its own body.
  CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    endpoint TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',
    created_at INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    failing_since INTEGER,
    reason TEXT,
    message_id TEXT NOT NULL,
    key TEXT NOT NULL,
    source TEXT NOT NULL,
    alert TEXT NOT NULL,
    status TEXT NOT NULL,
    backfill INTEGER NOT NULL,
    digest TEXT,
    notification INTEGER,
    body TEXT
  );
  CREATE INDEX deliveries_by_endpoint ON deliveries (state, endpoint);
  CREATE INDEX deliveries_by_notification ON deliveries (notification);
  -- How each delivery of a notification in history ended.
  CREATE TABLE receipts (
    notification INTEGER,
    endpoint TEXT,
    outcome TEXT NOT NULL,
    at INTEGER NOT NULL,
    attempts INTEGER NOT NULL,
    PRIMARY KEY (notification, endpoint)
  ) WITHOUT ROWID;

  CREATE TABLE threads (endpoint TEXT, key TEXT, state TEXT NOT NULL, body TEXT, PRIMARY KEY (endpoint, key));
  CREATE TABLE paces (endpoint TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
`;
