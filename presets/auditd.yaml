description: Linux's audit.log, raw or enriched
format:
  logType: CUSTOM
  fullLogEntryRegex: '^(?:node=(?<source>\S+) )?type=(?<type>\S+) msg=audit\((?<timestamp>[\d.]+):(?<serial>\d+)\): ?(?<message>.*)$'
  # Also finds the pairs inside msg='…', and the enriched ones after the character 0x1D.
  keyValuePairRegex: '[ ''\x1d]([\w-]+)=(?:"([^"]*)"|([^\s''"\x1d]+))'
  aliases: { level: [], logger: comm }
  levelRules:
    - level: ERROR
      when:
        any:
          - { field: res, equals: failed }
          - { field: type, startsWith: [ANOM_, DAEMON_ABORT, DAEMON_ERR] }
          - { field: message, matches: 'avc:  denied |apparmor="DENIED"' }
    - { level: WARN, when: { all: [{ field: success, equals: "no" }, { field: message, contains: " success=no " }] } }
    - { level: INFO, when: { field: type, exists: true } }
recognize: { field: serial, exists: true }
failure: { minLevel: ERROR }
groupBy: [type, exe]
samples:
  - lines: |
      type=USER_AUTH msg=audit(1772359200.123:70): pid=9 uid=0 auid=4294967295 msg='op=PAM:authentication grantors=? acct="ann" exe="/usr/sbin/sshd" hostname=192.0.2.4 addr=192.0.2.4 terminal=ssh res=failed'
      node=h1 type=SYSCALL msg=audit(1772359201.000:71): arch=c000003e syscall=257 success=no exit=-13 pid=10 uid=1000 comm="cat" exe="/usr/bin/cat" key="shadow"
      type=SERVICE_START msg=audit(1772359202.000:72): pid=1 uid=0 msg='unit=shop comm="systemd" exe="/usr/lib/systemd/systemd" res=success'
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.123Z",
          level: ERROR,
          op: "PAM:authentication",
          acct: ann,
          res: failed,
          failure: true,
        }
      - { level: WARN, source: h1, logger: cat, key: shadow, serial: 71 }
      - { level: INFO, type: SERVICE_START, unit: shop }
