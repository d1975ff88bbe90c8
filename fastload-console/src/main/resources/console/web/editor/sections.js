import { fill, h } from "../lib/dom.js";
import { button, field, row } from "../lib/parts.js";
import { options, owning, side, text } from "./fields.js";

export function indexesEditor(draft) {
  return sections(draft, ["indexes"], {
    title: "Indexes",
    label: "Name of a new index",
    hint: "Such as by_phone. Clients read its keys as table.name:key.",
    verb: "Add the index",
    needs: "Give the index a key, or remove it.",
    fields: (path, name) => [
      text(draft, [...path, "key"], `Key of ${name}`, { class: "mono" }),
      options(draft, [...path, "unique"], `A key of ${name} leads to`, [
        ["", "A set of rows"],
        ["true", "One row"],
      ]),
    ],
  });
}

export function limitsEditor(draft) {
  return sections(draft, ["checks", "columns"], {
    title: "Limits on a column's values",
    label: "Column to limit",
    hint: "A version whose values break a limit is refused.",
    verb: "Add the column",
    needs: "Give the column a limit, or remove it.",
    fields: (path, name) => [
      text(draft, [...path, "min"], `Least ${name}`),
      text(draft, [...path, "max"], `Greatest ${name}`),
      text(draft, [...path, "max_drift"], `Most drift of ${name}`, { hint: "Of its mean, such as 20%." }),
    ],
  });
}

/** Sections of the job that have names of the user's, and a way to add one. A new one is in the YAML once it has a setting. */
function sections(draft, path, { title, label, hint, verb, needs, fields }) {
  const given = draft.get(...path);
  const lines = new Map();
  const list = h("div", { class: "stack" });
  const remove = (name) => {
    draft.set([...path, name], null);
    lines.get(name).remove();
    lines.delete(name);
    newName.focus();
  };
  const show = (name) => {
    lines.set(
      name,
      h(
        "div",
        { class: "stack", "data-needs": needs },
        side(fields([...path, name], name)),
        row(button(`Remove ${name}`, () => remove(name), "small")),
      ),
    );
    list.append(lines.get(name));
  };
  const add = () => {
    const name = newName.value.trim();
    if (name && ![...lines.keys()].some((other) => other.toLowerCase() === name.toLowerCase())) show(name);
    newName.value = "";
    fill(newName.parentElement.querySelector(".problem"));
    lines.get(name)?.querySelector("input").focus();
  };
  const newName = h("input", {
    autocomplete: "off",
    spellcheck: "false",
    "data-unadded": `Press ${verb}, or clear this.`,
    onkeydown: (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      add();
    },
  });
  for (const name of given?.constructor === Object ? Object.keys(given) : []) show(name);
  return h(
    "details",
    { open: lines.size > 0 },
    h("summary", {}, title),
    h(
      "div",
      { class: "stack" },
      list,
      owning([path.join(".")], field(label, newName, hint)),
      row(button(verb, add, "small")),
    ),
  );
}
