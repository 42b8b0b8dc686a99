description: FortiGate's key=value logs, as sent or as a syslog daemon stores them
format:
  logType: LOGFMT
  aliases:
    timestamp: [eventtime, time] # a time of day goes with the record's date and tz
    message: [msg, logdesc, action]
    source: [devname, devid]
    logger: [subtype, type]
recognize:
  all:
    - { field: date, exists: true }
    - { any: [{ field: devname, exists: true }, { field: logid, exists: true }] }
failure: { minLevel: ERROR }
samples:
  - lines: |
      <187>date=2026-03-01 time=12:00:00 devname="fw-a" tz="+0200" logid="0101037124" type="event" subtype="vpn" level="error" msg="IPsec phase 1 error" remip=192.0.2.4
      Mar  1 10:00:01 192.0.2.9 date=2026-03-01 time=12:00:01 devname="fw-a" eventtime=1772359201250000000 tz="+0200" logid="0000000013" type="traffic" subtype="forward" level="notice" srcip=192.0.2.4 action="deny"
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.000Z",
          level: ERROR,
          source: fw-a,
          message: IPsec phase 1 error,
          failure: true,
        }
      - { timestamp: "2026-03-01T10:00:01.250Z", level: INFO, logger: forward, srcip: 192.0.2.4, message: deny }
