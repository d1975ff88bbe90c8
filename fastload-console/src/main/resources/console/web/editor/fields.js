import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { field, select } from "../lib/parts.js";

let lists = 0;

/** A field that problems with these settings are shown beside. */
export function owning(settings, element) {
  element.dataset.settings = settings.join(" ").toLowerCase();
  return element;
}

/** A box for one setting. One that the YAML gives as a list or a section can only be changed there. */
export function text(
  draft,
  path,
  label,
  { hint, suggestions, tag = "input", set = (value) => draft.set(path, value), ...attributes } = {},
) {
  const value = draft.get(...path) ?? "";
  const simple = typeof value === "string";
  const list =
    suggestions &&
    h(
      "datalist",
      { id: `list-${++lists}` },
      suggestions.map((each) => h("option", { value: each })),
    );
  const input = h(tag, {
    name: path.join("."),
    spellcheck: "false",
    autocomplete: "off",
    list: list?.id,
    readonly: !simple,
    ...attributes,
    oninput: () => set(input.value),
  });
  input.value = simple ? value : JSON.stringify(value);
  const element = owning([path.join(".")], field(label, input, simple ? hint : "Change this in the YAML."));
  if (list) element.append(list);
  return element;
}

export function options(draft, path, label, choices, hint) {
  const value = String(draft.get(...path) ?? "");
  const known = choices.map((each) => [each].flat()[0]).find((each) => each === value.toLowerCase());
  const control = select(known === undefined ? [...choices, value] : choices, known ?? value, {
    name: path.join("."),
    onchange: () => draft.set(path, control.value),
  });
  return owning([path.join(".")], field(label, control, hint));
}

export function radios(legend, choices, chosen, onchange) {
  return h(
    "fieldset",
    {},
    h("legend", {}, legend),
    h(
      "div",
      { class: "row" },
      Object.entries(choices).map(([value, label]) =>
        h(
          "label",
          { class: "choice" },
          h("input", {
            type: "radio",
            name: legend,
            value,
            checked: value === chosen,
            onchange: () => onchange(value),
          }),
          label,
        ),
      ),
    ),
  );
}

export const side = (...fields) => h("div", { class: "fields" }, fields);

/** Puts each problem beside the field that owns its setting, or the nearest around or inside it. Returns those that have none. */
export function showProblems(form, problems) {
  const owners = [...form.querySelectorAll("[data-settings]")];
  const owns = (test) => owners.find((owner) => owner.dataset.settings.split(" ").some(test));
  const placed = problems.map((problem) => {
    const setting = problem.setting.toLowerCase();
    return [
      problem,
      setting &&
        (owns((name) => name === setting) ??
          owns((name) => setting.startsWith(`${name}.`)) ??
          owns((name) => name.startsWith(`${setting}.`))),
    ];
  });
  for (const owner of owners) {
    const message = [
      ...new Set(placed.filter(([, where]) => where === owner).map(([problem]) => sentence(problem.error))),
    ].join("\n");
    owner.querySelector(".problem").textContent = message;
    owner.querySelector("input, select, textarea")?.setAttribute("aria-invalid", Boolean(message));
    if (message) owner.closest("details")?.setAttribute("open", "");
  }
  return placed.filter(([, where]) => !where).map(([problem]) => problem);
}

/** What has been begun in the form, and so is not in the job yet. */
export function unfinished(form) {
  const problem = (element, error) => ({
    error,
    setting: element.closest("[data-settings]").dataset.settings,
    line: 0,
  });
  return [
    ...[...form.querySelectorAll("[data-needs]")]
      .filter((group) => ![...group.querySelectorAll("input")].some((input) => input.value))
      .map((group) => problem(group.querySelector("input"), group.dataset.needs)),
    ...[...form.querySelectorAll("[data-unadded]")]
      .filter((input) => input.value.trim())
      .map((input) => problem(input, input.dataset.unadded)),
  ];
}
