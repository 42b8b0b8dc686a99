/** Part of format version 2: tallies that stay quick to add up where there are thousands of alerts. */
export const TALLIES = `
  -- The sums of "tallies" over all alerts of a source.
  CREATE TABLE source_tallies (
    grain INTEGER,
    start INTEGER,
    source TEXT,
    status TEXT,
    severity TEXT,
    count INTEGER NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    PRIMARY KEY (grain, start, source, status, severity)
  ) WITHOUT ROWID;
  INSERT INTO source_tallies
    SELECT grain, start, source, status, severity, sum(count), min(first), max(last)
    FROM tallies JOIN kinds USING (kind) GROUP BY grain, start, source, status, severity;
  CREATE INDEX tallies_by_kind ON tallies (kind, grain, start);
`;
