// A row of the web log in the formats that more than one suite writes.

const PRIORITY = { ERROR: 11, WARN: 12, INFO: 14, DEBUG: 15 };

/** The message, with the fields that a text format has no place for. */
export const sentence = (row) => `${row.message} for ${row.user} in ${row.durationMs} ms, trace ${row.traceId}`;

export const asSyslog = (row) =>
  `<${PRIORITY[row.level]}>1 ${row.timestamp} ${row.source} ${row.logger} 812 - [req@1 status="${row.status}"] ${sentence(row)}`;
