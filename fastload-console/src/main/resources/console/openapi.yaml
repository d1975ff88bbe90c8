openapi: 3.1.0
info:
  title: FastLoad console
  version: "1"
  description: >-
    Everything that the console's pages do. A request with a name that is not described here is refused. Replies may
    gain fields. X-FastLoad-User, percent-encoded, names the caller in histories. A GET with Cache-Control max-age, of
    up to 9 seconds, may get the reply that another has just had.
security: [{token: []}, {}]

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "Needed if the site file has token_file. The read-only token may only GET. A team's token sees only what is the team's"}
  responses:
    Error:
      description: >-
        By kind: usage 400, data 422, not_ready 424, unavailable 503, other 500. Also 401 and 403 for access, 404 for
        what is not there, 409 for what has changed, 413 and 415 for the body
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [error, kind, code, exit_code, setting, line]
      properties:
        error: {type: string}
        kind: {enum: [other, usage, data, not_ready, unavailable]}
        code: {type: string, description: "The error code, such as table_busy. Later releases may add codes"}
        exit_code: {type: integer}
        setting: {type: string, description: "The job's setting that is at fault, or empty"}
        line: {type: integer, description: "Its line, or 0"}
    Topic:
      type: object
      required: [topic, name, env, revision, format, tables, by, at]
      properties:
        topic: {type: integer}
        name: {type: string}
        env: &env {enum: [test, prod]}
        revision: {type: integer}
        format: {type: string}
        tables: {type: array, items: {type: string}}
        by: {type: string}
        at: {type: string, format: date-time}
    Collector:
      type: object
      required: [id, env, group, http, seen, done_before, retired, up, problems, recent, quarantined_bytes]
      properties:
        id: {type: string}
        env: *env
        group: {type: string}
        http: {type: string}
        seen: {type: string, format: date-time}
        done_before: {type: string, format: date-time, description: "It adds nothing more to hours before this"}
        retired: {type: boolean}
        up: {type: boolean, description: "Whether it answers the console"}
        problems: {type: array, items: {type: string}}
        recent:
          type: object
          description: Each topic's packets of the last ten minutes, by its name
          additionalProperties: {type: object, required: [packets, rejected], properties: {packets: {type: integer}, rejected: {type: integer}}}
        quarantined_bytes: {type: integer}
    Topics:
      type: object
      required: [topics, collectors, warnings]
      properties:
        warnings: {type: array, items: {type: string}}
        topics: {type: array, items: {$ref: "#/components/schemas/Topic"}}
        collectors: {type: array, items: {$ref: "#/components/schemas/Collector"}}
    TopicDetail:
      type: object
      required: [environments]
      properties:
        environments:
          type: array
          items:
            type: object
            required: [listed, yaml, earlier]
            properties:
              listed: {$ref: "#/components/schemas/Topic"}
              yaml: {type: string}
              earlier: {type: [integer, "null"], description: "The revision that a rollback would run"}
    TopicChange:
      type: object
      required: [topic, name, env, revision, collectors, problems]
      properties:
        topic: {type: integer}
        name: {type: string}
        env: *env
        revision: {type: [integer, "null"], description: "Null if the topic is withdrawn"}
        collectors: {type: integer, description: "How many have confirmed the change"}
        problems: {type: array, items: {type: string}}
    TopicTrial:
      type: object
      required: [hex, fields, field_count, rows, row_count, dropped, problem, problem_offset, published]
      properties:
        hex: {type: string}
        fields:
          type: array
          description: The first 500. One that the packet lacks is at position -1
          items:
            type: object
            required: [field, position, length, value]
            properties: {field: {type: string}, position: {type: integer}, length: {type: integer}, value: {type: [string, "null"]}}
        rows:
          type: array
          description: The first 500, each as JSON text, so that no digit is lost
          items: {type: object, required: [table, row], properties: {table: {type: string}, row: {type: string}}}
        row_count: {type: integer}
        dropped:
          type: array
          items: {type: object, required: [table, rule, rows], properties: {table: {type: string}, rule: {type: string}, rows: {type: integer}}}
        problem: {type: [string, "null"], description: "Why the packet does not fit"}
        problem_offset: {type: integer}
        field_count: {type: integer}
        published:
          type: array
          description: What the revision that runs in each environment makes of the packet
          items: {type: object, required: [env, revision, problem], properties: {env: *env, revision: {type: integer}, problem: {type: [string, "null"]}}}
    Tapped:
      type: object
      required: [collectors, packets, problems]
      properties:
        collectors: {type: integer}
        packets: {type: array, items: {type: string}, description: "In hex"}
        problems: {type: array, items: {type: string}}
    TopicHistory:
      type: object
      required: [topic, changes]
      properties:
        topic: {type: integer}
        changes: {type: array, items: {$ref: "#/components/schemas/PastTopicChange"}}
    PastTopicChange:
      type: object
      required: [at, by, env, action, revision, yaml]
      properties:
        at: {type: string, format: date-time}
        by: {type: string}
        env: *env
        action: {enum: [publish, rollback, withdraw]}
        revision: {type: [integer, "null"], description: "The one that ran from then on"}
        yaml: {type: [string, "null"], description: "Null unless it was published then"}
    RejectedPackets:
      type: object
      required: [collectors, held, problems]
      properties:
        collectors: {type: integer}
        held: {type: array, items: {$ref: "#/components/schemas/Quarantined"}}
        problems: {type: array, items: {type: string}}
    Quarantined:
      type: object
      required: [collector, topic, packets, examples]
      properties:
        collector: {type: string}
        topic: {type: integer, description: "-1 for packets that name none"}
        packets: {type: integer}
        examples: {type: array, items: {$ref: "#/components/schemas/RejectedPacket"}, description: "The latest five"}
    RejectedPacket:
      type: object
      required: [at, reason, hex]
      properties:
        at: {type: string, format: date-time}
        reason: {type: string}
        hex: {type: string, description: "Its first 4 KiB"}
    Replayed:
      type: object
      required: [collectors, before, after, problems]
      properties:
        collectors: {type: integer}
        before: {type: integer, description: "The packets that the quarantines had"}
        after: {type: integer}
        problems: {type: array, items: {type: string}}
    Session:
      type: object
      required: [release, token, writes, hive, folders, webhooks]
      properties:
        release: {type: string}
        token: {type: boolean}
        writes: {type: boolean}
        team: {type: string, description: "The token's, or empty"}
        sites: {type: array, items: {type: string}}
        hive: {type: boolean}
        catalogs: {type: array, items: {type: string}}
        folders: {type: array, items: {type: string}}
        webhooks: {type: array, items: {type: string}}
    Run:
      type: object
      required: [id, table, job, trigger, by, state, delivered, merge, scheduled_for, data_time, started, ended, seconds, exit_code, message, rows, keys, bytes]
      properties:
        id: {type: string}
        table: {type: string}
        job: {type: [string, "null"], description: "Null for a run from the command line"}
        trigger: {enum: [command, console, schedule]}
        by: {type: string}
        state: {enum: &states [queued, running, waiting, succeeded, failed, killed, cancelled]}
        delivered: {type: boolean, description: "Whether it left its data live"}
        merge: {type: boolean}
        scheduled_for: {type: [string, "null"], format: date-time}
        data_time: {type: [string, "null"]}
        started: {type: string, format: date-time}
        ended: {type: [string, "null"], format: date-time}
        seconds: {type: [number, "null"]}
        exit_code: {type: [integer, "null"]}
        message: {type: string}
        rows: {type: integer}
        keys: {type: [integer, "null"]}
        bytes: {type: [integer, "null"]}
    RunDetail:
      type: object
      allOf: [{$ref: "#/components/schemas/Run"}]
      required: [revision, flags, host, text, stage, done, stages, notes, tracking_url, next_try, earlier, cancelled_by, version, source, accounting, diagnosis]
      properties:
        revision: {type: [integer, "null"]}
        flags: {type: array, items: {type: string}}
        host: {type: [string, "null"]}
        text: {type: string, description: "The whole message"}
        stage: {type: [string, "null"]}
        done: {type: number, description: "Of the stage, from 0 to 1"}
        stages: {type: object, additionalProperties: {type: number}, description: "Seconds by stage"}
        notes: {type: array, items: {type: string}}
        tracking_url: {type: [string, "null"]}
        next_try: {type: [string, "null"], format: date-time}
        earlier: {type: array, items: {type: string}}
        cancelled_by: {type: [string, "null"]}
        version: {type: [string, "null"]}
        source: {type: [string, "null"]}
        accounting: {oneOf: [{$ref: "#/components/schemas/Accounting"}, {type: "null"}]}
        diagnosis: {oneOf: [{$ref: "#/components/schemas/Diagnosis"}, {type: "null"}]}
    Runs:
      type: object
      required: [runs, next]
      properties:
        runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
        next: {type: [string, "null"], description: "The value of before for the next page"}
    Log:
      type: object
      required: [log]
      properties:
        log: {type: string}
    Accounting:
      type: object
      required: [rows_read, rows_rejected, duplicates, keys, deletes, rows_filtered, bad_rows, nulls]
      properties:
        rows_read: {type: integer}
        rows_rejected: {type: integer}
        duplicates: {type: integer}
        keys: {type: integer}
        deletes: {type: integer}
        rows_filtered: {type: integer}
        bad_rows: {type: array, items: {$ref: "#/components/schemas/BadRow"}}
        nulls: {type: object, additionalProperties: {type: integer}}
        members: {type: [integer, "null"], description: "The rows that were kept in lists, sets or sorted sets"}
        over_limit: {type: integer}
        indexes: {type: object, additionalProperties: {$ref: "#/components/schemas/Indexed"}}
    Indexed:
      type: object
      required: [keys, rows, rows_null]
      properties:
        keys: {type: integer}
        rows: {type: integer}
        rows_null: {type: integer, description: "Left out for a NULL in the index's key"}
    Index:
      type: object
      required: [name, prefix, unique]
      properties:
        name: {type: string}
        prefix: {type: string}
        unique: {type: boolean}
    BadRow:
      type: object
      required: [file, position, reason]
      properties:
        file: {type: string}
        position: {type: string}
        reason: {type: string}
    Diagnosis:
      type: object
      required: [cause, owner, advice, code]
      properties:
        code: {type: string, description: "The error code. A record from release 0.1 has the general one of its kind"}
        cause: {type: string}
        owner: {enum: [job, data, source, cluster]}
        advice: {type: string}
    Job:
      type: object
      required: [name, table, revision, merge, dated, hourly, paused, schedule, next_run, schedule_note]
      properties:
        name: {type: string}
        table: {type: string}
        revision: {type: integer}
        merge: {type: boolean}
        dated: {type: boolean}
        hourly: {type: boolean}
        paused: {type: boolean}
        schedule: {type: [string, "null"]}
        next_run: {type: [string, "null"], format: date-time}
        schedule_note: &schedule_note {type: [string, "null"], description: "Which days run, if cron limits both the day and the weekday"}
    Jobs:
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
    Revision:
      type: object
      required: [name, revision, table, yaml, paused, deleted, by, at, scheduled_since]
      properties:
        name: {type: string}
        revision: {type: integer}
        table: {type: string}
        yaml: {type: string}
        paused: {type: boolean}
        deleted: {type: boolean}
        by: {type: string}
        at: {type: string, format: date-time}
        scheduled_since: {type: string, format: date-time}
        team: {type: [string, "null"], description: The team whose token saved it}
    Revisions:
      type: object
      required: [revisions]
      properties:
        revisions: {type: array, items: {$ref: "#/components/schemas/Revision"}}
    Draft:
      type: object
      required: [yaml, settings, problems, next_runs, schedule_note]
      properties:
        yaml: {type: string}
        settings: {type: [object, array, string, "null"], description: "The YAML as JSON, with every value a string"}
        problems: {type: array, items: {$ref: "#/components/schemas/Problem"}}
        next_runs: {type: array, items: {$ref: "#/components/schemas/Due"}}
        schedule_note: *schedule_note
    Problem:
      type: object
      required: [error, setting, line]
      properties:
        error: {type: string}
        setting: {type: string}
        line: {type: integer}
    Misfits:
      type: object
      required: [problems]
      properties:
        problems: {type: array, items: {$ref: "#/components/schemas/Problem"}}
    Due:
      type: object
      required: [at, zone, date, hour]
      properties:
        at: {type: string, format: date-time}
        zone: {type: string}
        date: {type: [string, "null"]}
        hour: {type: [integer, "null"]}
    Columns:
      type: object
      required: [columns]
      properties:
        columns: {type: array, items: {$ref: "#/components/schemas/Column"}}
    Column:
      type: object
      required: [name, type, usable]
      properties:
        name: {type: string}
        type: {type: string}
        usable: {type: boolean}
    Preview:
      type: object
      required: [source, date, hour, rows, bad_rows, index_rows, conflicts, warnings]
      properties:
        source: {type: string}
        date: {type: [string, "null"]}
        hour: {type: [integer, "null"]}
        rows: {type: array, items: {$ref: "#/components/schemas/PreviewRow"}}
        index_rows: {type: array, items: {$ref: "#/components/schemas/PreviewRow"}}
        conflicts: {type: array, items: {type: string}, description: "What would fail the load of a collection or an index"}
        warnings: {type: array, items: {type: string}, description: "What would load, and is probably not meant"}
        bad_rows: {type: array, items: {$ref: "#/components/schemas/BadRow"}}
    PreviewRow:
      type: object
      required: [key, value]
      properties:
        key: {type: string}
        value: {type: [string, "null"], description: "Null for a delete"}
        loses: {type: boolean, description: "Whether another of these rows wins its key"}
    Databases:
      type: object
      required: [databases]
      properties:
        databases: {type: array, items: {type: string}}
    HiveTables:
      type: object
      required: [tables]
      properties:
        tables: {type: array, items: {type: string}}
    Partitions:
      type: object
      required: [partitions]
      properties:
        partitions: {type: object, additionalProperties: {type: array, items: {type: string}}, description: "The last values of each partition column"}
    Version:
      type: object
      required: [version, state, live, note, built_at, data_time, keys, bytes, source, merge, layers, expires_at]
      properties:
        version: {type: string}
        state: {type: string}
        live: {type: boolean}
        note: {type: string}
        built_at: {type: [string, "null"], format: date-time}
        data_time: {type: [string, "null"]}
        keys: {type: [integer, "null"]}
        bytes: {type: integer}
        source: {type: string}
        merge: {type: boolean}
        layers: {type: integer}
        expires_at: {type: [string, "null"], format: date-time}
    Table:
      type: object
      required: [table, health, late, live, data_age_seconds, last_run, jobs, under_way, findings, sinks]
      properties:
        table: {type: string}
        health: {enum: [unreadable, failed, late, degraded, running, waiting, held, ok, empty]}
        under_way: {oneOf: [{$ref: "#/components/schemas/Run"}, {type: "null"}]}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}, description: "The worst first"}
        late: {type: boolean}
        live: {oneOf: [{$ref: "#/components/schemas/Version"}, {type: "null"}]}
        data_age_seconds: {type: [integer, "null"]}
        last_run: {oneOf: [{$ref: "#/components/schemas/Run"}, {type: "null"}]}
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        sinks: {type: array, items: {$ref: "#/components/schemas/Sink"}}
    Sink:
      type: object
      required: [name, place, current, version, lag_seconds, problem]
      properties:
        name: {type: string}
        place: {type: string, description: "Its topic or index, or empty"}
        current: {type: boolean}
        version: {type: [string, "null"], description: "The last that it had whole, if that is known"}
        lag_seconds: {type: integer}
        problem: {type: [string, "null"], description: "Why the last try failed, while it is behind"}
    Finding:
      type: object
      required: [kind, text, readers, advice]
      properties:
        kind: {type: string, description: "failed, late, node_down, node_behind, store_down, sink_behind, expired, held or prepared. Later releases may add kinds"}
        text: {type: string}
        readers: {type: string, description: "What it means for those who read the table"}
        advice: {type: string}
    Tables:
      type: object
      required: [tables]
      properties:
        tables: {type: array, items: {$ref: "#/components/schemas/Table"}}
    TableDetail:
      type: object
      allOf: [{$ref: "#/components/schemas/Table"}]
      required: [prefix, suffix, indexes, store, previous, before_full_load, hold, versions, cautions, events]
      properties:
        prefix: {type: string}
        suffix: {type: string}
        indexes: {type: array, items: {$ref: "#/components/schemas/Index"}}
        store: {enum: [builtin, kvrocks]}
        previous: {type: [string, "null"], description: "Where a rollback leads"}
        before_full_load: {type: [string, "null"], description: "Where a full rollback leads"}
        cautions:
          type: object
          description: By version, what to know before a switch to it, and whether that must be forced
          additionalProperties: {type: object, required: [text, force], properties: {text: {type: string}, force: {type: boolean}}}
        hold: {oneOf: [{$ref: "#/components/schemas/Hold"}, {type: "null"}]}
        versions: {type: array, items: {$ref: "#/components/schemas/Version"}}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
    Hold:
      type: object
      required: [by, at, reason]
      properties:
        by: {type: string}
        at: {type: string, format: date-time}
        reason: {type: string}
    Event:
      type: object
      required: [at, by, action, version, detail, forced]
      properties:
        at: {type: string, format: date-time}
        by: {type: string}
        action: {enum: [switch, rollback, refuse, prepare, hold, release, drop, keep_out, discard, remove, retain, sinks, save_job, pause_job, resume_job, delete_job, cancel]}
        forced: {type: boolean}
        version: {type: [string, "null"]}
        detail: {type: string}
    Loads:
      type: object
      required: [column, columns, loads]
      properties:
        column: {type: [string, "null"], description: "The one whose profile each load has"}
        columns: {type: array, items: {$ref: "#/components/schemas/Profile"}, description: "Those of the latest load"}
        loads: {type: array, items: {$ref: "#/components/schemas/Load"}, description: "Oldest first"}
    Load:
      type: object
      required: [version, built_at, data_time, went_live, rows, changes, moved, profile]
      properties:
        version: {type: string}
        built_at: {type: string, format: date-time}
        data_time: {type: [string, "null"]}
        went_live: {type: boolean}
        rows: {type: integer}
        changes: {oneOf: [{$ref: "#/components/schemas/KeyChanges"}, {type: "null"}]}
        moved: {type: array, items: {enum: [added, changed, removed]}}
        profile: {oneOf: [{$ref: "#/components/schemas/Profile"}, {type: "null"}]}
    KeyChanges:
      type: object
      required: [added, changed, removed]
      properties:
        added: {type: integer}
        changed: {type: integer}
        removed: {type: integer}
    Profile:
      type: object
      required: [name, type, rows, nulls, not_finite, least, greatest, mean, distinct, moved]
      properties:
        name: {type: string}
        type: {type: string}
        rows: {type: integer}
        nulls: {type: integer}
        not_finite: {type: integer}
        least: {type: [string, "null"]}
        greatest: {type: [string, "null"]}
        mean: {type: [number, "null"]}
        distinct: {type: integer, description: "An estimate"}
        moved: {type: array, items: {enum: [nulls, least, greatest, mean, distinct]}}
    Entry:
      type: object
      required: [key, value]
      properties:
        key: {}
        value: {description: "A string, an object of a hash's fields, an array of up to 1,000 members, or {base64: ...} for bytes that are not UTF-8"}
        type: {enum: [list, set, zset], description: "Only for those"}
        members: {type: integer, description: "How many the key has in all"}
    Diff:
      type: object
      required: [table, from, to, unchanged, added, removed, changed, examples]
      properties:
        table: {type: string}
        from: {type: string}
        to: {type: string}
        unchanged: {type: integer}
        added: {type: integer}
        removed: {type: integer}
        changed: {type: integer}
        examples: {type: object, additionalProperties: {type: array, items: {$ref: "#/components/schemas/Difference"}}}
        indexes: {type: object, additionalProperties: {$ref: "#/components/schemas/IndexDiff"}}
    IndexDiff:
      type: object
      required: [added, removed, changed, examples]
      properties:
        added: {type: integer}
        removed: {type: integer}
        changed: {type: integer}
        examples: {type: object, additionalProperties: {type: array, items: {$ref: "#/components/schemas/Difference"}}}
    Difference:
      type: object
      required: [key, before, after]
      properties:
        key: {}
        before: {}
        after: {}
    Warnings:
      type: object
      required: [warnings, of_collectors]
      properties:
        of_collectors: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
    Switched:
      type: object
      required: [table, version, previous, warnings]
      properties:
        warnings: {type: array, items: {type: string}}
        table: {type: string}
        version: {type: string}
        previous: {type: [string, "null"]}
    Discarded:
      type: object
      required: [table, discarded, warnings]
      properties:
        table: {type: string}
        discarded: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
    Dropped:
      type: object
      required: [table, dropped, warnings]
      properties:
        table: {type: string}
        dropped: {type: boolean}
        warnings: {type: array, items: {type: string}}
    Held:
      type: object
      required: [table, held, prepared, warnings]
      properties:
        table: {type: string}
        held: {type: boolean}
        prepared: {type: array, items: {type: string}, description: "The versions that a switch could serve, newest first"}
        warnings: {type: array, items: {type: string}}
    Collected:
      type: object
      required: [table, versions, folders, busy, warnings]
      properties:
        table: {type: string}
        versions: {type: array, items: {type: string}}
        folders: {type: array, items: {type: string}}
        busy: {type: boolean, description: "Whether a load was running, so that unfinished versions were left"}
        warnings: {type: array, items: {type: string}}
    Verification:
      type: object
      required: [table, ok, copies]
      properties:
        table: {type: string}
        ok: {type: boolean}
        copies: {type: array, items: {$ref: "#/components/schemas/VerifiedCopy"}}
    VerifiedCopy:
      type: object
      required: [version, place, reachable, problems]
      properties:
        version: {type: string}
        place: {type: string}
        reachable: {type: boolean}
        problems: {type: array, items: {type: string}}
    Cluster:
      type: object
      required: [nodes, live, warning]
      properties:
        nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
        live: {type: object, additionalProperties: {type: string}, description: "The version that each table should have"}
        warning: {type: [string, "null"]}
    Node:
      type: object
      required: [id, address, slots, replica_of, health, problem, usage, tables, lagging]
      properties:
        id: {type: string}
        address: {type: string}
        slots: {type: string}
        replica_of: {type: [string, "null"]}
        health: {enum: [up, idle, lagging, down]}
        problem: {type: [string, "null"]}
        usage: {oneOf: [{$ref: "#/components/schemas/Usage"}, {type: "null"}]}
        tables: {type: array, items: {$ref: "#/components/schemas/Copy"}}
        lagging: {type: array, items: {type: string}}
    Usage:
      type: object
      required: [total_bytes, free_bytes, downloads]
      properties:
        total_bytes: {type: integer}
        free_bytes: {type: integer}
        downloads: {type: array, items: {$ref: "#/components/schemas/Download"}}
    Download:
      type: object
      required: [table, version, total_bytes, done_bytes]
      properties:
        table: {type: string}
        version: {type: string}
        total_bytes: {type: integer}
        done_bytes: {type: integer}
    Copy:
      type: object
      required: [table, live, whole, versions]
      properties:
        table: {type: string}
        live: {type: [string, "null"]}
        whole: {type: boolean}
        versions: {type: array, items: {type: string}}
    Report:
      type: object
      required: [from, to, total, days, tables, slowest, complete]
      properties:
        complete: {type: boolean, description: "False if it lacks older runs, which the console has yet to read"}
        from: {type: string}
        to: {type: string}
        total: {$ref: "#/components/schemas/ReportLine"}
        days: {type: array, items: {$ref: "#/components/schemas/ReportLine"}}
        tables: {type: array, items: {$ref: "#/components/schemas/ReportLine"}}
        slowest: {type: array, items: {$ref: "#/components/schemas/Run"}}
        teams: {type: array, items: {$ref: "#/components/schemas/TeamUsage"}}
    TeamUsage:
      type: object
      required: [name, tables, bytes, quota_bytes, queued, runs, failed, rows]
      properties:
        name: {type: string}
        tables: {type: integer}
        bytes: {type: integer, description: "Of the kept versions, now"}
        quota_bytes: {type: [integer, "null"]}
        queued: {type: integer}
        runs: {type: integer}
        failed: {type: integer}
        rows: {type: integer}
    Sites:
      type: object
      required: [sites, rollouts]
      properties:
        sites:
          type: array
          items:
            type: object
            required: [site, table, version, held, bad, problem]
            properties:
              site: {type: string}
              table: {type: string}
              version: {type: [string, "null"]}
              held: {type: boolean}
              bad: {type: boolean, description: "Whether home has rolled that version back"}
              problem: {type: [string, "null"], description: "Why the site cannot be reached"}
        rollouts:
          type: array
          items:
            type: object
            required: [table, version, state, message]
            properties:
              table: {type: string}
              version: {type: string}
              state: {enum: [pending, waiting, failing, stopped, overtaken, done]}
              message: {type: string}
    ReportLine:
      type: object
      required: [name, runs, succeeded, failed, success_rate, rows, bytes, slowest_seconds, slowest_run]
      properties:
        name: {type: string}
        runs: {type: integer}
        succeeded: {type: integer}
        failed: {type: integer}
        success_rate: {type: [number, "null"]}
        rows: {type: integer, description: "Of the versions that went live"}
        bytes: {type: integer, description: "Of those of them that were full loads"}
        slowest_seconds: {type: [number, "null"]}
        slowest_run: {type: [string, "null"]}

paths:
  /api/openapi.json:
    get:
      operationId: describe
      summary: This description
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/session:
    get:
      operationId: session
      summary: What the caller may do, and what the site offers to jobs
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/warnings:
    get:
      operationId: listWarnings
      summary: What is wrong with the scheduling, such as a damaged job, and with the collectors
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Warnings"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables:
    get:
      operationId: listTables
      summary: Every table, those in trouble first
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Tables"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}:
    get:
      operationId: getTable
      summary: A table's versions, and who did what
      parameters:
        - {name: table, in: path, required: true, schema: &name {type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9_-]{0,127}$"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/TableDetail"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: drop
      summary: Remove a table and all its versions
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Dropped"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/loads:
    get:
      operationId: listLoads
      summary: The profiles and changed keys of a table's past loads, and what moved
      parameters:
        - {name: table, in: path, required: true, schema: *name}
        - {name: mode, in: query, schema: {enum: [replace, merge], default: replace}}
        - {name: column, in: query, schema: {type: string, minLength: 1}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 400, default: 60}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Loads"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/sites:
    get:
      operationId: listSites
      summary: The version that each site serves, and the table's rollouts
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Sites"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/key:
    get:
      operationId: getKey
      summary: A key's value, in the live version or a named one
      parameters:
        - {name: table, in: path, required: true, schema: *name}
        - {name: key, in: query, required: true, schema: {type: string, minLength: 1}}
        - {name: version, in: query, schema: &version {type: string, pattern: "^[0-9]{8}-[0-9]{6}-[0-9a-f]{6}$"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/diff:
    get:
      operationId: diff
      summary: The keys added, removed and changed. It reads both versions whole
      parameters:
        - {name: table, in: path, required: true, schema: *name}
        - {name: from, in: query, required: true, schema: *version}
        - {name: to, in: query, required: true, schema: *version}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Diff"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/switch:
    post:
      operationId: switch
      summary: Serve a version
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [version]
              properties:
                version: *version
                force: {type: boolean, description: "Even if it has not passed its checks"}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Switched"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/rollback:
    post:
      operationId: rollback
      summary: Serve the version before the live one, if that is still the one given as from
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [from]
              properties:
                from: *version
                full: {type: boolean, description: "Go back past the live full load and all the merges on it"}
                all_sites: {type: boolean, description: "Also at each other site that serves it. The warnings say what happened there"}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Switched"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/discard:
    post:
      operationId: discard
      summary: Remove a version that is not live, or all that wait for a switch or were refused
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                version: *version
                all: {type: boolean}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Discarded"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/hold:
    post:
      operationId: hold
      summary: Keep loads from switching a table
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string, maxLength: 1000}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Held"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/release:
    post:
      operationId: release
      summary: Let loads switch a held table again
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Held"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/verify:
    post:
      operationId: verify
      summary: Check every copy of every kept version against its manifest
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Verification"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/tables/{table}/gc:
    post:
      operationId: collectGarbage
      summary: Free the repository and the nodes of old versions and aborted loads
      parameters:
        - {name: table, in: path, required: true, schema: *name}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Collected"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/runs:
    get:
      operationId: listRuns
      summary: Runs, newest first
      parameters:
        - {name: table, in: query, schema: *name}
        - {name: job, in: query, schema: *name}
        - {name: state, in: query, schema: {enum: *states}}
        - {name: before, in: query, schema: &run {type: string, pattern: "^[0-9]{8}-[0-9]{6}-[0-9a-f]{6,12}$"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Runs"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: startRun
      summary: Queue a run. With no Idempotency-Key, a like run that has yet to end stands for it
      parameters:
        - {name: Idempotency-Key, in: header, schema: &key {type: string, minLength: 1, maxLength: 200, description: "For 7 days, a request with the same key gets the same run"}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [job]
              properties:
                job: *name
                date: &date {type: [string, "null"], format: date, description: "The value of ${date}. Default: what the job's schedule would load now"}
                hour: &hour {type: [integer, "null"], minimum: 0, maximum: 23}
                to_date: {type: [string, "null"], format: date, description: "For a merge: each success queues the next day or hour, up to this one"}
                to_hour: *hour
                no_switch: {type: boolean}
                rebuild: {type: boolean}
                allow_older: {type: boolean}
                allow_rolled_back: {type: boolean}
                change_prefix: {type: boolean}
      responses:
        "202": {description: Accepted, content: {application/json: {schema: {$ref: "#/components/schemas/RunDetail"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/runs/{id}:
    get:
      operationId: getRun
      summary: A run's progress, and why it failed
      parameters:
        - {name: id, in: path, required: true, schema: *run}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RunDetail"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/runs/{id}/log:
    get:
      operationId: getLog
      summary: The last 128 KiB of a run's log
      parameters:
        - {name: id, in: path, required: true, schema: *run}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Log"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/runs/{id}/cancel:
    post:
      operationId: cancelRun
      summary: Ask a run to stop, wherever it was started
      parameters:
        - {name: id, in: path, required: true, schema: *run}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
      responses:
        "202": {description: Accepted, content: {application/json: {schema: {$ref: "#/components/schemas/RunDetail"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/runs/{id}/retry:
    post:
      operationId: retryRun
      summary: Queue a new run for the same date, with the job as it is now
      parameters:
        - {name: id, in: path, required: true, schema: *run}
        - {name: Idempotency-Key, in: header, schema: *key}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
      responses:
        "202": {description: Accepted, content: {application/json: {schema: {$ref: "#/components/schemas/RunDetail"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/jobs:
    get:
      operationId: listJobs
      summary: The jobs that the repository keeps
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Jobs"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/jobs/{name}:
    get:
      operationId: getJob
      summary: A job's latest revision
      parameters:
        - {name: name, in: path, required: true, schema: *name}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Revision"}}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: saveJob
      summary: Save a job
      parameters:
        - {name: name, in: path, required: true, schema: *name}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [yaml]
              properties:
                yaml: &yaml {type: string, maxLength: 65536}
                revision: {type: integer, minimum: 0, maximum: 999999999, description: "The one that was edited. Leave it out for a new job"}
                paused: {type: boolean}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Revision"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteJob
      summary: Delete a job, and stop its runs. Its history and its table stay
      parameters:
        - {name: name, in: path, required: true, schema: *name}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Revision"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/jobs/{name}/revisions:
    get:
      operationId: listRevisions
      summary: A job's last 100 revisions, newest first
      parameters:
        - {name: name, in: path, required: true, schema: *name}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Revisions"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/drafts:
    post:
      operationId: draft
      summary: Check a job's YAML, after any changes to it. Nothing is saved
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [yaml]
              properties:
                yaml: *yaml
                changes:
                  type: array
                  maxItems: 50
                  items:
                    type: object
                    additionalProperties: false
                    required: [path, value]
                    properties:
                      path: {type: array, minItems: 1, maxItems: 4, items: {type: string, minLength: 1}}
                      value: {description: "Null removes the setting"}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/columns:
    post:
      operationId: listColumns
      summary: The columns of a draft's source
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [yaml]
              properties:
                yaml: *yaml
                date: *date
                hour: *hour
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Columns"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/misfits:
    post:
      operationId: listMisfits
      summary: What of a draft does not fit its source's columns. A source that is away or not ready gives none
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [yaml]
              properties:
                yaml: *yaml
                date: *date
                hour: *hour
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Misfits"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/preview:
    post:
      operationId: preview
      summary: The first real keys and values of a draft
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [yaml]
              properties:
                yaml: *yaml
                date: *date
                hour: *hour
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Preview"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/hive:
    get:
      operationId: listDatabases
      summary: Hive's databases
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Databases"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/hive/{database}:
    get:
      operationId: listHiveTables
      summary: A database's tables and views
      parameters:
        - {name: database, in: path, required: true, schema: &hive {type: string, minLength: 1, maxLength: 256}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/HiveTables"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/hive/{database}/{name}:
    get:
      operationId: listPartitions
      summary: A Hive table's partitions
      parameters:
        - {name: database, in: path, required: true, schema: *hive}
        - {name: name, in: path, required: true, schema: *hive}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Partitions"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/catalogs/{catalog}:
    get:
      operationId: listCatalogDatabases
      summary: The databases of one of the site's catalogs
      parameters:
        - {name: catalog, in: path, required: true, schema: *hive}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Databases"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/catalogs/{catalog}/{database}:
    get:
      operationId: listCatalogTables
      summary: The tables of a catalog's database
      parameters:
        - {name: catalog, in: path, required: true, schema: *hive}
        - {name: database, in: path, required: true, schema: *hive}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/HiveTables"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/topics:
    get:
      operationId: listTopics
      summary: The topics in test and in prod, and the collectors
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Topics"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: publishTopic
      summary: Publish a topic file
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [yaml, env]
              properties:
                yaml: {type: string}
                env: *env
                force: {type: boolean}
                files: &files {type: object, maxProperties: 4, additionalProperties: {type: string}, description: "Files that the topic names, such as descriptors, in base64"}
                seen:
                  type: object
                  description: The revisions that the caller saw, and none for a new topic. If others run by now, the reply is 409
                  additionalProperties: false
                  properties: {topic: {type: integer}, test: {type: integer}, prod: {type: integer}}
      responses: &changed
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/TopicChange"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/topics/{topic}:
    get:
      operationId: getTopic
      summary: A topic's file in each environment, by its name or number
      parameters: &topic
        - {name: topic, in: path, required: true, schema: *name}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/TopicDetail"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/topics/{topic}/promote:
    post:
      operationId: promoteTopic
      summary: Publish in prod what runs in test. With revision, only if that is the one
      parameters: *topic
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {revision: &running {type: integer, minimum: 1, maximum: 1000000000}, force: {type: boolean}}
      responses: *changed
  /api/topics/{topic}/rollback:
    post:
      operationId: rollBackTopic
      summary: Go back to the revision before. With revision, only if that one runs
      parameters: *topic
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [env]
              properties: {env: *env, revision: *running, force: {type: boolean}}
      responses: *changed
  /api/topics/{topic}/withdraw:
    post:
      operationId: withdrawTopic
      summary: Stop a topic in one environment. With revision, only if that one runs
      parameters: *topic
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [env]
              properties:
                env: *env
                revision: *running
      responses: *changed
  /api/topics/{topic}/history:
    get:
      operationId: listTopicChanges
      summary: A topic's last 100 changes, newest first, also once it is withdrawn
      parameters: *topic
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/TopicHistory"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/topic-trials:
    post:
      operationId: tryTopic
      summary: Check a topic file, and parse a packet with it, given whole in hex or as a text body
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [yaml]
              properties: {yaml: {type: string}, hex: {type: string}, body: {type: string}, files: *files}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/TopicTrial"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/topic-taps:
    post:
      operationId: tapTopic
      summary: Wait up to five seconds for up to 20 live packets of a topic, given by its number or its file
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [env]
              properties: {yaml: {type: string}, topic: &number {type: integer, minimum: 0, maximum: 4294967295}, env: *env}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Tapped"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/rejected-packets:
    post:
      operationId: listRejectedPackets
      summary: What the collectors' quarantines have, with the latest packets and their reasons
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [env]
              properties:
                env: *env
                topic: *number
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RejectedPackets"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/replays:
    post:
      operationId: replayPackets
      summary: Have collectors parse their quarantined packets again
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [env]
              properties:
                env: *env
                topic: *number
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Replayed"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/cluster:
    get:
      operationId: getCluster
      summary: The nodes, their disks and downloads, and the versions that they serve
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Cluster"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/report:
    get:
      operationId: report
      summary: Runs, success rate, volume and slowest loads, by day and by table
      parameters:
        - {name: days, in: query, schema: &days {type: integer, minimum: 1, maximum: 366, default: 30}}
        - {name: zone, in: query, schema: &zone {type: string, default: UTC}}
        - {name: table, in: query, schema: *name}
        - {name: partial, in: query, schema: {enum: ["true", "false"], description: "Do not wait for the runs that a console which has just started has yet to read"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/report.csv:
    get:
      operationId: reportCsv
      summary: The report as CSV
      parameters:
        - {name: days, in: query, schema: *days}
        - {name: zone, in: query, schema: *zone}
        - {name: table, in: query, schema: *name}
        - {name: by, in: query, schema: {enum: [day, table], default: day}}
      responses:
        "200": {description: Done, content: {text/csv: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: metrics
      summary: Each table's last success, failures, queue and missed deadlines, for Prometheus
      responses:
        "200": {description: Done, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
