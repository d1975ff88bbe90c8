import { Draft } from "../editor/draft.js";
import { JobForm } from "../editor/form.js";
import { saveCard } from "../editor/save.js";
import { replacing, unsaved, unsavedBanner } from "../editor/unsaved.js";
import { yamlEditor } from "../editor/yaml.js";
import { api, session } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { notice } from "../lib/outcomes.js";
import { badge, button, card, grid, heading } from "../lib/parts.js";

const LABEL = "The job's YAML";
const NO_JOB = { revision: 0, yaml: "", paused: false };

export default async function jobPage(page) {
  const { revisions } = page.name ? await api(`jobs/${page.name}/revisions`) : {};
  const saved = !page.name
    ? NO_JOB
    : revisions[0].deleted
      ? { ...revisions[0], revision: 0 }
      : await api(`jobs/${page.name}`);
  const top = heading(
    page.name ? `Job ${saved.name}` : "New job",
    saved.deleted
      ? badge("", "deleted")
      : page.name && [h("span", { class: "soft" }, `revision ${saved.revision}`), saved.paused && badge("paused")],
    page.name && h("a", { class: "button", href: `#/tables/${saved.table}` }, "Table"),
    saved.revision > 0 && session.writes && button("Delete", () => askToDelete(saved), "danger"),
  );
  const [content, show] = await (session.writes ? edit(page, saved) : read(page, saved));
  return [top, content, revisions && history(revisions, show)];
}

async function read({ name, signal }, saved) {
  if (!name) return [h("p", {}, "Writing a job needs the token that may write.")];
  const editor = await yamlEditor({ label: LABEL, text: saved.yaml, readonly: true, signal });
  const which = h("span", { class: "soft" });
  const show = (revision) => {
    editor.text = revision.yaml;
    fill(which, `Revision ${revision.revision}`);
  };
  return [card(["YAML", which], editor.element), show];
}

async function edit(page, saved) {
  const { signal } = page;
  const memory = unsaved(`job ${page.name ?? ""}`);
  const kept = memory.read();
  const work = kept?.work ?? { name: "", paused: saved.paused, base: saved, shown: null };
  const draft = new Draft(signal);
  draft.replace(kept?.yaml ?? saved.yaml, kept?.changes);
  const [editor, table] = await Promise.all([
    yamlEditor({ label: LABEL, text: draft.work.yaml, oninput: (text) => draft.replace(text), signal }),
    page.name && api(`tables/${saved.table}`),
    draft.settle(),
  ]);
  const form = new JobForm(draft, editor, table?.live?.data_time, signal);

  const banner = h("div", {});
  const isChanged = () =>
    draft.work.changes.length > 0 || draft.work.yaml !== work.base.yaml || work.paused !== work.base.paused;
  const discard = () => {
    memory.write(null);
    dispatchEvent(new Event("hashchange"));
  };
  const changed = () => {
    if (signal.aborted) return;
    memory.write(isChanged() ? { ...draft.work, work } : null);
    const text =
      work.shown?.yaml === draft.work.yaml
        ? `The editor shows revision ${work.shown.revision}, with its differences. A save would make it the latest.`
        : kept
          ? "These are changes that you left here earlier, and did not save."
          : "This job has changes that are not saved.";
    const overtaken =
      page.name &&
      saved.revision > work.base.revision &&
      ` They are to revision ${work.base.revision}, and ${saved.by} has saved revision ${saved.revision} since.`;
    // A banner that came at the first key would move the form under the typist.
    fill(
      banner,
      isChanged() &&
        (kept || work.shown) &&
        unsavedBanner(text + (overtaken || ""), {
          saved: () => work.base.yaml,
          current: () => draft.work.yaml,
          discard,
        }),
    );
    fill(mark, isChanged() && badge("waiting", "not saved"));
  };
  const mark = h("span", {});
  draft.addEventListener("edit", changed, { signal });
  const follow = () => {
    editor.text = draft.work.yaml;
    changed();
  };
  draft.addEventListener("change", follow, { signal });
  follow();

  const copy = () => {
    editor.select();
    return navigator.clipboard
      ? navigator.clipboard.writeText(editor.text).then(() => notice("Copied."))
      : notice("The YAML is selected, ready to copy.");
  };
  const show = (revision) =>
    replacing(isChanged() && work.shown?.yaml !== draft.work.yaml, () => {
      work.shown = revision;
      draft.replace(revision.yaml);
      scrollTo(0, 0);
    });
  const saving = saveCard({
    draft,
    form,
    work,
    named: page.name,
    changed,
    done: () => isChanged() || memory.write(null),
  });
  return [
    [
      banner,
      h(
        "div",
        { class: "editor" },
        h("div", { class: "stack" }, form.element, saving),
        h(
          "div",
          { class: "aside stack" },
          form.preview,
          card(["YAML", mark, button("Copy", copy, "small")], form.loose, editor.element),
        ),
      ),
    ],
    show,
  ];
}

function history(revisions, show) {
  return card(
    "History",
    grid(revisions, [
      ["Revision", (each) => each.revision],
      ["Saved", (each) => format.clock(each.at)],
      ["By", (each) => [each.by, each.deleted ? " (deleted it)" : each.paused && " (paused)"], "wraps"],
      ["Actions", (each) => button("Show in the editor", () => show(each), "small")],
    ]),
    revisions.at(-1).revision > 1 && h("p", { class: "soft" }, `These are the latest ${revisions.length} revisions.`),
  );
}

function askToDelete(job) {
  confirm({
    title: `Delete the job ${job.name}?`,
    content: h(
      "p",
      {},
      `It will not run again, and any run of it that has yet to end is cancelled. Its history stays, and clients go on reading ${job.table}.`,
    ),
    verb: "Delete",
    danger: true,
    action: async () => {
      await api(`jobs/${job.name}`, { method: "DELETE" });
      unsaved(`job ${job.name}`).write(null);
      location.assign("#/");
      return `The job ${job.name} is deleted.`;
    },
  });
}
