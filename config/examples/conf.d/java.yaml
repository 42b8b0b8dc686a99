# A Java service that logs with Logback or Log4j, in any layout with a time and a level.
dataSources:
  java:
    path: ${JAVA_LOG:-/var/log/app/*.log}
    logFormat:
      logType: TEXT
      timeZone: ${JAVA_LOG_TIME_ZONE:-UTC}
      joinTraces: true # a stack trace stays with the line that logged it, and an uncaught exception is FATAL
      extract:
        message: '\n(?<exception>[a-z][\w.$]*(?:Exception|Error))\b'

rules:
  java-error:
    check: { minLevel: ERROR }
  java-out-of-memory:
    check: { field: message, contains: java.lang.OutOfMemoryError }
  java-started:
    check: { field: message, matches: 'Started \w+ in [\d.]+ seconds' } # Spring Boot

alerts:
  java-repeated-error:
    source: java
    requiredRules: [{ rule: java-error, count: 3 }]
    groupBy: [_shape] # one alert for each distinct error, however its ids vary
    timeWindowMillis: 1m
    cooldownMillis: 30m
  java-new-exception:
    source: java
    type: new_value
    requiredRules: [java-error]
    field: exception
    severity: warning
  java-out-of-memory:
    source: java
    requiredRules: [java-out-of-memory]
    groupBy: [_file]
    cooldownMillis: 15m
    severity: critical
    summary: "out of memory, in {{group._file}}"
  java-restart-loop:
    source: java
    requiredRules: [{ rule: java-started, count: 3 }]
    groupBy: [_file]
    timeWindowMillis: 10m
    cooldownMillis: 30m
    severity: critical
    summary: "started 3 times within 10m, in {{group._file}}"
