description: MongoDB's JSON log, from 4.4 on
format:
  logType: JSON
  defaultFields: { timestamp: t.$date, level: s, message: msg, logger: c }
  levels: { D1: DEBUG, D2: DEBUG, D3: DEBUG, D4: DEBUG, D5: DEBUG }
recognize:
  all: [{ field: t.$date, exists: true }, { field: s, exists: true }]
failure: { minLevel: ERROR }
samples:
  - lines: |
      {"t":{"$date":"2026-03-01T11:00:00.120+01:00"},"s":"I",  "c":"COMMAND",  "id":51803,   "ctx":"conn7","msg":"Slow query","attr":{"ns":"shop.orders","durationMillis":412}}
      {"t":{"$date":"2026-03-01T10:00:01.000+00:00"},"s":"D2", "c":"STORAGE",  "id":22414,   "ctx":"conn7","msg":"Checkpoint started"}
      {"t":{"$date":"2026-03-01T10:00:02.000+00:00"},"s":"E",  "c":"CONTROL",  "id":20568,   "ctx":"initandlisten","msg":"Error setting up listener","attr":{"error":{"code":9001}}}
    entries:
      - { timestamp: "2026-03-01T10:00:00.120Z", level: INFO, logger: COMMAND, attr.durationMillis: 412 }
      - { level: DEBUG }
      - { level: ERROR, message: Error setting up listener, failure: true }
