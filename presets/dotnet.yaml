description: .NET's simple console logger, with or without times
format:
  logType: CUSTOM
  joinTraces: true
  logEntryStartRegex: '^(?:\[?\d[^a-z]{4,40})?(?:trce|dbug|info|warn|fail|crit): '
  fullLogEntryRegex: '^(?:\[?(?<timestamp>\d[^a-z\n]{3,38}[\dZM])\]? ?)?(?<level>trce|dbug|info|warn|fail|crit): (?<logger>[^\s[]+)\[(?<eventId>-?\d+)\](?:\n {6}(?<scopes>=> [^\n]*))?(?:\n {6}| )?(?<message>.*)$'
  levels: { trce: TRACE, fail: ERROR }
recognize: { field: eventId, exists: true }
failure: { minLevel: ERROR }
samples:
  - lines: |
      info: Microsoft.Hosting.Lifetime[14]
            Now listening on: http://localhost:5000
      2026-03-01 10:00:01 fail: Shop.Worker[0]
            => RequestPath:/pay
            Payment was refused
            System.InvalidOperationException: no card
               at Shop.Worker.Charge() in /src/Worker.cs:line 12
      [2026-03-01T10:00:02.000Z] warn: Shop.Worker[7] Slow answer
    entries:
      - {
          level: INFO,
          logger: Microsoft.Hosting.Lifetime,
          eventId: 14,
          message: "Now listening on: http://localhost:5000",
        }
      - { timestamp: "2026-03-01T10:00:01.000Z", level: ERROR, scopes: "=> RequestPath:/pay", failure: true }
      - { timestamp: "2026-03-01T10:00:02.000Z", level: WARN, message: Slow answer }
