description: Rust's tracing-subscriber, as text or as JSON
format:
  logType: [JSON, TEXT]
  joinTraces: true
  fieldsUnder: fields
  aliases:
    message: [fields.message, message]
    logger: target
  extract:
    # The time, the level, the spans, the target and the message. A line with colour codes is its own message.
    plainText: '^\d\S+ +(?:TRACE|DEBUG|INFO|WARN|ERROR) (?:(?<spans>(?:[\w.-]+(?:\{[^{}\n]*\})?:)+) )?(?<target>\w+(?:::\w+)*): (?<message>[^]*)'
recognize:
  any:
    - all: [{ field: target, exists: true }, { field: plainText, contains: '"fields":{' }]
    - all:
        [
          { field: target, exists: true },
          { field: plainText, matches: '^[\dT:.-]{26}Z (?:TRACE|DEBUG| INFO| WARN|ERROR) ' },
        ]
failure: { minLevel: ERROR }
samples:
  - lines: |
      {"timestamp":"2026-03-01T10:00:00.123456Z","level":"INFO","fields":{"message":"started","port":8080},"target":"shop"}
      {"timestamp":"2026-03-01T10:00:01.000000Z","level":"ERROR","fields":{"message":"payment failed","order":17},"target":"shop::pay","span":{"id":7,"name":"request"}}
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, message: started, port: 8080 }
      - { level: ERROR, logger: "shop::pay", order: 17, span.name: request, failure: true }
  - lines: |
      2026-03-01T10:00:00.123456Z  INFO shop: started port=8080
      2026-03-01T10:00:01.000000Z ERROR request{id=7}: shop::pay: payment failed order=17
      2026-03-01T10:00:02.000000Z  INFO shop: served
      thread 'main' panicked at src/main.rs:3:5:
      index out of bounds: the len is 0 but the index is 3
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, target: shop, message: started port=8080 }
      - { level: ERROR, spans: "request{id=7}:", target: "shop::pay", failure: true }
      - { level: INFO }
      - { level: FATAL, failure: true }
