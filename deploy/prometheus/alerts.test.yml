# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a busy, healthy LogBuddy raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="logbuddy"}', values: 1x60 }
      - { series: 'logbuddy_sleeping{job="logbuddy"}', values: 1x10 0x50 }
      - { series: 'logbuddy_store_failing{job="logbuddy"}', values: 0x60 }
      - { series: 'logbuddy_source_state{job="logbuddy",source="app",state="failing"}', values: 0x57 1 1 1 }
      - { series: 'logbuddy_source_lag{job="logbuddy",source="app"}', values: 90000-1000x60 }
      - { series: 'logbuddy_records_parsed_total{job="logbuddy",source="app"}', values: 0+100x60 }
      - { series: 'logbuddy_parse_failures_total{job="logbuddy",source="app"}', values: 0+2x60 }
      - { series: 'logbuddy_endpoint_failing_seconds{job="logbuddy",endpoint="chat"}', values: 20x60 }
      - { series: 'logbuddy_deliveries{job="logbuddy",state="dead"}', values: 0x60 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 1h, exp_samples: [] }

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="logbuddy"}', values: 0x300 }
      - { series: 'logbuddy_sleeping{job="logbuddy"}', values: 1x300 }
      - { series: 'logbuddy_store_failing{job="logbuddy"}', values: 1x300 }
      - { series: 'logbuddy_source_state{job="logbuddy",source="app",state="failing"}', values: 1x300 }
      - { series: 'logbuddy_source_lag{job="logbuddy",source="app"}', values: 0x250 0+1000x50 }
      - { series: 'logbuddy_records_parsed_total{job="logbuddy",source="app"}', values: 0+100x300 }
      - { series: 'logbuddy_parse_failures_total{job="logbuddy",source="app"}', values: 0+90x300 }
      - { series: 'logbuddy_endpoint_failing_seconds{job="logbuddy",endpoint="chat"}', values: 0+60x300 }
      - { series: 'logbuddy_deliveries{job="logbuddy",state="dead"}', values: 3x300 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5h
        exp_samples:
          - { labels: '{alertname="LogBuddyDown"}', value: 1 }
          - { labels: '{alertname="LogBuddyCannotCommit"}', value: 1 }
          - { labels: '{alertname="LogBuddySourceFailing"}', value: 1 }
          - { labels: '{alertname="LogBuddyFallingBehind"}', value: 1 }
          - { labels: '{alertname="LogBuddyParseFailures"}', value: 1 }
          - { labels: '{alertname="LogBuddyEndpointFailing"}', value: 1 }
          - { labels: '{alertname="LogBuddyDeadLetters"}', value: 1 }
          - { labels: '{alertname="LogBuddyAsleep"}', value: 1 }

  - name: so does a LogBuddy that is not scraped at all
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: [{ labels: '{alertname="LogBuddyAbsent"}', value: 1 }]
