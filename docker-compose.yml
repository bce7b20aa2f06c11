# POSTGRES_PASSWORD=… docker compose up --detach --wait
# docker compose exec api satchel token create --org acme --role admin

x-satchel: &satchel
  build: .
  restart: unless-stopped
  stop_grace_period: 40s
  environment:
    SATCHEL_DATABASE_URL: postgresql://satchel@postgres:5432/satchel
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    SATCHEL_KAFKA_SERVERS: kafka:9092

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: satchel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, satchel]
      interval: 5s
      retries: 12

  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://kafka:9092,CONTROLLER://kafka:9093,HOST://kafka:29092
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092,HOST://127.0.0.1:29092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,HOST:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_NUM_PARTITIONS: 6
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: ["127.0.0.1:29092:29092"]
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:9092"]
      interval: 10s
      retries: 12

  api:
    <<: *satchel
    command: [serve, --host, 0.0.0.0, --port, "8420"]
    ports: ["127.0.0.1:8420:8420"]
    volumes: [cache:/var/lib/satchel]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen('http://127.0.0.1:8420/readyz')
      interval: 10s
      retries: 6

  relay:
    <<: *satchel
    command: [relay]
    depends_on:
      postgres: {condition: service_healthy}
      kafka: {condition: service_healthy}
    healthcheck:
      test: [CMD, satchel, relay, --status]
      interval: 30s
      retries: 3

volumes:
  postgres:
  kafka:
  cache:
