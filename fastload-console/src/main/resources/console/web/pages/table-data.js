import { api, queryOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { card, code, facts, failure, field, grid, pre, select } from "../lib/parts.js";

const LONGEST_VALUE = 20000;
const LONGEST_EXAMPLE = 300;
const optionsOf = (table) => table.versions.map((each) => [each.version, each.version + (each.live ? " (live)" : "")]);

/** A form whose answer comes below it. */
function question(title, fields, verb, answer) {
  const result = h("div", { class: "stack", "aria-live": "polite" });
  let asked = 0;
  const onsubmit = async (event) => {
    event.preventDefault();
    const turn = ++asked;
    fill(result, h("p", { class: "soft" }, "Reading…"));
    const content = await answer().catch((error) =>
      error.status === 404 ? h("p", {}, format.sentence(error.message), ".") : failure(error.message),
    );
    if (turn === asked) fill(result, content);
  };
  return card(
    title,
    h(
      "form",
      { class: "stack", onsubmit },
      h("div", { class: "fields" }, fields),
      h("div", {}, h("button", { type: "submit" }, verb)),
    ),
    result,
  );
}

export function lookUp(table) {
  const key = h("input", { class: "mono", value: table.prefix, required: true, spellcheck: "false" });
  const version = select(optionsOf(table), table.live?.version);
  return question("Look up a key", [field("Key", key), field("Version", version)], "Look up", async () => {
    const { value, type, members } = await api(
      `tables/${table.table}/key${queryOf({ key: key.value, version: version.value !== table.live?.version && version.value })}`,
    );
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    return [
      type && h("p", {}, `A ${type} of ${format.count(members)}${members > value.length ? ". It starts with:" : ":"}`),
      pre(format.shortened(text, LONGEST_VALUE) || "(an empty string)", "Value"),
    ];
  });
}

export function compare(table) {
  if (table.versions.length < 2)
    return card("Compare versions", h("p", { class: "soft" }, "There is only one version so far."));
  const from = select(
    optionsOf(table),
    table.versions[0].live || !table.live ? table.versions[1].version : table.live.version,
  );
  const to = select(optionsOf(table), table.versions[0].version);
  const short = (json) => json != null && code(format.shortened(format.value(json), LONGEST_EXAMPLE));
  return question("Compare versions", [field("From", from), field("To", to)], "Compare", async () => {
    const diff = await api(`tables/${table.table}/diff${queryOf({ from: from.value, to: to.value })}`);
    const indexes = Object.entries(diff.indexes ?? {});
    const examples = [diff, ...indexes.map(([, index]) => index)].flatMap((part) =>
      Object.values(part.examples).flat(),
    );
    return [
      facts([
        ["Added", format.count(diff.added)],
        ["Removed", format.count(diff.removed)],
        ["Changed", format.count(diff.changed)],
        ["Unchanged", format.count(diff.unchanged)],
        ...indexes.map(([name, index]) => [
          `Index ${name}`,
          ["added", "removed", "changed"].map((kind) => `${format.count(index[kind])} ${kind}`).join(", "),
        ]),
      ]),
      examples.length > 0 &&
        grid(examples, [
          ["Key", (each) => short(each.key), "wraps"],
          ["Before", (each) => short(each.before) || "–", "wraps"],
          ["After", (each) => short(each.after) || "–", "wraps"],
        ]),
      examples.length > 0 &&
        examples.length <
          [diff, ...indexes.map(([, index]) => index)].reduce(
            (sum, part) => sum + part.added + part.removed + part.changed,
            0,
          ) &&
        h("p", { class: "soft" }, "These are a few examples of each kind."),
    ];
  });
}
