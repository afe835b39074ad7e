# A server, a replica that verifies every tick, and Prometheus.
# From the repository's root: docker compose -f docker/compose.yaml up --build
name: pawl

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-pawl: &pawl
  <<: *confined
  build:
    context: ..
    dockerfile: docker/Dockerfile

services:
  server:
    <<: *pawl
    ports:
      - "7400:7400"
      - "7400:7400/udp"
      - "127.0.0.1:7401:7401"
    volumes:
      - data:/data
    stop_grace_period: 30s

  replica:
    <<: *pawl
    # A line a minute, for as good as ever.
    command: [watch, "server:7400", --ticks, "4000000000", --every, "3600", --json]
    environment:
      # It signs its own ticket with the secret that the server made.
      PAWL_SECRET_FILE: /data/.secret
    volumes:
      - data:/data:ro
    # The image's check is for a server.
    healthcheck:
      disable: true
    # As process 1, `pawl watch` would not be ended by SIGTERM.
    init: true
    depends_on:
      server:
        condition: service_healthy

  prometheus:
    <<: *confined
    image: docker.io/prom/prometheus:v3.5.0
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../deploy/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - metrics:/prometheus

volumes:
  data:
  metrics:
