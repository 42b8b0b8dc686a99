description: systemd's journal, as "journalctl -o json" writes it
format:
  logType: JSON
  defaultFields:
    { timestamp: __REALTIME_TIMESTAMP, timestampFormat: epoch_us, level: PRIORITY, message: MESSAGE, source: _HOSTNAME }
  aliases:
    logger: [SYSLOG_IDENTIFIER, _COMM]
    unit: [UNIT, USER_UNIT, _SYSTEMD_UNIT] # systemd's own messages name the unit that they are about in UNIT
    pid: [_PID, SYSLOG_PID]
  levels: { 0: FATAL, 1: FATAL, 2: FATAL, 3: ERROR, 4: WARN, 5: INFO, 6: INFO, 7: DEBUG }
recognize: { field: __REALTIME_TIMESTAMP, exists: true }
failure:
  any:
    - { minLevel: ERROR }
    - { field: UNIT_RESULT, exists: true } # a unit has failed, which systemd logs as a warning
samples:
  - lines: |
      {"__REALTIME_TIMESTAMP":"1772359200123456","PRIORITY":"6","_HOSTNAME":"h1","SYSLOG_IDENTIFIER":"shop","_PID":"7","_SYSTEMD_UNIT":"shop.service","MESSAGE":"started, 0 errors"}
      {"__REALTIME_TIMESTAMP":"1772359201000000","PRIORITY":"3","_HOSTNAME":"h1","_COMM":"shop","MESSAGE":"disk is full"}
      {"__REALTIME_TIMESTAMP":"1772359202000000","PRIORITY":"4","SYSLOG_IDENTIFIER":"systemd","_SYSTEMD_UNIT":"init.scope","UNIT":"shop.service","UNIT_RESULT":"exit-code","MESSAGE":"shop.service: Failed with result 'exit-code'."}
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, source: h1, logger: shop, unit: shop.service, pid: 7 }
      - { level: ERROR, logger: shop, message: disk is full, failure: true }
      - { level: WARN, unit: shop.service, failure: true }
