/** Part of format version 2: what sources have exported to derived sources, until those have used it. */
export const STREAMS = `
  CREATE TABLE streams (
    source TEXT,
    stream TEXT,
    seq INTEGER,
    header TEXT NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (source, stream, seq)
  );
`;
