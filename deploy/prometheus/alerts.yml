# docs/operations.md has a runbook entry under the name of each alert.
groups:
  - name: reviewlens
    rules:
      - alert: ReviewlensDown
        expr: absent(reviewlens_ready)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No worker answers Prometheus.

      - alert: ReviewlensNotReady
        expr: reviewlens_ready == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has not been ready for 15 minutes."

      - alert: ReviewlensRestarting
        expr: >-
          changes(process_start_time_seconds[30m]) >= 3
          and on (job, instance) last_over_time(reviewlens_ready[30m])
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} keeps restarting."

      - alert: ReviewlensStalled
        expr: >-
          min_over_time(reviewlens_lag_records[5m]) > 0 and rate(reviewlens_records_total[5m]) == 0
          unless on (job, instance) delta(reviewlens_rebuild_remaining_records[5m]) < 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "Records wait for {{ $labels.stage }} on {{ $labels.instance }}, and none is committed."

      - alert: ReviewlensLagging
        expr: max by (job, stage) (reviewlens_lag_seconds) > 600
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.stage }} stage is more than 10 minutes behind."

      - alert: ReviewlensKafkaTrouble
        expr: sum by (job, instance) (rate(reviewlens_retries_total[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps backing off from Kafka."

      - alert: ReviewlensDeadLetters
        expr: >-
          sum by (job) (rate(reviewlens_dead_letters_total[15m]))
          / sum by (job) (rate(reviewlens_records_total{stage="explain"}[15m])) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than 1% of the input is not reviews.

      - alert: ReviewlensUnlabelled
        expr: >-
          sum by (job) (rate(reviewlens_reviews_total{label="none"}[30m]))
          / sum by (job) (rate(reviewlens_reviews_total[30m])) > 0.25
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: More than a quarter of the reviews get no label.

      - alert: ReviewlensMixedModels
        expr: count by (job, language) (count by (job, language, digest, method, precision) (reviewlens_model_info)) > 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "Workers explain {{ $labels.language }} reviews in different ways."
