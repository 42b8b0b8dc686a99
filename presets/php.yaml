description: PHP's error_log file, and the log of PHP-FPM
format:
  logType: CUSTOM
  # Xdebug puts a time before each line of a stack trace.
  logEntryStartRegex: '^\[\d\d-\w{3}-\d{4} [^\]]+\] (?!PHP (?:Stack trace:| +\d+\. ))'
  fullLogEntryRegex: '^\[(?<timestamp>[^\]]+)\](?: PHP (?<severity>Fatal|Parse|Recoverable|Warning|Notice|Deprecated)[a-z ]*: | (?<fpmLevel>DEBUG|NOTICE|WARNING|ERROR|ALERT):)? (?<message>.*)$'
  aliases: { level: [severity, fpmLevel] }
  levels: { Parse: FATAL, Recoverable: ERROR, Deprecated: INFO }
  extract:
    message:
      - '^Uncaught (?<exception>[\w\\]+)'
      - ' in (?<file>\S+) on line (?<line>\d+)$'
      - '^\[pool (?<pool>[^\]]+)\]'
  levelRules:
    # FPM logs these as warnings: a child has crashed, a request was ended, or no child is free.
    - level: ERROR
      when:
        all:
          - { field: fpmLevel, equals: WARNING }
          - field: message
            matches: '(?i)child \d+ exited (?:on signal|with code)|execution timed out|server reached (?:pm\.)?max_children'
recognize: { field: level, exists: true }
failure: { minLevel: ERROR }
samples:
  - lines: |
      [01-Mar-2026 11:00:00 Europe/Berlin] PHP Warning:  Undefined variable $a in /srv/a.php on line 2
      [01-Mar-2026 10:00:01 UTC] PHP Fatal error:  Uncaught Shop\NoCard: none on file in /srv/a.php:3
      Stack trace:
      #0 /srv/a.php(4): pay()
      #1 {main}
        thrown in /srv/a.php on line 3
      [01-Mar-2026 10:00:02 UTC] served
      [01-Mar-2026 10:00:03] WARNING: [pool www] child 16 exited on signal 11 (SIGSEGV) after 1.192455 seconds from start
      [01-Mar-2026 10:00:03] NOTICE: [pool www] child 17 started
    entries:
      - { timestamp: "2026-03-01T10:00:00.000Z", level: WARN, file: /srv/a.php, line: 2 }
      - { level: FATAL, exception: Shop\NoCard, line: 3, failure: true }
      - { message: served }
      - { level: ERROR, pool: www, failure: true }
      - { level: INFO, pool: www }
