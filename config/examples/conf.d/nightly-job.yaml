# A nightly job that fails, hangs or does not run. It logs lines such as:
#   ts=2026-03-02T01:00:00Z level=info job=backup msg=started
dataSources:
  jobs:
    path: ${JOB_LOG:-/var/log/jobs.log}
    logFormat: { logType: LOGFMT, joinTraces: true }

rules:
  job-started:
    check: { field: message, equals: started }
  job-finished:
    check: { field: message, equals: finished }
  job-ended:
    check: { field: message, in: [finished, failed] }

alerts:
  job-failed:
    source: jobs
    requiredRules: [{ check: { field: message, equals: failed } }]
    groupBy: [job]
    summary: "{{group.job}} failed: {{fields.error}}"
  job-hung:
    source: jobs
    type: follow_up
    requiredRules: [job-started, job-ended]
    groupBy: [job]
    timeWindowMillis: 90m
  job-missed:
    source: jobs
    type: absence
    requiredRules: [job-finished]
    groupBy: [job]
    expect: [backup] # other jobs are learned from their first run
    by: { cron: "0 3 * * 1-5", timeZone: UTC }
    timeWindowMillis: 6h
    severity: critical
