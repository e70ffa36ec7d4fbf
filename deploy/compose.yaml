# The demo, bots that play on it for an hour, Prometheus and Grafana, for trying them on one machine:
#
#   docker compose -f deploy/compose.yaml up --build
#
# Nothing here asks who you are, so every port is published on loopback only. See docs/monitoring.md.
name: npcd

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *confined
    image: npcd
    pull_policy: build
    build:
      context: ..
      dockerfile: deploy/Containerfile
    environment:
      NPCD_ALLOW_ANONYMOUS: "true"
      NPCD_MAX_PER_ADDRESS: "256" # all of the bots come from one
      NPCD_STATE_DIR: /var/lib/npcd/state
      NPCD_ADMIN_TOKEN: # from your shell; without one the inspector is off
    ports:
      - 127.0.0.1:7777:7777/udp
      - 127.0.0.1:7780:7780
    volumes:
      - state:/var/lib/npcd
    stop_grace_period: 15s

  bots:
    <<: *confined
    image: npcd
    pull_policy: never
    command:
      - bots
      - --connect=server:7777
      - --players=50
      - --ramp=30s
      - --seconds=3600
      - --leave-after=5min
      - --disconnect-after=5min
      - --loss-percent=2
      - --delay=30ms
      - --progress=1min
    healthcheck:
      disable: true # the image's own is for a server
    depends_on:
      server:
        condition: service_healthy

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./monitoring/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/npcd/dashboard.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./monitoring/grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./monitoring/grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./monitoring/dashboard.json:/etc/npcd/dashboard.json:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]
    depends_on: [prometheus]

volumes:
  state:
  prometheus:
  grafana:
