import { confirm } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { button, callout, row } from "../lib/parts.js";
import { difference } from "./difference.js";

const PREFIX = "unsaved ";

/** What was typed and not saved. It lasts as long as the tab, so that a look at another page, or a sign-in, loses nothing. */
export function unsaved(name) {
  const key = PREFIX + name;
  return {
    read: () => JSON.parse(sessionStorage.getItem(key)),
    /** Null for none. */
    write: (work) => (work ? sessionStorage.setItem(key, JSON.stringify(work)) : sessionStorage.removeItem(key)),
  };
}

/** Says that the editor has other text than is saved, and offers to show and to discard that. */
export function unsavedBanner(text, { saved, current, discard }) {
  const ask = () =>
    confirm({
      title: "Discard these changes?",
      content: difference(saved(), current(), "The changes"),
      verb: "Discard",
      danger: true,
      action: discard,
    });
  const element = callout("busy", row(h("p", {}, text), button("See or discard them", ask, "small")));
  element.id = "unsaved";
  return element;
}

/** Puts another text in an editor, after asking if that would lose what was typed. */
export function replacing(typed, put) {
  if (!typed) return put();
  return confirm({
    title: "Replace the text in the editor?",
    content: h("p", {}, "It has changes that are not saved."),
    verb: "Replace",
    danger: true,
    action: put,
  });
}

addEventListener("beforeunload", (event) => {
  if (Object.keys(sessionStorage).some((key) => key.startsWith(PREFIX))) event.preventDefault();
});
