description: Supervisor's own log, with its programs' output among it
format:
  logType: [CUSTOM, TEXT]
  joinTraces: true
  fullLogEntryRegex: '^(?<timestamp>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3}) (?<level>DEBG|INFO|WARN|ERRO|CRIT) (?<message>(?:(?<event>spawned|success|exited|stopped|gave up|spawnerr): )?.*)$'
  extract:
    message: '^(?:spawned|success|exited|stopped|gave up): ''?(?<program>[^\s'']+)'
  levels: { DEBG: DEBUG, ERRO: ERROR }
  levelRules:
    # Supervisor logs the failures of its programs as INFO or WARN.
    - { level: FATAL, when: { field: event, equals: gave up } }
    - level: ERROR
      when: { any: [{ field: event, equals: spawnerr }, { field: message, endsWith: "; not expected)" }] }
    # It logs these as CRIT at each start.
    - level: WARN
      when: { field: message, contains: [Supervisor is running as root, without any HTTP authentication checking] }
recognize:
  any:
    - { field: event, exists: true }
    - field: message
      startsWith:
        [
          supervisord started,
          Supervisor is,
          RPC interface,
          "Server '",
          Included extra file,
          Set uid to,
          "waiting for ",
          received SIG,
          "reaped unknown pid",
        ]
failure: { minLevel: ERROR }
groupBy: [program, _shape]
samples:
  - lines: |
      2026-03-01 10:00:00,579 CRIT Server 'unix_http_server' running without any HTTP authentication checking
      2026-03-01 10:00:01,588 INFO spawned: 'mailer' with pid 16036
      2026-03-01 10:00:02,823 WARN exited: mailer (exit status 3; not expected)
      2026-03-01 10:00:03,854 INFO gave up: mailer entered FATAL state, too many start retries too quickly
      2026-03-01 10:00:04,000 INFO spawnerr: can't find command '/srv/shop'
      2026-03-01 10:00:05,000 INFO exited: backup (exit status 0; expected)
    entries:
      - { timestamp: "2026-03-01T10:00:00.579Z", level: WARN }
      - { level: INFO, event: spawned, program: mailer }
      - { level: ERROR, program: mailer, failure: true }
      - { level: FATAL, program: mailer, failure: true }
      - { level: ERROR, failure: true }
      - { level: INFO, program: backup }
