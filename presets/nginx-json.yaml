description: nginx's access log as JSON, with keys named after nginx's variables
format:
  logType: JSON
  aliases:
    timestamp: [time_iso8601, time_local, timestamp, "@timestamp", time, msec, ts, date]
    message: [request, request_uri, uri, path, message]
    # The names that ACCESS gives the same values.
    ip: [remote_addr, ip]
    method: [request_method, method]
    path: [request_uri, uri, path]
    userAgent: [http_user_agent, user_agent]
  extract:
    request: '^(?<method>[A-Z]+) (?<path>\S+)'
  levelRules:
    - { level: ERROR, when: { field: status, gte: 500 } }
    - { level: WARN, when: { all: [{ field: status, gte: 400 }, { field: level, exists: false }] } }
    - { level: INFO, when: { all: [{ field: status, lt: 400 }, { field: level, exists: false }] } }
recognize:
  all:
    - { field: status, matches: '^\d{3}$' }
    - any:
        - { field: remote_addr, exists: true }
        - { field: request_time, exists: true }
        - { field: request_uri, exists: true }
        - { field: time_local, exists: true }
        - { field: time_iso8601, exists: true }
failure: { minLevel: ERROR }
groupBy: [status]
samples:
  - lines: |
      {"time_local":"01/Mar/2026:11:00:00 +0100","remote_addr":"192.0.2.1","request":"GET /?q=error HTTP/1.1","status":"200","request_time":"0.005"}
      {"time_local":"01/Mar/2026:11:00:01 +0100","remote_addr":"192.0.2.1","request":"POST /pay HTTP/1.1","status":"502","request_time":"0.000"}
      {"time":"2026-03-01T10:00:02+00:00","remote_addr":"192.0.2.1","request_method":"GET","request_uri":"/missing","status":404}
    entries:
      - { timestamp: "2026-03-01T10:00:00.000Z", level: INFO, ip: 192.0.2.1, path: "/?q=error" }
      - { level: ERROR, message: POST /pay HTTP/1.1, method: POST, status: 502, failure: true }
      - { timestamp: "2026-03-01T10:00:02.000Z", level: WARN, method: GET, path: /missing }
