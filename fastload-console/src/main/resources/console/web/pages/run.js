import { api, session } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { badge, button, callout, card, code, cut, facts, grid, heading, link, pre, row } from "../lib/parts.js";
import { forPages, isUnderWay, start, starter } from "../lib/runs.js";

const STAGES = {
  plan: "Plan",
  sample: "Sample",
  map: "Map",
  reduce: "Reduce",
  publish: "Check",
  ingest: "Ingest",
  switch: "Switch",
};
const OWNERS = {
  job: "The job's fault",
  data: "The data's fault",
  source: "The source's fault",
  cluster: "The cluster's fault",
};

export default async function runPage(page) {
  if (!/^\d{8}-\d{6}-[0-9a-f]{6,12}$/.test(page.name)) throw new Error(`there is no run ${page.name}`);
  const path = `runs/${page.name}`;
  const [top, progress, nodes, details] = [1, 2, 3, 4].map(() => h("div", { class: "stack" }));
  const log = pre("", "Log");
  const logCard = h(
    "details",
    { class: "card", ontoggle: () => logCard.open && drawLog() },
    h("summary", {}, "Log"),
    log,
  );
  const drawLog = async () => {
    const following = log.scrollTop + log.clientHeight >= log.scrollHeight - 8;
    fill(log, (await api(`${path}/log`)).log || "Nothing is logged yet.");
    if (following) log.scrollTop = log.scrollHeight;
  };
  let run;
  const draw = async () => {
    run = await api(path);
    fill(
      top,
      heading(
        `Run of ${run.table}`,
        badge(run.state),
        actions(run, () => run, draw),
      ),
      verdict(run),
      card(null, summary(run)),
    );
    fill(
      progress,
      run.stage &&
        card(
          "Stages",
          stages(run),
          run.notes.filter((note) => !note.startsWith("YARN job")).map((note) => h("p", { class: "soft" }, note)),
        ),
    );
    fill(
      details,
      run.accounting && accounting(run.accounting),
      run.earlier.length > 0 &&
        card(
          "Earlier tries",
          run.earlier.map((line) => h("p", {}, line)),
        ),
    );
    if (logCard.open) await drawLog();
    // The nodes may be slow to answer, and the page does not wait for them.
    if ("ingest" in run.stages) drawNodes(nodes, run);
    return isUnderWay(run);
  };
  if (await draw()) page.every(1, draw);
  return [top, progress, details, nodes, logCard];
}

function actions(run, current, redraw) {
  const cancel = (run = current()) =>
    confirm({
      title: `Cancel this run of ${run.table}?`,
      content: h(
        "p",
        {},
        ["ingest", "switch"].includes(run.stage)
          ? "Its version is built, and stays on the table's page, where you can switch to it or discard it. A switch that the run has already made stands."
          : "It stops within a few seconds, and what it has half built is thrown away. A version that it finishes before then stays on the table's page.",
      ),
      verb: "Cancel the run",
      danger: true,
      action: () =>
        api(`runs/${run.id}/cancel`, { body: {} })
          .then(redraw)
          .then(() => `The run of ${run.table} has been asked to stop.`),
    });
  return [
    run.tracking_url &&
      h("a", { class: "button", href: run.tracking_url, target: "_blank", rel: "noreferrer" }, "Open in YARN"),
    run.job && h("a", { class: "button", href: `#/jobs/${run.job}` }, session.writes ? "Edit job" : "See job"),
    session.writes && isUnderWay(run) && !run.cancelled_by && button("Cancel", cancel, "danger"),
    session.writes &&
      run.job &&
      !isUnderWay(run) &&
      button(
        run.state === "succeeded" ? "Run again" : "Retry",
        () => start(`runs/${run.id}/retry`, {}),
        run.diagnosis && "primary",
      ),
  ];
}

function verdict(run) {
  const { diagnosis } = run;
  const said = (text) => (run.job ? forPages(text) : text);
  if (run.cancelled_by && isUnderWay(run))
    return callout("warn", h("p", {}, `Stopping, as ${run.cancelled_by} asked.`));
  if (run.state === "queued")
    return callout("busy", h("p", {}, "It starts when its table is free, and the console has room for another run."));
  if (!diagnosis)
    return (
      run.text &&
      callout(
        run.delivered ? "good" : run.state === "succeeded" ? "warn" : "plain",
        h("p", {}, said(run.text).replace(/^c/, "C")),
      )
    );
  return callout(
    run.next_try ? "warn" : "bad",
    row(
      badge(run.state, OWNERS[diagnosis.owner]),
      run.exit_code != null && h("small", {}, `exit code ${run.exit_code}`),
    ),
    h("p", { class: "cause" }, said(diagnosis.cause)),
    h(
      "p",
      {},
      h("strong", {}, "What to do: "),
      run.next_try ? ["nothing yet. It will be tried again at ", format.clock(run.next_try), "."] : diagnosis.advice,
    ),
    !run.job &&
      h("p", { class: "soft" }, `It was started on ${run.host}, from a job file there. Run it again in the same way.`),
    run.text.includes("\n") &&
      h(
        "details",
        { open: !run.accounting?.bad_rows.length },
        h("summary", {}, "The whole message"),
        pre(said(run.text), "The whole message"),
      ),
  );
}

function summary(run) {
  return facts([
    ["Table", link(`#/tables/${run.table}`, run.table)],
    run.job && ["Job", `${run.job}, revision ${run.revision}`],
    run.data_time && ["Data for", format.dataTime(run.data_time)],
    [run.state === "queued" ? "Asked for" : "Started", format.clock(run.started)],
    ["By", starter(run)],
    run.seconds != null && ["Took", format.span(run.seconds)],
    run.state === "running" && [
      "Running for",
      format.span(Math.max(0, Math.round((Date.now() - Date.parse(run.started)) / 1000))),
    ],
    run.source && ["Source", run.source],
  ]);
}

function stages(run) {
  const names = Object.keys(STAGES);
  // A stage that only some runs have, such as a merge's fold, goes before the publishing.
  names.splice(
    names.indexOf("publish"),
    0,
    ...Object.keys(run.stages).filter((name) => !(name in STAGES) && name !== "wait"),
  );
  const current = run.state === "succeeded" ? names.length : Math.max(0, names.indexOf(run.stage));
  return h(
    "ol",
    { class: "stages" },
    names.map((name, i) => {
      const ran = name in run.stages;
      const here = i === current;
      const going = here && run.state === "running";
      const text = going
        ? `${run.stage === "wait" ? "waiting" : `${Math.round(run.done * 100)}%`}, ${format.span(run.stages[run.stage] ?? 0)}`
        : here
          ? run.state === "waiting"
            ? "to be tried again"
            : "stopped here"
          : ran
            ? format.span(run.stages[name])
            : i < current
              ? "not needed"
              : "–";
      return h(
        "li",
        {
          class: going ? "busy" : here ? (run.state === "waiting" ? "warn" : "bad") : "good",
          "aria-current": here && "step",
        },
        h("progress", { max: 1, value: going ? Math.max(0.04, run.done) : here || ran ? 1 : 0, "aria-label": name }),
        h("strong", {}, STAGES[name] ?? name),
        h("small", {}, text),
      );
    }),
  );
}

function accounting(rows) {
  return card(
    "Rows",
    facts(
      [
        ["Read", format.count(rows.rows_read)],
        ["Keys", format.count(rows.keys)],
        rows.members != null && ["Members", format.count(rows.members)],
        rows.over_limit > 0 && ["Over the limit", format.count(rows.over_limit)],
        rows.deletes > 0 && ["Deletes", format.count(rows.deletes)],
        ["Duplicates", format.count(rows.duplicates)],
        ["Bad rows", format.count(rows.rows_rejected), rows.rows_rejected > 0 && "bad"],
        rows.rows_filtered > 0 && ["Left out by where", format.count(rows.rows_filtered)],
      ],
      true,
    ),
    Object.keys(rows.indexes).length > 0 &&
      grid(Object.entries(rows.indexes), [
        ["Index", ([name]) => name],
        ["Keys", ([, index]) => format.count(index.keys), "number"],
        ["Rows", ([, index]) => format.count(index.rows), "number"],
        ["Left out for a NULL", ([, index]) => format.count(index.rows_null), "number"],
      ]),
    rows.bad_rows.length > 0 &&
      grid(rows.bad_rows, [
        ["File", (bad) => code(bad.file), "wraps"],
        ["Where", (bad) => bad.position],
        ["What is wrong", (bad) => bad.reason, "wraps"],
      ]),
    cut(rows.bad_rows.length, rows.rows_rejected, "bad rows"),
  );
}

let askingNodes = false;

async function drawNodes(element, run) {
  if (askingNodes && isUnderWay(run)) return;
  askingNodes = true;
  try {
    fill(
      element,
      card(
        "This version on the nodes",
        grid((await api("cluster")).nodes, [
          ["Node", (node) => node.id, "name"],
          ["Slots", (node) => node.slots],
          ["Now", (node) => standing(node, run), "wraps"],
        ]),
      ),
    );
  } catch (error) {
    fill(element, card("This version on the nodes", h("p", { class: "problem" }, error.message)));
  }
  askingNodes = false;
}

function standing(node, run) {
  const copy = node.tables.find((each) => each.table === run.table);
  const download = node.usage?.downloads.find((each) => each.table === run.table);
  if (node.health === "down") return [badge("down"), h("small", {}, node.problem)];
  if (download && isUnderWay(run)) {
    return [
      h("progress", { max: download.total_bytes, value: download.done_bytes, "aria-label": `Download of ${node.id}` }),
      h("small", {}, `${format.bytes(download.done_bytes)} of ${format.bytes(download.total_bytes)} downloaded`),
    ];
  }
  if (copy?.live === run.version) return badge("live", "serves it");
  if (copy?.versions.includes(run.version)) return badge("prepared", "has a copy");
  return run.state === "running" ? badge("running", "preparing") : badge("", "has no copy");
}
