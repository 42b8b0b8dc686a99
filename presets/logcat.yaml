description: Android's logcat, in its layouts threadtime and time
format:
  logType: CUSTOM
  # The last alternative is the line with which logcat begins each buffer.
  fullLogEntryRegex: '^(?:(?<timestamp>(?:\d{4}-)?\d\d-\d\d [\d:]{8}\.\d+(?: [+-]\d{4})?)(?: +(?:(?<uid>\w+) +)?(?<pid>\d+) +(?<thread>\d+) (?<priority>V|D|I|W|E|F) | (?<tagPriority>V|D|I|W|E|F)/)(?<text>.*)|-{9} .*)$'
  aliases: { level: [priority, tagPriority], message: text }
  extract:
    text: '^(?<logger>[^\s:(]+) *(?:\( *(?<pid>\d+)\))?: (?<message>.*)'
recognize: { field: level, exists: true }
failure: { minLevel: ERROR }
groupBy: [logger] # each line of a stack trace is an entry
samples:
  - lines: |
      --------- beginning of main
      03-01 10:00:00.811  1702  2395 E AndroidRuntime: FATAL EXCEPTION: main
      2026-03-01 10:00:01.000 W/Cart    ( 1766): slow answer
      03-01 10:00:02.000  root  1702  2395 D Cart    : 0 errors
      03-01 10:00:03.000  1702  1702 I ActivityManager: Displayed com.shop/.Main: +412ms
    entries:
      - { plainText: "--------- beginning of main" }
      - { timestamp: "2026-03-01T10:00:00.811Z", level: ERROR, logger: AndroidRuntime, thread: 2395, failure: true }
      - { level: WARN, logger: Cart, pid: 1766, message: slow answer }
      - { level: DEBUG, uid: root, message: 0 errors }
      - { level: INFO, pid: 1702 }
