import { api } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import * as format from "../lib/format.js";
import { button, card, code, failure, grid, row, select } from "../lib/parts.js";

const LONGEST_HEX = 60;
const KEPT_HEX = 8192;

/**
 * The packets that collectors have rejected, of one topic or of all, and their replay. A look makes the collectors
 * finish what they are writing, so it waits to be asked. It calls open with a packet's topic and bytes.
 */
export function rejectedCard(topic, open) {
  const env = select(["prod", "test"], "prod", {
    class: "small",
    "aria-label": "Environment of the rejected packets",
    onchange: () => look(),
  });
  const content = h("div", { class: "stack", id: "rejected", "aria-live": "polite" });
  const look = async () => {
    fill(content, h("p", { class: "soft" }, "Asking the collectors…"));
    const {
      collectors,
      held = [],
      problems,
    } = await api("rejected-packets", { body: { env: env.value, topic } }).catch((error) => ({
      problems: [error.message],
    }));
    const total = held.reduce((sum, each) => sum + each.packets, 0);
    const examples = held
      .flatMap((each) => each.examples.map((example) => ({ ...example, topic: each.topic })))
      .sort((one, other) => other.at.localeCompare(one.at));
    fill(
      content,
      problems.map(failure),
      total === 0 &&
        !problems.length &&
        h("p", {}, collectors ? `No rejected packet waits in ${env.value}.` : `There is no collector in ${env.value}.`),
      total > 0 && [
        row(
          h(
            "p",
            {},
            `${format.counted(total, "packet")} did not fit in ${env.value}.`,
            total > examples.length && ` These are the latest ${examples.length}.`,
          ),
          button("Replay", replay, "small primary"),
        ),
        grid(examples, [
          ["Came", (each) => format.when(each.at)],
          topic === undefined && ["Topic", (each) => (each.topic < 0 ? "none" : String(each.topic)), "number"],
          ["Why it was rejected", (each) => each.reason, "wraps"],
          [
            "Bytes",
            (each) => [
              code(each.hex.slice(0, LONGEST_HEX) + (each.hex.length > LONGEST_HEX ? "…" : "")),
              each.hex.length >= KEPT_HEX && h("small", {}, "Only its first 4,096 bytes can be opened."),
            ],
            "wraps",
          ],
          ["Actions", (each) => button("Open in the editor", () => open(each), "small")],
        ]),
      ],
    );
  };
  const replay = () =>
    confirm({
      title: `Replay the rejected packets in ${env.value}?`,
      content: h(
        "p",
        {},
        "The collectors parse them again, with the revisions that run now. Those that still do not fit are kept.",
      ),
      verb: "Replay",
      action: async () => {
        const { before, after, problems } = await api("replays", { body: { env: env.value, topic } });
        await look();
        return [`Of ${format.counted(before, "packet")}, ${format.count(after)} still did not fit.`, ...problems];
      },
    });
  return card(["Rejected packets", env, button("Show them", look, "small")], content);
}
