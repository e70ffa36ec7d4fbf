# promtool test rules tests/monitoring/alerts.yaml
#
# In each case the instances that are not listed as alerting are near misses. There is a sample every minute.
rule_files: [../../deploy/monitoring/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a server that is down, in a job of any name; but no blip, other program or match that has ended
    interval: 1m
    input_series:
      - {series: 'up{job="pods", instance="bad"}', values: 1x4 0x20}
      - {series: 'npcd_build_info{job="pods", instance="bad", version="1"}', values: 1x4 stale}
      - {series: 'up{job="npcd", instance="never-up"}', values: 0x25}
      - {series: 'up{job="npcd", instance="blip"}', values: 1x8 0 0 1x14}
      - {series: 'up{job="pods", instance="database"}', values: 0x25}
      - {series: 'up{job="npcd", instance="match"}', values: 1x4 0 stale}
    alert_rule_test:
      - alertname: NpcdDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: pods, instance: bad}
            exp_annotations: {summary: "bad does not answer."}
          - exp_labels: {severity: critical, job: npcd, instance: never-up}
            exp_annotations: {summary: "never-up does not answer."}
      - alertname: NpcdDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: pods, instance: bad}
            exp_annotations: {summary: "bad does not answer."}
          - exp_labels: {severity: critical, job: npcd, instance: never-up}
            exp_annotations: {summary: "never-up does not answer."}

  - name: three restarts; but not an upgrade, or another program
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="npcd", instance="bad"}', values: 1x3 200x3 400x3 700x9}
      - {series: 'npcd_build_info{job="npcd", instance="bad", version="1"}', values: 1x20}
      - {series: 'process_start_time_seconds{job="npcd", instance="upgraded"}', values: 1x9 600x10}
      - {series: 'npcd_build_info{job="npcd", instance="upgraded", version="1"}', values: 1x9 stale}
      - {series: 'npcd_build_info{job="npcd", instance="upgraded", version="2"}', values: _x10 1x10}
      - {series: 'process_start_time_seconds{job="npcd", instance="database"}', values: 0+60x20}
    alert_rule_test:
      - alertname: NpcdRestarting
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: npcd, instance: bad}
            exp_annotations: {summary: "bad has restarted 3 times in half an hour."}

  - name: a long load; but not a short one, or a warm match
    interval: 1m
    input_series:
      - {series: 'npcd_stage{job="npcd", instance="bad", stage="loading"}', values: 1x20}
      - {series: 'npcd_stage{job="npcd", instance="quick", stage="loading"}', values: 0x9 1x7 0x3}
      - {series: 'npcd_stage{job="npcd", instance="warm", stage="waiting"}', values: 1x20}
    alert_rule_test:
      - alertname: NpcdSlowToLoad
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad, stage: loading}
            exp_annotations: {summary: "bad is still loading its level."}

  - name: a world that was left paused; but not a replay
    interval: 1m
    input_series:
      - {series: 'npcd_paused{job="npcd", instance="bad"}', values: 1x20}
      - {series: 'npcd_stage{job="npcd", instance="bad", stage="running"}', values: 1x20}
      - {series: 'npcd_paused{job="npcd", instance="fine"}', values: 0x20}
      - {series: 'npcd_stage{job="npcd", instance="fine", stage="running"}', values: 1x20}
      - {series: 'npcd_paused{job="npcd", instance="replay"}', values: 1x20}
    alert_rule_test:
      - {alertname: NpcdPaused, eval_time: 9m, exp_alerts: []}
      - alertname: NpcdPaused
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "The world on bad is paused."}

  - name: calls that keep failing; but not a sidecar that started late
    interval: 1m
    input_series:
      - {series: 'npcd_agones_failed_calls_total{job="npcd", instance="bad"}', values: 0+30x20}
      - {series: 'npcd_agones_failed_calls_total{job="npcd", instance="late"}', values: 0 8x20}
    alert_rule_test:
      - alertname: NpcdAgonesUnreachable
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "Calls from bad to its Agones sidecar keep failing."}

  - name: a tenth of ticks late; but not a hundredth, or one stall
    interval: 1m
    input_series:
      - {series: 'npcd_late_ticks_total{job="npcd", instance="bad"}', values: 0+180x30}
      - {series: 'npcd_tick_duration_seconds_count{job="npcd", instance="bad"}', values: 0+1800x30}
      - {series: 'npcd_late_ticks_total{job="npcd", instance="fine"}', values: 0+18x30}
      - {series: 'npcd_tick_duration_seconds_count{job="npcd", instance="fine"}', values: 0+1800x30}
      - {series: 'npcd_late_ticks_total{job="npcd", instance="stalled"}', values: 0x14 900x15}
      - {series: 'npcd_tick_duration_seconds_count{job="npcd", instance="stalled"}', values: 0+1800x30}
    alert_rule_test:
      - alertname: NpcdTicksLate
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "10% of ticks on bad are late."}

  - name: a fifth of the time lost; but not as many ticks at a high rate
    interval: 1m
    input_series:
      - {series: 'npcd_skipped_ticks_total{job="npcd", instance="bad"}', values: 0+240x20}
      - {series: 'npcd_tick_period_seconds{job="npcd", instance="bad"}', values: 0.05x20}
      - {series: 'npcd_skipped_ticks_total{job="npcd", instance="fine"}', values: 0+240x20}
      - {series: 'npcd_tick_period_seconds{job="npcd", instance="fine"}', values: 0.005x20}
    alert_rule_test:
      - alertname: NpcdFallingBehind
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: npcd, instance: bad}
            exp_annotations: {summary: "The world on bad runs 20% slower than the clock."}

  - name: a server that goes to and fro; but not a short rush
    interval: 1m
    input_series:
      - {series: 'npcd_overload_step{job="npcd", instance="bad"}', values: 2 0 2 0 2 0 2 0 2 0 2 0 2 0 2}
      - {series: 'npcd_overload_step{job="npcd", instance="rush"}', values: 0x7 4x3 0x5}
    alert_rule_test:
      - alertname: NpcdSheddingLoad
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "bad is shedding load, at up to step 2 of 4."}

  - name: long waits; but not short ones, or no searches
    interval: 1m
    input_series:
      - {series: 'npcd_path_wait_seconds_total{job="npcd", instance="bad"}', values: 0+2000x20}
      - {series: 'npcd_path_searches_total{job="npcd", instance="bad"}', values: 0+1000x20}
      - {series: 'npcd_path_wait_seconds_total{job="npcd", instance="fine"}', values: 0+100x20}
      - {series: 'npcd_path_searches_total{job="npcd", instance="fine"}', values: 0+1000x20}
      - {series: 'npcd_path_wait_seconds_total{job="npcd", instance="idle"}', values: 9x20}
      - {series: 'npcd_path_searches_total{job="npcd", instance="idle"}', values: 1x20}
    alert_rule_test:
      - alertname: NpcdPathsSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "NPCs on bad wait 2s for a path."}

  - name: a tenth stuck; but not as many in a crowd, or one of a few
    interval: 1m
    input_series:
      - {series: 'npcd_stuck_npcs{job="npcd", instance="bad"}', values: 20x20}
      - {series: 'npcd_npcs{job="npcd", instance="bad", detail="full"}', values: 50x20}
      - {series: 'npcd_npcs{job="npcd", instance="bad", detail="far"}', values: 150x20}
      - {series: 'npcd_stuck_npcs{job="npcd", instance="crowd"}', values: 20x20}
      - {series: 'npcd_npcs{job="npcd", instance="crowd", detail="far"}', values: 50000x20}
      - {series: 'npcd_stuck_npcs{job="npcd", instance="few"}', values: 1x20}
      - {series: 'npcd_npcs{job="npcd", instance="few", detail="full"}', values: 5x20}
    alert_rule_test:
      - alertname: NpcdNpcsStuck
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "10% of the NPCs on bad are stuck."}

  - name: errors of either kind that go on; but not one
    interval: 1m
    input_series:
      - {series: 'npcd_brain_errors_total{job="npcd", instance="brain"}', values: 0+1x20}
      - {series: 'npcd_script_errors_total{job="npcd", instance="brain"}', values: 0x20}
      - {series: 'npcd_brain_errors_total{job="npcd", instance="script"}', values: 0x20}
      - {series: 'npcd_script_errors_total{job="npcd", instance="script"}', values: 0+1x20}
      - {series: 'npcd_brain_errors_total{job="npcd", instance="once"}', values: 0x15 1x5}
      - {series: 'npcd_script_errors_total{job="npcd", instance="once"}', values: 0x20}
    alert_rule_test:
      - alertname: NpcdContentErrors
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: brain}
            exp_annotations: {summary: "Brains or scripts on brain keep failing."}
          - exp_labels: {severity: warning, job: npcd, instance: script}
            exp_annotations: {summary: "Brains or scripts on script keep failing."}

  - name: a refusal that nobody has mended
    interval: 1m
    input_series:
      - {series: 'npcd_last_reload_successful{job="npcd", instance="bad"}', values: 1 0x20}
      - {series: 'npcd_last_reload_successful{job="npcd", instance="mended"}', values: 1 0x5 1x15}
    alert_rule_test:
      - alertname: NpcdReloadRefused
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "bad refused its last reload, and runs the content from before."}

  - name: players turned away for room; but not for another reason
    interval: 1m
    input_series:
      - {series: 'npcd_refusals_total{job="npcd", instance="bad", reason="full"}', values: 0+1x20}
      - {series: 'npcd_refusals_total{job="npcd", instance="other", reason="too_late"}', values: 0+1x20}
    alert_rule_test:
      - alertname: NpcdFull
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad, reason: full}
            exp_annotations: {summary: "bad keeps turning players away for want of room."}

  - name: a wrong secret; but not a few old clients among many, or one at night
    interval: 1m
    input_series:
      - {series: 'npcd_refusals_total{job="npcd", instance="bad", reason="bad_token"}', values: 0+20x20}
      - {series: 'npcd_joins_total{job="npcd", instance="bad"}', values: 0+1x20}
      - {series: 'npcd_refusals_total{job="npcd", instance="busy", reason="wrong_version"}', values: 0+20x20}
      - {series: 'npcd_joins_total{job="npcd", instance="busy"}', values: 0+200x20}
      - {series: 'npcd_refusals_total{job="npcd", instance="night", reason="bad_token"}', values: 0+1x20}
      - {series: 'npcd_joins_total{job="npcd", instance="night"}', values: 0x20}
      - {series: 'npcd_refusals_total{job="npcd", instance="full", reason="full"}', values: 0+20x20}
      - {series: 'npcd_joins_total{job="npcd", instance="full"}', values: 0x20}
    alert_rule_test:
      - alertname: NpcdRefusingClients
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "bad refuses more clients for their token, key or version than it lets in."}

  - name: heavy loss for many; but not light loss, or one player's
    interval: 1m
    input_series:
      - {series: 'npcd_snapshots_lost_total{job="npcd", instance="bad"}', values: 0+2000x20}
      - {series: 'npcd_snapshots_arrived_total{job="npcd", instance="bad"}', values: 0+8000x20}
      - {series: 'npcd_players{job="npcd", instance="bad", state="connected"}', values: 50x20}
      - {series: 'npcd_snapshots_lost_total{job="npcd", instance="fine"}', values: 0+200x20}
      - {series: 'npcd_snapshots_arrived_total{job="npcd", instance="fine"}', values: 0+8000x20}
      - {series: 'npcd_players{job="npcd", instance="fine", state="connected"}', values: 50x20}
      - {series: 'npcd_snapshots_lost_total{job="npcd", instance="alone"}', values: 0+2000x20}
      - {series: 'npcd_snapshots_arrived_total{job="npcd", instance="alone"}', values: 0+8000x20}
      - {series: 'npcd_players{job="npcd", instance="alone", state="connected"}', values: 1x20}
    alert_rule_test:
      - alertname: NpcdSnapshotsLost
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "20% of snapshots from bad are lost."}

  - name: a flood; but not a trickle
    interval: 1m
    input_series:
      - {series: 'npcd_dropped_datagrams_total{job="npcd", instance="bad"}', values: 0+30000x20}
      - {series: 'npcd_dropped_datagrams_total{job="npcd", instance="fine"}', values: 0+300x20}
    alert_rule_test:
      - alertname: NpcdDroppingDatagrams
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "bad drops 500 datagrams a second."}

  - name: the first failure, for ten minutes
    interval: 1m
    input_series:
      - {series: 'npcd_checkpoints_failed_total{job="npcd", instance="bad"}', values: 0x4 1x20}
      - {series: 'npcd_checkpoints_failed_total{job="npcd", instance="fine"}', values: 0x25}
    alert_rule_test:
      - alertname: NpcdCheckpointFailed
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "bad could not write a checkpoint."}
      - {alertname: NpcdCheckpointFailed, eval_time: 20m, exp_alerts: []}

  - name: saves that stopped or never began; but not rare ones, a pause or a long load
    interval: 1m
    input_series:
      - {series: 'npcd_last_checkpoint_timestamp_seconds{job="npcd", instance="bad"}', values: 0 60 120x28}
      - {series: 'npcd_checkpoint_interval_seconds{job="npcd", instance="bad"}', values: 60x30}
      - {series: 'process_start_time_seconds{job="npcd", instance="bad"}', values: 0x30}
      - {series: 'npcd_paused{job="npcd", instance="bad"}', values: 0x30}
      - {series: 'npcd_stage{job="npcd", instance="bad", stage="running"}', values: 1x30}
      - {series: 'npcd_last_checkpoint_timestamp_seconds{job="npcd", instance="never"}', values: 0x30}
      - {series: 'npcd_checkpoint_interval_seconds{job="npcd", instance="never"}', values: 60x30}
      - {series: 'process_start_time_seconds{job="npcd", instance="never"}', values: 0x30}
      - {series: 'npcd_paused{job="npcd", instance="never"}', values: 0x30}
      - {series: 'npcd_stage{job="npcd", instance="never", stage="running"}', values: 1x30}
      - {series: 'npcd_last_checkpoint_timestamp_seconds{job="npcd", instance="fine"}', values: 0+60x30}
      - {series: 'npcd_checkpoint_interval_seconds{job="npcd", instance="fine"}', values: 60x30}
      - {series: 'process_start_time_seconds{job="npcd", instance="fine"}', values: 0x30}
      - {series: 'npcd_paused{job="npcd", instance="fine"}', values: 0x30}
      - {series: 'npcd_stage{job="npcd", instance="fine", stage="running"}', values: 1x30}
      - {series: 'npcd_last_checkpoint_timestamp_seconds{job="npcd", instance="hourly"}', values: 0x30}
      - {series: 'npcd_checkpoint_interval_seconds{job="npcd", instance="hourly"}', values: 3600x30}
      - {series: 'process_start_time_seconds{job="npcd", instance="hourly"}', values: 0x30}
      - {series: 'npcd_paused{job="npcd", instance="hourly"}', values: 0x30}
      - {series: 'npcd_stage{job="npcd", instance="hourly", stage="running"}', values: 1x30}
      - {series: 'npcd_last_checkpoint_timestamp_seconds{job="npcd", instance="paused"}', values: 0 60x29}
      - {series: 'npcd_checkpoint_interval_seconds{job="npcd", instance="paused"}', values: 60x30}
      - {series: 'process_start_time_seconds{job="npcd", instance="paused"}', values: 0x30}
      - {series: 'npcd_paused{job="npcd", instance="paused"}', values: 0 1x29}
      - {series: 'npcd_stage{job="npcd", instance="paused", stage="running"}', values: 1x30}
      - {series: 'npcd_last_checkpoint_timestamp_seconds{job="npcd", instance="loading"}', values: 0x30}
      - {series: 'npcd_checkpoint_interval_seconds{job="npcd", instance="loading"}', values: 60x30}
      - {series: 'process_start_time_seconds{job="npcd", instance="loading"}', values: 0x30}
      - {series: 'npcd_paused{job="npcd", instance="loading"}', values: 0x30}
      - {series: 'npcd_stage{job="npcd", instance="loading", stage="running"}', values: 0x17 1x12}
    alert_rule_test:
      - alertname: NpcdCheckpointOverdue
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: npcd, instance: bad}
            exp_annotations: {summary: "bad has saved nothing for 18m 0s."}
          - exp_labels: {severity: critical, job: npcd, instance: never}
            exp_annotations: {summary: "never has saved nothing for 20m 0s."}

  - name: a recording that has ended
    interval: 1m
    input_series:
      - {series: 'npcd_recording_failed{job="npcd", instance="bad"}', values: 0 1x5}
      - {series: 'npcd_recording_failed{job="npcd", instance="fine"}', values: 0x6}
    alert_rule_test:
      - alertname: NpcdRecordingFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "bad has stopped recording."}

  - name: a game that has gone; but not a link that is only for controllers
    interval: 1m
    input_series:
      - {series: 'npcd_link_peers{job="npcd", instance="bad", role="game"}', values: 1x4 0x15}
      - {series: 'npcd_link_peers{job="npcd", instance="controlled", role="game"}', values: 0x20}
      - {series: 'npcd_link_peers{job="npcd", instance="controlled", role="controller"}', values: 1x4 0x15}
    alert_rule_test:
      - {alertname: NpcdGameLinkDown, eval_time: 6m, exp_alerts: []}
      - alertname: NpcdGameLinkDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: npcd, instance: bad, role: game}
            exp_annotations: {summary: "The game's server has left the link of bad."}

  - name: half of the talks failing; but not players' limits, or a few talks
    interval: 1m
    input_series:
      - {series: 'npcd_talks_total{job="npcd", instance="bad", outcome="answered"}', values: 0+10x30}
      - {series: 'npcd_talks_total{job="npcd", instance="bad", outcome="late"}', values: 0+10x30}
      - {series: 'npcd_talks_total{job="npcd", instance="chatty", outcome="answered"}', values: 0+10x30}
      - {series: 'npcd_talks_total{job="npcd", instance="chatty", outcome="player_limit"}', values: 0+90x30}
      - {series: 'npcd_talks_total{job="npcd", instance="chatty", outcome="late"}', values: 0+1x30}
      - {series: 'npcd_talks_total{job="npcd", instance="quiet", outcome="late"}', values: 0+0.5x30}
    alert_rule_test:
      - alertname: NpcdModelFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: npcd, instance: bad}
            exp_annotations: {summary: "The model fails 50% of talks on bad."}
