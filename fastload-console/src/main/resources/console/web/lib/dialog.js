import { fill, h } from "./dom.js";
import { notice, outcome } from "./outcomes.js";
import { button, failure } from "./parts.js";

/**
 * Does something once it is confirmed. The action may give its outcome as a text, or as a text and then warnings.
 * A failure stays in the dialog. If that was closed meanwhile, the outcome stays on the page.
 */
export function confirm({ title, content, verb, danger, action }) {
  const problem = h("div", {});
  const go = h("button", { type: "submit", class: danger ? "danger" : "primary" }, verb);
  const cancel = button("Close", () => dialog.close());
  const subject = title.replace(/\?$/, "");
  let working;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (go.ariaBusy) return;
    go.ariaBusy = "true";
    fill(problem);
    try {
      const [text, ...warnings] = [await action()].flat();
      if (warnings.length || !dialog.open)
        outcome(warnings.length ? "warn" : "good", text ?? `${subject}: done.`, ...warnings);
      else if (text) notice(text);
      dialog.close();
    } catch (error) {
      if (dialog.open) fill(problem, failure(error.message));
      else outcome("bad", `${subject}: that failed.`, error.message);
    }
    go.ariaBusy = null;
    working?.remove();
  };
  const onclose = () => {
    if (go.ariaBusy) working = outcome("busy", `${subject}: this goes on, and its outcome will show here.`);
    dialog.remove();
    // The button that opened it may have gone.
    if (document.activeElement === document.body) document.querySelector("main").focus({ preventScroll: true });
  };
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose },
    h(
      "form",
      { class: "stack", onsubmit },
      h("h2", {}, title),
      content,
      problem,
      h("div", { class: "row end" }, cancel, go),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  (dialog.querySelector("input:not([type=checkbox])") ?? (danger ? cancel : go)).focus();
}
