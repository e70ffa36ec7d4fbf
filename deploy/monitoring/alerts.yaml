# Alert rules for Prometheus. docs/monitoring.md says what each means and what to do, and tests/monitoring tests them.
# They need a scrape at least once a minute.
groups:
  - name: npcd-process
    rules:
      # A target is npcd's if its job says so, or if it has lately answered as npcd.
      - alert: NpcdDown
        expr: up == 0 and ignoring (version) (up{job=~".*npcd.*"} or last_over_time(npcd_build_info[6h]))
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: NpcdRestarting
        expr: changes(process_start_time_seconds[30m]) >= 3 and ignoring (version) last_over_time(npcd_build_info[30m])
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in half an hour."

      - alert: NpcdSlowToLoad
        expr: npcd_stage{stage="loading"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is still loading its level."

      - alert: NpcdPaused
        expr: npcd_paused == 1 and ignoring (stage) npcd_stage{stage="running"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The world on {{ $labels.instance }} is paused."

      - alert: NpcdAgonesUnreachable
        expr: increase(npcd_agones_failed_calls_total[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Calls from {{ $labels.instance }} to its Agones sidecar keep failing."

  - name: npcd-ticks
    rules:
      - alert: NpcdTicksLate
        expr: rate(npcd_late_ticks_total[5m]) / rate(npcd_tick_duration_seconds_count[5m]) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of ticks on {{ $labels.instance }} are late."

      - alert: NpcdFallingBehind
        expr: rate(npcd_skipped_ticks_total[2m]) * npcd_tick_period_seconds > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The world on {{ $labels.instance }} runs {{ $value | humanizePercentage }} slower than the clock."

      # A server at the edge takes a step back now and then, to see whether it can.
      - alert: NpcdSheddingLoad
        expr: max_over_time(npcd_overload_step[3m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is shedding load, at up to step {{ $value }} of 4."

  - name: npcd-world
    rules:
      - alert: NpcdPathsSlow
        expr: rate(npcd_path_wait_seconds_total[5m]) / rate(npcd_path_searches_total[5m]) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "NPCs on {{ $labels.instance }} wait {{ $value | humanizeDuration }} for a path."

      - alert: NpcdNpcsStuck
        expr: (avg_over_time(npcd_stuck_npcs[5m]) >= 3) / sum without (detail) (npcd_npcs) > 0.02
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the NPCs on {{ $labels.instance }} are stuck."

      - alert: NpcdContentErrors
        expr: increase(npcd_brain_errors_total[5m]) + increase(npcd_script_errors_total[5m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Brains or scripts on {{ $labels.instance }} keep failing."

      - alert: NpcdReloadRefused
        expr: npcd_last_reload_successful == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refused its last reload, and runs the content from before."

  - name: npcd-players
    rules:
      - alert: NpcdFull
        expr: increase(npcd_refusals_total{reason="full"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps turning players away for want of room."

      - alert: NpcdRefusingClients
        expr: >-
          sum without (reason) (
            increase(npcd_refusals_total{reason=~"bad_token|encryption|wrong_version|wrong_game_version"}[5m])
          ) > clamp_min(increase(npcd_joins_total[5m]), 10)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses more clients for their token, key or version than it lets in."

      # With only a few players it would be about their own connections.
      - alert: NpcdSnapshotsLost
        expr: >-
          rate(npcd_snapshots_lost_total[5m])
            / (rate(npcd_snapshots_lost_total[5m]) + rate(npcd_snapshots_arrived_total[5m])) > 0.1
          and ignoring (state) npcd_players{state="connected"} >= 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of snapshots from {{ $labels.instance }} are lost."

      - alert: NpcdDroppingDatagrams
        expr: rate(npcd_dropped_datagrams_total[5m]) > 100
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} drops {{ $value | humanize }} datagrams a second."

  - name: npcd-storage
    rules:
      - alert: NpcdCheckpointFailed
        expr: increase(npcd_checkpoints_failed_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not write a checkpoint."

      # Saves come by game time, so a world that has been paused is given longer.
      - alert: NpcdCheckpointOverdue
        expr: >-
          time() - (npcd_last_checkpoint_timestamp_seconds > 0 or process_start_time_seconds)
            > 3 * npcd_checkpoint_interval_seconds
          and max_over_time(npcd_paused[1h]) == 0
          and ignoring (stage) npcd_stage{stage="running"} == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has saved nothing for {{ $value | humanizeDuration }}."

      - alert: NpcdRecordingFailed
        expr: npcd_recording_failed == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has stopped recording."

  - name: npcd-outside
    rules:
      - alert: NpcdGameLinkDown
        expr: npcd_link_peers{role="game"} == 0 and max_over_time(npcd_link_peers{role="game"}[6h]) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The game's server has left the link of {{ $labels.instance }}."

      - alert: NpcdModelFailing
        expr: >-
          sum without (outcome) (
            increase(npcd_talks_total{outcome=~"throttled|unreachable|http_error|late|too_large|malformed"}[10m])
          ) / (sum without (outcome) (increase(npcd_talks_total[10m])) >= 10) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The model fails {{ $value | humanizePercentage }} of talks on {{ $labels.instance }}."
