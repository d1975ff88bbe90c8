# Run with: promtool test rules conf/prometheus/alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a failed load fires once for two consoles, until it is mended
    interval: 1m
    input_series:
      - {series: 'fastload_load_failures{table="rides", instance="a"}', values: 0 0 1 2 0}
      - {series: 'fastload_load_failures{table="rides", instance="b"}', values: 0 0 1 2 0}
      - {series: 'fastload_load_failures{table="drivers", instance="a"}', values: 0+0x4}
    alert_rule_test:
      - {eval_time: 1m, alertname: FastLoadLoadFailed, exp_alerts: []}
      - eval_time: 2m
        alertname: FastLoadLoadFailed
        exp_alerts:
          - exp_labels: {severity: warning, table: rides}
            exp_annotations: {summary: "The last load of rides failed, so clients read older data"}
      - {eval_time: 4m, alertname: FastLoadLoadFailed, exp_alerts: []}

  - name: a late load fires until its data is live
    interval: 1m
    input_series:
      - {series: 'fastload_load_missed_deadlines{table="rides"}', values: 0 1 1 0}
    alert_rule_test:
      - {eval_time: 0m, alertname: FastLoadLoadIsLate, exp_alerts: []}
      - eval_time: 1m
        alertname: FastLoadLoadIsLate
        exp_alerts:
          - exp_labels: {severity: warning, table: rides}
            exp_annotations: {summary: "The load of rides has missed its deadline"}
      - {eval_time: 3m, alertname: FastLoadLoadIsLate, exp_alerts: []}

  - name: a dead primary fires once for all tables, and a blink does not
    interval: 1m
    input_series:
      - {series: 'fastload_table_unreadable_ratio{table="rides"}', values: 0.25 0 0.25 0.25}
      - {series: 'fastload_table_unreadable_ratio{table="drivers"}', values: 0.25 0 0.25 0.25}
      - {series: 'up{job="fastload", instance="b:7380"}', values: 0 1 0 0}
    alert_rule_test:
      - {eval_time: 2m, alertname: FastLoadKeysUnreadable, exp_alerts: []}
      - eval_time: 3m
        alertname: FastLoadKeysUnreadable
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Up to 25% of a table's keys cannot be read"}
      - eval_time: 3m
        alertname: FastLoadNodeDown
        exp_alerts:
          - exp_labels: {severity: critical, job: fastload, instance: "b:7380"}
            exp_annotations: {summary: "Node b:7380 does not answer"}

  - name: one console of two is enough
    interval: 1m
    input_series:
      - {series: 'up{job="fastload-console", instance="a"}', values: 0+0x20}
      - {series: 'up{job="fastload-console", instance="b"}', values: 1+0x9 0+0x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: FastLoadNothingIsScheduled, exp_alerts: []}
      - eval_time: 16m
        alertname: FastLoadNothingIsScheduled
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No console is scheduling loads"}

  - name: a sink that keeps failing fires, and one that recovers does not
    interval: 1m
    input_series:
      - {series: 'fastload_sink_failing{table="rides", sink="search"}', values: 1+0x12}
      - {series: 'fastload_sink_failing{table="rides", sink="cache"}', values: 1 1 0+0x10}
    alert_rule_test:
      - eval_time: 11m
        alertname: FastLoadSinkFails
        exp_alerts:
          - exp_labels: {severity: warning, table: rides, sink: search}
            exp_annotations: {summary: "The sink search of rides is behind, and its readers get older data"}
