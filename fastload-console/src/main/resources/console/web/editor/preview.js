import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { badge, button, callout, card, code, cut, empty, grid } from "../lib/parts.js";

const SHOWN = 3;

/** Runs a step, and once more after it if it was asked for meanwhile. So a slow source has one question at a time. */
function singly(step) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await step(() => again);
    }
    running = false;
  };
}

/** Looks at the real source whenever the draft has changed in a way that matters. Tells of its columns, of what it found wrong, and of the time that it looks at with its warnings. */
export function previewCard(draft, signal, { dataTime, onColumns, onProblem, onLook }) {
  const result = h("div", { class: "stack", id: "preview" });
  const date = h("input", { type: "date", class: "small", "aria-label": "Date to preview", onchange: () => look() });
  const hour = h("input", {
    type: "number",
    min: 0,
    max: 23,
    class: "small",
    placeholder: "hour",
    "aria-label": "Hour to preview",
    onchange: () => look(),
  });
  // The live version's source is surely there, and today's may not be yet.
  if (dataTime) {
    date.value = dataTime.slice(0, 10);
    hour.value = +dataTime.slice(11, 13);
  }
  const seen = {};
  let asked = false;
  const isNew = (what, value) => {
    const before = seen[what];
    seen[what] = JSON.stringify(value);
    return asked || before !== seen[what];
  };
  const hint = (text) => {
    seen.rules = null;
    onProblem(null);
    onLook({ warnings: [] });
    fill(result, empty(text));
  };
  const look = singly(async (stale) => {
    const { schedule, notify, checks, ...rules } = draft.settings ?? {};
    const { where, ...source } = rules.source ?? {};
    const uses = (name) => new RegExp(`\\$\\{\\s*${name}`, "i").test(JSON.stringify(rules.source));
    hour.hidden = !uses("hour");
    date.hidden = hour.hidden && !uses("date");
    const time = { date: (!date.hidden && date.value) || null, hour: !hour.hidden && date.value ? +hour.value : null };
    const body = { yaml: draft.yaml, ...time };
    onLook({ time, dated: !date.hidden });
    if (draft.trouble) return;
    if (!["hive", "query", "files", "iceberg", "delta"].some((kind) => source[kind]))
      return hint("Choose a source, and its first keys and values show here.");
    result.ariaBusy = "true";
    try {
      if (isNew("source", [source, time])) {
        fill(result, empty("Looking at the source…"));
        seen.rules = null;
        onColumns((await api("columns", { body })).columns);
      }
      const obstacle = draft.problems.find((problem) => !/^(schedule|notify)/.test(problem.setting));
      if (obstacle) hint(rules.key ? `No preview yet: ${obstacle.error}` : "Give the key to see real keys and values.");
      else if (isNew("rules", [rules, time])) {
        if (source.query && !asked) hint("Press Refresh to have Hive run the query.");
        else {
          const preview = await api("preview", { body });
          draw(result, preview, rules, onProblem);
          onLook({ warnings: preview.warnings });
        }
      }
    } catch (error) {
      Object.assign(seen, { source: null, rules: null });
      if (!stale()) {
        onProblem({
          error: error.message,
          setting: error.setting || (error.kind === "not_ready" ? "source.partition" : ""),
          line: error.line,
          fromSource: true,
          yaml: body.yaml,
        });
        fill(
          result,
          callout(
            error.kind === "not_ready" ? "warn" : "bad",
            h("p", {}, sentence(error.message)),
            error.kind === "not_ready" && !date.hidden && h("p", {}, "To preview other data, pick its date above."),
          ),
        );
      }
    }
    asked = false;
    result.ariaBusy = null;
  });
  draft.addEventListener("change", look, { signal });
  queueMicrotask(look);
  return card(
    [
      "Preview",
      date,
      hour,
      button(
        "Refresh",
        () => {
          asked = true;
          return look();
        },
        "small",
      ),
    ],
    result,
  );
}

function draw(result, preview, rules, onProblem) {
  const clash =
    !rules.duplicates?.by &&
    preview.rows.find((line) => preview.rows.some((other) => other.key === line.key && other.value !== line.value));
  onProblem(null);
  fill(
    result,
    clash &&
      callout(
        "warn",
        h(
          "p",
          {},
          "Rows with the key ",
          code(clash.key),
          " differ, which fails a load. Add a column to the key, or pick a winner under Checks.",
        ),
      ),
    preview.conflicts.length > 0 &&
      callout(
        "warn",
        h("strong", {}, "This would fail a load"),
        preview.conflicts.slice(0, SHOWN).map((conflict) => h("p", {}, conflict)),
        cut(SHOWN, preview.conflicts.length, "conflicts"),
      ),
    preview.warnings.length > 0 &&
      callout(
        "warn",
        h("strong", {}, "This would load, and may not be meant"),
        preview.warnings.map((warning) => h("p", {}, warning)),
      ),
    preview.bad_rows.length > 0 &&
      callout(
        "warn",
        h("strong", {}, "Bad rows"),
        preview.bad_rows.slice(0, SHOWN).map((bad) => h("p", {}, `${bad.file} ${bad.position}: ${bad.reason}`)),
        preview.bad_rows.length > SHOWN &&
          h("p", { class: "soft" }, `These are the first ${SHOWN}, and there are more.`),
      ),
    preview.rows.length
      ? grid(
          [...preview.rows, ...preview.index_rows],
          [
            [
              "Key",
              (line) => [code(line.key), standing(line, preview.rows)],
              preview.rows.some((line) => line.key.length > 28) && "wraps",
            ],
            ["Value", (line) => (line.value === null ? "(deleted)" : code(line.value)), "wraps"],
          ],
        )
      : empty("No rows to load."),
    h("small", {}, `The first rows of ${preview.source}`),
  );
}

/** Of the rows shown that share a key, one wins. */
function standing(line, rows) {
  if (!rows.some((other) => other.key === line.key && other.loses)) return null;
  return [" ", line.loses ? badge("", "loses") : badge("ok", "wins")];
}
