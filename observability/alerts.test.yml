# promtool test rules observability/alerts.test.yml
# Each alert is quiet at the first time, and fires at the second.
rule_files: [prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: CodeatlasServiceDown
    interval: 1m
    input_series:
      - { series: 'up{job="codeatlas", service="ingest", instance="a"}', values: 1x5 stale }
      - { series: 'up{job="codeatlas", service="query", instance="a"}', values: 1x5 0x10 }
      - { series: 'up{job="codeatlas", service="parser", instance="a"}', values: 1x20 }
      - { series: 'up{job="codeatlas", service="parser", instance="b"}', values: 0x20 }
      - { series: 'up{job="codeatlas", service="summarizer", instance="a"}', values: 1x20 }
      - { series: 'up{job="codeatlas", service="sentinel", instance="a"}', values: 1x20 }
      - { series: 'up{job="codeatlas", service="mcp-gateway", instance="a"}', values: 1x20 }
    alert_rule_test:
      - { eval_time: 7m, alertname: CodeatlasServiceDown }
      - eval_time: 10m
        alertname: CodeatlasServiceDown
        exp_alerts:
          - exp_labels: { severity: critical, job: codeatlas, service: ingest }
            exp_annotations:
              summary: No replica of ingest answers.
          - exp_labels: { severity: critical, job: codeatlas, service: query }
            exp_annotations:
              summary: No replica of query answers.

  - name: CodeatlasServiceNotReady
    interval: 1m
    input_series:
      - { series: 'codeatlas_ready{service="query", instance="a"}', values: 0x20 }
      - { series: 'codeatlas_ready{service="query", instance="b"}', values: 1x5 0x10 }
    alert_rule_test:
      - { eval_time: 7m, alertname: CodeatlasServiceNotReady }
      - eval_time: 10m
        alertname: CodeatlasServiceNotReady
        exp_alerts:
          - exp_labels: { severity: critical, service: query }
            exp_annotations:
              summary: No replica of query is ready. Its log names the server that it lacks.

  - name: CodeatlasRequestsFailing
    interval: 1m
    input_series:
      - { series: 'codeatlas_http_requests_total{service="query", route="/v1", status="200"}', values: 0+100x30 }
      - { series: 'codeatlas_http_requests_total{service="query", route="/v1", status="400"}', values: 0+20x30 }
      - { series: 'codeatlas_http_requests_total{service="query", route="/v1", status="503"}', values: 0+1x15 25+10x15 }
    alert_rule_test:
      - { eval_time: 15m, alertname: CodeatlasRequestsFailing }
      - eval_time: 25m
        alertname: CodeatlasRequestsFailing
        exp_alerts:
          - exp_labels: { severity: critical, service: query }
            exp_annotations:
              summary: Over 2% of the requests to query fail.

  - name: CodeatlasInternalErrors
    interval: 1m
    input_series:
      - {
          series: 'codeatlas_calls_total{operation="who_calls", interface="http", outcome="invalid_input"}',
          values: 0+1x20,
        }
      - {
          series: 'codeatlas_calls_total{operation="who_calls", interface="http", outcome="internal"}',
          values: 0x10 1x10,
        }
    alert_rule_test:
      - { eval_time: 10m, alertname: CodeatlasInternalErrors }
      - eval_time: 12m
        alertname: CodeatlasInternalErrors
        exp_alerts:
          - exp_labels: { severity: warning, operation: who_calls }
            exp_annotations:
              summary: A call of who_calls failed in an unforeseen way. The log of query has the stack.

  - name: CodeatlasQueriesSlow
    interval: 1m
    input_series:
      - { series: 'codeatlas_call_duration_bucket{interface="http", le="0.1"}', values: 0+60x20 1200x40 }
      - { series: 'codeatlas_call_duration_bucket{interface="http", le="1"}', values: 0+60x60 }
      - { series: 'codeatlas_call_duration_bucket{interface="http", le="+Inf"}', values: 0+60x60 }
    alert_rule_test:
      - { eval_time: 20m, alertname: CodeatlasQueriesSlow }
      - eval_time: 40m
        alertname: CodeatlasQueriesSlow
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: One call in twenty takes over half a second.

  - name: CodeatlasPushesSlow
    interval: 1m
    input_series:
      - { series: 'codeatlas_push_to_answer_bucket{le="2"}', values: 0+60x20 1200x40 }
      - { series: 'codeatlas_push_to_answer_bucket{le="180"}', values: 0+60x60 }
      - { series: 'codeatlas_push_to_answer_bucket{le="+Inf"}', values: 0+60x60 }
    alert_rule_test:
      - { eval_time: 20m, alertname: CodeatlasPushesSlow }
      - eval_time: 50m
        alertname: CodeatlasPushesSlow
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: One push in twenty takes over a minute to reach answers.

  - name: CodeatlasQueueStuck
    interval: 1m
    input_series:
      - { series: 'codeatlas_queue_depth{queue="index.backfill"}', values: 500x100 }
      - { series: 'codeatlas_queue_depth{queue="index.push"}', values: 0x100 }
      - { series: 'codeatlas_jobs_total{queue="index.backfill", outcome="done"}', values: 0+1x40 40x60 }
    alert_rule_test:
      - { eval_time: 60m, alertname: CodeatlasQueueStuck }
      - eval_time: 90m
        alertname: CodeatlasQueueStuck
        exp_alerts:
          - exp_labels: { severity: warning, queue: index.backfill }
            exp_annotations:
              summary: The queue index.backfill holds jobs, and none has finished for half an hour.

  - name: CodeatlasDeadLetters
    interval: 1m
    input_series:
      - { series: 'codeatlas_queue_dead_letters', values: 0x10 1x10 }
    alert_rule_test:
      - { eval_time: 10m, alertname: CodeatlasDeadLetters }
      - eval_time: 20m
        alertname: CodeatlasDeadLetters
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Jobs have used up their attempts, and wait for an operator.

  - name: CodeatlasRepositoriesFailing
    interval: 1m
    input_series:
      - { series: 'codeatlas_repositories{state="paused"}', values: 3x100 }
      - { series: 'codeatlas_repositories{state="failing"}', values: 0x10 1x90 }
    alert_rule_test:
      - { eval_time: 65m, alertname: CodeatlasRepositoriesFailing }
      - eval_time: 80m
        alertname: CodeatlasRepositoriesFailing
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Indexing has failed for an hour on at least one repository.

  - name: CodeatlasModelCallsFailing
    interval: 1m
    input_series:
      - { series: 'codeatlas_model_calls_total{outcome="ok"}', values: 0+9x60 540x80 }
      - { series: 'codeatlas_model_calls_total{outcome="rate_limited"}', values: 0+1x140 }
    alert_rule_test:
      - { eval_time: 90m, alertname: CodeatlasModelCallsFailing }
      - eval_time: 130m
        alertname: CodeatlasModelCallsFailing
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Over half of the calls to the model fail.

  - name: CodeatlasModelJobsStuck
    interval: 1m
    input_series:
      - { series: 'codeatlas_model_backlog{task="summaries"}', values: 3x900 }
      - { series: 'codeatlas_model_jobs_total{task="summaries", outcome="done"}', values: 0+1x400 400x500 }
    alert_rule_test:
      - { eval_time: 7h, alertname: CodeatlasModelJobsStuck }
      - eval_time: 14h
        alertname: CodeatlasModelJobsStuck
        exp_alerts:
          - exp_labels: { severity: warning, task: summaries }
            exp_annotations:
              summary: Repositories wait for summaries, and no such job has succeeded for six hours.

  - name: CodeatlasScansStuck
    interval: 1m
    input_series:
      - { series: 'codeatlas_sentinel_backlog{task="sentinel"}', values: 2x140 }
      - { series: 'codeatlas_sentinel_scans_total{task="sentinel", outcome="done"}', values: 0+1x60 60x80 }
    alert_rule_test:
      - { eval_time: 90m, alertname: CodeatlasScansStuck }
      - eval_time: 130m
        alertname: CodeatlasScansStuck
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Repositories wait for Sentinel, and no scan has succeeded for half an hour.
