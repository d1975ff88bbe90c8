import { session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { card, grid } from "../lib/parts.js";
import { options, side, text } from "./fields.js";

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
  const cron = text(draft, ["schedule", "cron"], "Cron", {
    class: "mono",
    placeholder: "0 3 * * *",
    suggestions: ["0 3 * * *", "15 * * * *"],
    hint: "Empty to run it only by hand.",
  });
  // With no cron there is no schedule. Its other settings come back when there is one again.
  let setAside;
  cron.addEventListener("input", ({ target }) => {
    if (!target.value) {
      setAside = draft.get("schedule") ?? setAside;
      draft.set(["schedule"], null);
    } else if (setAside) {
      for (const [name, value] of Object.entries(setAside)) if (name !== "cron") draft.set(["schedule", name], value);
      setAside = null;
    }
  });
  const zone = text(draft, ["schedule", "zone"], "Time zone", {
    placeholder: "UTC",
    suggestions: ["UTC", ...Intl.supportedValuesOf("timeZone")],
  });
  return card(
    "3. Schedule",
    side(
      cron,
      zone,
      text(draft, ["schedule", "deadline"], "Deadline", { placeholder: "07:00", hint: "After it, the table is late." }),
    ),
    side(
      text(draft, ["schedule", "wait"], "Wait for the source", { placeholder: "3h" }),
      text(draft, ["schedule", "retries"], "Retries", { placeholder: "2", inputmode: "numeric" }),
      text(draft, ["schedule", "lag"], "Data is behind by", { placeholder: "1d, or 1h if hourly" }),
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
      h("small", {}, "Any other setting of a job file can be written in the YAML."),
    ),
  );
}
