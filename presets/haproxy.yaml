description: HAProxy's HTTP and TCP logs and its server events, from syslog or standard output
format:
  logType: CUSTOM
  # An optional syslog header, then a request, a connection or a failed handshake, or else any other message.
  fullLogEntryRegex: '^(?:(?<header>(?:[<A-Z]|\d{4}-)[^[]*\[\d+\]): )?(?:\[(?<tag>NOTICE|WARNING|ALERT)\] [^:]*: )?(?<message>(?:(?<client>[\w.]*:[\w.:]*) \[(?<accepted>[^\]]+)\] (?<frontend>[^\s~/]+)(?:~? (?<backend>[^\s/]+)/(?<server>\S+) (?<timers>[-+/\d]*\d) (?:(?:-1|0|(?<status>(?<statusClass>1|2|3|4|5)\d\d)) )?\+?(?<bytes>\d+)(?: \S+ \S+)? (?<terminationState>(?<connectFailure>SC|sC)|[-A-Za-z]{2})[-A-Z]* \d|/\S+: ))?.*)$'
  # The syslog header's time comes first. A request's own is that of its start, which may lie hours back.
  aliases: { timestamp: accepted }
  extract:
    header: '^(?:<\d+>)?(?<timestamp>[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d|\d{4}-\d\d-\d\dT\S+) (?:(?<source>[^\s[]+) )?(?<logger>[\w-]+)\[(?<pid>\d+)\]'
    client: '^(?<ip>\S+):(?<port>\d+)$'
    timers:
      - '^(?<Tq>-?\d+)/(?<Tw>-?\d+)/(?<Tc>-?\d+)/(?<Tr>-?\d+)/\+?(?<duration>\d+)$'
      - '^(?<Tw>-?\d+)/(?<Tc>-?\d+)/\+?(?<duration>\d+)$'
    message:
      - ' "(?<method>[A-Z]+) (?<path>[^\s"]+)'
      - '^(?:Backup )?Server (?<backend>[^\s/]+)/(?<server>\S+) is '
      - '^(?:backend|proxy) ''?(?<backend>[^\s'']+)''? has no server available'
  # With every check in any letter case, the raw-text filter looks for them all in one pass.
  levelRules:
    - { level: FATAL, when: { field: message, endsWith: "has no server available!", ignoreCase: true } }
    - level: ERROR
      when:
        any:
          - { field: statusClass, equals: 5 }
          - { field: tag, equals: ALERT }
          - { field: message, matches: '(?i)^(?:Backup )?Server \S+ is DOWN' }
          - { field: connectFailure, exists: true } # no connection to the server could be made
    - { level: WARN, when: { any: [{ field: statusClass, equals: 4 }, { field: tag, equals: WARNING }] } }
    - { level: INFO, when: { field: message, exists: true } }
recognize:
  any:
    [
      { field: backend, exists: true },
      { field: frontend, exists: true },
      { field: tag, exists: true },
      { field: logger, equals: haproxy },
    ]
failure: { minLevel: ERROR }
groupBy: [backend, status, level]
samples:
  - lines: |
      Mar  1 10:00:00 lb1 haproxy[21249]: 192.0.2.1:33864 [01/Mar/2026:10:00:00.142] web~ app/app1 0/0/1/7/8 200 182 - - ---- 1/1/0/0/0 0/0 {shop.example} "GET /?q=error HTTP/1.1"
      Mar  1 10:00:01 lb1 haproxy[21249]: 192.0.2.1:54392 [01/Mar/2026:09:00:00.172] db dbs/db1 1/0/3601000 187 -- 1/1/0/0/0 0/0
      <129>Mar  1 10:00:02 haproxy[21249]: Server app/app1 is DOWN, reason: Layer4 connection problem, info: "Connection refused", check duration: 0ms. 0 active and 0 backup servers left.
      2026-03-01T10:00:02.000000+00:00 lb1 haproxy[21249]: backend app has no server available!
      Mar  1 10:00:03 lb1 haproxy[21249]: 192.0.2.1:49906 [01/Mar/2026:10:00:03.068] web app/<NOSRV> 0/-1/-1/-1/0 503 217 - - SC-- 1/1/0/0/0 0/0 "GET /pay HTTP/1.1"
      Mar  1 10:00:04 lb1 haproxy[21249]: 192.0.2.1:54418 [01/Mar/2026:10:00:04.552] db dbs/db1 1/-1/0 0 SC 1/1/0/0/0 0/0
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.000Z",
          level: INFO,
          source: lb1,
          frontend: web,
          server: app1,
          Tr: 7,
          duration: 8,
          status: 200,
          path: "/?q=error",
        }
      - {
          timestamp: "2026-03-01T10:00:01.000Z",
          level: INFO,
          backend: dbs,
          Tw: 1,
          Tc: 0,
          duration: 3601000,
          bytes: 187,
        }
      - { level: ERROR, backend: app, server: app1, failure: true }
      - { level: FATAL, backend: app, failure: true }
      - { level: ERROR, ip: 192.0.2.1, status: 503, terminationState: SC, failure: true }
      - { level: ERROR, backend: dbs, failure: true }
  - lines: |
      [NOTICE]   (1) : Loading success.
      192.0.2.1:33882 [01/Mar/2026:10:00:00.165] web app/app1 0/0/0/0/1 404 612 - - ---- 1/1/0/0/0 0/0 "GET /missing HTTP/1.1"
      192.0.2.1:50033 [01/Mar/2026:10:00:01.000] web/1: SSL handshake failure
      [ALERT]    (8) : backend 'app' has no server available!
    entries:
      - { level: INFO, message: Loading success. }
      - { timestamp: "2026-03-01T10:00:00.165Z", level: WARN, method: GET }
      - { timestamp: "2026-03-01T10:00:01.000Z", level: INFO, frontend: web }
      - { level: FATAL, backend: app, failure: true }
