import { h } from "./dom.js";
import { count, sentence } from "./format.js";
import { outcome } from "./outcomes.js";

const TONES = {
  good: ["ok", "succeeded", "live", "up"],
  bad: ["failed", "killed", "down", "refused", "unreadable"],
  warn: ["late", "lagging", "held", "waiting", "rolled_back", "paused", "degraded", "moved"],
  busy: ["running", "queued", "prepared"],
};
let ids = 0;

export const link = (href, ...text) => h("a", { href }, text);
export const code = (text) => h("code", {}, text);
export const row = (...items) => h("div", { class: "row" }, items);
export const callout = (tone, ...content) =>
  h("div", { class: `callout stack ${tone}`, role: tone === "bad" && "alert" }, content);
export const failure = (message) => callout("bad", h("p", {}, sentence(message)));
export const empty = (text, action) => h("div", { class: "empty stack" }, h("p", {}, text), action);
export const pre = (text, label) => h("pre", { tabindex: 0, role: "region", "aria-label": label }, text);

/** Says that a list has been cut, if it has. */
export const cut = (shown, all, what) =>
  all > shown && h("p", { class: "soft" }, `These are the first ${count(shown)} of ${count(all)} ${what}.`);

/** What has happened to a table, what that means for its readers, and what to do. */
export function finding({ kind, text, readers, advice }, more) {
  return callout(
    ["failed", "expired", "store_down"].includes(kind) || /cannot be read/.test(readers)
      ? "bad"
      : kind === "prepared"
        ? "busy"
        : "warn",
    h("p", {}, h("strong", {}, text), more && [" ", more]),
    h("p", {}, readers),
    h("p", {}, h("strong", {}, "What to do: "), advice),
  );
}

export function badge(state, text = state) {
  return h(
    "span",
    { class: `badge ${Object.keys(TONES).find((tone) => TONES[tone].includes(state)) ?? "plain"}` },
    text.replace("_", " "),
  );
}

export function healthOf({ health, late }) {
  return [badge(health, health === "empty" ? "not loaded" : health), late && health !== "late" && [" ", badge("late")]];
}

export function heading(title, beside, ...actions) {
  return h("div", { class: "row spread" }, row(h("h1", {}, title), beside), row(actions));
}

export function card(title, ...content) {
  const [name, ...actions] = [title].flat();
  return h(
    "section",
    { class: "card stack" },
    name && h("div", { class: "row spread" }, h("h2", {}, name), row(actions)),
    content,
  );
}

/** Each is a name, a value and perhaps a tone. */
export function facts(list, large) {
  return h(
    "dl",
    { class: `facts ${large ? "large" : ""}` },
    list
      .filter(Boolean)
      .map(([name, value, tone]) => h("div", { class: tone || null }, h("dt", {}, name), h("dd", {}, value))),
  );
}

/** Each column is a title, what a row shows in it, and perhaps a class. */
export function grid(rows, columns) {
  const shown = columns.filter(Boolean);
  return h(
    "div",
    { class: "scroll" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          shown.map(([title, , kind]) => h("th", { scope: "col", class: kind === "number" && kind }, title)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((each) =>
          h(
            "tr",
            {},
            shown.map(([title, cell, kind]) => h("td", { class: kind, "data-label": title }, cell(each))),
          ),
        ),
      ),
    ),
  );
}

/** It ignores presses while its action runs, and says so if that fails. */
export function button(text, action, kind) {
  const onclick = async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      if (error.status !== 401) outcome("bad", `${text}: that failed.`, error.message);
    }
    element.ariaBusy = null;
  };
  const element = h("button", { type: "button", class: kind, onclick }, text);
  return element;
}

export function field(label, control, hint) {
  control.id ||= `field-${++ids}`;
  control.setAttribute("aria-describedby", `${control.id}-problem ${control.id}-hint`);
  return h(
    "div",
    { class: "field" },
    h("label", { for: control.id }, label),
    control,
    h("p", { class: "problem", id: `${control.id}-problem`, "aria-live": "polite" }),
    hint && h("small", { id: `${control.id}-hint` }, hint),
  );
}

export const choice = (control, ...label) => h("label", { class: "choice" }, control, label);

/** Each option is a value, or a value and its text. */
export function select(options, chosen, attributes = {}) {
  return h(
    "select",
    attributes,
    options.map((option) => {
      const [value, text = value] = [option].flat();
      return h("option", { value, selected: value === chosen }, text);
    }),
  );
}
