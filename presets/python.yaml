description: Python's logging, in its default layout and the usual ones with a time
format:
  logType: TEXT
  joinTraces: true
  # A line in another layout keeps its time and level, and is its own message.
  extract:
    plainText:
      - '^(?:DEBUG|INFO|WARNING|ERROR|CRITICAL):(?<logger>[\w.-]+):(?<message>[^]*)'
      - '^[\d :,.T-]{19,26} - (?<logger>\S+) - [A-Z]{4,8} - (?<message>[^]*)'
      - '^[\d :,.T-]{19,26} - [A-Z]{4,8} - (?<message>[^]*)'
      - '^[\d :,.T-]{19,26} [A-Z]{4,8} +\[(?<logger>[\w.-]+)\] (?<message>[^]*)'
      - '^[\d :,.T-]{19,26} \[?[A-Z]{4,8}\]? +(?<logger>[\w.-]+): (?<message>[^]*)'
      - '\n(?<exception>[A-Za-z_][\w.]*)(?:: [^\n]*)?$'
recognize:
  field: plainText
  matches: '^(?:(?:DEBUG|INFO|WARNING|ERROR|CRITICAL):[\w.-]+:|[\d :-]{19},\d{3} - (?:\S+ - )?[A-Z]{4,8} - )'
failure: { minLevel: ERROR }
samples:
  - lines: |
      2026-03-01 10:00:00,305 - shop.pay - INFO - started
      2026-03-01 10:00:01,000 - shop.pay - ERROR - payment failed
      Traceback (most recent call last):
        File "/srv/app.py", line 5, in <module>
          {}['card']
      KeyError: 'card'
      2026-03-01 10:00:02,000 WARNING shop.db: slow answer
    entries:
      - { timestamp: "2026-03-01T10:00:00.305Z", level: INFO, logger: shop.pay, message: started }
      - { level: ERROR, exception: KeyError, failure: true }
      - { level: WARN, logger: shop.db, message: slow answer }
  - lines: |
      WARNING:root:slow answer
      CRITICAL:shop.pay:disk is full
    entries:
      - { level: WARN, logger: root }
      - { level: FATAL, message: disk is full, failure: true }
