import { api } from "./api.js";
import { confirm } from "./dialog.js";
import { h } from "./dom.js";
import * as format from "./format.js";
import { badge, choice, field, grid, link } from "./parts.js";

const FLAGS = {
  no_switch: "Leave the version prepared, and do not switch",
  rebuild: "Build even if nothing has changed",
  allow_older: "Load even if the table has newer data",
  allow_rolled_back: "Load even if these rows were rolled back",
  change_prefix: "Load even if the keys get another prefix",
};

/** What a run of a job says of a command's flags, in the words of Run now. */
export const forPages = (text) =>
  text.replace(/(?:(?:pass|add|with) )?--([a-z-]+)/g, (all, flag) => {
    const label = FLAGS[flag.replaceAll("-", "_")];
    return label ? `tick “${label}” under Run now` : all;
  });

export const isUnderWay = (run) => ["queued", "running", "waiting"].includes(run.state);
export const starter = (run) =>
  run.trigger === "schedule" ? "the scheduler" : run.trigger === "command" ? `${run.by}, command line` : run.by;

export function runGrid(runs, withTable) {
  return grid(runs, [
    ["Started", (run) => link(`#/runs/${run.id}`, format.clock(run.started))],
    ["State", (run) => badge(run.state)],
    withTable && ["Table", (run) => link(`#/tables/${run.table}`, run.table), "name"],
    ["Data for", (run) => format.dataTime(run.data_time)],
    ["Took", (run) => format.span(run.seconds), "number"],
    ["Keys", (run) => format.count(run.keys), "number"],
    [
      "Started by",
      (run) => [starter(run), run.state !== "succeeded" && run.message && h("small", {}, run.message)],
      "wraps",
    ],
  ]);
}

/** Goes to the page of the run that a request starts. */
export async function start(path, body) {
  location.hash = `#/runs/${(await api(path, { body })).id}`;
}

export function askToRun(job) {
  const date = h("input", { type: "date" });
  const hour = h("input", { type: "number", min: 0, max: 23 });
  const [toDate, toHour] = [date, hour].map((input) => input.cloneNode());
  const flags = Object.entries(FLAGS).map(([name, label]) => [name, label, h("input", { type: "checkbox" })]);
  confirm({
    title: `Run ${job.name} now`,
    content: [
      job.dated &&
        h(
          "div",
          { class: "fields" },
          field("Date", date, `Empty for the last whole ${job.hourly ? "hour" : "day"}`),
          job.hourly && field("Hour", hour),
        ),
      job.dated &&
        job.merge &&
        h(
          "div",
          { class: "fields" },
          field("Through the date", toDate, `Runs each ${job.hourly ? "hour" : "day"} in turn. Empty for one run`),
          job.hourly && field("Through the hour", toHour),
        ),
      flags.map(([, label, box]) => choice(box, label)),
    ],
    verb: "Run",
    action: () =>
      start("runs", {
        job: job.name,
        date: date.value || null,
        hour: hour.value ? +hour.value : null,
        to_date: toDate.value || null,
        to_hour: toHour.value ? +toHour.value : null,
        ...Object.fromEntries(flags.map(([name, , box]) => [name, box.checked])),
      }),
  });
}
