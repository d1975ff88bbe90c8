import { api, poll, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { badge, callout, card, code, empty, facts, finding, grid, heading, healthOf, link } from "../lib/parts.js";

const newJob = () => session.writes && h("a", { class: "button primary", href: "#/new" }, "New job");

export default async function overview(page) {
  let { tables } = await api("tables");
  const totals = h("div", {});
  const nodes = h("div", { class: "stack" });
  const list = h("div", {});
  const search = h("input", {
    type: "search",
    placeholder: "Search tables",
    "aria-label": "Search tables",
    oninput: () => draw(),
  });
  const draw = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = tables.filter((table) => words.every((word) => textOf(table).includes(word)));
    fill(nodes, nodeFindings(tables));
    fill(totals, tables.length > 0 && card(null, totalsOf(tables)));
    fill(
      list,
      card(
        null,
        found.length
          ? tableGrid(found)
          : tables.length
            ? empty("No table matches.")
            : empty(
                "No tables yet. A job turns a Hive table or files into keys that Redis clients can read.",
                newJob(),
              ),
      ),
    );
  };
  const warnings = h("div", {});
  const drawWarnings = async () => {
    const all = await poll("warnings");
    const lines = [
      ...all.warnings.map((warning) => h("p", {}, warning)),
      ...all.of_collectors.map((warning) => h("p", {}, warning, " ", link("#/topics", "See the topics"))),
    ];
    fill(warnings, lines.length > 0 && callout("warn", lines));
  };
  draw();
  drawWarnings().catch((error) => fill(warnings, callout("warn", h("p", {}, error.message))));
  page.every(15, drawWarnings);
  page.every(4, async () => {
    ({ tables } = await poll("tables"));
    draw();
  });
  return [heading("Overview", null, search, newJob()), warnings, nodes, totals, list];
}

/** What a node does to many tables is said once. */
function nodeFindings(tables) {
  const all = tables.flatMap((table) => table.findings.filter(({ kind }) => /^(node|store)_/.test(kind)));
  return [...Map.groupBy(all, (each) => each.text + each.readers).values()].map((alike) =>
    finding(alike[0], link("#/cluster", `${format.counted(alike.length, "table")} affected`)),
  );
}

function textOf(table) {
  return [table.table, table.health, table.late ? "late" : "", table.live?.source, ...table.jobs.map((job) => job.name)]
    .join(" ")
    .toLowerCase();
}

function totalsOf(tables) {
  const total = (name, test, tone) => {
    const number = tables.filter(test).length;
    return [name, number, number > 0 && tone];
  };
  return facts(
    [
      ["Tables", format.count(tables.length)],
      tables.some((table) => table.health === "unreadable") &&
        total("Unreadable", (table) => table.health === "unreadable", "bad"),
      total("Failed", (table) => table.findings.some(({ kind }) => kind === "failed"), "bad"),
      total("Late", (table) => table.late, "warn"),
      total("Running", (table) => table.under_way?.state === "running", "busy"),
      ["Keys served", format.count(tables.reduce((sum, table) => sum + (table.live?.keys ?? 0), 0))],
    ],
    true,
  );
}

function tableGrid(tables) {
  return grid(tables, [
    ["Table", (table) => link(`#/tables/${table.table}`, table.table), "name"],
    ["State", healthOf],
    [
      "Live version",
      ({ live }) =>
        live
          ? [code(live.version), h("small", {}, `${format.counted(live.keys, "key")}, ${format.bytes(live.bytes)}`)]
          : "–",
    ],
    [
      "Data age",
      ({ live, data_age_seconds: age }) => [
        age != null && age < 60 ? "new" : format.span(age),
        live?.data_time && h("small", {}, `for ${format.dataTime(live.data_time)}`),
      ],
    ],
    [
      "Last run",
      ({ last_run: run, under_way: next }) =>
        run
          ? [
              link(`#/runs/${run.id}`, run.state, " ", format.when(run.started)),
              run.state !== "succeeded" &&
                h("small", {}, run.message.length > 140 ? `${run.message.slice(0, 140)}…` : run.message),
              next && next.id !== run.id && h("small", {}, link(`#/runs/${next.id}`, `Another is ${next.state}`)),
            ]
          : "–",
      "wraps",
    ],
    ["Next run", nextRun],
  ]);
}

function nextRun({ jobs }) {
  const next = jobs
    .map((job) => job.next_run)
    .filter(Boolean)
    .sort()[0];
  return next
    ? format.when(next)
    : jobs.some((job) => job.paused)
      ? badge("paused")
      : h("span", { class: "soft" }, jobs.length ? "no schedule" : "no job here");
}
