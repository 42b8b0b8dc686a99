description: Envoy's default access log and Istio's, with Envoy's own messages among them
format:
  logType: [CUSTOM, TEXT]
  # Istio adds up to three fields after the flags, and more at the end.
  fullLogEntryRegex: '^\[(?<timestamp>[^\]]+)\] "(?<message>[^"]*)" (?:0|(?<status>(?<level>1|2|3|4|5)\d\d)) (?:-|(?<flags>(?<connectFailure>UF|UH)[A-Z,]*|[A-Z][\w,]*))(?: (?:-|(?<details>[a-z]\S*))(?: \S+ "(?:-|(?<transportFailure>[^"]*))")?)? (?<bytesReceived>\d+) (?<bytes>\d+) (?<duration>\d+) (?<rest>.*)$'
  levels: { 1: INFO, 2: INFO, 3: INFO, 4: WARN, 5: ERROR }
  extract:
    message: '^(?<method>[A-Z]+) (?<path>\S+) HTTP/'
    rest: '^(?:-|(?<upstreamTime>\d+)) "(?:-|(?<ip>[^",]*)(?:,[^"]*)?)" "(?:-|(?<userAgent>[^"]*))" "(?:-|(?<requestId>[^"]*))" "(?:-|(?<authority>[^"]*))" "(?:-|(?<upstream>[^"]*))"'
  levelRules:
    # A TCP connection has no status, so only its flags show that no upstream host could be reached.
    - { level: ERROR, when: { field: connectFailure, exists: true } }
    - { level: INFO, when: { all: [{ field: duration, exists: true }, { field: status, exists: false }] } }
recognize:
  any:
    - { field: duration, exists: true }
    - { field: plainText, matches: '^\[[\d :.-]{23}\]\[\d+\]\[[a-z]+\]\[\w+\] \[' }
failure: { minLevel: ERROR }
groupBy: [authority, status, flags]
samples:
  - lines: |
      [2026-03-01 10:00:00.000][1][info][main] [source/server/server.cc:990] starting main dispatch loop
      [2026-03-01T10:00:01.310Z] "POST /pay HTTP/1.1" 503 UF 154 91 3 - "192.0.2.1, 10.0.0.9" "curl/8.5.0" "7f0c" "shop.example" "10.0.0.1:80"
      [2026-03-01T10:00:02.000Z] "- - -" 0 UH 0 0 0 - "-" "-" "-" "-" "-"
      [2026-03-01T10:00:03.000Z] "- - -" 0 - 517 4312 90 - "-" "-" "-" "-" "10.0.0.2:5432"
      [2026-03-01T10:00:04.000Z] "GET /cart HTTP/2" 200 - 0 612 8 7 "-" "curl/8.5.0" "7f0d" "shop.example" "10.0.0.1:80"
    entries:
      - { timestamp: "2026-03-01T10:00:00.000Z", level: INFO }
      - { timestamp: "2026-03-01T10:00:01.310Z", status: 503, flags: UF, ip: 192.0.2.1, path: /pay, failure: true }
      - { level: ERROR, flags: UH, failure: true }
      - { level: INFO, upstream: "10.0.0.2:5432" }
      - { level: INFO, duration: 8, upstreamTime: 7, authority: shop.example }
  - lines: |
      [2026-03-01T10:00:00.000Z] "GET /missing HTTP/1.1" 404 NR route_not_found - "-" 0 0 0 - "-" "curl/8.5.0" "7f0e" "shop" "-" - - 10.0.0.1:80 10.0.0.9:4410 - -
      [2026-03-01T10:00:01.000Z] "GET / HTTP/1.1" 503 UF,URX upstream_reset_before_response_started{remote_connection_failure} - "delayed_connect_error:_111" 0 152 2 - "-" "curl/8.5.0" "7f0f" "shop" "10.0.0.1:80" inbound|80|| - 10.0.0.1:80 10.0.0.9:4411 - default
    entries:
      - { level: WARN, details: route_not_found }
      - { flags: "UF,URX", transportFailure: "delayed_connect_error:_111", duration: 2, failure: true }
