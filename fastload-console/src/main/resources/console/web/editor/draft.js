import { api } from "../lib/api.js";

const TYPING_PAUSE = 250;
const RETRY_PAUSE = 2000;
const MOST_CHANGES = 50;

/**
 * The job that is being written. Its YAML is the truth: the form sends changes, and the console makes them and says
 * what is wrong. It fires "edit" at each change, "change" when all of them have been taken in or cannot be, and
 * "replace" before that if the form no longer shows the job.
 */
export class Draft extends EventTarget {
  yaml = "";
  settings = {};
  problems = [];
  nextRuns = [];
  scheduleNote = null;
  /** Why the console has not taken the last changes in. They are sent again. */
  trouble = null;
  /** What the form has taken out of the job, and would put back. */
  setAside = {};
  #changes = [];
  #typed = null;
  #replaced = false;
  #signal;
  #timer;
  #sending = Promise.resolve();

  constructor(signal) {
    super();
    this.#signal = signal;
  }

  /** All that it takes to make the draft again. */
  get work() {
    return { yaml: this.#typed ?? this.yaml, changes: this.#changes.map(({ path, value }) => ({ path, value })) };
  }

  /** Whether there is YAML that the form has yet to follow. */
  get isAhead() {
    return this.#typed !== null;
  }

  /** What the form has not yet sent counts too. */
  get(...path) {
    const settings = structuredClone(this.settings ?? {});
    for (const change of this.#changes) {
      const section = change.path.slice(0, -1).reduce((outer, name) => {
        if (outer[name]?.constructor !== Object) outer[name] = {};
        return outer[name];
      }, settings);
      if (change.value === null) delete section[change.path.at(-1)];
      else section[change.path.at(-1)] = structuredClone(change.value);
    }
    return path.reduce((section, name) => section?.[name], settings);
  }

  /** An empty value removes the setting. */
  set(path, value) {
    if (JSON.stringify(this.#changes.at(-1)?.path) === JSON.stringify(path) && !this.#changes.at(-1).sent)
      this.#changes.pop();
    this.#changes.push({ path, value: value === "" ? null : (value ?? null) });
    this.#edited();
  }

  replace(yaml, changes = []) {
    this.#typed = yaml;
    this.#changes = [...changes];
    this.#replaced = true;
    this.#edited();
  }

  /** Resolves once the YAML has every change so far, or the console could not be reached. */
  settle() {
    clearTimeout(this.#timer);
    this.#sending = this.#sending.then(() => this.#send());
    return this.#sending;
  }

  #edited() {
    this.#after(TYPING_PAUSE);
    this.dispatchEvent(new Event("edit"));
  }

  #after(millis) {
    clearTimeout(this.#timer);
    if (!this.#signal.aborted) this.#timer = setTimeout(() => this.settle(), millis);
  }

  async #send() {
    if (this.#typed === null && !this.#changes.length) return;
    while (this.#typed !== null || this.#changes.length) {
      const typed = this.#typed;
      const changes = this.#changes.slice(0, MOST_CHANGES).map((change) => Object.assign(change, { sent: true }));
      const body = { yaml: typed ?? this.yaml, changes: changes.map(({ path, value }) => ({ path, value })) };
      const answer = await api("drafts", { body }).catch((error) => error);
      if (answer instanceof Error && ![400, 413].includes(answer.status)) {
        this.trouble = answer.message;
        this.#after(RETRY_PAUSE);
        this.dispatchEvent(new Event("change"));
        return;
      }
      this.trouble = null;
      this.#changes = this.#changes.filter((change) => !changes.includes(change));
      if (this.#typed === typed) {
        this.#typed = null;
        this.#take(answer, body);
      }
    }
    if (this.#replaced) this.dispatchEvent(new Event("replace"));
    this.#replaced = false;
    this.dispatchEvent(new Event("change"));
  }

  #take(answer, { yaml, changes }) {
    if (answer instanceof Error) {
      // The text is too long, or a change cannot be made in it. So the form goes back to what the text has.
      Object.assign(this, {
        yaml,
        settings: changes.length ? this.settings : null,
        problems: [{ error: answer.message, setting: "", line: answer.line }],
      });
      this.#replaced = true;
      return;
    }
    Object.assign(this, {
      yaml: answer.yaml,
      settings: answer.settings === "" ? {} : answer.settings?.constructor === Object ? answer.settings : null,
      problems: answer.problems,
      nextRuns: answer.next_runs,
      scheduleNote: answer.schedule_note,
    });
  }
}
