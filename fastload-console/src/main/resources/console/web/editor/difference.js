import { h } from "../lib/dom.js";
import { button, callout, row } from "../lib/parts.js";

const CONTEXT = 2;
const linesOf = (text) => (text ? text.replace(/\n$/, "").split("\n") : []);

/** The lines that differ, with a few around them. */
export function difference(before, after, label) {
  const { hunks } = globalThis.Diff.structuredPatch("", "", `${before.trimEnd()}\n`, `${after.trimEnd()}\n`, "", "", {
    context: CONTEXT,
  });
  const line = (text) => h({ "+": "ins", "-": "del" }[text[0]] ?? "span", {}, `${text[0]} ${text.slice(1)}`);
  return hunks.length
    ? h(
        "pre",
        { class: "difference", tabindex: 0, role: "region", "aria-label": label },
        hunks.map((hunk) => [h("small", {}, `Line ${hunk.newStart}`), hunk.lines.map(line)]),
      )
    : h("p", { class: "soft" }, "The texts are the same.");
}

/** Each is some lines of the base, from start up to end, and what takes their place. */
function editsOf(base, text) {
  const edits = [];
  let at = 0;
  for (const { added, removed, value } of globalThis.Diff.diffArrays(base, linesOf(text))) {
    if ((added || removed) && edits.at(-1)?.end !== at) edits.push({ start: at, end: at, lines: [] });
    if (added) edits.at(-1).lines.push(...value);
    else at += value.length;
    if (removed) edits.at(-1).end = at;
  }
  return edits;
}

/** Both people's changes to a text, or null if they changed the same lines. */
export function combined(base, theirs, mine) {
  const lines = linesOf(base);
  const all = [...editsOf(lines, theirs), ...editsOf(lines, mine)].sort(
    (one, other) => one.start - other.start || one.end - other.end,
  );
  const edits = all.filter((edit, i) => JSON.stringify(edit) !== JSON.stringify(all[i - 1]));
  if (edits.some((edit, i) => i > 0 && edit.start < edits[i - 1].end)) return null;
  for (const { start, end, lines: added } of edits.reverse()) lines.splice(start, end - start, ...added);
  return `${lines.join("\n")}\n`;
}

/** Someone else got in first. It shows what they did, and calls choose with the text to go on from. With no base, the two have nothing in common. */
export function conflict({ news, base, theirs, mine, choose }) {
  const both = () => (base ? combined(base, theirs, mine()) : null);
  const element = callout(
    "warn",
    h("p", {}, h("strong", {}, news), " Your text is still in the editor."),
    base && [h("h3", {}, "What they changed"), difference(base, theirs, "What they changed")],
    h("h3", {}, "What your text would change in theirs"),
    difference(theirs, mine(), "What your text would change in theirs"),
    base && both() === null && h("p", {}, "You both changed the same lines, so the texts cannot be combined for you."),
    row(
      both() !== null && button("Combine both", () => choose(both() ?? mine()), "primary"),
      button("Keep mine", () => choose(mine())),
      button("Take theirs", () => choose(theirs)),
    ),
  );
  element.id = "conflict";
  element.tabIndex = -1;
  return element;
}
