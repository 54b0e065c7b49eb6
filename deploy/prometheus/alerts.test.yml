# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: The only worker goes away.
    interval: 1m
    input_series:
      - series: 'reviewlens_ready{job="r", instance="a"}'
        values: 1x10 stale
    alert_rule_test:
      - { alertname: ReviewlensDown, eval_time: 14m, exp_alerts: [] }
      - alertname: ReviewlensDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No worker answers Prometheus.

  - name: A worker stops being ready.
    interval: 1m
    input_series:
      - series: 'reviewlens_ready{job="r", instance="a"}'
        values: 1x10 0x30
    alert_rule_test:
      - { alertname: ReviewlensNotReady, eval_time: 20m, exp_alerts: [] }
      - alertname: ReviewlensNotReady
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: r, instance: a, severity: warning }
            exp_annotations:
              summary: a has not been ready for 15 minutes.

  - name: A worker restarts three times. So does a process of another kind.
    interval: 1m
    input_series:
      - series: 'reviewlens_ready{job="r", instance="a"}'
        values: 1x20
      - series: 'process_start_time_seconds{job="r", instance="a"}'
        values: 1x5 2x5 3x5 4x5
      - series: 'process_start_time_seconds{job="other", instance="a"}'
        values: 1x5 2x5 3x5 4x5
    alert_rule_test:
      - { alertname: ReviewlensRestarting, eval_time: 15m, exp_alerts: [] }
      - alertname: ReviewlensRestarting
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: r, instance: a, severity: critical }
            exp_annotations:
              summary: a keeps restarting.

  - name: Worker a stops committing. Worker b commits nothing because it is rebuilding.
    interval: 1m
    input_series:
      - series: 'reviewlens_lag_records{job="r", instance="a", stage="explain"}'
        values: 50x40
      - series: 'reviewlens_records_total{job="r", instance="a", stage="explain"}'
        values: 0+100x10 1000x30
      - series: 'reviewlens_lag_records{job="r", instance="b", stage="stats"}'
        values: 50x40
      - series: 'reviewlens_records_total{job="r", instance="b", stage="stats"}'
        values: 0x40
      - series: 'reviewlens_rebuild_remaining_records{job="r", instance="b"}'
        values: 9000-100x40
    alert_rule_test:
      - { alertname: ReviewlensStalled, eval_time: 12m, exp_alerts: [] }
      - alertname: ReviewlensStalled
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: r, instance: a, stage: explain, severity: critical }
            exp_annotations:
              summary: Records wait for explain on a, and none is committed.

  - name: The oldest waiting record ages by a minute a minute.
    interval: 1m
    input_series:
      - series: 'reviewlens_lag_seconds{job="r", instance="a", stage="explain"}'
        values: 0+60x40
    alert_rule_test:
      - { alertname: ReviewlensLagging, eval_time: 20m, exp_alerts: [] }
      - alertname: ReviewlensLagging
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: r, stage: explain, severity: warning }
            exp_annotations:
              summary: The explain stage is more than 10 minutes behind.

  - name: One retry passes. Later they go on and on.
    interval: 1m
    input_series:
      - series: 'reviewlens_retries_total{job="r", instance="a", stage="explain"}'
        values: 0 1x20 2+1x20
    alert_rule_test:
      - { alertname: ReviewlensKafkaTrouble, eval_time: 15m, exp_alerts: [] }
      - alertname: ReviewlensKafkaTrouble
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: r, instance: a, severity: warning }
            exp_annotations:
              summary: a keeps backing off from Kafka.

  - name: Dead letters rise from 0.1% to 10%.
    interval: 1m
    input_series:
      - series: 'reviewlens_records_total{job="r", instance="a", stage="explain"}'
        values: 0+1000x50
      - series: 'reviewlens_dead_letters_total{job="r", instance="a", reason="bad_json"}'
        values: 0+1x20 120+100x29
    alert_rule_test:
      - { alertname: ReviewlensDeadLetters, eval_time: 20m, exp_alerts: [] }
      - alertname: ReviewlensDeadLetters
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: r, severity: warning }
            exp_annotations:
              summary: More than 1% of the input is not reviews.

  - name: Half of the reviews are in a language with no model.
    interval: 1m
    input_series:
      - series: 'reviewlens_reviews_total{job="r", instance="a", status="ok", label="positive"}'
        values: 0+10x50
      - series: 'reviewlens_reviews_total{job="r", instance="a", status="unsupported_language", label="none"}'
        values: 0+10x50
    alert_rule_test:
      - { alertname: ReviewlensUnlabelled, eval_time: 20m, exp_alerts: [] }
      - alertname: ReviewlensUnlabelled
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: r, severity: warning }
            exp_annotations:
              summary: More than a quarter of the reviews get no label.

  - name: A rollout stops half way.
    interval: 1m
    input_series:
      - series: 'reviewlens_model_info{job="r", instance="a", language="en", digest="old"}'
        values: 1x50
      - series: 'reviewlens_model_info{job="r", instance="b", language="en", digest="new"}'
        values: 1x50
    alert_rule_test:
      - { alertname: ReviewlensMixedModels, eval_time: 20m, exp_alerts: [] }
      - alertname: ReviewlensMixedModels
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: r, language: en, severity: warning }
            exp_annotations:
              summary: Workers explain en reviews in different ways.
