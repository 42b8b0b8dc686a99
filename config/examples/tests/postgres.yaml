source: postgres
tests:
  - name: an application's mistakes and words in a statement page nobody
    lines: |
      2026-03-01 10:00:00.000 UTC [7] ann@shop ERROR:  syntax error at or near "selec" at character 1
      2026-03-01 10:00:00.000 UTC [7] ann@shop STATEMENT:  selec 'out of memory'
      2026-03-01 10:00:01.000 UTC [7] ann@nope FATAL:  database "nope" does not exist
      2026-03-01 10:00:02.000 UTC [7] ann@shop LOG:  statement: update jobs set note = 'PANIC:  deadlock detected'
    expect: []

  - name: a killed backend and a panic are one crash
    lines: |
      2026-03-01 10:00:00.000 UTC [7] LOG:  server process (PID 9) was terminated by signal 9: Killed
      2026-03-01 10:00:05.000 UTC [7] PANIC:  could not locate a valid checkpoint record
      2026-03-01 10:30:00.000 UTC [7] PANIC:  could not locate a valid checkpoint record
    expect:
      - {
          alertName: postgres-crash,
          summary: "PostgreSQL crashed: server process (PID 9) was terminated by signal 9: Killed",
        }
      - { alertName: postgres-crash, timestamp: 2026-03-01T10:30:00Z, suppressed: 1 }

  - name: no connections, no disk and a damaged page
    lines: |
      2026-03-01 10:00:00.000 UTC [7] ann@shop FATAL:  sorry, too many clients already
      2026-03-01 10:00:01.000 UTC [7] ann@shop FATAL:  sorry, too many clients already
      2026-03-01 10:00:02.000 UTC [7] ann@shop ERROR:  could not extend file "base/5/16384": No space left on device
      2026-03-01 10:00:03.000 UTC [7] ann@shop ERROR:  invalid page in block 0 of relation base/5/16384
    expect:
      - { alertName: postgres-exhausted, timestamp: 2026-03-01T10:00:00Z }
      - { alertName: postgres-exhausted, timestamp: 2026-03-01T10:00:02Z }
      - { alertName: postgres-damage }

  - name: deadlocks and slow statements count by database
    lines: |
      2026-03-01 10:00:00.000 UTC [7] ann@shop ERROR:  deadlock detected
      2026-03-01 10:00:01.000 UTC [7] ann@stats LOG:  duration: 6100.000 ms  statement: select 1
      2026-03-01 10:01:00.000 UTC [7] ann@shop ERROR:  deadlock detected
      2026-03-01 10:01:01.000 UTC [7] ann@stats LOG:  duration: 6100.000 ms  statement: select 1
      2026-03-01 10:02:00.000 UTC [7] ann@shop ERROR:  deadlock detected
      2026-03-01 10:02:01.000 UTC [7] ann@stats LOG:  duration: 6100.000 ms  statement: select 1
    expect:
      - { alertName: postgres-deadlocks, group: { database: shop } }
      - { alertName: postgres-slow-statements, group: { database: stats } }

  - name: a failing archive, and guessed passwords
    lines: |
      2026-03-01 10:00:00.000 UTC [7] LOG:  archive command failed with exit code 1
      2026-03-01 10:00:01.000 UTC [7] LOG:  archive command failed with exit code 1
      2026-03-01 10:00:02.000 UTC [7] LOG:  archive command failed with exit code 1
      2026-03-01 10:00:03.000 UTC [7] LOG:  archive command failed with exit code 1
      2026-03-01 10:00:04.000 UTC [7] LOG:  archive command failed with exit code 1
      2026-03-01 10:00:05.000 UTC [7] LOG:  archive command failed with exit code 1
      2026-03-01 10:01:00.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:01.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:02.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:03.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:04.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:05.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:06.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:07.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:08.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
      2026-03-01 10:01:09.000 UTC [7] bob@shop FATAL:  password authentication failed for user "bob"
    expect:
      - { alertName: postgres-archive-failing }
      - { alertName: postgres-password-guessing, group: { user: bob } }
