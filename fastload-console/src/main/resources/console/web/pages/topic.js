import { conflict } from "../editor/difference.js";
import { replacing, unsaved, unsavedBanner } from "../editor/unsaved.js";
import { workbench } from "../editor/workbench.js";
import { yamlEditor } from "../editor/yaml.js";
import { api, session } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { button, callout, card, field, heading } from "../lib/parts.js";
import { rejectedCard } from "./topic-rejects.js";
import { forceBox, historyCard, outcomeOf, standingsCard } from "./topic-standings.js";

const MOST_FILE_BYTES = 1 << 20;
const EXAMPLE = `topic: 77
name: login
format: binary
fields:
  - ip: ipv4
  - flag: u8
  - count: u16
  - users: {repeat: count, fields: [{uin: u64}, {id: u32}]}
emit:
  - table: login_users
    for_each: users
    columns: [ip, flag, uin, id]
    drop_when: ["uin == 0"]
`;
const EXAMPLE_PACKET = "02 0000004d 0a000001 01 0002 000000000000002a 00000007 0000000000000000 00000008 03";

/** A topic's past, and what runs of it now. The base is its newest revision, and what has been seen of each environment. */
async function load(name) {
  if (!name) return { environments: [], changes: [], base: { yaml: EXAMPLE, seen: {} } };
  const [{ topic, changes }, { environments }] = await Promise.all([
    api(`topics/${name}/history`),
    api(`topics/${name}`).catch((error) => (error.status === 404 ? { environments: [] } : Promise.reject(error))),
  ]);
  const running = environments
    .map(({ listed, yaml }) => ({ ...listed, yaml }))
    .sort((one, other) => other.revision - one.revision);
  const { revision, yaml, by } = running[0] ?? changes.find((each) => each.yaml);
  const seen = { topic, ...Object.fromEntries(running.map((each) => [each.env, each.revision])) };
  return { topic, environments, changes, base: { revision, yaml, by, seen } };
}

export default async function topicPage({ name, query, signal, every }) {
  let known = await load(name);
  const memory = unsaved(`topic ${name ?? ""}`);
  const kept = session.writes ? memory.read() : null;
  const work = kept ?? { yaml: known.base.yaml, files: {}, base: known.base, shown: known.base };
  const [standings, history, banner, clash, warnings] = [1, 2, 3, 4, 5].map(() => h("div", {}));
  const which = h("p", { class: "soft", id: "shown" });
  const problem = h("p", { class: "problem", id: "topic-problem", "aria-live": "polite" });
  const editor = await yamlEditor({
    label: "Topic file",
    text: work.yaml,
    readonly: !session.writes,
    oninput: (text) => put(text),
    signal,
  });

  const isTyped = () => work.yaml !== work.shown.yaml || Object.keys(work.files).length > 0;
  const put = (text) => {
    work.yaml = text;
    editor.text = text;
    memory.write(isTyped() ? work : null);
    const envs = known.environments
      .filter(({ listed }) => listed.revision === work.shown.revision)
      .map(({ listed }) => listed.env);
    const origin = work.shown.revision
      ? `revision ${work.shown.revision}, which ${envs.length ? `runs in ${envs.join(" and ")}` : "runs nowhere"}`
      : "an example";
    fill(which, `The editor shows ${origin}${isTyped() ? ", with changes that are not published" : ""}.`);
    fill(
      banner,
      kept &&
        isTyped() &&
        unsavedBanner("These are changes that you left here earlier, and did not publish.", {
          saved: () => work.shown.yaml,
          current: () => work.yaml,
          discard,
        }),
    );
    bench?.soon();
  };
  const start = (revision) => {
    Object.assign(work, { files: {}, base: known.base, shown: revision });
    put(revision.yaml);
  };
  const discard = () => start(known.base);
  const show = (revision) => replacing(isTyped(), () => start(revision));
  const draw = () => {
    fill(standings, name && standingsCard(name, known.environments, { show, reload }));
    fill(history, name && historyCard(known.changes, show));
  };
  /** After this page's own change, which overtakes nothing that is typed here unless it was overtaken before. */
  const reload = async () => {
    const before = known;
    known = await load(name);
    if (
      JSON.stringify(before.base.seen) === JSON.stringify(work.base.seen) &&
      known.changes.length <= before.changes.length + 1
    )
      work.base = known.base;
    draw();
    put(work.yaml);
  };

  const publish = (env) => {
    const force = h("input", { type: "checkbox" });
    const action = async () => {
      const body = { yaml: work.yaml, files: work.files, env, force: force.checked, seen: work.base.seen };
      const outcome = await api("topics", { body }).catch((error) =>
        error.status === 409 && name ? overtaken(error) : Promise.reject(error),
      );
      if (!outcome) return "Nothing was published.";
      known = await load(outcome.name);
      if (work.yaml === body.yaml) start({ revision: outcome.revision, yaml: body.yaml });
      else work.base = known.base;
      if (outcome.name === name) draw();
      else location.hash = `#/topics/${outcome.name}`;
      return outcomeOf(outcome);
    };
    confirm({
      title: `Publish to ${env}?`,
      verb: "Publish",
      content: [h("p", {}, `Collectors in ${env} run this description from now on.`), forceBox(force)],
      action,
    });
  };
  const overtaken = async (error) => {
    known = await load(name);
    draw();
    const choose = (text) => {
      Object.assign(work, { base: known.base, shown: known.base });
      fill(clash);
      put(text);
    };
    clash.replaceChildren(
      conflict({
        news: `${format.sentence(error.message)}.`,
        base: work.base.yaml,
        theirs: known.base.yaml,
        mine: () => work.yaml,
        choose,
      }),
    );
    clash.scrollIntoView({ block: "nearest" });
  };

  const showProblem = (found) => {
    fill(problem, found && `${found.line ? `Line ${found.line}: ` : ""}${found.error}`);
    editor.mark(found ? [found] : []);
  };
  const bench = session.writes
    ? workbench({
        file: () => ({ yaml: work.yaml, files: work.files }),
        showProblem,
        example: query.get("packet") ?? (name ? "" : EXAMPLE_PACKET),
        signal,
      })
    : null;
  const upload = uploadField(showProblem, (file, content) => {
    work.files = { [file]: content };
    const line = `descriptor: ${JSON.stringify(file)}`;
    put(
      /^descriptor *:/im.test(work.yaml)
        ? work.yaml.replace(/^descriptor *:.*/im, () => line)
        : `${work.yaml.trimEnd()}\n${line}\n`,
    );
  });
  const description = card(
    [
      "Description",
      session.writes && [
        button("Publish to prod", () => publish("prod")),
        button("Publish to test", () => publish("test"), "primary"),
      ],
    ],
    which,
    editor.element,
    problem,
    session.writes && upload,
  );
  const drawWarnings = async () => {
    const lines = (await api("topics")).warnings.filter(
      (line) => line.startsWith("Collector") || line.startsWith(`Topic ${name} `),
    );
    fill(
      warnings,
      lines.length > 0 &&
        callout(
          "warn",
          lines.map((line) => h("p", {}, line)),
        ),
    );
  };
  if (name) {
    drawWarnings().catch(() => {});
    every(10, drawWarnings);
  }
  draw();
  put(work.yaml);
  const open = ({ hex }) => bench.use(hex).then(() => bench.result.scrollIntoView());
  return [
    heading(name ? `Topic ${name}` : "New topic"),
    warnings,
    standings,
    banner,
    clash,
    bench
      ? [
          h("div", { class: "columns" }, description, bench.sample),
          bench.result,
          name && rejectedCard(known.topic, open),
        ]
      : description,
    history,
  ];
}

/** Calls take with a file's name, and its bytes in base64. */
function uploadField(showProblem, take) {
  const onchange = ({
    target: {
      files: [file],
    },
  }) => {
    if (!file) return;
    if (file.size > MOST_FILE_BYTES) {
      showProblem({ error: `${file.name} is over the limit of 1 MiB.` });
      return;
    }
    const reader = new FileReader();
    reader.onload = () => take(file.name, reader.result.replace(/^data:.*,/, ""));
    reader.readAsDataURL(file);
  };
  return field(
    "Protobuf descriptors (optional)",
    h("input", { type: "file", onchange }),
    "What protoc --include_imports --descriptor_set_out writes. A topic keeps the ones that it has.",
  );
}
