description: OTLP as JSON, as the OpenTelemetry Collector's file exporter writes it
format:
  logType: JSON
  split: resourceLogs.scopeLogs.logRecords
  aliases:
    timestamp: [timeUnixNano, observedTimeUnixNano]
    level: [severityNumber, severityText]
    message: [body.stringValue, body]
  levels:
    {
      1: TRACE,
      2: TRACE,
      3: TRACE,
      4: TRACE,
      5: DEBUG,
      6: DEBUG,
      7: DEBUG,
      8: DEBUG,
      9: INFO,
      10: INFO,
      11: INFO,
      12: INFO,
      13: WARN,
      14: WARN,
      15: WARN,
      16: WARN,
      17: ERROR,
      18: ERROR,
      19: ERROR,
      20: ERROR,
      21: FATAL,
      22: FATAL,
      23: FATAL,
      24: FATAL,
    }
recognize:
  any: [{ field: timeUnixNano, exists: true }, { field: observedTimeUnixNano, exists: true }]
failure: { minLevel: ERROR }
samples:
  - lines: |
      {"resourceLogs":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"shop"}}]},"scopeLogs":[{"scope":{"name":"pay"},"logRecords":[{"timeUnixNano":"1772359200123000000","severityNumber":9,"severityText":"Information","body":{"stringValue":"served"}},{"observedTimeUnixNano":"1772359201000000000","severityNumber":17,"body":{"stringValue":"payment failed"},"attributes":[{"key":"order","value":{"intValue":"17"}}],"traceId":"5b8efff798038103d269b633813fc60c"}]}]}]}
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, message: served }
      - {
          timestamp: "2026-03-01T10:00:01.000Z",
          level: ERROR,
          traceId: 5b8efff798038103d269b633813fc60c,
          failure: true,
        }
