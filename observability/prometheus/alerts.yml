groups:
  - name: codeatlas
    rules:
      # A replica that has gone is no longer a target, so `up == 0` would not see it.
      - alert: CodeatlasServiceDown
        expr: >-
          absent(up{job="codeatlas", service="ingest"}) or
          absent(up{job="codeatlas", service="parser"}) or
          absent(up{job="codeatlas", service="summarizer"}) or
          absent(up{job="codeatlas", service="query"}) or
          absent(up{job="codeatlas", service="sentinel"}) or
          absent(up{job="codeatlas", service="mcp-gateway"}) or
          max by (job, service) (up{job="codeatlas"}) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.service }} answers.

      - alert: CodeatlasServiceNotReady
        expr: max by (service) (codeatlas_ready) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.service }} is ready. Its log names the server that it lacks.

      - alert: CodeatlasRequestsFailing
        expr: >-
          sum by (service) (rate(codeatlas_http_requests_total{route!="other", status=~"5.."}[5m]))
          / sum by (service) (rate(codeatlas_http_requests_total{route!="other"}[5m])) > 0.02
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 2% of the requests to {{ $labels.service }} fail.

      - alert: CodeatlasInternalErrors
        expr: sum by (operation) (increase(codeatlas_calls_total{interface="http", outcome="internal"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A call of {{ $labels.operation }} failed in an unforeseen way. The log of query has the stack.

      # An export is slow by its size.
      - alert: CodeatlasQueriesSlow
        expr: >-
          histogram_quantile(0.95, sum by (le)
          (rate(codeatlas_call_duration_bucket{interface="http", operation!="export_graph"}[5m]))) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One call in twenty takes over half a second.

      - alert: CodeatlasPushesSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(codeatlas_push_to_answer_bucket[15m]))) > 60
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: One push in twenty takes over a minute to reach answers.

      # A long queue is normal during a backfill. One that does not move is not.
      - alert: CodeatlasQueueStuck
        expr: >-
          max by (queue) (codeatlas_queue_depth) > 0
          unless sum by (queue) (increase(codeatlas_jobs_total{outcome="done"}[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The queue {{ $labels.queue }} holds jobs, and none has finished for half an hour.

      - alert: CodeatlasDeadLetters
        expr: max(codeatlas_queue_dead_letters) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Jobs have used up their attempts, and wait for an operator.

      - alert: CodeatlasRepositoriesFailing
        expr: max(codeatlas_repositories{state="failing"}) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: Indexing has failed for an hour on at least one repository.

      - alert: CodeatlasModelCallsFailing
        expr: >-
          sum(increase(codeatlas_model_calls_total{outcome!="ok"}[30m]))
          / sum(increase(codeatlas_model_calls_total[30m])) > 0.5
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Over half of the calls to the model fail.

      # A cap stops jobs before they call, so the alert above would not see it.
      - alert: CodeatlasModelJobsStuck
        expr: >-
          max by (task) (codeatlas_model_backlog) > 0
          unless sum by (task) (increase(codeatlas_model_jobs_total{outcome="done"}[1h])) > 0
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: Repositories wait for {{ $labels.task }}, and no such job has succeeded for six hours.

      - alert: CodeatlasScansStuck
        expr: >-
          max(codeatlas_sentinel_backlog) > 0
          unless sum(increase(codeatlas_sentinel_scans_total{outcome="done"}[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Repositories wait for Sentinel, and no scan has succeeded for half an hour.
