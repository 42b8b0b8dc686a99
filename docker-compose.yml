# `docker compose up` runs the three services on ./config, with a sample log and a webhook receiver that prints alerts.
# For your own logs, mount their folder in `ingest`, name it in config/ds.conf, and drop `log-writer`.
# `docker compose up cluster` runs two rule and two ingest services on PostgreSQL instead: see docs/cluster.md.
# Variables in ./.env reach the services, for ${NAME} in the config. This file needs Compose 2.24 or later.

x-logbuddy: &logbuddy # `rules` or `cluster-rules` builds the one image.
  image: logbuddy
  pull_policy: never
  init: true
  restart: unless-stopped
  env_file: [{ path: .env, required: false }]
  environment: &environment
    # "off" declares a private network: the ports below are published on the host's loopback only.
    # Set a token before you publish one more widely.
    LOGBUDDY_TOKEN: ${LOGBUDDY_TOKEN:-off}
    LOGBUDDY_INGEST_TOKEN: ${LOGBUDDY_INGEST_TOKEN:-}
    # With no token, a request must name one of these hosts, or localhost. Your own list is added to them.
    LOGBUDDY_ALLOWED_HOSTS: control-panel,rules,ingest,cluster,host.docker.internal,host.containers.internal,${LOGBUDDY_ALLOWED_HOSTS:-}
    LOGBUDDY_BIND_HOST: 0.0.0.0
    LOGBUDDY_RULES_HOST: rules
    LOGBUDDY_INGEST_HOST: ingest
    LOGBUDDY_LOG_DIR: /var/log/app
    LOGBUDDY_WEBHOOK_URL: ${LOGBUDDY_WEBHOOK_URL:-http://receiver:9000/webhook}

x-member: &member
  <<: *logbuddy
  profiles: [cluster]
  volumes: ["./config:/app/config:ro"]
  environment: &member-environment
    <<: *environment
    LOGBUDDY_RULES_HOST: cluster-rules
    LOGBUDDY_INGEST_HOST: cluster-ingest

services:
  rules:
    <<: *logbuddy
    build: .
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
    env_file: []
    command: [sample-log, /var/log/app/app.log]
    volumes: ["logs:/var/log/app"]
    healthcheck:
      disable: true

  receiver:
    <<: *logbuddy
    env_file: []
    command: [receiver, --host, 0.0.0.0]
    healthcheck:
      test: [CMD, node, scripts/healthcheck.mjs, "9000"]

  cluster:
    <<: *member
    command: [control-panel]
    ports: ["127.0.0.1:8001:8000"]
    depends_on: [cluster-ingest, log-writer, receiver]

  cluster-rules:
    <<: *member
    build: .
    command: [rules]
    deploy: { replicas: 2 }
    environment:
      <<: *member-environment
      LOGBUDDY_STORE: postgres://logbuddy@postgres/logbuddy
      PGPASSWORD: ${LOGBUDDY_STORE_PASSWORD:-logbuddy}
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, node, scripts/healthcheck.mjs, "8080"]

  cluster-ingest:
    <<: *member
    command: [ingest]
    deploy: { replicas: 2 }
    volumes: ["./config:/app/config:ro", "logs:/var/log/app:ro"]
    depends_on: [cluster-rules]
    healthcheck:
      test: [CMD, node, scripts/healthcheck.mjs, "8081"]

  # No port is published, so only these containers reach it.
  postgres:
    image: postgres:15
    profiles: [cluster]
    restart: unless-stopped
    environment:
      POSTGRES_USER: logbuddy
      POSTGRES_PASSWORD: ${LOGBUDDY_STORE_PASSWORD:-logbuddy}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, logbuddy]
      interval: 2s
      retries: 30

  # Brokers to try sources and tests against, started only by `--profile kafka` or `--profile pulsar`.
  # They have no authentication, and keep nothing once their container is removed. See docs/brokers.md.
  kafka:
    profiles: [kafka]
    image: apache/kafka:4.0.0
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      # A client goes on at the address that its listener advertises: one for the host, and one for other containers.
      KAFKA_LISTENERS: HOST://:9092,COMPOSE://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,COMPOSE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,COMPOSE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: COMPOSE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_NUM_PARTITIONS: 4
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1

  pulsar:
    profiles: [pulsar]
    image: apachepulsar/pulsar:4.0.4
    command: [bin/pulsar, standalone, --no-functions-worker, --no-stream-storage]
    # The rule service has the host's port 8080.
    ports: ["127.0.0.1:6650:6650", "127.0.0.1:8680:8080"]

volumes:
  data:
  postgres:
  logs:
