import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { button, callout, card, failure, field, row, select } from "../lib/parts.js";
import { explained, rowsOf } from "./packet.js";

const PAUSE_MILLIS = 250;
const MOST_TAPPED = 20;

/**
 * A packet, and what the topic in the editor makes of it, as either is typed. The file gives the topic's text and
 * uploads, and showProblem is told what is wrong with those, or null.
 */
export function workbench({ file, showProblem, example, signal }) {
  const packet = h("textarea", { class: "mono", rows: 6, spellcheck: "false", oninput: () => soon() }, example);
  const spelling = select(
    [
      ["hex", "A whole packet, in hex"],
      ["body", "A body, as text"],
    ],
    "hex",
    { oninput: () => soon() },
  );
  const source = select(["prod", "test"], "prod");
  const number = h("input", { inputmode: "numeric", placeholder: "the one in the editor" });
  const packetField = field("Packet", packet);
  const tapped = h("div", { class: "stack", "aria-live": "polite" });
  const result = h("div", { class: "stack" });
  let asked = 0;
  let timer;

  const attempt = async () => {
    const turn = ++asked;
    const body = { ...file(), ...(packet.value.trim() && { [spelling.value]: packet.value }) };
    const tried = await api("topic-trials", { body }).catch((error) => error);
    if (turn !== asked || signal.aborted) return;
    const failed = tried instanceof Error;
    const ofPacket = failed && tried.status === 400 && !tried.line && !tried.setting && /packet/.test(tried.message);
    showProblem(failed && !ofPacket ? { error: tried.message, line: tried.line } : null);
    fill(packetField.querySelector(".problem"), ofPacket && format.sentence(tried.message));
    packet.ariaInvalid = ofPacket ? "true" : null;
    fill(
      result,
      tried.hex && [
        card("Bytes and fields, as the editor's text reads them", verdicts(tried), explained(tried)),
        !tried.problem && card("Rows", rowsOf(tried)),
      ],
    );
  };
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(attempt, PAUSE_MILLIS);
  };
  const use = (hex) => {
    spelling.value = "hex";
    packet.value = hex;
    return attempt();
  };
  const tap = async () => {
    const topic = Number(number.value.trim() || file().yaml.match(/^topic *: *["']?(\w+)/im)?.[1]);
    if (!Number.isInteger(topic)) return fill(tapped, failure("Give the number of the topic to tap."));
    fill(tapped, h("p", { class: "soft" }, "Listening…"));
    const { collectors, packets, problems } = await api("topic-taps", { body: { topic, env: source.value } }).finally(
      () => fill(tapped),
    );
    fill(
      tapped,
      problems.map(failure),
      packets.length
        ? row(packets.map((hex, index) => button(`Packet ${index + 1}`, () => use(hex), "small")))
        : h(
            "p",
            {},
            collectors
              ? `No packet of topic ${topic} came in five seconds.`
              : `There is no collector in ${source.value}.`,
          ),
      packets.length === MOST_TAPPED && h("small", {}, `A tap takes the first ${MOST_TAPPED}.`),
    );
    return packets.length && use(packets[0]);
  };
  soon();
  const sample = card(
    "A packet to try",
    field("Written as", spelling),
    packetField,
    h("div", { class: "fields" }, field("Live packets from", source), field("Of the topic with the number", number)),
    h("div", {}, button("Tap", tap)),
    tapped,
  );
  return { sample, result, soon, use };
}

/** The editor's text need not be what the collectors run. */
function verdicts({ published }) {
  return (
    published.length > 0 &&
    callout(
      published.some((each) => each.problem) ? "warn" : "plain",
      published.map(({ env, revision, problem }) =>
        h(
          "p",
          {},
          h("strong", {}, `Revision ${revision}, which runs in ${env}, ${problem ? "rejects it" : "takes it"}`),
          problem ? `: ${problem}` : ".",
        ),
      ),
    )
  );
}
