# Scrapes one LogBuddy on this machine. Copy the job and the rule file into your own Prometheus.
rule_files: [alerts.yml]

scrape_configs:
  - job_name: logbuddy
    scrape_interval: 15s
    # With LOGBUDDY_TOKEN set:
    # authorization: { credentials_file: /etc/prometheus/logbuddy-token }
    static_configs:
      - targets: ["localhost:8080", "localhost:8081", "localhost:8000"]
