global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: reviewlens
    dns_sd_configs: # Compose answers with the address of every replica.
      - { names: [worker], type: A, port: 6066 }
