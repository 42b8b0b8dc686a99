description: PHP's Monolog, as lines or as JSON, as Symfony and Laravel write it
format:
  logType: [JSON, CUSTOM]
  logEntryStartRegex: '^(?:\[\d{4}-\d\d-\d\d[T ]|\{"message":)'
  fullLogEntryRegex: '^\[(?<datetime>[^\]]+)\] (?<channel>[\w.-]+)\.(?<level_name>DEBUG|INFO|NOTICE|WARNING|ERROR|CRITICAL|ALERT|EMERGENCY): (?<text>.*)$'
  defaultFields: { level: level_name, logger: channel }
  aliases: { timestamp: [datetime.date, datetime], message: [message, text] }
  extract:
    text: '^(?<message>[^]*?) (?:\[\] [[{]|\{")' # the context and the extra data follow the message
recognize:
  all: [{ field: channel, exists: true }, { field: level_name, exists: true }]
failure: { minLevel: ERROR }
samples:
  - lines: |
      [2026-03-01T11:00:00.392860+01:00] app.INFO: started {"errors":0} []
      [2026-03-01 10:00:01] production.ERROR: payment failed {"exception":"[object] (RuntimeException(code: 0): no card at /srv/pay.php:4)
      [stacktrace]
      #0 {main}
      "}
      [2026-03-01T10:00:02.000000+00:00] app.NOTICE: served [] []
    entries:
      - { timestamp: "2026-03-01T10:00:00.392Z", level: INFO, logger: app, message: started }
      - { level: ERROR, logger: production, message: payment failed, failure: true }
      - { level: INFO, message: served }
  - lines: |
      {"message":"slow answer","context":{},"level":300,"level_name":"WARNING","channel":"app","datetime":"2026-03-01T10:00:00.393385+00:00","extra":{}}
      {"message":"payment failed","context":{"order":17},"level":400,"level_name":"ERROR","channel":"app","datetime":"2026-03-01T10:00:01.000000+00:00","extra":{}}
    entries:
      - { timestamp: "2026-03-01T10:00:00.393Z", level: WARN, logger: app }
      - { level: ERROR, context.order: 17, failure: true }
