description: PostgreSQL's jsonlog
format:
  logType: JSON
  defaultFields: { level: error_severity }
  aliases: { database: dbname }
  levels: { LOG: INFO }
  levelRules:
    # PostgreSQL gives these the severity LOG.
    - { level: FATAL, when: { field: message, matches: '^[^:\n]{1,80}\) was terminated by ' } }
    - { level: ERROR, when: { field: message, startsWith: archive command failed } }
  extract:
    message: '^duration: (?<duration>[\d.]+) ms'
recognize: { field: error_severity, exists: true }
failure: { minLevel: ERROR }
samples:
  - lines: |
      {"timestamp":"2026-03-01 10:00:00.007 UTC","pid":21733,"session_id":"69a40e20.54e5","line_num":4,"txid":0,"error_severity":"LOG","message":"database system is ready to accept connections","backend_type":"postmaster","query_id":0}
      {"timestamp":"2026-03-01 10:00:01.329 UTC","user":"ann","dbname":"shop","pid":21746,"error_severity":"LOG","message":"duration: 201.449 ms  statement: update jobs set state = 'ERROR'"}
      {"timestamp":"2026-03-01 10:00:02.357 UTC","user":"ann","dbname":"nope","pid":21748,"error_severity":"FATAL","state_code":"3D000","message":"database \"nope\" does not exist"}
    entries:
      - { timestamp: "2026-03-01T10:00:00.007Z", level: INFO, pid: 21733 }
      - { level: INFO, duration: 201.449 }
      - { level: FATAL, user: ann, database: nope, state_code: 3D000, failure: true }
