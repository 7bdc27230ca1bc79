# To watch several pipelines with one Prometheus, give each one's targets a `pipeline` label.
groups:
  - name: l2ga
    rules:
      - record: source:l2ga_pairs:increase15m
        expr: sum by (pipeline, source, noisy) (increase(l2ga_pairs_total[15m]))
      # What is usual: six hours, up to half an hour ago.
      - record: source:l2ga_pairs:increase6h_earlier
        expr: sum by (pipeline, source, noisy) (increase(l2ga_pairs_total[6h] offset 30m))
      # Half as much again as is usual, and a little more, since a rate near zero can double by chance.
      - record: pipeline:l2ga_noise:ceiling
        expr: |
          0.02 + 1.5 * sum by (pipeline) (
            source:l2ga_pairs:increase6h_earlier{noisy="true"} or 0 * source:l2ga_pairs:increase6h_earlier
          ) / (sum by (pipeline) (source:l2ga_pairs:increase6h_earlier) >= 500)
      # A source with too little history is held to the whole pipeline's ceiling.
      - record: source:l2ga_noise:ceiling
        expr: |
          0.05 + 1.5 * sum by (pipeline, source) (
            source:l2ga_pairs:increase6h_earlier{noisy="true"} or 0 * source:l2ga_pairs:increase6h_earlier
          ) / (sum by (pipeline, source) (source:l2ga_pairs:increase6h_earlier) >= 200)
          or
          0 * sum by (pipeline, source) (source:l2ga_pairs:increase15m)
            + on (pipeline) group_left pipeline:l2ga_noise:ceiling + 0.03
      # Every worker reports every partition.
      - record: pipeline:l2ga_consumer_lag:sum
        expr: sum by (pipeline) (max by (pipeline, partition) (l2ga_consumer_lag))

      - alert: L2gaNoiseSpike
        expr: |
          sum by (pipeline) (source:l2ga_pairs:increase15m{noisy="true"})
            / (sum by (pipeline) (source:l2ga_pairs:increase15m) >= 500)
            > pipeline:l2ga_noise:ceiling
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of pairs are noisy, far more than usual.'
          action: Open the l2ga dashboard, which names the source and slot. If the model changed then, run `l2ga models rollback`.

      - alert: L2gaSourceNoiseSpike
        expr: |
          sum by (pipeline, source) (source:l2ga_pairs:increase15m{noisy="true"})
            / (sum by (pipeline, source) (source:l2ga_pairs:increase15m) >= 200)
            > source:l2ga_noise:ceiling
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of pairs from {{ $labels.source }} are noisy, far more than usual.'
          action: Read its pairs on the l2ga dashboard. If its scraper broke, run `l2ga retrain exclude SOURCE`.

      # Every dashboard reports all of them.
      - alert: L2gaIncidentOpen
        expr: max by (pipeline) (l2ga_dashboard_open_incidents) > 0
        labels: { severity: warning }
        annotations:
          summary: 'Open incidents, in which a verdict has become far more common in one source: {{ $value }}.'
          action: Read them on the l2ga dashboard. If a scraper broke, run `l2ga retrain exclude SOURCE`.

      - alert: L2gaLagGrowing
        expr: pipeline:l2ga_consumer_lag:sum > 10000 and deriv(pipeline:l2ga_consumer_lag:sum[10m]) >= 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanize }} messages wait for the workers, who are not catching up.'
          action: Add workers, up to the number of partitions. If they are idle, run `l2ga doctor`.

      - alert: L2gaNoWorkerReady
        expr: max by (pipeline) (l2ga_worker_ready) == 0 or absent(l2ga_worker_ready)
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: No worker is cleaning.
          action: Ask a worker's /readyz for the cause. If it has no model, run `l2ga retrain status`.

      - alert: L2gaConsumerStalled
        expr: max by (pipeline, instance) (l2ga_consumer_stalled) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} has lag and makes no progress, though it has restarted its consumer.'
          action: Read its log for the partition and any cause, and run `l2ga doctor`. If its /healthz fails, restart it.

      - alert: L2gaDeadLetters
        expr: sum by (pipeline, stage) (increase(l2ga_dead_letters_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Records failed at the {{ $labels.stage }} stage in the last 15 minutes.
          action: Run `l2ga dead-letters list` for the causes, mend them, then run `l2ga dead-letters replay`.

      - alert: L2gaModelStale
        expr: |
          time() - min by (pipeline) (l2ga_model_created_timestamp_seconds) > 14 * 86400
            and sum by (pipeline) (increase(l2ga_pairs_total[1d])) > 0
        for: 1h
        labels: { severity: info }
        annotations:
          summary: New pairs are being cleaned by a model that is {{ $value | humanizeDuration }} old.
          action: Run `l2ga retrain status` to see if retraining is paused, pinned or refused, then `l2ga retrain`.

      - alert: L2gaRetrainingFailed
        expr: sum by (pipeline) (increase(l2ga_retrain_runs_total{outcome="failed"}[6h])) > 0
        labels: { severity: warning }
        annotations:
          summary: A retraining job failed on every attempt. The current model still serves.
          action: Run `l2ga retrain status` for the cause, mend it, then run `l2ga retrain`.

      - alert: L2gaModelLoadFailed
        expr: sum by (pipeline) (increase(l2ga_model_load_failures_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A worker cannot load the current model.
          action: Read the worker's log. Upgrade it if the model is newer, or run `l2ga models rollback`.
