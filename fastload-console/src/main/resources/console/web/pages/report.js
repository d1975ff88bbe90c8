import { api, queryOf, request } from "../lib/api.js";
import { bars } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { button, callout, card, empty, facts, grid, heading, link, select } from "../lib/parts.js";
import { runGrid } from "../lib/runs.js";

const PERIODS = ["7", "30", "90", "365"].map((days) => [days, `Last ${days} days`]);

export default async function report(page) {
  const query = { days: page.query.get("days") ?? "30", zone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  const path = `report${queryOf({ ...query, partial: "true" })}`;
  const { total, days, tables, slowest, complete, teams } = await api(path);
  if (!complete) page.every(3, async () => !(await api(path)).complete || !dispatchEvent(new Event("hashchange")));
  const lacking =
    !complete &&
    callout(
      "warn",
      h(
        "p",
        {},
        "The console has just started, and is still reading older runs. These figures lack them, and the page will show them all when it can.",
      ),
    );
  const onchange = (event) => location.assign(`#/report?days=${event.target.value}`);
  const top = heading(
    "Report",
    null,
    select(PERIODS, query.days, { "aria-label": "Period", autofocus: page.query.has("days"), onchange }),
  );
  const usage = teams.length > 0 && card("By team", teamGrid(teams));
  if (!total.runs) return [top, lacking || card(null, empty("No run has ended in this period.")), usage];
  const labels = days.map((day) => day.name.slice(5));
  const series = (title, name, tone) => [title, days.map((day) => day[name]), tone];
  const csv = (by) =>
    button("Download CSV", () => download(`report.csv${queryOf({ ...query, by })}`, `fastload-by-${by}.csv`), "small");
  return [
    top,
    lacking,
    card(
      null,
      facts(
        [
          ["Runs", format.count(total.runs)],
          ["Success rate", format.percent(total.success_rate)],
          ["Failed", format.count(total.failed), total.failed > 0 && "bad"],
          ["Rows that went live", format.count(total.rows)],
          ["Size of the full loads", format.bytes(total.bytes)],
        ],
        true,
      ),
    ),
    h(
      "div",
      { class: "columns" },
      card(
        "Runs by day",
        bars(
          "Runs by day",
          labels,
          [series("Succeeded", "succeeded", "good"), series("Failed", "failed", "bad")],
          format.count,
          page.signal,
        ),
      ),
      card("Rows by day", bars("Rows by day", labels, [series("Rows", "rows", "accent")], format.count, page.signal)),
    ),
    usage,
    slowest.length > 0 && card("Slowest loads", runGrid(slowest, true)),
    card(
      ["By day", csv("day")],
      lines(days.filter((day) => day.runs).reverse(), "Day", (line) => line.name),
    ),
    card(
      ["By table", csv("table")],
      lines(
        tables.toSorted((one, other) => other.failed - one.failed),
        "Table",
        (line) => link(`#/tables/${line.name}`, line.name),
      ),
    ),
  ];
}

function teamGrid(teams) {
  return grid(teams, [
    ["Team", (team) => team.name, "name"],
    ["Tables", (team) => format.count(team.tables), "number"],
    ["Size now", (team) => format.bytes(team.bytes), "number"],
    ["Quota", (team) => (team.quota_bytes == null ? "none" : format.bytes(team.quota_bytes)), "number"],
    ["Runs", (team) => format.count(team.runs), "number"],
    ["Failed", (team) => format.count(team.failed), "number"],
    ["Rows", (team) => format.count(team.rows), "number"],
  ]);
}

function lines(rows, title, name) {
  return grid(rows, [
    [title, name, "name"],
    ["Runs", (line) => format.count(line.runs), "number"],
    ["Failed", (line) => format.count(line.failed), "number"],
    ["Success rate", (line) => format.percent(line.success_rate), "number"],
    ["Rows", (line) => format.count(line.rows), "number"],
    ["Size", (line) => format.bytes(line.bytes), "number"],
    [
      "Slowest",
      (line) => (line.slowest_run ? link(`#/runs/${line.slowest_run}`, format.span(line.slowest_seconds)) : "–"),
      "number",
    ],
  ]);
}

/** A plain link could not carry the token. */
async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
