description: PostgreSQL's text log, with any log_line_prefix that starts with %m or %t
format:
  logType: CUSTOM
  # DETAIL, HINT, CONTEXT and STATEMENT lines have a prefix too, and continue the entry before them.
  logEntryStartRegex: '^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[^:]*(?::(?!  )[^:]*)*(?:LOG|ERROR|FATAL|PANIC|WARNING|NOTICE|INFO|DEBUG):  '
  fullLogEntryRegex: '^(?<timestamp>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)? (?:[A-Z]{2,5}|[+-]\d{2,4}))(?<prefix>[^\n]{1,300}?)(?<level>LOG|ERROR|FATAL|PANIC|WARNING|NOTICE|INFO|DEBUG):  (?:(?<state_code>[\dA-Z]{5}): )?(?<message>.*)$'
  levels: { LOG: INFO }
  levelRules:
    # PostgreSQL gives these the severity LOG.
    - { level: FATAL, when: { field: message, matches: '^[^:\n]{1,80}\) was terminated by ' } }
    - { level: ERROR, when: { field: message, startsWith: archive command failed } }
  extract:
    prefix:
      - '\[(?<pid>\d+)\]'
      - '[ :](?<user>[\w.-]+)@(?<database>[\w.-]+)[ :]'
      - '\buser=(?<user>[^,\s]+)'
      - '\bdb=(?<database>[^,\s]+)'
    message:
      - '^duration: (?<duration>[\d.]+) ms'
      - '\bDETAIL:  (?<detail>[^\n]*)'
      - '\b(?:STATEMENT: |statement:) (?<statement>[^\n]*(?:\n\t[^\n]*)*)'
recognize: { field: level, exists: true }
failure: { minLevel: ERROR }
samples:
  - lines: |
      2026-03-01 10:00:00.007 UTC [21733] LOG:  database system is ready to accept connections
      2026-03-01 10:00:01.127 UTC [21746] ann@shop ERROR:  duplicate key value violates unique constraint "t_pkey"
      2026-03-01 10:00:01.127 UTC [21746] ann@shop DETAIL:  Key (id)=(1) already exists.
      2026-03-01 10:00:01.127 UTC [21746] ann@shop STATEMENT:  insert into t
      	 values (1)
      2026-03-01 10:00:02.329 UTC [21746] ann@shop LOG:  duration: 201.449 ms  statement: update jobs set state = 'ERROR'
      2026-03-01 10:00:03 UTC:192.0.2.1(33260):ann@nope:[21748]:FATAL:  database "nope" does not exist
      2026-03-01 10:00:04.000 UTC [21733] LOG:  server process (PID 21750) was terminated by signal 9: Killed
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.007Z",
          level: INFO,
          pid: 21733,
          message: database system is ready to accept connections,
        }
      - {
          level: ERROR,
          user: ann,
          database: shop,
          detail: Key (id)=(1) already exists.,
          statement: "insert into t\n\t values (1)",
          failure: true,
        }
      - { level: INFO, duration: 201.449 }
      - { timestamp: "2026-03-01T10:00:03.000Z", level: FATAL, database: nope, failure: true }
      - { level: FATAL, failure: true }
