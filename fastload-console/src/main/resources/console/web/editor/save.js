import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { notice } from "../lib/outcomes.js";
import { button, card, choice, failure, field, row } from "../lib/parts.js";
import { start } from "../lib/runs.js";
import { conflict } from "./difference.js";

/**
 * Saving a job. Work has its name, whether it is paused, and the base: the revision that was edited. It calls
 * changed when it has changed one of those, and done once the job is saved.
 */
export function saveCard({ draft, form, work, named, changed, done }) {
  const name = h("input", {
    name: "job-name",
    value: work.name,
    placeholder: "the table's name",
    maxlength: 128,
    pattern: "\\w[\\w\\-]*",
    oninput: () => update(),
  });
  const paused = h("input", { type: "checkbox", checked: work.paused, onchange: () => update() });
  const problem = h("div", {});
  const runsFor = h("small", {});
  const update = () => {
    Object.assign(work, { name: name.value, paused: paused.checked });
    changed();
  };
  form.addEventListener("time", () => {
    const { date, hour } = form.time;
    fill(
      runsFor,
      form.dated &&
        (date
          ? `It would run for ${date}${hour === null ? "" : `, hour ${hour}`}, as in the preview.`
          : "It would run for the date that the preview shows."),
    );
  });

  /** Whoever paused or resumed the job meanwhile has the last word, unless this person did too. */
  const rebase = (latest) => {
    if (paused.checked === work.base.paused) paused.checked = latest.paused;
    work.base = latest;
    update();
  };
  const put = async (jobName) => {
    const revision = work.base.name === jobName ? work.base.revision : 0;
    const { yaml } = draft;
    try {
      return await api(`jobs/${jobName}`, { method: "PUT", body: { yaml, revision, paused: paused.checked } });
    } catch (error) {
      if (error.status !== 409) throw error;
    }
    const [last] = (await api(`jobs/${jobName}/revisions`)).revisions;
    const latest = last.deleted ? { ...last, revision: 0 } : await api(`jobs/${jobName}`);
    if (revision > 0 && latest.revision > revision && latest.yaml === work.base.yaml) {
      rebase(latest);
      return put(jobName);
    }
    const deed = last.deleted
      ? "deleted the job, and a save makes it anew"
      : `saved revision ${last.revision}${latest.paused === work.base.paused ? "" : latest.paused ? ", and paused the job" : ", and resumed the job"}`;
    fill(
      problem,
      conflict({
        news: revision
          ? `Nothing was saved: at ${format.clock(last.at)}, ${last.by} ${deed}.`
          : `Nothing was saved: ${last.by} has a job called ${jobName}. Give yours another name, or replace theirs.`,
        base: revision > 0 && work.base.yaml,
        theirs: latest.yaml,
        mine: () => draft.work.yaml,
        choose: (text) => {
          rebase(latest);
          draft.replace(text);
          fill(
            problem,
            h("p", { role: "status" }, "The editor has the text that you chose. Save it when it is right."),
          );
        },
      }),
    );
    problem.firstChild.focus();
    return null;
  };
  const save = (then) => async () => {
    fill(problem);
    if (!(await form.isSound())) {
      fill(
        problem,
        failure(
          draft.trouble
            ? `Nothing was saved: ${draft.trouble}.`
            : "Nothing was saved. Correct what is marked above, or in the YAML.",
        ),
      );
      return;
    }
    if (!named && !name.reportValidity()) return;
    try {
      const job = await put(named ?? (name.value || draft.get("table")));
      if (!job) return;
      rebase(job);
      done(job);
      await then(job);
    } catch (error) {
      if (error.setting) form.refuse([{ error: error.message, setting: error.setting, line: error.line }]);
      fill(problem, failure(error.message));
    }
  };
  const show = (job) => {
    notice(`Saved ${job.name} as revision ${job.revision}.`);
    location.hash = `#/tables/${job.table}`;
  };
  return card(
    null,
    !named && field("Job name (optional)", name, "Needed when a table has a second job, such as an hourly merge."),
    choice(paused, "Pause the schedule", h("small", {}, "Its scheduled runs stop, and it can still be run by hand.")),
    problem,
    row(
      button("Save", save(show), "primary"),
      button(
        "Save and run",
        save((job) => start("runs", { job: job.name, ...form.time })),
      ),
      runsFor,
    ),
  );
}
