description: Squid's access log, in its native layout
format:
  logType: CUSTOM
  fullLogEntryRegex: '^(?<timestamp>\d{10}\.\d{3}) +(?<duration>-?\d+) (?<ip>\S+) (?<result>[A-Z_]+)/(?<status>(?<level>0|1|2|3|4|5)\d\d) (?<bytes>\d+) (?<message>(?<method>\S+) (?<url>\S+)) (?:-|(?<user>\S+)) (?<hierarchy>[A-Z_]+)/(?:-|(?<upstream>\S+))(?: .*)?$'
  levels: { 0: INFO, 1: INFO, 2: INFO, 3: INFO, 4: WARN, 5: ERROR }
recognize: { field: result, exists: true }
failure: { minLevel: ERROR }
groupBy: [status]
samples:
  - lines: |
      1772359200.340      3 192.0.2.1 TCP_MISS/200 292 GET http://shop.example/error.html - HIER_DIRECT/192.0.2.9 text/html
      1772359201.898      1 192.0.2.1 TCP_MISS/503 3432 GET http://shop.example/pay ann HIER_DIRECT/192.0.2.9 text/html
      1772359202.000      0 192.0.2.1 NONE_NONE/000 0 - error:transaction-end-before-headers - HIER_NONE/- -
      1772359203.000      0 192.0.2.1 TCP_DENIED/403 3900 CONNECT shop.example:25 - HIER_NONE/- text/html
    entries:
      - { timestamp: "2026-03-01T10:00:00.340Z", level: INFO, ip: 192.0.2.1, upstream: 192.0.2.9, duration: 3 }
      - { level: ERROR, status: 503, user: ann, url: "http://shop.example/pay", failure: true }
      - { level: INFO }
      - { level: WARN, result: TCP_DENIED }
