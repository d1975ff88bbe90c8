import { api, queryOf, session } from "../lib/api.js";
import { bars } from "../lib/chart.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import {
  badge,
  button,
  callout,
  card,
  code,
  empty,
  facts,
  finding,
  grid,
  heading,
  healthOf,
  link,
  row,
} from "../lib/parts.js";
import { askToRun, runGrid } from "../lib/runs.js";
import { actionsOn } from "./table-actions.js";
import { compare, lookUp } from "./table-data.js";
import { profiles } from "./table-profile.js";

const DEEDS = {
  switch: "Switched to",
  rollback: "Rolled back to",
  refuse: "A check refused",
  keep_out: "Kept out",
  prepare: "Prepared",
  hold: "Held the table",
  release: "Released the table",
  discard: "Discarded",
  remove: "Tidied away",
  retain: "Changed how many versions are kept",
  sinks: "Set the sinks",
  drop: "Dropped the table",
  copy: "Copied in",
  save_job: "Saved the job",
  pause_job: "Paused the job",
  resume_job: "Resumed the job",
  delete_job: "Deleted the job",
  cancel: "Cancelled the run",
};
const MOST_EVENTS = 100;
const CHARTED = 60;
const LISTED = 8;

export default async function tablePage(page) {
  const [top, charts, versions, tools, history, sites] = [1, 2, 3, 4, 5, 6].map(() => h("div", { class: "stack" }));
  let drawn;
  let drawing = new AbortController();
  page.signal.addEventListener("abort", () => drawing.abort());
  const [profile, drawProfile] = profiles(page);
  let current;
  const actions = session.writes
    ? actionsOn(
        () => current,
        () => draw(),
      )
    : null;
  const draw = async () => {
    const [table, { runs }] = await Promise.all([
      api(`tables/${page.name}`),
      api(`runs${queryOf({ table: page.name, limit: CHARTED })}`),
    ]);
    current = table;
    fill(
      top,
      heading(table.table, healthOf(table), actions?.ofTable(table)),
      table.findings.map((each) => finding(each, runOf(each, table))),
      table.live && card(null, liveFacts(table)),
      jobs(table),
      sinks(table),
    );
    fill(
      versions,
      card(
        ["Versions", actions?.ofVersions(table)],
        table.versions.length ? versionGrid(table, actions) : empty("No version yet."),
      ),
    );
    fill(
      history,
      card(
        ["Runs", link(`#/runs?table=${table.table}`, "All runs")],
        runs.length ? runGrid(runs.slice(0, LISTED)) : empty("No runs yet."),
      ),
      table.events.length > 0 &&
        card(
          "Who did what",
          eventGrid(table.events),
          table.events.length >= MOST_EVENTS &&
            h("p", { class: "soft" }, "These are the latest changes. The log in the repository has the rest."),
        ),
    );
    // These hold what a person has typed or asked for, so they are drawn again only when the versions change.
    const loads = runs.filter((run) => run.keys != null).reverse();
    const now = [table.live?.version, loads.at(-1)?.id, ...table.versions.map((each) => each.version)].join();
    if (now === drawn) return;
    await drawProfile(table);
    drawn = now;
    drawing.abort();
    drawing = new AbortController();
    charts.replaceChildren(loads.length ? chartsOf(loads, drawing.signal) : "");
    tools.replaceChildren(
      table.versions.length
        ? h("div", { class: "columns" }, lookUp(table), table.store !== "kvrocks" && compare(table))
        : "",
    );
  };
  await draw();
  page.every(4, draw);
  if (session.sites.length) {
    // Apart from the rest, since a site that is away is slow to say so.
    const drawSites = async () => fill(sites, sitesCard(await api(`tables/${page.name}/sites`)));
    drawSites().catch(() => {});
    page.every(5, drawSites);
  }
  return [top, sites, versions, profile, charts, tools, history];
}

function sitesCard({ sites, rollouts }) {
  return card(
    "Sites",
    grid(sites, [
      ["Site", (each) => each.site, "name"],
      [
        "Serves",
        (each) =>
          each.problem ?? [
            each.version ? code(each.version) : "nothing",
            each.held && [" ", badge("held")],
            each.bad && [" ", badge("rolled_back", "rolled back at home")],
          ],
        "wraps",
      ],
    ]),
    rollouts.map(({ state, message }) =>
      ["stopped", "failing"].includes(state) ? callout("warn", h("p", {}, message)) : h("p", {}, message),
    ),
  );
}

function runOf({ kind }, table) {
  const run = kind === "failed" ? table.last_run : kind === "late" && table.under_way;
  return run && link(`#/runs/${run.id}`, "See the run");
}

function liveFacts({ live, data_age_seconds: age, prefix, suffix, indexes, store }) {
  return facts([
    ["Live version", code(live.version)],
    [store === "kvrocks" ? "Keys last loaded into Kvrocks" : "Keys", format.count(live.keys)],
    ["Size", format.bytes(live.bytes)],
    ["Data age", age < 60 ? "new" : format.span(age)],
    live.data_time && ["Data for", format.dataTime(live.data_time)],
    live.expires_at && ["Expires", format.when(live.expires_at)],
    ["Keys look like", code(`${prefix}…${suffix}`)],
    ...indexes.map((index) => [`${index.unique ? "Unique index" : "Index"} ${index.name}`, code(`${index.prefix}…`)]),
    ["Source", live.source],
  ]);
}

function scheduleOf(job) {
  return job.schedule ? [code(job.schedule), job.schedule_note && h("p", {}, job.schedule_note)] : "none";
}

function jobs(table) {
  return (
    table.jobs.length > 0 &&
    card(
      "Jobs",
      grid(table.jobs, [
        ["Job", (job) => link(`#/jobs/${job.name}`, job.name), "name"],
        ["Mode", (job) => (job.merge ? "merge" : "replace")],
        ["Schedule", scheduleOf],
        ["Next run", (job) => (job.paused ? badge("paused") : format.when(job.next_run))],
        session.writes && [
          "Actions",
          (job) =>
            row(
              button("Run now", () => askToRun(job), "small"),
              h("a", { class: "button small", href: `#/jobs/${job.name}`, "data-revision": job.revision }, "Edit"),
            ),
        ],
      ]),
    )
  );
}

function sinks(table) {
  return (
    table.sinks.length > 0 &&
    card(
      "Sinks",
      grid(table.sinks, [
        ["Sink", (sink) => sink.name, "name"],
        ["Topic or index", (sink) => sink.place && code(sink.place)],
        [
          "State",
          (sink) =>
            sink.current
              ? badge("ok", "up to date")
              : sink.problem
                ? badge("failed", "failing")
                : badge("running", "catching up"),
        ],
        ["Behind for", (sink) => (sink.current ? "" : format.span(sink.lag_seconds))],
        ["Last whole version", (sink) => sink.version && code(sink.version)],
      ]),
    )
  );
}

function chartsOf(loads, signal) {
  const labels = loads.map((run) => format.clock(run.started).slice(5));
  const chart = (title, name, show) =>
    card(title, bars(title, labels, [[title, loads.map((run) => run[name]), "accent"]], show, signal));
  return h(
    "div",
    { class: "columns" },
    chart("Keys", "keys", format.count),
    chart("Size", "bytes", format.bytes),
    chart("Duration", "seconds", format.span),
  );
}

function versionGrid(table, actions) {
  return grid(table.versions, [
    ["Version", (each) => code(each.version)],
    ["State", (each) => badge(each.state, each.state === "served" ? "earlier" : each.state)],
    ["Built", (each) => format.when(each.built_at)],
    ["Data for", (each) => format.dataTime(each.data_time)],
    ["Keys", (each) => format.count(each.keys), "number"],
    ["Size", (each) => format.bytes(each.bytes), "number"],
    [
      "Note",
      (each) =>
        [each.merge && "merge", each.note.replace("rollback --full", "a rollback of the full load")]
          .filter(Boolean)
          .join("; "),
      "wraps",
    ],
    actions && ["Actions", (each) => actions.ofVersion(table, each)],
  ]);
}

function eventGrid(events) {
  return h(
    "div",
    { class: "history" },
    grid(events, [
      ["When", (event) => format.clock(event.at)],
      ["Who", (event) => event.by, "name plain-weight"],
      [
        "What",
        (event) => [
          event.forced ? "Forced a switch to" : DEEDS[event.action],
          " ",
          event.version && code(event.version),
          event.action === "cancel"
            ? link(`#/runs/${event.detail}`, event.detail)
            : !event.forced && event.detail && h("small", {}, event.detail),
        ],
        "wraps",
      ],
    ]),
  );
}
