import { fill, h } from "./dom.js";
import { sentence } from "./format.js";

const NOTICE_MILLIS = 6000;
let timer;

/** Good news, which goes by itself. */
export function notice(text) {
  const element = fill(document.getElementById("notice"), text);
  clearTimeout(timer);
  timer = setTimeout(() => fill(element), NOTICE_MILLIS);
}

/** What must not be missed. It stays, from page to page, until it is dismissed. */
export function outcome(tone, ...lines) {
  const element = h(
    "div",
    { class: `callout stack ${tone}` },
    lines.map((line) => h("p", {}, sentence(line))),
    tone !== "busy" &&
      h("div", {}, h("button", { type: "button", class: "small", onclick: () => element.remove() }, "Dismiss")),
  );
  document.getElementById("outcomes").append(element);
  return element;
}
