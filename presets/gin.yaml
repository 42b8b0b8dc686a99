description: The requests and panics of Go's Gin, with the program's own lines among them
format:
  logType: [CUSTOM, TEXT]
  # A request's errors and a panic's stack continue their entry. A line with a time is one of the program's own.
  logEntryStartRegex: '^(?:\[GIN|\{|panic: |fatal error: |.{0,40}\d:\d\d:\d\d)'
  fullLogEntryRegex: '^\[GIN\] (?<timestamp>[\d/]{10} - [\d:]{8}) \|(?:\x1b\[[\d;]+m)? (?<status>(?<level>1|2|3|4|5)\d\d) [^|]*\|(?:\x1b\[[\d;]+m)? +(?<duration>[^\s|]+) [^|]*\| +(?:(?<ip>[^\s|]+) )?\|(?:\x1b\[[\d;]+m)? (?<message>.*)$'
  defaultFields: { timestampFormat: "yyyy/MM/dd - HH:mm:ss" }
  levels: { 1: INFO, 2: INFO, 3: INFO, 4: WARN, 5: ERROR }
  extract:
    message:
      - '^(?<method>[A-Z]+) +(?:\x1b\[0m )?"(?<path>[^"\n]*)'
      - '\nError #01: (?<error>[^\n]*)'
  levelRules:
    - { level: ERROR, when: { field: plainText, contains: " panic recovered:", ignoreCase: true } }
recognize: { field: plainText, startsWith: "[GIN" }
failure: { minLevel: ERROR }
groupBy: [status, _shape]
samples:
  - lines: |
      [GIN-debug] Listening and serving HTTP on :8080
      [GIN] 2026/03/01 - 10:00:00 | 503 |      41.125µs |       192.0.2.1 | POST     "/pay"
      Error #01: no bank
      2026/03/01 10:00:01 [Recovery] 2026/03/01 - 10:00:01 panic recovered:
      assignment to entry in nil map
      /src/main.go:7 (0x6c1a2b)
      	main.func3: m["a"] = 1
      [GIN] 2026/03/01 - 10:00:02 | 400 |         1.2ms |             ::1 | GET      "/?q=error"
      Error #01: no such order
      [GIN] 2026/03/01 - 10:00:03 | 200 |      12.042µs |       192.0.2.1 | GET      "/cart"
    entries:
      - { message: "[GIN-debug] Listening and serving HTTP on :8080" }
      - { timestamp: "2026-03-01T10:00:00.000Z", status: 503, method: POST, path: /pay, error: no bank, failure: true }
      - { timestamp: "2026-03-01T10:00:01.000Z", level: ERROR, failure: true }
      - { level: WARN, ip: "::1", duration: 1.2ms }
      - { level: INFO, duration: 12.042µs }
