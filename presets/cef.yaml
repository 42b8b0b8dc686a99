description: The Common Event Format of ArcSight, with or without a syslog header
format:
  logType: CUSTOM
  fullLogEntryRegex: '(?i)^(?<header>[^|]*)CEF: ?\d\|(?<deviceVendor>[^|\\]*(?:\\.[^|\\]*)*)\|(?<deviceProduct>[^|\\]*(?:\\.[^|\\]*)*)\|(?<deviceVersion>[^|\\]*(?:\\.[^|\\]*)*)\|(?<deviceEventClassId>[^|\\]*(?:\\.[^|\\]*)*)\|(?<name>[^|\\]*(?:\\.[^|\\]*)*)\|(?<severity>0|1|2|3|4|5|6|7|8|9|10|Unknown|Info|Informational|Low|Medium|Warning|High|Very-High|Critical)\|'
  # A value may hold blanks, and ends before the next key.
  keyValuePairRegex: '[ |]([\w.]+)=([^ ]*(?: (?![\w.]+=)[^ ]*)*)'
  extract:
    header: '^(?:<\d+>(?:1 )?)?(?<timestamp>[A-Z][a-z]{2} [ \d]?\d (?:\d{4} )?\d\d:\d\d:\d\d|\d{4}-\d\d-\d\dT\S+) (?:(?<source>[^\s:]+) )?'
    # The event's own time and host replace those of the syslog header.
    rt: "^(?<timestamp>.+)"
    dvchost: "^(?<source>.+)"
  aliases:
    timestamp: [end, start]
    level: severity
    message: name
    source: dvc
    logger: deviceProduct
  levels:
    {
      0: INFO,
      1: INFO,
      2: INFO,
      3: INFO,
      4: WARN,
      5: WARN,
      6: WARN,
      7: ERROR,
      8: ERROR,
      9: FATAL,
      10: FATAL,
      Unknown: INFO,
      Low: INFO,
      Medium: WARN,
      High: ERROR,
      Very-High: FATAL,
    }
recognize: { field: deviceVendor, exists: true }
failure: { minLevel: ERROR }
groupBy: [deviceProduct, deviceEventClassId]
samples:
  - lines: |
      Mar  1 10:00:00 ids1 CEF:0|Acme|Sensor|1.0|100|Worm stopped|8|src=192.0.2.4 msg=Blocked at the edge spt=1232
      CEF:0|Acme|Sensor|1.0|101|Signed in|Low|rt=1772359201250 suser=ann request=https://shop.example/?a=b
      <134>1 2026-03-01T10:00:09Z ids1 sensor - - - CEF:0|Acme|Sensor|1.0|102|Port scan|5|rt=Mar 01 2026 10:00:02 dst=192.0.2.9
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.000Z",
          level: ERROR,
          source: ids1,
          message: Worm stopped,
          src: 192.0.2.4,
          msg: Blocked at the edge,
          failure: true,
        }
      - { timestamp: "2026-03-01T10:00:01.250Z", level: INFO, suser: ann, request: "https://shop.example/?a=b" }
      - { timestamp: "2026-03-01T10:00:02.000Z", level: WARN, deviceEventClassId: 102 }
