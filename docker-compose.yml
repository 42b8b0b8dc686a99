# `docker compose up` runs the three services on ./config, with a sample log and a webhook receiver that prints alerts.
# For your own logs, mount their folder in `ingest`, name it in config/ds.conf, and drop `log-writer`.

x-logbuddy: &logbuddy
  build: .
  init: true
  restart: unless-stopped
  environment:
    # "off" declares a private network: the ports below are published on the host's loopback only.
    # Set a token before you publish one more widely.
    LOGBUDDY_TOKEN: ${LOGBUDDY_TOKEN:-off}
    LOGBUDDY_BIND_HOST: 0.0.0.0
    LOGBUDDY_RULES_HOST: rules
    LOGBUDDY_INGEST_HOST: ingest
    LOGBUDDY_LOG_DIR: /var/log/app
    LOGBUDDY_WEBHOOK_URL: ${LOGBUDDY_WEBHOOK_URL:-http://receiver:9000/webhook}

services:
  rules:
    <<: *logbuddy
    command: [rules]
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:9090:9090"]
    volumes: ["./config:/app/config:ro", "data:/var/lib/logbuddy"]
    healthcheck:
      test: [CMD, node, scripts/healthcheck.mjs, "8080"]

  ingest:
    <<: *logbuddy
    command: [ingest]
    ports: ["127.0.0.1:8081:8081"]
    volumes: ["./config:/app/config:ro", "logs:/var/log/app:ro"]
    # The services start in any order. This makes ingest stop first, while its last epoch can still be committed.
    depends_on: [rules]
    healthcheck:
      test: [CMD, node, scripts/healthcheck.mjs, "8081"]

  control-panel:
    <<: *logbuddy
    command: [control-panel]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["./config:/app/config:ro"]
    healthcheck:
      test: [CMD, node, scripts/healthcheck.mjs, "8000"]

  log-writer:
    <<: *logbuddy
    command: [sample-log, /var/log/app/app.log]
    volumes: ["logs:/var/log/app"]
    healthcheck:
      disable: true

  receiver:
    <<: *logbuddy
    command: [receiver, --host, 0.0.0.0]
    healthcheck:
      test: [CMD, node, scripts/healthcheck.mjs, "9000"]

volumes:
  data:
  logs:
