description: MySQL's slow query log
format:
  logType: CUSTOM
  # The second alternative of each regex is the banner that the server writes when it opens the file.
  logEntryStartRegex: '^(?:# Time: |\S+, Version: )'
  fullLogEntryRegex: '^(?:# Time: (?<timestamp>[^\n]+)\n# User@Host: (?<user>[^[\n]*)\[[^\]\n]*\] @ (?<host>[^\s[]*) ?\[(?<ip>[^\]\n]*)\][^\n]*\n(?:# (?:Thread_id|Schema): [^\n]*\n)?# Query_time: (?<query_time>[\d.]+) +Lock_time: (?<lock_time>[\d.]+)(?: +Rows_sent: (?<rows_sent>\d+) +Rows_examined: (?<rows_examined>\d+))?(?: [^\n]*)?(?:\n# [^\n]*)*(?:\nuse `?(?<database>[^\n`;]*)`?;)?(?:\nSET [^\n;]*;)?(?:\n(?<message>.*))?|\S+, Version: .*)$'
  defaultFields: { timestampFormat: "yyMMdd H:mm:ss" } # before 5.7; later times need no pattern
  levelRules:
    - { level: WARN, when: { field: query_time, exists: true } }
    - { level: INFO, when: { field: plainText, contains: ", Version: " } }
recognize:
  all: [{ field: level, exists: true }, { not: { field: plainText, contains: [MariaDB, "QC_hit: "] } }]
failure: { field: query_time, gte: 1 } # seconds
samples:
  - lines: |
      /usr/sbin/mysqld, Version: 8.0.40 (MySQL Community Server - GPL). started with:
      Tcp port: 3306  Unix socket: /var/run/mysqld/mysqld.sock
      Time                 Id Command    Argument
      # Time: 2026-03-01T10:00:00.123456Z
      # User@Host: shop[shop] @ localhost []  Id:     8
      # Query_time: 4.100000  Lock_time: 0.000100 Rows_sent: 1  Rows_examined: 900000
      use shop;
      SET timestamp=1772359196;
      SELECT count(*)
      FROM orders;
      # Time: 2026-03-01T10:00:01.000000Z
      # User@Host: shop[shop] @  [192.0.2.1]  Id:     9
      # Query_time: 0.200000  Lock_time: 0.000100 Rows_sent: 1  Rows_examined: 1
      SET timestamp=1772359200;
      SELECT 1;
    entries:
      - { level: INFO }
      - {
          timestamp: "2026-03-01T10:00:00.123Z",
          level: WARN,
          user: shop,
          database: shop,
          rows_examined: 900000,
          message: "SELECT count(*)\nFROM orders;",
          failure: true,
        }
      - { ip: 192.0.2.1, query_time: "0.200000", message: SELECT 1; }
