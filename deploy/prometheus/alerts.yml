# Watches the watcher. Send these by a way that does not depend on LogBuddy.
# Every rule service of a cluster shows every source, so the rules take the highest value and not the sum.
groups:
  - name: logbuddy
    rules:
      - alert: LogBuddyDown
        expr: up{job="logbuddy"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "LogBuddy at {{ $labels.instance }} does not answer"

      - alert: LogBuddyAbsent
        expr: absent(logbuddy_sleeping)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No rule service is scraped, so the other rules here see nothing

      - alert: LogBuddyCannotCommit
        expr: logbuddy_store_failing == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot write its store, so reading has stopped. /health says why"

      - alert: LogBuddySourceFailing
        expr: max by (job, source) (logbuddy_source_state{state="failing"}) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.source }} cannot be read. /api/v1/status says why"

      - alert: LogBuddyFallingBehind
        # The least lag of each stretch, since a busy source that keeps up is seldom at 0 when it is scraped.
        expr: |
          max by (job, source) (min_over_time(logbuddy_source_lag[5m]))
            > 1.1 * max by (job, source) (min_over_time(logbuddy_source_lag[5m] offset 10m))
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.source }} grows faster than it is read"

      - alert: LogBuddyParseFailures
        expr: |
          max by (job, source) (rate(logbuddy_parse_failures_total[10m]))
            > 0.5 * max by (job, source) (rate(logbuddy_records_parsed_total[10m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Most records of {{ $labels.source }} do not parse: its format may have changed"

      - alert: LogBuddyEndpointFailing
        expr: max by (job, endpoint) (logbuddy_endpoint_failing_seconds) > 300
        labels: { severity: critical }
        annotations:
          summary: "Nothing has reached {{ $labels.endpoint }} for {{ $value | humanizeDuration }}"

      - alert: LogBuddyDeadLetters
        expr: max by (job) (logbuddy_deliveries{state="dead"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} notifications were never delivered: retry or purge them in the console"

      - alert: LogBuddyAsleep
        expr: max by (job) (logbuddy_sleeping) == 1
        for: 4h
        labels: { severity: warning }
        annotations:
          summary: LogBuddy has ignored all logs for four hours
