description: Zeek's logs as JSON
format:
  logType: JSON
  aliases:
    message: [msg, message, name, query, uri, service, conn_state, uid]
    ip: [id.orig_h, src]
  levels: { "Reporter::INFO": INFO, "Reporter::WARNING": WARN, "Reporter::ERROR": ERROR }
  levelRules:
    # A notice, or a 5xx in http.log. Only reporter.log has a level of its own.
    - { level: ERROR, when: { any: [{ field: note, exists: true }, { field: status_code, gte: 500 }] } }
    - { level: INFO, when: { all: [{ field: ts, exists: true }, { field: level, exists: false }] } }
recognize:
  all:
    - { field: ts, exists: true }
    - { any: [{ field: id.orig_h, exists: true }, { field: note, contains: "::" }] }
failure: { minLevel: ERROR }
groupBy: [note, status_code]
samples:
  - lines: |
      {"ts":1772359200.123456,"uid":"CAbc1","id.orig_h":"192.0.2.1","id.orig_p":51234,"id.resp_h":"192.0.2.9","id.resp_p":80,"method":"GET","uri":"/cart","status_code":200}
      {"ts":1772359202.0,"note":"SSH::Password_Guessing","msg":"192.0.2.4 appears to be guessing SSH passwords","src":"192.0.2.4"}
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, ip: 192.0.2.1, message: /cart }
      - { level: ERROR, ip: 192.0.2.4, failure: true }
