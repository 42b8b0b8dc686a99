# 2026-03-06 is a Friday.
source: jobs
tests:
  - name: it runs on Friday and on Monday, and rests in between
    lines: |
      ts=2026-03-06T01:00:00Z job=backup msg=started
      ts=2026-03-06T01:40:00Z job=backup msg=finished
      ts=2026-03-09T01:00:00Z job=backup msg=started
      ts=2026-03-09T01:40:00Z job=backup msg=finished
    wait: 12h
    expect: []

  - name: it hangs on Monday, and is late
    lines: |
      ts=2026-03-06T01:40:00Z job=backup msg=finished
      ts=2026-03-09T01:00:00Z job=backup msg=started
      ts=2026-03-09T04:10:00Z job=backup msg=finished
    expect:
      - { alertName: job-hung, timestamp: 2026-03-09T02:30:00Z }
      - { alertName: job-missed, timestamp: 2026-03-09T03:00:00Z, group: { job: backup } }
      - { alertName: job-missed, timestamp: 2026-03-09T04:10:00Z, status: resolved }

  - name: a job that fails has not hung
    lines: |
      ts=2026-03-06T01:00:00Z job=backup msg=started
      ts=2026-03-06T01:02:00Z job=backup msg=failed error="no space left on device"
    wait: 2h
    expect:
      - { alertName: job-failed, summary: "backup failed: no space left on device" }
