description: Caddy's JSON log, with or without its requests
format:
  # Caddy prints why it cannot start as text.
  logType: [JSON, TEXT]
  joinTraces: true
  aliases: { ip: [request.client_ip, request.remote_ip], method: request.method, path: request.uri }
recognize:
  all:
    - { field: ts, exists: true }
    - { field: logger, matches: '^(?:http\.(?:log|handlers|auto_https)|tls|admin)(?:\.|$)' }
failure:
  all:
    - { minLevel: ERROR }
    # Older versions log a client's 404 as an error.
    - not: { all: [{ field: logger, startsWith: http.log.access }, { field: status, lt: 500 }] }
groupBy: [status, _shape]
samples:
  - lines: |
      {"level":"error","ts":1772359200.25,"logger":"http.log.access","msg":"handled request","request":{"remote_ip":"192.0.2.1","method":"GET","uri":"/nope"},"duration":0.00007,"status":404}
      {"level":"error","ts":1772359201.5,"logger":"http.log.error","msg":"dial tcp 127.0.0.1:8080: connect: connection refused","request":{"remote_ip":"192.0.2.1","method":"GET","uri":"/api"},"status":502}
      {"level":"info","ts":1772359202.5,"logger":"http.log.access","msg":"handled request","request":{"remote_ip":"192.0.2.1","method":"GET","uri":"/"},"duration":0.0001,"status":200}
      Error: loading initial config: loading new config: http app module: start: listening on :80: bind: address already in use
    entries:
      - { timestamp: "2026-03-01T10:00:00.250Z", status: 404, ip: 192.0.2.1, method: GET, path: /nope }
      - { level: ERROR, status: 502, failure: true }
      - { level: INFO }
      - { level: ERROR, failure: true }
