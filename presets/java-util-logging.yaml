description: java.util.logging's two-line default, and Tomcat's one-line layout of it
format:
  logType: CUSTOM
  joinTraces: true
  logEntryStartRegex: '^(?:[A-Z][a-z]{2} \d\d?, |\d\d-[A-Z][a-z]{2}-)\d{4} \d'
  fullLogEntryRegex: '^(?<timestamp>[A-Z][a-z]{2} \d\d?, \d{4} \d\d?:\d\d:\d\d\s[AP]M|\d\d-[A-Z][a-z]{2}-\d{4} [\d:.]{8,12})(?: (?<class>\S+)(?: (?<method>\S+))?\n| )(?<level>SEVERE|WARNING|INFO|CONFIG|FINEST|FINER|FINE)(?:: | \[(?<thread>[^\]\n]*)\] (?<origin>\S+) )(?<message>.*)$'
  aliases: { logger: [class, origin] }
  levels: { CONFIG: INFO }
recognize: { field: logger, exists: true }
failure: { minLevel: ERROR }
samples:
  - lines: |
      Mar 01, 2026 10:00:00 AM com.shop.Main main
      INFO: started, no ERROR yet
      Mar 01, 2026 2:00:01 PM com.shop.Gateway charge
      SEVERE: payment failed
      java.lang.IllegalStateException: no card
      	at com.shop.Gateway.charge(Gateway.java:2)
      01-Mar-2026 14:00:02.250 WARNING [main] org.apache.catalina.startup.Catalina.start Slow start
    entries:
      - { timestamp: "2026-03-01T10:00:00.000Z", level: INFO, logger: com.shop.Main, message: "started, no ERROR yet" }
      - { timestamp: "2026-03-01T14:00:01.000Z", level: ERROR, method: charge, failure: true }
      - { timestamp: "2026-03-01T14:00:02.250Z", level: WARN, thread: main, message: Slow start }
