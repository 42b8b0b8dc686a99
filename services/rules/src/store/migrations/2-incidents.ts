/** Part of format version 2: incidents in place of `firing`, and what grouping and digests add to the outbox. */
export const INCIDENTS = `
  -- "first" and "notification" are the seqs of its first and its newest firing. "body" has what no query looks at.
  CREATE TABLE incidents (
    first INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    key TEXT NOT NULL,
    source TEXT NOT NULL,
    alert TEXT NOT NULL,
    lasting INTEGER NOT NULL,
    state TEXT NOT NULL,
    current INTEGER NOT NULL,
    held INTEGER NOT NULL,
    sent_at INTEGER,
    due_at INTEGER,
    -- The keys of the endpoints' groups that it has joined, with commas between them.
    group_keys TEXT,
    body TEXT NOT NULL,
    notification INTEGER NOT NULL,
    count INTEGER NOT NULL,
    fired_at INTEGER NOT NULL,
    -- The kind and event time of a lasting incident's newest firing, so that an index alone finds what is firing now.
    kind INTEGER,
    time INTEGER
  );
  INSERT INTO incidents
    SELECT seq, id, key, source, alert, 1, 'firing', 1, firing.silenced,
      CASE firing.silenced WHEN 0 THEN created_at END, NULL, NULL, '{}', seq, 1, created_at, firing.kind, firing.time
    FROM firing JOIN notifications ON seq = notification JOIN kinds ON kinds.kind = notifications.kind;
  DROP TABLE firing;
  CREATE INDEX incidents_by_id ON incidents (id);
  CREATE INDEX incidents_by_alert ON incidents (alert, source, state);
  CREATE INDEX incidents_by_notification ON incidents (notification);
  CREATE INDEX incidents_current ON incidents (key) WHERE current = 1;
  CREATE INDEX incidents_open ON incidents (first, state, alert, source, group_keys) WHERE state <> 'resolved';
  CREATE INDEX incidents_active ON incidents (notification, kind, time, lasting, state) WHERE lasting = 1 AND state <> 'resolved';
  CREATE INDEX incidents_held ON incidents (held) WHERE held = 1;
  CREATE INDEX incidents_due ON incidents (due_at) WHERE due_at IS NOT NULL;

  -- 0 if it was sent, 1 if it was silenced, and 2 if it was inhibited.
  ALTER TABLE notifications RENAME COLUMN silenced TO muted;

  -- The key of the endpoint's group that it belongs to. Its own key is replaced by this one as it joins the group.
  ALTER TABLE deliveries ADD COLUMN group_key TEXT;
  -- The attempts before it was last sent again as a dead letter.
  ALTER TABLE deliveries ADD COLUMN past_attempts INTEGER NOT NULL DEFAULT 0;
  -- A digest takes over the delivery of its last notification, whose receipt then has the digest's id.
  ALTER TABLE receipts ADD COLUMN digest TEXT;
  -- The receipts of a digest's other notifications have the seq of that last one.
  ALTER TABLE receipts ADD COLUMN folded_into INTEGER;

  ALTER TABLE threads RENAME TO notification_log;
  ALTER TABLE paces RENAME TO rate_limiters;
`;
