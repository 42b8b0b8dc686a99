description: Cisco's IOS and NX-OS messages, as sent or as a syslog daemon stores them
format:
  logType: CUSTOM
  fullLogEntryRegex: '^(?<header>[^%]*)%(?<facility>[A-Z][A-Z\d_]*(?:-[A-Z][A-Z\d_]*)?)-(?<level>0|1|2|3|4|5|6|7)-(?<mnemonic>[A-Z\d_]+) ?: ?(?<message>.*)$'
  defaultFields: { timestampFormat: "[yyyy ]MMM d[ yyyy] HH:mm:ss[.S][ z]" }
  levels: { 0: FATAL, 1: FATAL, 2: FATAL, 3: ERROR, 4: WARN, 5: INFO, 6: INFO, 7: DEBUG }
  extract:
    header:
      # A syslog daemon's time comes first, since a device's own clock is often not set.
      - '^(?:<\d+>)?(?<timestamp>[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d|\d{4}-\d\d-\d\dT\S+) (?<source>[^\s:]+) '
      - '(?:^|[>*.]|: )(?<timestamp>(?:\d{4} )?[A-Z][a-z]{2} [ \d]?\d (?:\d{4} )?\d\d:\d\d:\d\d(?:\.\d+)?(?: [A-Z]{2,5}(?=:))?)'
      - '\d: (?<source>[A-Za-z][\w.-]*): '
    message: '\bInterface (?<interface>[^\s,]+)'
recognize: { field: mnemonic, exists: true }
failure: { minLevel: ERROR }
groupBy: [source, mnemonic]
samples:
  - lines: |
      <189>41: sw1: Mar  1 10:00:00.123 UTC: %SYS-5-CONFIG_I: Configured from console by ann on vty0 (192.0.2.1)
      000042: *Mar  1 2026 10:00:01: %LINK-3-UPDOWN: Interface GigabitEthernet0/1, changed state to down
      Mar  1 10:00:02 192.0.2.9 43: *Jan  1 00:04:11.000: %SEC_LOGIN-4-LOGIN_FAILED: Login failed [user: ann]
      <189>: 2026 Mar  1 10:00:03 UTC: %ETHPORT-5-IF_UP: Interface Ethernet1/1 is up in mode access
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, source: sw1, facility: SYS, mnemonic: CONFIG_I }
      - { timestamp: "2026-03-01T10:00:01.000Z", level: ERROR, interface: GigabitEthernet0/1, failure: true }
      - { timestamp: "2026-03-01T10:00:02.000Z", level: WARN, source: 192.0.2.9, message: "Login failed [user: ann]" }
      - { timestamp: "2026-03-01T10:00:03.000Z", level: INFO }
