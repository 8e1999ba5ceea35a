# Example alerts for Prometheus, which is to scrape the servers as the job "inarow".
# Unless it is on the same machine, name its address in each server's --metrics-from.
groups:
  - name: inarow
    rules:
      - alert: InarowDown
        expr: up{job="inarow"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The server does not answer.

      - alert: InarowNotReady
        expr: inarow_ready == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The store takes no moves. The log has the cause.

      - alert: InarowRestarting
        expr: changes(process_start_time_seconds{job="inarow"}[15m]) > 2
        labels:
          severity: warning
        annotations:
          summary: The server keeps restarting.

      - alert: InarowRoomFault
        expr: increase(inarow_room_faults_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: A room has panicked, which is always a bug. The log has the details.

      - alert: InarowRefusing
        expr: rate(inarow_refusals_total{code=~"limit|unavailable"}[5m]) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Requests are being refused as {{ $labels.code }}.

      - alert: InarowSlowMoves
        expr: histogram_quantile(0.99, rate(inarow_move_seconds_bucket[5m])) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: One move in a hundred takes more than 250 ms.

      - alert: InarowStoreFilling
        expr: inarow_store_bytes / (inarow_store_max_bytes > 0) > 0.7
        labels:
          severity: warning
        annotations:
          summary: The store is at 70% of --max-store. New rooms stop at 80%.

      - alert: InarowSpaceLow
        expr: inarow_store_space_low == 1
        labels:
          severity: critical
        annotations:
          summary: The store has little free space, so new rooms are refused. Running games go on until it is full.

      - alert: InarowFewFilesLeft
        expr: process_open_fds{job="inarow"} / process_max_fds > 0.8
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The server is near its limit on open files.

      - alert: InarowDamage
        expr: inarow_damage_total > 0
        labels:
          severity: warning
        annotations:
          summary: A fact, a room's entry or the index was found damaged. The log names it. Check the disk.

      - alert: InarowArchiveBehind
        expr: inarow_ledger_lag_seconds > 60
        labels:
          severity: warning
        annotations:
          summary: The index is behind the ledger, so results and ratings are late.

      - alert: InarowWebhookBehind
        expr: inarow_webhook_lag_seconds > 600
        labels:
          severity: warning
        annotations:
          summary: The webhook's handler is failing or slow, so your site's results are late.

      - alert: InarowKeySetFailing
        expr: inarow_key_set_failing == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The sign-in provider's keys cannot be fetched, so a new key would not work.

      - alert: InarowCertificateExpiring
        expr: (inarow_certificate_expiry_seconds > 0) - time() < 7 * 24 * 60 * 60
        for: 1h
        labels:
          severity: critical
        annotations:
          summary: The certificate has not been renewed. The log has the cause.

  - name: inarow-cluster
    rules:
      - alert: InarowNatsUnanswered
        expr: rate(inarow_unknown_outcomes_total[1m]) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: NATS keeps leaving appends unanswered.

      - alert: InarowNatsOverloaded
        expr: inarow_appends_waiting > 0 or inarow_loads_waiting > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Moves or loads are queuing for NATS.
