# For deploy/compose.yaml. It sends alerts nowhere; they show on Prometheus' own page.
global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: npcd
    static_configs:
      - targets: ["server:7780"]
