import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { callout, failure } from "../lib/parts.js";
import { showProblems, unfinished } from "./fields.js";
import { previewCard } from "./preview.js";
import { rulesCard } from "./rules.js";
import { checksCard, scheduleCard } from "./schedule.js";
import { sourceCard } from "./source.js";

/** How long a save waits for a look at the source's columns. */
const PATIENCE_MILLIS = 15000;

/** The form and the preview of a draft, with its problems beside their fields and in the editor. It fires "time" when the previewed time changes. */
export class JobForm extends EventTarget {
  element = h("fieldset", { class: "stack" });
  /** The problems that have no field. */
  loose = h("div", { class: "stack" });
  /** The date and hour that the preview shows. */
  time = { date: null, hour: null };
  dated = false;
  #draft;
  #editor;
  #columns = [];
  #setColumns;
  #ofSource = [];
  #warnings = [];
  /** What has yet to be filled in is no mistake until someone tries to save. */
  #trying;
  #saving = false;
  #built = new AbortController();

  constructor(draft, editor, dataTime, signal) {
    super();
    this.#draft = draft;
    this.#editor = editor;
    this.#trying = Boolean(draft.yaml);
    draft.addEventListener(
      "replace",
      () => {
        this.#trying = Boolean(draft.yaml);
        this.#build();
      },
      { signal },
    );
    draft.addEventListener(
      "change",
      () => {
        this.#ofSource = this.#ofSource.filter((problem) => problem.fromSource || problem.yaml === draft.yaml);
        this.#show();
      },
      { signal },
    );
    this.#build();
    this.#show();
    this.preview = previewCard(draft, signal, {
      dataTime,
      onColumns: (columns) => {
        this.#columns = columns;
        this.#setColumns(columns);
      },
      onProblem: (problem) => {
        this.#ofSource = [...this.#ofSource.filter((each) => !each.fromSource), problem].filter(Boolean);
        this.#show();
      },
      onLook: ({ time = this.time, dated = this.dated, warnings = this.#warnings }) => {
        Object.assign(this, { time, dated });
        this.#warnings = warnings;
        this.#show();
        this.dispatchEvent(new Event("time"));
      },
    });
  }

  /** Whether the draft may be saved. A source that is away or not ready is no reason to refuse it, and a rule that does not fit its columns is. */
  async isSound() {
    const draft = this.#draft;
    this.#trying = true;
    this.#saving = true;
    await draft.settle();
    const { yaml } = draft;
    let sound = !draft.trouble && !draft.problems.length && !unfinished(this.element).length;
    if (sound) {
      const { problems = [] } = await Promise.race([
        api("misfits", { body: { yaml, ...this.time } }).catch(() => ({})),
        new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLIS, {})),
      ]);
      await draft.settle();
      if (draft.yaml !== yaml) return this.isSound();
      this.refuse(problems);
      sound = !problems.length;
    }
    this.#show();
    if (!sound) (this.element.querySelector("[aria-invalid=true]") ?? this.#editor).focus();
    return sound;
  }

  /** Shows problems that the draft's own check does not find, until it changes. */
  refuse(problems) {
    this.#ofSource = [
      ...this.#ofSource.filter((each) => each.fromSource),
      ...problems.map((problem) => ({ ...problem, yaml: this.#draft.yaml })),
    ];
    this.#show();
  }

  #show() {
    const draft = this.#draft;
    // YAML that cannot be read has no settings to show, and a change to the form could not be made in it.
    this.element.disabled = !draft.settings || Boolean(draft.trouble && draft.isAhead);
    const own = draft.problems.filter(
      (problem) => this.#trying || !/needs (the setting|exactly one)/.test(problem.error),
    );
    const all = [...own, ...this.#ofSource, ...(this.#saving ? unfinished(this.element) : [])];
    const unplaced = showProblems(this.element, all).filter((problem) => !problem.fromSource);
    this.#editor.mark(all);
    fill(
      this.loose,
      draft.trouble &&
        callout(
          "warn",
          h("p", {}, `Your changes are kept, and are not checked yet: ${draft.trouble}. This page keeps trying.`),
        ),
      (this.#editor.hasFocus() ? own : unplaced).map((problem) =>
        failure((problem.line ? `Line ${problem.line}: ` : "") + problem.error),
      ),
    );
    const caution = this.element.querySelector(".caution");
    fill(caution, this.#warnings.filter((warning) => warning.includes("ranked as text")).join("\n"));
    if (caution.firstChild) caution.closest("details").open = true;
  }

  #build() {
    const draft = this.#draft;
    if (!draft.settings && this.element.firstChild) return;
    this.#built.abort();
    this.#built = new AbortController();
    const [rules, setColumns] = rulesCard(draft);
    const nameAfter = (table) => {
      const input = rules.querySelector("[name=table]");
      if (input.value && input.value !== input.dataset.guess) return;
      input.value = table;
      input.dataset.guess = table;
      draft.set(["table"], table);
    };
    this.#setColumns = setColumns;
    setColumns(this.#columns);
    this.element.replaceChildren(
      sourceCard(draft, nameAfter),
      rules,
      scheduleCard(draft, this.#built.signal),
      checksCard(draft),
    );
  }
}
