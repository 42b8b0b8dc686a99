description: The error log of MySQL and MariaDB
format:
  logType: CUSTOM
  logEntryStartRegex: '^(?:\d{4}-\d\d-\d\d[T ]|\d{6} )[ \d]\d:'
  fullLogEntryRegex: '^(?<timestamp>(?:\d{4}-\d\d-\d\d[T ]|\d{6} )[ \d]\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?) (?:(?<thread>\d+) )?(?:\[(?<level>System|Note|Warning|Warn|ERROR|Error)\] )?(?:\[(?<code>MY-\d+)\] \[(?<logger>\w+)\] )?(?<message>.*)$'
  defaultFields: { timestampFormat: "yyMMdd H:mm:ss" } # MariaDB's crash reports; other times need no pattern
  levels: { System: INFO, Note: INFO }
  levelRules:
    - { level: FATAL, when: { field: message, matches: '^[^\n]* got (?:signal|exception) ' } }
recognize:
  {
    field: plainText,
    matches: '^[^[\n]{15,50} (?:\[(?:System|Note|Warning)\] |\[ERROR\] (?:\[MY-|InnoDB|mysqld|mariadbd|Aborting))',
  }
failure: { minLevel: ERROR }
samples:
  - lines: |
      2026-03-01T10:00:00.123456Z 0 [System] [MY-010931] [Server] /usr/sbin/mysqld: ready for connections.
      2026-03-01T10:00:01.000000Z 0 [ERROR] [MY-012574] [InnoDB] Unable to lock ./ibdata1 error: 11
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, code: MY-010931, logger: Server }
      - { level: ERROR, message: "Unable to lock ./ibdata1 error: 11", failure: true }
  - lines: |
      2026-03-01  9:00:00 0 [Note] /usr/sbin/mariadbd: ready for connections.
      Version: '10.11.11-MariaDB-0+deb12u1'  socket: '/run/mysqld/mysqld.sock'  port: 3306  Debian 12
      2026-03-01 10:00:01 5 [Warning] Access denied for user 'nobody'@'localhost' (using password: YES)
      260301 10:00:02 [ERROR] /usr/sbin/mariadbd got signal 11 ;
      Sorry, we probably made a mistake, and this is a bug.
    entries:
      - { timestamp: "2026-03-01T09:00:00.000Z", level: INFO }
      - { level: WARN, thread: 5 }
      - { timestamp: "2026-03-01T10:00:02.000Z", level: FATAL, failure: true }
