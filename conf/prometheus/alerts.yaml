# Alert rules for Prometheus. Scrape /metrics at each node's admin address, in a job called fastload,
# and at the console, in a job called fastload-console.
# Each alert has a section in docs/operations.md.
groups:
  - name: fastload
    rules:
      - alert: FastLoadNodeDown
        expr: up{job="fastload"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Node {{ $labels.instance }} does not answer"

      - alert: FastLoadNodeLags
        expr: fastload_table_behind == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Node {{ $labels.instance }} lacks the live version of {{ $labels.table }}"

      # Yesterday's data is 48 hours old at midnight, so this gives a nightly load until 06:00.
      # Copy the rule with a table label and a lower limit for a table that loads more often.
      - alert: FastLoadDataIsOld
        expr: min by (table) (fastload_data_age_seconds) > 54 * 3600
        labels: {severity: warning}
        annotations:
          summary: "The data of {{ $labels.table }} is {{ $value | humanizeDuration }} old"

      # Six hours ahead, or when a quarter of the ttl is left if that is less.
      - alert: FastLoadTableExpires
        expr: >
          min by (table) (
            fastload_expires_in_seconds < 6 * 3600
            and fastload_expires_in_seconds
              < (time() - max without (version) (fastload_table_version)) / 3
          )
        labels: {severity: critical}
        annotations:
          summary: "The keys of {{ $labels.table }} expire in {{ $value | humanizeDuration }}"

      - alert: FastLoadRepositoryAway
        expr: fastload_repository_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Node {{ $labels.instance }} cannot read the repository, and will miss switches"

      - alert: FastLoadDiskFills
        expr: fastload_disk_free_bytes < 10e9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Node {{ $labels.instance }} has {{ $value | humanize }}B free"

      - alert: FastLoadCacheTooSmall
        expr: fastload_cache_too_small == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The cache of {{ $labels.instance }} has no room for its index and filter blocks"

      - alert: FastLoadReadsMiss
        expr: >
          sum by (table) (rate(fastload_misses_total[5m])) / sum by (table) (rate(fastload_reads_total[5m]))
          > 0.2 + sum by (table) (rate(fastload_misses_total[1h] offset 1h))
            / sum by (table) (rate(fastload_reads_total[1h] offset 1h))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Reads of {{ $labels.table }} miss far more often than an hour ago"

      - alert: FastLoadReadsAreSlow
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(fastload_read_seconds_bucket[5m]))) > 0.005
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One read in 100 on {{ $labels.instance }} takes over 5 ms"

  # Several consoles give the same values, so each rule takes one of them.
  - name: fastload-loads
    rules:
      - alert: FastLoadLoadFailed
        expr: max by (table) (fastload_load_failures) > 0
        labels: {severity: warning}
        annotations:
          summary: "The last load of {{ $labels.table }} failed, so clients read older data"

      - alert: FastLoadLoadIsLate
        expr: max by (table) (fastload_load_missed_deadlines) > 0
        labels: {severity: warning}
        annotations:
          summary: "The load of {{ $labels.table }} has missed its deadline"

      - alert: FastLoadKeysUnreadable
        expr: max(fastload_table_unreadable_ratio) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Up to {{ $value | humanizePercentage }} of a table's keys cannot be read"

      - alert: FastLoadNothingIsScheduled
        expr: max(up{job="fastload-console"}) == 0 or max(fastload_scheduler_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No console is scheduling loads"

      - alert: FastLoadSinkFails
        expr: max by (table, sink) (fastload_sink_failing) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The sink {{ $labels.sink }} of {{ $labels.table }} is behind, and its readers get older data"
