description: The log of Redis, Valkey and Sentinel
format:
  logType: CUSTOM
  logEntryStartRegex: '^\d+:(?:[A-Z]|signal-handler) '
  fullLogEntryRegex: '^(?<pid>\d+):(?:(?<role>[A-Z]) (?<timestamp>\d\d [A-Z][a-z]{2} (?:\d{4} )?\d\d:\d\d:\d\d\.\d+) (?<level>\.|-|\*|#) |signal-handler \((?<signalled>\d+)\) )(?<message>.*)$'
  defaultFields: { timestampFormat: "dd MMM[ yyyy] HH:mm:ss.SSS" }
  aliases: { timestamp: [timestamp, signalled] }
  levels: { ".": TRACE, "-": DEBUG, "*": INFO, "#": WARN }
  # Redis has no level above "#", which it also gives to routine notices. Its failures are told by their words.
  levelRules:
    - {
        level: FATAL,
        when:
          {
            all:
              [
                { level: WARN },
                { field: message, contains: [crashed by signal, ASSERTION FAILED, Out Of Memory allocating] },
              ],
          },
      }
    - level: ERROR
      when:
        all:
          - { level: WARN }
          - {
              field: message,
              matches: '(?i)\b(?:errors?|fail|failed|fatal|can''t|could not|unable to|timeout|bad file format|saving terminated by signal)\b|^\+[so]down ',
            }
          - { not: { field: message, startsWith: [WARNING, Warning] } }
    - {
        level: WARN,
        when: { all: [{ field: signalled, exists: true }, { field: plainText, contains: ":signal-handler (" }] },
      }
recognize: { field: pid, exists: true }
failure: { minLevel: ERROR }
samples:
  - lines: |
      21508:M 01 Mar 2026 10:00:00.584 # WARNING Memory overcommit must be enabled! Without it, a background save or replication may fail under low memory condition.
      21508:M 01 Mar 2026 10:00:00.586 * Ready to accept connections
      21508:M 01 Mar 2026 10:00:01.095 * Background saving started by pid 21586
      21586:C 01 Mar 2026 10:00:01.095 # Failed opening the temp RDB file temp-21586.rdb (in server root dir unknown) for saving: No such file or directory
      21508:signal-handler (1772359202) Received SIGTERM scheduling shutdown...
    entries:
      - { timestamp: "2026-03-01T10:00:00.584Z", level: WARN, pid: 21508, role: M }
      - { level: INFO, message: Ready to accept connections }
      - { level: INFO }
      - { level: ERROR, role: C, failure: true }
      - { timestamp: "2026-03-01T10:00:02.000Z", level: WARN }
