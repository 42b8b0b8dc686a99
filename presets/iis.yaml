description: The W3C extended log of IIS, and of others that write it, such as CloudFront
format:
  logType: TABLE # the "#Fields" lines name the columns
  timeZone: UTC # the format's times are in UTC, whatever the server's zone
  aliases:
    message: [cs-uri-stem, cs-uri]
    source: [s-computername, s-ip, x-edge-location]
    # The names that ACCESS gives the same values.
    ip: c-ip
    user: cs-username
    method: cs-method
    path: [cs-uri-stem, cs-uri]
    status: sc-status
    bytes: sc-bytes
    userAgent: cs(User-Agent)
  levelRules:
    - { level: ERROR, when: { field: sc-status, gte: 500 } }
    - { level: WARN, when: { field: sc-status, gte: 400 } }
    - { level: INFO, when: { field: sc-status, exists: true } }
recognize: { field: sc-status, matches: '^\d{3}$' }
failure: { minLevel: ERROR }
groupBy: [status]
samples:
  - lines: |
      #Software: Microsoft Internet Information Services 10.0
      #Version: 1.0
      #Date: 2026-03-01 10:00:00
      #Fields: date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip cs(User-Agent) cs(Referer) sc-status sc-substatus sc-win32-status time-taken
      2026-03-01 10:00:00 10.0.0.1 GET /cart - 443 - 192.0.2.1 curl/8.5.0 - 200 0 0 812
      2026-03-01 10:00:01 10.0.0.1 GET /cart id=7 443 - 192.0.2.1 curl/8.5.0 - 304 0 0 3
      2026-03-01 10:00:02 10.0.0.1 POST /pay - 443 ann 192.0.2.1 curl/8.5.0 - 500 19 5 15
      2026-03-01 10:00:03 10.0.0.1 GET /cart - 443 - 192.0.2.1 curl/8.5.0 - 200 0 0 9
      2026-03-01 10:00:04 10.0.0.1 GET /cart - 443 - 192.0.2.1 curl/8.5.0 - 200 0 0 9
      2026-03-01 10:00:05 10.0.0.1 GET /missing - 443 - 192.0.2.1 curl/8.5.0 - 404 0 2 1
    entries:
      - { timestamp: "2026-03-01T10:00:00.000Z", level: INFO, ip: 192.0.2.1, path: /cart, time-taken: 812 }
      - { level: INFO, cs-uri-query: id=7 }
      - { level: ERROR, status: 500, user: ann, userAgent: curl/8.5.0, failure: true }
      - { level: INFO }
      - { level: INFO }
      - { level: WARN, message: /missing }
