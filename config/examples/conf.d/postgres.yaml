# PostgreSQL: crashes, exhausted resources, damaged data, deadlocks, password guessing and slow statements.
#
# The rules read English messages (lc_messages = 'C'). Slow statements need log_min_duration_statement.
dataSources:
  postgres:
    path: ${POSTGRES_LOG:-/var/log/postgresql/*.log}
    logFormat:
      preset: ${POSTGRES_LOG_PRESET:-postgres} # or postgres-json, postgres-csv
      timeZone: ${POSTGRES_LOG_TIME_ZONE:-UTC} # log_timezone, for zone names such as IST that have several meanings

rules:
  postgres-crash:
    check:
      all:
        - { level: FATAL }
        - any:
            - { field: message, contains: ") was terminated by " }
            - { field: plainText, matches: '^[^\n]*(?:PANIC:  |"error_severity":"PANIC"|,PANIC,)' }
  postgres-exhausted:
    check:
      all:
        - { minLevel: ERROR }
        - field: message
          matches: '^(?:sorry, too many clients|remaining connection slots|out of (?:shared )?memory|could not [^\n]*: No space left on device)'
  postgres-damage:
    check:
      all:
        - { minLevel: WARN }
        - {
            field: message,
            startsWith: [invalid page in block, page verification failed, could not read block, missing chunk number],
          }
  postgres-archive-failed:
    check: { field: message, startsWith: archive command failed }
  postgres-deadlock:
    check: { field: message, startsWith: deadlock detected }
  postgres-bad-password:
    check: { field: message, startsWith: password authentication failed for user }
  postgres-slow:
    check: { field: duration, gte: 5000 } # milliseconds

alerts:
  postgres-crash:
    source: postgres
    requiredRules: [postgres-crash]
    cooldownMillis: 10m
    severity: critical
    summary: "PostgreSQL crashed: {{fields.message}}"
  postgres-exhausted:
    source: postgres
    requiredRules: [postgres-exhausted]
    groupBy: [_shape]
    cooldownMillis: 15m
    severity: critical
    summary: "PostgreSQL has run out of a resource: {{fields.message}}"
  postgres-damage:
    source: postgres
    requiredRules: [postgres-damage]
    cooldownMillis: 1h
    severity: critical
    summary: "PostgreSQL found damaged data: {{fields.message}}"
  postgres-archive-failing:
    source: postgres
    requiredRules: [{ rule: postgres-archive-failed, count: 6 }] # the archiver tries three times a round
    timeWindowMillis: 5m
    cooldownMillis: 1h
    summary: WAL is not being archived, and will fill the disk
  postgres-deadlocks:
    source: postgres
    requiredRules: [{ rule: postgres-deadlock, count: 3 }]
    groupBy: [database]
    timeWindowMillis: 10m
    cooldownMillis: 1h
    severity: warning
  postgres-password-guessing:
    source: postgres
    requiredRules: [{ rule: postgres-bad-password, count: 10 }]
    groupBy: [user]
    timeWindowMillis: 5m
    cooldownMillis: 1h
    severity: warning
  postgres-slow-statements:
    source: postgres
    requiredRules: [{ rule: postgres-slow, count: 3 }]
    groupBy: [database]
    timeWindowMillis: 5m
    cooldownMillis: 1h
    severity: warning
