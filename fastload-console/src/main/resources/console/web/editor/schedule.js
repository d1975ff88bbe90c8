import { session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { card, grid } from "../lib/parts.js";
import { options, side, text } from "./fields.js";
import { limitsEditor } from "./sections.js";

export function scheduleCard(draft, signal) {
  const next = h("div", { "aria-live": "polite" });
  const draw = () =>
    fill(
      next,
      draft.scheduleNote && h("p", {}, draft.scheduleNote),
      draft.nextRuns.length > 0 &&
        grid(draft.nextRuns, [
          [
            `Next runs, in ${draft.nextRuns[0].zone}`,
            (due) =>
              format.clock(
                due.at,
                due.zone.replace(/^(UTC|GMT)(?=[+-])|^Z$/, (zone) => (zone === "Z" ? "UTC" : "")),
              ),
          ],
          draft.nextRuns[0].date && [
            "Loads the data for",
            (due) => due.date + (due.hour === null ? "" : `, hour ${due.hour}`),
          ],
        ]),
    );
  draft.addEventListener("change", draw, { signal });
  draw();
  // With no cron the job has no schedule. What the other boxes show goes into it when it has one again.
  const boxes = {};
  const typed = (name) => boxes[name].querySelector("input").value;
  const box = (name, label, attributes) => {
    const set = (value) => {
      const scheduled = draft.get("schedule", "cron") !== undefined;
      if (!typed("cron")) draft.set(["schedule"], null);
      else if (scheduled) draft.set(["schedule", name], value);
      else for (const other of Object.keys(boxes)) draft.set(["schedule", other], typed(other));
    };
    boxes[name] = text(draft, ["schedule", name], label, { ...attributes, set });
    return boxes[name];
  };
  return card(
    "3. Schedule",
    side(
      box("cron", "Cron", {
        class: "mono",
        suggestions: ["0 3 * * *", "15 * * * *"],
        hint: "Such as 0 3 * * *. While it is empty, the job has no schedule, and runs only by hand.",
      }),
      box("zone", "Time zone", { placeholder: "UTC", suggestions: ["UTC", ...Intl.supportedValuesOf("timeZone")] }),
      box("deadline", "Deadline", { placeholder: "none", hint: "Such as 07:00. After it, the table is late." }),
    ),
    side(
      box("wait", "Wait for the source", { placeholder: "no wait", hint: "Such as 3h." }),
      box("retries", "Retries", { placeholder: "2", inputmode: "numeric" }),
      box("lag", "Data is behind by", { placeholder: "1d, or 1h if hourly" }),
      options(
        draft,
        ["notify"],
        "Notify",
        [["", "Nobody"], ...session.webhooks],
        !session.webhooks.length && "The site file has no webhooks.",
      ),
    ),
    next,
  );
}

export function checksCard(draft) {
  return h(
    "details",
    { class: "card" },
    h("summary", {}, "Checks, merging and expiry"),
    h(
      "div",
      { class: "stack" },
      side(
        text(draft, ["checks", "min_rows"], "Fewest rows", { placeholder: "1" }),
        text(draft, ["checks", "max_bad_rows"], "Most bad rows", { placeholder: "0" }),
        text(draft, ["checks", "max_shrink"], "Most shrinkage", { placeholder: "50%" }),
        text(draft, ["checks", "max_changed"], "Most changed keys", { placeholder: "any" }),
      ),
      side(
        options(draft, ["mode"], "Mode", [["", "replace"], "merge"]),
        text(draft, ["delete_when"], "A merge deletes when", { class: "mono" }),
        text(draft, ["ttl"], "Keys expire after", { placeholder: "never" }),
      ),
      side(
        options(draft, ["duplicates", "keep"], "Rows with one key", [
          ["", "fail the load"],
          ["highest", "keep the highest"],
          ["lowest", "keep the lowest"],
        ]),
        text(draft, ["duplicates", "by"], "By the column", { class: "mono" }),
      ),
      h("p", { class: "caution", "aria-live": "polite" }),
      limitsEditor(draft),
      h("small", {}, "Any other setting of a job file can be written in the YAML."),
    ),
  );
}
