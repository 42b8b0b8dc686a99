description: MariaDB's slow query log
format:
  logType: CUSTOM
  # MariaDB leaves out the "# Time" heading for a second query in one second. So an entry starts at "# User@Host" and
  # has the time of "SET timestamp", and a heading counts as the last line of the entry before it.
  logEntryStartRegex: '^(?:# User@Host: |\S+, Version: )'
  fullLogEntryRegex: '^(?:# User@Host: (?<user>[^[\n]*)\[[^\]\n]*\] @ (?<host>[^\s[]*) ?\[(?<ip>[^\]\n]*)\]\n# Thread_id: (?<thread>\d+)  Schema: (?<database>\S*)  [^\n]*\n# Query_time: (?<query_time>[\d.]+) +Lock_time: (?<lock_time>[\d.]+) +Rows_sent: (?<rows_sent>\d+) +Rows_examined: (?<rows_examined>\d+)(?:\n#[^\n]*)*(?:\nuse [^\n]*)?\nSET (?:\w+=\d+,)*timestamp=(?<timestamp>[\d.]+);\n(?<message>.*?)(?:\n# Time: [\d :]+)?|(?:\S+, Version|# Time): .*)$'
  levelRules:
    - { level: WARN, when: { field: query_time, exists: true } }
    - { level: INFO, when: { field: plainText, contains: [", Version: ", "# Time: "] } }
recognize:
  all: [{ field: level, exists: true }, { field: plainText, contains: [MariaDB, "QC_hit: "] }]
failure: { field: query_time, gte: 1 } # seconds
samples:
  - lines: |
      /usr/sbin/mariadbd, Version: 10.11.11-MariaDB-0+deb12u1-log (Debian 12). started with:
      Tcp port: 0  Unix socket: /run/mysqld/mysqld.sock
      Time		    Id Command	Argument
      # Time: 260301 10:00:00
      # User@Host: root[root] @ localhost []
      # Thread_id: 3  Schema: shop  QC_hit: No
      # Query_time: 0.150134  Lock_time: 0.000000  Rows_sent: 1  Rows_examined: 0
      # Rows_affected: 0  Bytes_sent: 68
      use `shop`;
      SET timestamp=1772359200;
      select sleep(0.15);
      # Time: 260301 10:00:01
      # User@Host: root[root] @ localhost []
      # Thread_id: 3  Schema: shop  QC_hit: No
      # Query_time: 1.200214  Lock_time: 0.000000  Rows_sent: 1  Rows_examined: 0
      # Rows_affected: 0  Bytes_sent: 67
      SET timestamp=1772359201;
      select sleep(1.2);
    entries:
      - { level: INFO }
      - { timestamp: "2026-03-01T10:00:00.000Z", level: WARN, database: shop, message: select sleep(0.15); }
      - { query_time: 1.200214, user: root, failure: true }
